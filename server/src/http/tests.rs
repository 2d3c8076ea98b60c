//! A whole server whose jar's task can be made to fail, which nothing from outside the process can bring about.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use clap::Parser;
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::Notify;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use crate::app::App;
use crate::guard::{KeyHash, Keyring, Limiter, Origins, Proxies, ServerLimits};
use crate::jar::Jar;
use crate::journal::Recovered;
use crate::room::{Driver, Host, Solo};
use crate::shelf::{JarMeta, MAIN, Shelf, Upkeep};
use crate::store::SharedStore;
use crate::store::sqlite::SqliteStore;

#[derive(Default)]
struct FailingHost {
    panic: Notify,
    end: Notify,
}

#[async_trait]
impl Host for FailingHost {
    async fn run(&self, driver: &mut Driver, recovered: Recovered) {
        tokio::select! {
            () = Solo.run(driver, recovered) => {}
            () = self.panic.notified() => panic!("on purpose"),
            () = self.end.notified() => {}
        }
    }
}

#[derive(Parser)]
struct Defaults {
    #[command(flatten)]
    limits: ServerLimits,
    #[command(flatten)]
    upkeep: Upkeep,
}

async fn serve(store: SharedStore, host: Arc<dyn Host>, meta: JarMeta) -> SocketAddr {
    let Defaults { limits, upkeep } = Defaults::parse_from(["lifejar"]);
    let app = Arc::new(App {
        shelf: Arc::new(Shelf::new(store.clone(), host, upkeep, limits)),
        keyring: Keyring::new(store.clone(), KeyHash::of("key")),
        store,
        limits,
        limiter: Arc::new(Limiter::new(limits)),
        origins: Origins { allowed: Vec::new(), loopback_only: true },
        proxies: Proxies::default(),
        lan_url: None,
        public_url: None,
        shutdown: Default::default(),
        connections: Default::default(),
    });
    app.shelf.create(MAIN, meta, Jar::empty().unwrap()).await.unwrap();
    let listener = super::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(super::serve(listener, app));
    address
}

async fn is_ready(address: SocketAddr) -> bool {
    let mut socket = TcpStream::connect(address).await.unwrap();
    socket.write_all(b"GET /readyz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n").await.unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).await.unwrap();
    answer.starts_with("HTTP/1.1 200")
}

struct Client(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Client {
    async fn next(&mut self, types: &[&str]) -> Value {
        loop {
            let message = self.0.next().await.unwrap().unwrap();
            let message: Value = serde_json::from_slice(&message.into_data()).unwrap_or_default();
            if types.iter().any(|kind| message["type"] == *kind) {
                return message;
            }
        }
    }

    async fn toggle(&mut self, x: u32) -> Value {
        self.0.send(json!({"type": "toggle", "x": x, "y": 0}).to_string().into()).await.unwrap();
        self.next(&["ack", "error"]).await
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_task_that_panics_or_ends_is_started_again_from_the_store() {
    let folder = tempfile::tempdir().unwrap();
    let store = Arc::new(SqliteStore::open(folder.path()).unwrap());
    let database = rusqlite::Connection::open(folder.path().join("lifejar.db")).unwrap();
    let alter = |sql| database.execute_batch(sql).unwrap();
    let host = Arc::new(FailingHost::default());
    let address = serve(store, host.clone(), JarMeta::new(true)).await;
    let mut client = Client(tokio_tungstenite::connect_async(format!("ws://{address}/ws")).await.unwrap().0);

    for (x, failure, cells) in [(0, &host.panic, json!([[0, 0]])), (1, &host.end, json!([[0, 0], [1, 0]]))] {
        assert_eq!(client.toggle(x).await["type"], "ack");
        assert!(is_ready(address).await);

        // Recovery cannot succeed until the table is back.
        alter("ALTER TABLE checkpoints RENAME TO away");
        failure.notify_one();
        assert_eq!(client.next(&["status"]).await["available"], false);
        assert!(!is_ready(address).await);
        assert_eq!(client.toggle(9).await["code"], "unavailable");

        alter("ALTER TABLE away RENAME TO checkpoints");
        let mut status = client.next(&["status"]).await;
        assert_eq!(client.next(&["snapshot"]).await["cells"], cells);
        while status["available"] == false {
            status = client.next(&["status"]).await;
        }
    }
    assert!(is_ready(address).await);
    assert_eq!(client.toggle(2).await["type"], "ack");

    // A jar that turns out to be damaged stays unavailable, but the server is ready for the others.
    alter("UPDATE checkpoints SET image = x'00'");
    host.panic.notify_one();
    while client.next(&["status"]).await["available"] == true {}
    let ready = async {
        while !is_ready(address).await {
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), ready).await.unwrap();
    assert_eq!(client.toggle(9).await["code"], "unavailable");
}

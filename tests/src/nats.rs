//! Real NATS servers on loopback, which are killed when they are dropped.

use std::net::TcpListener;
use std::process::Stdio;

use serde_json::Value;
use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::{Launch, Server, eventually};

pub struct Nats {
    port: u16,
    monitor: u16,
    flags: Vec<String>,
    folder: TempDir,
    process: Option<Child>,
}

/// From below the range that the system hands out, so that the port is still free after a restart.
fn free_port() -> u16 {
    std::iter::repeat_with(|| rand::random_range(15_000..30_000))
        .find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok())
        .unwrap()
}

impl Nats {
    /// `flags` are split at spaces.
    pub async fn start(flags: &str) -> Nats {
        let mut nats = Nats::new(flags);
        nats.restart().await;
        nats
    }

    /// Three servers that have chosen a leader.
    pub async fn trio(flags: &str) -> Vec<Nats> {
        let routes = [(); 3].map(|()| format!("nats://127.0.0.1:{}", free_port()));
        let all = routes.join(",");
        let flags = |n: usize| format!("-n nats{n} --cluster_name trio --cluster {} --routes {all} {flags}", routes[n]);
        let mut trio: Vec<Nats> = (0..3).map(|n| Nats::new(&flags(n))).collect();
        futures_util::future::join_all(trio.iter_mut().map(Nats::restart)).await;
        trio
    }

    fn new(flags: &str) -> Nats {
        let flags = flags.split_whitespace().map(str::to_owned).collect();
        Nats { port: free_port(), monitor: free_port(), flags, folder: TempDir::new().unwrap(), process: None }
    }

    /// Starts it on the same port and folder, and waits until JetStream is ready.
    pub async fn restart(&mut self) {
        let mut command = Command::new("nats-server");
        command.args(["-js", "-a", "127.0.0.1", "-p", &self.port.to_string(), "-m", &self.monitor.to_string()]);
        command.arg("-sd").arg(self.folder.path()).args(&self.flags).stderr(Stdio::null()).kill_on_drop(true);
        self.process = Some(command.spawn().expect("nats-server must be installed"));
        eventually("nats-server to be ready", async || self.report("healthz").await).await;
    }

    /// Which of a trio leads a stream, once one does and the other two have caught up.
    pub async fn leader(trio: &[Nats], stream: &str) -> usize {
        eventually("a leader with current replicas", async || {
            for (n, nats) in trio.iter().enumerate() {
                let report = nats.report("jsz?streams=true").await?;
                let streams = report["account_details"][0]["stream_detail"].as_array()?;
                let group = &streams.iter().find(|found| found["name"] == stream)?["cluster"];
                let is_current = |replica: &Value| replica["current"] == true;
                if group["leader"] == format!("nats{n}") && group["replicas"].as_array()?.iter().all(is_current) {
                    return Some(n);
                }
            }
            None
        })
        .await
    }

    /// As `kill -9`.
    pub async fn kill(&mut self) {
        self.process.take().unwrap().kill().await.unwrap();
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    /// A page of its monitoring, such as `connz`.
    pub async fn report(&self, page: &str) -> Option<Value> {
        let url = format!("http://127.0.0.1:{}/{page}", self.monitor);
        let fetch = move || ureq::get(url).config().proxy(None).build().call().ok()?.body_mut().read_json().ok();
        tokio::task::spawn_blocking(fetch).await.unwrap()
    }

    /// Starts nodes named `n0`, `n1` and so on, one after the other, so `n0` owns `main`.
    pub async fn nodes(&self, count: usize, flags: &str) -> Vec<Server> {
        let mut nodes = Vec::new();
        for n in 0..count {
            nodes.push(Launch::unlimited().start(&format!("--nats {} --node n{n} {flags}", self.url())).await);
        }
        nodes
    }
}

//! One address that takes all that it can within the limits, and reads as little as it may.
//!
//! It names its address in `X-Forwarded-For`, so its server needs [`Hog::FLAGS`].

use std::sync::Mutex;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpSocket, TcpStream};

use crate::{KEY, Reply, Server, Viewer, moment, within};

const ADDRESS: (&str, &str) = ("x-forwarded-for", "192.0.2.7");

const UPGRADE: &str = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n\
    Sec-WebSocket-Key: bGlmZWphciBob2cgdGVzdA==\r\n";

/// Dropping it hangs up everything.
pub struct Hog<'a> {
    server: &'a Server,
    sockets: Mutex<Vec<TcpStream>>,
    viewers: Mutex<Vec<Viewer>>,
}

impl<'a> Hog<'a> {
    pub const FLAGS: &'static str = "--paused --trust-proxy 127.0.0.1";

    pub fn new(server: &'a Server) -> Hog<'a> {
        Hog { server, sockets: Mutex::default(), viewers: Mutex::default() }
    }

    /// A macrocell of a few hundred bytes that stands for a chequerboard of 2^`level` cells a side.
    pub fn chequerboard(level: u32) -> String {
        let nodes: String = (4..=level).zip(1..).map(|(level, n)| format!("{level} {n} {n} {n} {n}\n")).collect();
        format!("[M2]\n{}\n{nodes}", "*.*.*.*$.*.*.*.*$".repeat(4))
    }

    /// Asks in the ordinary way.
    pub async fn http(&self, request: &str, body: impl Into<Vec<u8>>) -> Reply {
        self.server.http(request, &[ADDRESS], body).await
    }

    pub async fn join(&self, query: &str) -> Result<Viewer, u16> {
        Viewer::join(&self.server.address, query, &[ADDRESS]).await
    }

    /// Makes a jar of the largest size that a guest may have, and fills it.
    pub async fn make_jar(&self, name: &str, mut settings: Value, ratio: f64) {
        for (field, value) in [("name", json!(name)), ("width", json!(1024)), ("height", json!(1024))] {
            settings.as_object_mut().unwrap().entry(field).or_insert(value);
        }
        self.http("POST /api/jars", settings.to_string()).await.expect(201);
        self.server.order_as_operator(name, json!({"type": "reseed", "ratio": ratio, "seed": 1})).await;
    }

    /// Makes a plane with a soup at its origin.
    pub async fn make_plane(&self, name: &str, rule: &str) {
        let plane = json!({"name": name, "edge": "plane", "rule": rule, "rate": 1000});
        self.http("POST /api/jars", plane.to_string()).await.expect(201);
        // Whoever wakes a jar holds its memory.
        self.http(&format!("GET /api/jars/{name}"), "").await.expect(200);
        self.server.order_as_operator(name, json!({"type": "reseed", "seed": 1})).await;
    }

    /// Makes a jar that once held a soup this many cells a side, and returns the query for that moment.
    pub async fn shrunken_jar(&self, name: &str, side: u32) -> String {
        let jar = json!({"name": name, "width": side, "height": side});
        self.server.call("POST /api/jars", Some(KEY), jar).await.expect(201);
        self.server.order_as_operator(name, json!({"type": "reseed", "seed": 1})).await;
        let (seq, generation) =
            moment(&self.server.order_as_operator(name, json!({"type": "step", "count": 16})).await);
        self.server.order_as_operator(name, json!({"type": "configure", "width": 64, "height": 64})).await;
        format!("seq={seq}&generation={generation}")
    }

    /// Sends a request, and never reads its answer.
    pub async fn leave_waiting(&self, request: &str, body: &str) {
        let socket = self.send(request, &format!("Content-Length: {}\r\n", body.len()), body.as_bytes()).await;
        self.keep(socket);
    }

    /// Waits for an answer to begin, and returns its status. The rest is never read.
    pub async fn leave_unread(&self, path: &str) -> u16 {
        let socket = self.send(&format!("GET {path}"), if path.starts_with("/ws") { UPGRADE } else { "" }, b"").await;
        let status = status_of(&socket).await;
        self.keep(socket);
        status
    }

    /// Opens views of a jar of 1,024², each of another rectangle, and returns the status of each handshake.
    pub async fn leave_views_unread(&self, jar: &str, count: usize) -> Vec<u16> {
        let spans = (1..=8).rev().flat_map(|length| (0..=8 - length).map(move |start| (start * 128, length * 128)));
        let mut views: Vec<_> =
            spans.clone().flat_map(|across| spans.clone().map(move |down| (across, down))).collect();
        views.sort_by_key(|&((_, width), (_, height))| std::cmp::Reverse(width * height));
        let mut statuses = Vec::new();
        for ((x, width), (y, height)) in views.into_iter().take(count) {
            statuses.push(self.leave_unread(&format!("/ws?jar={jar}&view={x},{y},{width},{height}")).await);
        }
        statuses
    }

    /// Sends all but the last byte of an upload.
    pub async fn leave_upload_unfinished(&self, bytes: usize) {
        let length = format!("Content-Length: {}\r\n", bytes + 1);
        self.keep(self.send("POST /api/convert", &length, &vec![b'.'; bytes]).await);
    }

    /// Sends all but the last byte of the longest WebSocket message.
    pub async fn leave_message_unfinished(&self) {
        const LENGTH: usize = 1 << 20;
        let mut socket = self.send("GET /ws?view=0,0,1,1", UPGRADE, b"").await;
        if status_of(&socket).await == 101 {
            // A masked text frame with a length of 64 bits, and a mask of zeros.
            let head = [&[0x81, 0xff][..], &(LENGTH as u64).to_be_bytes(), &[0; 4]].concat();
            write_for_a_while(&mut socket, &[head, vec![b' '; LENGTH - 1]].concat()).await;
        }
        self.keep(socket);
    }

    /// Sends a command many times on each of many connections, and waits for no answer.
    pub async fn flood(&self, jar: &str, connections: usize, times: usize, command: Value) {
        for _ in 0..connections {
            let Ok(mut viewer) = self.join(&format!("jar={jar}&protocol=2&view=0,0,1,1&frames=packed")).await else {
                continue;
            };
            for _ in 0..times {
                viewer.post(command.clone()).await;
            }
            self.viewers.lock().unwrap().push(viewer);
        }
    }

    async fn send(&self, request: &str, headers: &str, body: &[u8]) -> TcpStream {
        let socket = TcpSocket::new_v4().unwrap();
        // Or the kernel would take an answer off the server's hands.
        socket.set_recv_buffer_size(4096).unwrap();
        let host = &self.server.address;
        let mut socket = socket.connect(host.parse().unwrap()).await.unwrap();
        let head = format!("{request} HTTP/1.1\r\nHost: {host}\r\n{}: {}\r\n{headers}\r\n", ADDRESS.0, ADDRESS.1);
        write_for_a_while(&mut socket, &[head.as_bytes(), body].concat()).await;
        socket
    }

    fn keep(&self, socket: TcpStream) {
        self.sockets.lock().unwrap().push(socket);
    }
}

/// A server that has refused the rest may close the connection, or stop reading.
async fn write_for_a_while(socket: &mut TcpStream, bytes: &[u8]) {
    let _ = tokio::time::timeout(Duration::from_secs(10), socket.write_all(bytes)).await;
}

/// 0 if the connection has ended.
async fn status_of(socket: &TcpStream) -> u16 {
    let mut line = [0; 12];
    let _ = within("an answer to begin", socket.peek(&mut line)).await;
    String::from_utf8_lossy(&line[9..]).parse().unwrap_or(0)
}

//! A real server on a free port, which is killed when it is dropped.

use std::path::Path;
use std::process::ExitStatus;
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use ureq::http::{HeaderMap, Request};

use crate::{Cells, Viewer, command, eventually, signal, within};

/// The operator's key.
pub const KEY: &str = "operator-key-for-tests";

/// How to start a server. It can start one again and again on the same data folder.
#[derive(Clone)]
pub struct Launch {
    folder: Arc<TempDir>,
    limited: bool,
}

pub struct Server {
    /// Such as `127.0.0.1:41234`.
    pub address: String,
    pub launch: Launch,
    process: Child,
    log: Arc<Mutex<String>>,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Launch {
    /// With `--no-rate-limits`.
    pub fn unlimited() -> Launch {
        Launch { limited: false, ..Launch::limited() }
    }

    /// As a public server is by default.
    pub fn limited() -> Launch {
        Launch { folder: Arc::new(TempDir::new().unwrap()), limited: true }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// `flags` are split at spaces.
    pub fn command(&self, flags: &str) -> Command {
        let mut serve = command("lifejar");
        serve.arg("serve").args(flags.split_whitespace()).args((!self.limited).then_some("--no-rate-limits"));
        serve.env("LIFEJAR_DATA", self.folder()).env("LIFEJAR_KEY", KEY).env("LIFEJAR_LISTEN", "127.0.0.1:0");
        serve
    }

    pub async fn start(&self, flags: &str) -> Server {
        self.spawn(&mut self.command(flags)).await
    }

    /// Runs a command that comes to start a server.
    pub async fn spawn(&self, command: &mut Command) -> Server {
        let mut process = command.spawn().unwrap();
        let log = Arc::new(Mutex::new(String::new()));
        let mut logged = BufReader::new(process.stderr.take().unwrap()).lines();
        let kept = log.clone();
        let logging = tokio::spawn(async move {
            while let Ok(Some(line)) = logged.next_line().await {
                *kept.lock().unwrap() += &format!("{line}\n");
            }
        });
        let mut said = BufReader::new(process.stdout.take().unwrap()).lines();
        let Some(line) = within("the server to start", said.next_line()).await.unwrap() else {
            logging.await.unwrap();
            panic!("the server did not start: {}", log.lock().unwrap());
        };
        let address = line.strip_prefix("lifejar listening on http://").unwrap().to_owned();
        Server { address, launch: self.clone(), process, log }
    }

    /// Whether `lifejar check` with these flags finds the store sound, and all that it says.
    pub async fn check(&self, flags: &str) -> (bool, String) {
        let mut check = command("lifejar");
        check.arg("check").args(flags.split_whitespace()).env("LIFEJAR_DATA", self.folder());
        let output = within("the check", check.output()).await.unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
        (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    /// Starts a server that must refuse to run, and returns what it said.
    pub async fn refusal(&self, flags: &str) -> String {
        let output = within("the server to give up", self.command(flags).output()).await.unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }
}

impl Server {
    /// On a new data folder, with no rate limits.
    pub async fn start(flags: &str) -> Server {
        Launch::unlimited().start(flags).await
    }

    pub fn pid(&self) -> u32 {
        self.process.id().unwrap()
    }

    /// Such as `ws://127.0.0.1:41234`.
    pub fn url(&self) -> String {
        format!("ws://{}", self.address)
    }

    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    pub async fn until_logged(&self, text: &str) {
        eventually(text, async || self.log().contains(text).then_some(())).await;
    }

    /// Shuts it down cleanly.
    pub async fn stop(self) -> ExitStatus {
        self.stop_by("TERM").await
    }

    pub async fn stop_by(mut self, signal_name: &str) -> ExitStatus {
        signal(self.pid(), signal_name);
        within("the server to stop", self.process.wait()).await.unwrap()
    }

    /// As `kill -9`.
    pub async fn kill(mut self) {
        self.process.kill().await.unwrap();
    }

    /// Connects with a query such as `jar=attic&frames=packed`, and waits for the first snapshot.
    pub async fn join(&self, query: &str) -> Viewer {
        Viewer::join(&self.address, query, &[]).await.unwrap_or_else(|status| panic!("joining was refused: {status}"))
    }

    /// `request` is a method and a path, such as `GET /healthz`.
    pub async fn http(&self, request: &str, headers: &[(&str, &str)], body: impl Into<Vec<u8>>) -> Reply {
        let (method, path) = request.split_once(' ').unwrap();
        let request = Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let request = request.body(body.into()).unwrap();
        let call = move || {
            let config = ureq::config::Config::builder().http_status_as_error(false).proxy(None);
            let (head, mut body) = config.build().new_agent().run(request).unwrap().into_parts();
            let body = body.with_config().limit(u64::MAX).read_to_vec().unwrap();
            Reply { status: head.status.as_u16(), headers: head.headers, body }
        };
        within(path, tokio::task::spawn_blocking(call)).await.unwrap()
    }

    pub async fn get(&self, path: &str) -> Reply {
        self.http(&format!("GET {path}"), &[], "").await
    }

    /// Sends JSON, with a key if there is one.
    pub async fn call(&self, request: &str, key: Option<&str>, body: Value) -> Reply {
        let bearer = key.map(|key| format!("Bearer {key}"));
        let headers: Vec<_> = bearer.iter().map(|bearer| ("authorization", bearer.as_str())).collect();
        self.http(request, &headers, if body.is_null() { String::new() } else { body.to_string() }).await
    }

    /// Makes a jar, and returns its key.
    pub async fn create(&self, jar: Value) -> String {
        self.call("POST /api/jars", None, jar).await.expect(201)["key"].as_str().unwrap().to_owned()
    }

    /// A jar's status and counters.
    pub async fn describe(&self, jar: &str) -> Value {
        self.get(&format!("/api/jars/{jar}")).await.expect(200)
    }

    /// Sends a command over HTTP that must be accepted, and returns its `ack`.
    pub async fn order(&self, jar: &str, command: Value) -> Value {
        self.call(&format!("POST /api/jars/{jar}/commands"), None, command).await.expect(200)
    }

    pub async fn order_as_operator(&self, jar: &str, command: Value) -> Value {
        self.call(&format!("POST /api/jars/{jar}/commands"), Some(KEY), command).await.expect(200)
    }

    /// A jar's live cells, now or at `(seq, generation)`. `None` if there is no such moment.
    pub async fn cells(&self, jar: &str, moment: Option<(u64, u64)>) -> Option<Cells> {
        let when = moment.map(|(seq, generation)| format!("&seq={seq}&generation={generation}")).unwrap_or_default();
        let reply = self.get(&format!("/api/jars/{jar}/pattern?format=json{when}")).await;
        let rows: Vec<Vec<u8>> = serde_json::from_value((reply.status != 404).then(|| reply.expect(200))?).unwrap();
        let live = |(y, row): (u32, Vec<u8>)| (0..).zip(row).filter(|(_, cell)| *cell == 1).map(move |(x, _)| (x, y));
        Some((0..).zip(rows).flat_map(live).collect())
    }

    /// The value of a line of `/metrics`, such as `lifejar_resyncs_total{cause="lagged"}`.
    pub async fn metric(&self, name: &str) -> f64 {
        let text = self.get("/metrics").await.text();
        text.lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
            .unwrap_or_else(|| panic!("no {name}"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The server at {} logged:\n{}", self.address, self.log());
        } else {
            assert!(!self.log().contains("panicked"), "{}", self.log());
        }
    }
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8(self.body.clone()).unwrap()
    }

    /// The JSON body, or null if there is none, of a reply that must have this status.
    #[track_caller]
    pub fn expect(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text());
        if self.body.is_empty() {
            return Value::Null;
        }
        assert_eq!(self.headers["content-type"], "application/json");
        serde_json::from_slice(&self.body).unwrap()
    }
}

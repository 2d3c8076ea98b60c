//! A client that speaks literal JSON, keeps all that it is sent, and mirrors its view. It reads only when asked to.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::{SinkExt, StreamExt};
use lifejar_protocol::{Replica, Update};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use crate::within;

pub type Cells = BTreeSet<(u32, u32)>;

pub struct Viewer {
    pub socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    pub replica: Replica,
    /// Every message. A frame is kept as just its `type`.
    pub seen: Vec<Value>,
    /// The cells of every frame, by `(seq, generation)`, unless the view is large.
    pub moments: BTreeMap<(u64, u64), Cells>,
    /// Once the connection has ended: its close code, or 1006 if there was none.
    pub closed: Option<u16>,
    sent: u64,
}

impl Viewer {
    /// The error is the HTTP status of a refused handshake.
    pub async fn join(address: &str, query: &str, headers: &[(&'static str, &str)]) -> Result<Viewer, u16> {
        let mut request = format!("ws://{address}/ws?{query}").into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        let socket =
            match within("a handshake", tokio_tungstenite::connect_async_with_config(request, None, true)).await {
                Err(Error::Http(response)) => return Err(response.status().as_u16()),
                connected => connected.unwrap().0,
            };
        let mut viewer = Viewer {
            socket,
            replica: Replica::new(),
            seen: Vec::new(),
            moments: BTreeMap::new(),
            closed: None,
            sent: 0,
        };
        viewer
            .until("the first snapshot", |viewer| viewer.replica.picture().is_some() || viewer.closed.is_some())
            .await;
        Ok(viewer)
    }

    pub fn cells(&self) -> Cells {
        self.replica.live_cells().collect()
    }

    /// The live cells that are not wild, each with its colour.
    pub fn colours(&self) -> BTreeMap<(u32, u32), u8> {
        let coloured = self.replica.live_cells().map(|(x, y)| ((x, y), self.replica.colour(x, y).number()));
        coloured.filter(|&(_, colour)| colour > 0).collect()
    }

    /// The entries of the log feed, oldest first.
    pub fn log(&self) -> impl Iterator<Item = &Value> {
        self.all("log").flat_map(|log| log["entries"].as_array().unwrap())
    }

    /// Of the last frame.
    pub fn moment(&self) -> (u64, u64) {
        (self.replica.stamp().seq, self.replica.stamp().generation)
    }

    /// The messages of one type, oldest first.
    pub fn all(&self, kind: &str) -> impl DoubleEndedIterator<Item = &Value> {
        self.seen.iter().filter(move |message| message["type"] == kind)
    }

    /// The newest message of one type, or null.
    pub fn last(&self, kind: &str) -> &Value {
        self.all(kind).next_back().unwrap_or(&Value::Null)
    }

    /// Reads one message, and panics if it is a frame that does not fit. Cancel safe.
    pub async fn read(&mut self) {
        let (update, text) = match self.socket.next().await {
            Some(Ok(Message::Text(text))) => (self.replica.apply(&text), text),
            Some(Ok(Message::Binary(bytes))) => (self.replica.apply_binary(&bytes), "null".into()),
            Some(Ok(Message::Close(frame))) => {
                return self.closed = Some(frame.map_or(1005, |frame| frame.code.into()));
            }
            Some(Ok(_)) => return,
            Some(Err(_)) | None => return self.closed = self.closed.or(Some(1006)),
        };
        let kind = match update.unwrap() {
            Update::Snapshot => "snapshot",
            Update::Delta => "delta",
            _ => return self.seen.push(serde_json::from_str(&text).unwrap()),
        };
        self.seen.push(json!({"type": kind}));
        if self.replica.view().area() <= 1 << 12 {
            self.moments.insert(self.moment(), self.cells());
        }
    }

    pub async fn until(&mut self, what: &str, mut holds: impl FnMut(&Viewer) -> bool) {
        let reading = async {
            while !holds(self) {
                assert!(self.closed.is_none(), "closed with {:?} while waiting for {what}", self.closed);
                self.read().await;
            }
        };
        within(what, reading).await;
    }

    pub async fn until_closed(&mut self) -> u16 {
        self.until("the connection to close", |viewer| viewer.closed.is_some()).await;
        self.closed.unwrap()
    }

    pub async fn reach(&mut self, seq: u64) {
        self.until("a frame with the command", |viewer| viewer.moment().0 >= seq).await;
    }

    /// Sends a message with a fresh `id`, which it returns.
    pub async fn post(&mut self, mut message: Value) -> u64 {
        self.sent += 1;
        message["id"] = self.sent.into();
        // If this fails, the next read says so.
        let _ = self.socket.send(message.to_string().into()).await;
        self.sent
    }

    /// The `ack` or `error` with this `id`, or null if the connection ends first.
    pub async fn answer(&mut self, id: u64) -> Value {
        let find = |viewer: &Viewer| {
            viewer.seen.iter().rev().find(|message| message["id"].is_u64()).map(|last| last["id"].as_u64() >= Some(id))
        };
        self.until("an answer", |viewer| find(viewer) == Some(true) || viewer.closed.is_some()).await;
        self.seen.iter().rev().find(|message| message["id"] == id).cloned().unwrap_or_default()
    }

    pub async fn ask(&mut self, message: Value) -> Value {
        let id = self.post(message).await;
        self.answer(id).await
    }

    /// Sends a message that must be accepted, and waits until the mirror shows it.
    pub async fn tell(&mut self, message: Value) -> Value {
        let ack = self.ask(message.clone()).await;
        assert_eq!(ack["type"], "ack", "{message} got {ack}");
        self.reach(ack["seq"].as_u64().unwrap()).await;
        ack
    }
}

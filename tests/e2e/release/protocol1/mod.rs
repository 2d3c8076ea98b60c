//! A strict reader of protocol 1, which fails on any value that the first release did not have.
//!
//! It follows `docs/protocol.md` and `docs/frames.md` as of commit 7c14cc5, and uses none of the project's crates, so
//! it cannot learn along with them. Do not teach it anything new. Like any client, it ignores unknown fields.

pub mod frames;
pub mod messages;

use anyhow::{Result, bail, ensure};
use futures_util::{SinkExt, StreamExt};
use lifejar_tests::{Server, within};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

use frames::Mirror;

pub struct StrictClient {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    pub mirror: Mirror,
    /// Every message but the frames.
    pub messages: Vec<Value>,
}

impl StrictClient {
    /// Connects with every feed of protocol 1.
    pub async fn join(server: &Server, query: &str) -> StrictClient {
        let url = format!("{}/ws?feeds=presence,hands,log,vitals&{query}", server.url());
        let (socket, _) = within("a handshake", connect_async(url)).await.unwrap();
        let mut client = StrictClient { socket, mirror: Mirror::default(), messages: Vec::new() };
        client.until("the first snapshot", |client| client.mirror.frame.is_some()).await;
        client
    }

    pub async fn send(&mut self, message: Value) {
        self.socket.send(message.to_string().into()).await.unwrap();
    }

    /// Reads until the condition holds, and panics on whatever protocol 1 does not have.
    pub async fn until(&mut self, what: &str, holds: impl Fn(&StrictClient) -> bool) {
        let reading = async {
            while !holds(self) {
                let message = self.socket.next().await.unwrap().unwrap();
                if let Err(error) = self.read(&message) {
                    panic!("{error:#}, in {message:?}");
                }
            }
        };
        within(what, reading).await;
    }

    /// The messages of one type, oldest first.
    pub fn all(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.messages.iter().filter(move |message| message["type"] == kind)
    }

    fn read(&mut self, message: &Message) -> Result<()> {
        match message {
            Message::Binary(bytes) => self.mirror.apply_binary(bytes)?,
            Message::Text(text) => {
                let message: Value = serde_json::from_str(text)?;
                if message["type"] == "snapshot" || message["type"] == "delta" {
                    return self.mirror.apply_json(&message);
                }
                messages::check(&message)?;
                ensure!(self.messages.is_empty() == (message["type"] == "welcome"), "the welcome is not first");
                self.messages.push(message);
            }
            Message::Close(_) => bail!("the server closed the connection"),
            _ => {}
        }
        Ok(())
    }
}

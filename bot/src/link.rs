//! One WebSocket that notices when its peer has gone.

use std::collections::VecDeque;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use lifejar_protocol::{FrameError, Replica, Update};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::Error;

/// After this much silence the server is pinged, and after as much again it is given up.
const LONGEST_SILENCE: Duration = Duration::from_secs(15);

/// A JSON frame of the largest view, with every cell in it, is smaller than this.
const MAX_MESSAGE_BYTES: usize = 64 << 20;

pub struct Link {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    /// Kept here until the socket has taken them, so that a cancelled call loses nothing.
    unsent: VecDeque<Message>,
    deadline: Instant,
    pinged: bool,
}

impl Link {
    pub async fn open(url: &str) -> Result<Link, Error> {
        // Fails only where the program has chosen a provider already.
        let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
        let limit = Some(MAX_MESSAGE_BYTES);
        let config =
            WebSocketConfig::default().read_buffer_size(16 << 10).max_frame_size(limit).max_message_size(limit);
        let doing = format!("cannot connect to {}", url.split('?').next().unwrap_or(url));
        let attempt = timeout(LONGEST_SILENCE, connect_async_with_config(url, Some(config), true)).await;
        let attempt = attempt.map_err(|_| Error::Network(format!("{doing}: no answer")))?;
        let (socket, _) = attempt.map_err(|error| Error::from_socket(&doing, error))?;
        Ok(Link { socket, unsent: VecDeque::new(), deadline: Instant::now() + LONGEST_SILENCE, pinged: false })
    }

    /// It goes out with the next `flush` or `receive`.
    pub fn queue(&mut self, text: String) {
        self.unsent.push_back(Message::text(text));
    }

    pub async fn flush(&mut self) -> Result<(), Error> {
        let writing = async {
            while let Some(message) = self.unsent.front() {
                self.socket.feed(message.clone()).await?;
                self.unsent.pop_front();
            }
            self.socket.flush().await
        };
        timeout(2 * LONGEST_SILENCE, writing).await.map_err(|_| silent())?.map_err(lost)
    }

    /// Applies the next message to the replica. The outer error is the link's, the inner one the message's.
    pub async fn receive(&mut self, replica: &mut Replica) -> Result<Result<Update, FrameError>, Error> {
        loop {
            self.flush().await?;
            let message = timeout_at(self.deadline, self.socket.next()).await;
            self.deadline = Instant::now() + LONGEST_SILENCE;
            let was_pinged = std::mem::replace(&mut self.pinged, message.is_err());
            match message {
                Ok(Some(Ok(Message::Text(text)))) => return Ok(replica.apply(&text)),
                Ok(Some(Ok(Message::Binary(bytes)))) => return Ok(replica.apply_binary(&bytes)),
                Ok(Some(Ok(Message::Close(Some(close))))) => return Err(Error::Closed(close.code.into())),
                Ok(Some(Ok(_))) => {}
                Ok(Some(Err(error))) => return Err(lost(error)),
                Ok(None) => return Err(lost(tungstenite::Error::ConnectionClosed)),
                Err(_) if was_pinged => return Err(silent()),
                Err(_) => self.unsent.push_back(Message::Ping(Default::default())),
            }
        }
    }

    pub async fn close(mut self) {
        // A farewell is only a courtesy, so its failure is no error.
        let _ = timeout(Duration::from_secs(1), self.socket.close(None)).await;
    }
}

fn lost(error: tungstenite::Error) -> Error {
    Error::from_socket("the connection was lost", error)
}

fn silent() -> Error {
    Error::Network("the server has stopped answering".into())
}

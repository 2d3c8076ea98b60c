//! The WebSocket protocol on one connection. Tungstenite reads, and writes its pongs and closes into the outlet.

use std::future::poll_fn;
use std::io;
use std::net::Shutdown;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use lifejar_protocol::close;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::audience::Outlet;
use crate::shares::{Held, Payer};

/// How long a peer has to take the closing frame and hang up.
const FAREWELL: Duration = Duration::from_secs(2);

pub struct Link {
    stream: WebSocketStream<Duplex>,
    pub outlet: Arc<Outlet>,
}

/// How a connection ends.
#[derive(Clone, Copy, Debug)]
pub enum Disconnect {
    /// The socket is dead, so there is nobody to tell.
    Lost,
    /// The peer has sent its closing frame.
    Asked,
    Close(u16),
}

impl Link {
    /// `read_ahead` is what had arrived behind the handshake.
    pub async fn new(socket: TcpStream, read_ahead: Vec<u8>, largest_message: usize, payer: &Payer) -> Link {
        // Without this the kernel would take megabytes for a viewer who has stopped reading.
        #[cfg(target_os = "linux")]
        let _ = socket2::SockRef::from(&socket).set_tcp_notsent_lowat(128 << 10);
        // Tungstenite zeroes its whole read buffer each time that it is polled, and keeps it for good.
        let config = WebSocketConfig::default()
            .read_buffer_size(512)
            .write_buffer_size(0)
            .max_message_size(Some(largest_message))
            .max_frame_size(Some(largest_message));
        let outlet = Arc::new(Outlet::new(socket, payer.hold_nothing()));
        let duplex = Duplex { outlet: outlet.clone(), unfinished: 0, longest: 0, held: payer.hold_nothing() };
        Link {
            stream: WebSocketStream::from_partially_read(duplex, read_ahead, Role::Server, Some(config)).await,
            outlet,
        }
    }

    /// The next message, which may be a ping that has been answered, or a pong. Cancel safe.
    pub async fn next(&mut self) -> Result<Message, Disconnect> {
        match self.stream.next().await {
            Some(Ok(Message::Close(_))) => Err(Disconnect::Asked),
            Some(Ok(message)) => {
                // A ping or pong may come between the parts of a message. Its header and mask take six bytes.
                let unfinished = &mut self.stream.get_mut().unfinished;
                let is_control = message.is_ping() || message.is_pong();
                *unfinished = if is_control { unfinished.saturating_sub(message.len() + 6) } else { 0 };
                Ok(message)
            }
            Some(Err(Error::Io(error))) if error.kind() == io::ErrorKind::OutOfMemory => {
                Err(Disconnect::Close(close::OVERLOADED))
            }
            Some(Err(Error::Capacity(_))) => Err(Disconnect::Close(close::TOO_BIG)),
            Some(Err(Error::Utf8(_))) => Err(Disconnect::Close(close::NOT_UTF8)),
            Some(Err(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake))) => Err(Disconnect::Lost),
            Some(Err(Error::Protocol(_))) => Err(Disconnect::Close(close::PROTOCOL_ERROR)),
            Some(Err(_)) | None => Err(Disconnect::Lost),
        }
    }

    /// Sends the closing frame behind whatever is queued.
    pub async fn part(mut self, disconnect: Disconnect) {
        self.outlet.detach();
        let _ = match disconnect {
            Disconnect::Lost => return,
            Disconnect::Asked => self.stream.flush().await,
            Disconnect::Close(code) => {
                self.stream.close(Some(CloseFrame { code: code.into(), reason: "".into() })).await
            }
        };
        let farewell = async {
            self.outlet.flush();
            while !self.outlet.is_drained() && !self.outlet.condition().broken {
                self.outlet.unblocked().await;
                self.outlet.flush();
            }
            if matches!(disconnect, Disconnect::Close(_)) {
                // Closing with unread input would reset the connection, and the peer might never see the code.
                let _ = socket2::SockRef::from(self.outlet.socket()).shutdown(Shutdown::Write);
                let mut unread = vec![0; 16 << 10];
                let duplex = self.stream.get_mut();
                while poll_fn(|cx| duplex.poll_socket(cx, &mut unread)).await.is_ok_and(|count| count > 0) {}
            }
        };
        let _ = tokio::time::timeout(FAREWELL, farewell).await;
    }
}

/// Tungstenite's side of the socket. Each write is taken whole, so it is always of whole frames.
struct Duplex {
    outlet: Arc<Outlet>,
    /// The bytes that have come of a message that is not whole yet.
    unfinished: usize,
    /// Tungstenite never gives its buffer back, so memory is held for the longest message so far.
    longest: usize,
    held: Held,
}

impl Duplex {
    fn poll_socket(&self, cx: &mut Context<'_>, buffer: &mut [u8]) -> Poll<io::Result<usize>> {
        let socket = self.outlet.socket();
        loop {
            ready!(socket.poll_read_ready(cx))?;
            match socket.try_read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                read => return Poll::Ready(read),
            }
        }
    }
}

impl AsyncRead for Duplex {
    fn poll_read(self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let duplex = self.get_mut();
        let count = ready!(duplex.poll_socket(cx, buffer.initialize_unfilled()))?;
        buffer.advance(count);
        duplex.unfinished += count;
        duplex.longest = duplex.longest.max(duplex.unfinished);
        Poll::Ready(duplex.held.resize(duplex.longest as u64).map_err(|_| io::ErrorKind::OutOfMemory.into()))
    }
}

impl AsyncWrite for Duplex {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context<'_>, frames: &[u8]) -> Poll<io::Result<usize>> {
        self.outlet.queue(Bytes::copy_from_slice(frames));
        self.outlet.flush();
        Poll::Ready(Ok(frames.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

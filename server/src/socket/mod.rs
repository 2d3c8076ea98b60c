//! The WebSocket door, from the end of the handshake on: a connection's life in `session`, what it may ask in `requests`.

#[cfg(test)]
mod echo;
mod heartbeat;
mod link;
mod requests;
mod session;
mod viewing;

use std::sync::Arc;

use lifejar_protocol::MAX_MESSAGE_BYTES;
use tokio::net::TcpStream;

use self::link::Link;
use self::session::Session;
pub use self::session::{Handshake, Introduction};
use crate::app::App;

/// Takes a socket over. `read_ahead` is what had arrived behind its handshake.
pub async fn welcome(app: Arc<App>, socket: TcpStream, read_ahead: Vec<u8>, handshake: Handshake) {
    let link = Link::new(socket, read_ahead, MAX_MESSAGE_BYTES, &handshake.payer).await;
    let session = Session::open(app.clone(), link, handshake).await;
    // A task of its own keeps none of the handshake's memory.
    app.connections.spawn(session.run());
}

//! The WebSocket door, from the end of the handshake on: a connection's life in `session`, what it may ask in `asks`.

mod asks;
#[cfg(test)]
mod echo;
mod heartbeat;
mod link;
mod session;
mod viewing;

use std::sync::Arc;

use lifejar_protocol::MAX_MESSAGE_BYTES;
use tokio::net::TcpStream;

pub use self::asks::snapshot_cost;
use self::link::Link;
pub use self::session::Arrival;
use self::session::Session;
use crate::app::App;

/// Takes a socket over. `read_ahead` is what had arrived behind its handshake.
pub async fn welcome(app: Arc<App>, socket: TcpStream, read_ahead: Vec<u8>, arrival: Arrival) {
    let link = Link::new(socket, read_ahead, MAX_MESSAGE_BYTES).await;
    // A task of its own keeps none of the handshake's memory.
    app.connections.spawn(Session::new(app.clone(), link, arrival).run());
}

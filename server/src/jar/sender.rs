//! Whom an order is from.

use lifejar_engine::Colour;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Who gives an order, and how far they may go.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sender {
    pub id: SenderId,
    pub name: Option<String>,
    pub colour: Colour,
    pub keeper: bool,
    /// The most cells that they may grow the jar to.
    pub most_cells: u64,
}

/// Whose allowance an edit is taken from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SenderId {
    Server,
    /// A hash of the token that a client keeps, which is the same on every connection and node.
    Device(u64),
    /// The visitor's id, for a WebSocket that has named no device.
    Connection(u64),
    /// A hash of the address, for HTTP.
    Address(u64),
}

impl SenderId {
    pub fn address(address: impl ToString) -> SenderId {
        SenderId::Address(short_hash(&address.to_string()))
    }
}

/// The same on every node and in every release, since sanctions are stored under it.
pub fn short_hash(text: &str) -> u64 {
    Sha256::digest(text).iter().take(8).fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}

impl Sender {
    /// The server itself.
    pub const SERVER: Sender =
        Sender { id: SenderId::Server, name: None, colour: Colour::WILD, keeper: true, most_cells: u64::MAX };
}

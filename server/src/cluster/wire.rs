//! What nodes say to each other over plain NATS. None of it is stored, and any of it may be lost.

use bytes::Bytes;
use lifejar_protocol::Moment;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::lease::Holder;
use crate::jar::{Order, Sender};
use crate::task::Progress;

/// The subjects of one term of one owner.
impl Holder {
    /// Carries [`News`].
    pub fn news(&self) -> String {
        self.subject("news")
    }

    /// Takes empty requests, and answers each with the jar's [`Pong`] and its progress.
    pub fn pings(&self) -> String {
        self.subject("ping")
    }

    /// Takes the [`Piece`]s of [`Orders`], and answers the last with a JSON array of their answers and the
    /// time that each took.
    pub fn orders(&self) -> String {
        self.subject("orders")
    }

    /// Says that the lease may have changed hands.
    pub fn doubts(&self) -> String {
        self.subject("doubt")
    }

    fn subject(&self, kind: &str) -> String {
        format!("lifejar.owner.{:016x}.{kind}", self.ticket)
    }
}

#[derive(Serialize, Deserialize)]
pub enum News {
    Progress(Box<Progress>),
    /// The lease is free.
    Farewell,
}

/// `None` while the owner is still reading the jar from the store.
pub type Pong = Option<Moment>;

pub type Orders = Vec<(Order, Sender)>;

#[derive(Serialize, Deserialize)]
pub struct Piece {
    /// Tells one mirror's pieces from another's.
    pub transfer: u64,
    /// How many bytes came before it.
    pub offset: u64,
    pub is_last: bool,
    pub bytes: Bytes,
}

pub fn encode(value: &impl Serialize) -> Bytes {
    // Postcard fails only on a sequence of unknown length, and no message has one.
    postcard::to_stdvec(value).unwrap_or_default().into()
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).inspect_err(|error| tracing::warn!(%error, "another node is not understood")).ok()
}

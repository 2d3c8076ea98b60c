//! What nodes say to each other over plain NATS. None of it is stored, and any of it may be lost.

use bytes::Bytes;
use lifejar_protocol::Moment;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::lease::Holder;
use crate::jar::{Order, Sender};
use crate::task::{Progress, Timing};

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

    /// Takes the [`Piece`]s of a [`Parcel`], and answers the last with a JSON array of the answers that are not late.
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

#[derive(Default, Serialize, Deserialize)]
pub struct Parcel {
    pub orders: Vec<(Order, Sender, Timing)>,
    /// Where the answer to each order that may wait for a generation goes, in an array of its own.
    pub late_answers: String,
}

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

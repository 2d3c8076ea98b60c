//! What a jar's task is told.

use std::time::{Duration, Instant};

use lifejar_protocol::{Ack, Refusal};
use tokio::sync::oneshot;

use super::{Progress, Timing};
use crate::jar::{Jar, Landing, Order, Past, Sender};
use crate::journal::{Commit, Recovered};
use crate::store::{Position, StoreResult};
use crate::why::Why;

#[derive(Clone, Copy)]
pub struct Now {
    /// For scheduling.
    pub instant: Instant,
    /// For what is stored or shown.
    pub unix_ms: u64,
}

pub enum Event {
    Order(Submission),
    /// A channel wants a frame although the jar has not changed.
    FrameWanted,
    Title(Option<String>),
    /// The most area that the jar may have from now on, if it is a plane.
    MostArea(u64),

    /// Begins a term as the owner of a jar that has just been read from the store. In a cluster, `node` names this one.
    Own {
        recovered: Box<Recovered>,
        node: Option<String>,
    },
    /// Begins a term as the mirror of the node with this name.
    Mirror {
        owner: String,
    },
    /// Ends the term: a mirror's at once, and an owner's when it has saved what it can.
    Stop,
    /// Commands cannot be stored. They are refused until a save succeeds, or an owner says that one has.
    Unavailable,
    /// A [`Job`](super::Job) that was started in this term has ended.
    Done {
        term: u64,
        outcome: Outcome,
    },

    /// For an owner: a mirror is listening, and wants to know how the jar stands.
    Pinged,
    /// For an owner: leave the thread to other jars, and run no generation before this time.
    RestUntil(Instant),
    /// For a mirror: what the owner has done.
    Progress(Box<Progress>),
    /// For a mirror: the orders that it forwarded have been answered, or given up.
    Forwarded,
}

/// What came of the [`Job`](super::Job) of the same name.
pub enum Outcome {
    Save(Box<Commit>, StoreResult<Position>),
    Checkpoint,
    Recall(StoreResult<Option<Past>>),
    Jump(Box<Result<Landing, Refusal>>),
    Reread(StoreResult<Box<Jar>>),
}

pub type Answer = Result<Ack, Refusal>;

/// Where an answer goes. Dropping it says that the outcome is unknown.
pub type Reply = oneshot::Sender<Answer>;

/// Takes the time that an order took, once its result has been announced. Until then it keeps whatever its sender had to
/// take for it, such as a place in the queue. It is dropped if the order is never looked at.
pub type Bill = Box<dyn FnOnce(Duration) + Send>;

pub struct Submission {
    pub order: Order,
    pub sender: Sender,
    pub timing: Timing,
    pub reply: Reply,
    pub bill: Option<Bill>,
}

pub fn not_taking_orders() -> Refusal {
    Why::NotTakingCommands.into()
}

pub fn outcome_unknown() -> Refusal {
    Why::OutcomeUnknown.into()
}

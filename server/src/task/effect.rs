//! What a jar's task asks of its driver.

use std::time::Duration;

use lifejar_protocol::{Ack, Moment};

use super::{Answer, Bill, Progress, Reply, Submission, Summary};
use crate::audience::{FrameMeta, Reach};
use crate::jar::{Jump, Record, ReplayError};
use crate::journal::{Commit, PendingCheckpoint};
use crate::store::{Position, StoreError};

pub enum Effect {
    Answer(Reply, Answer),
    Bill(Bill, Duration),
    /// The jar has had this record, and the feeds may tell of it.
    Recorded(Record),
    Announce(Summary),
    /// Copy the watched views out of the jar as it is now.
    Show {
        meta: FrameMeta,
        reach: Reach,
    },
    /// Do this beside the task, and give it [`Event::Done`](super::Event::Done) with the same term.
    Start {
        term: u64,
        job: Job,
    },
    Notice(Notice),
    Report(Report),
}

/// Slow work, most of it on the jar's journal.
pub enum Job {
    /// The acks go with the batch, so that they leave as soon as it is durable, however busy the jar then is.
    Save(Box<Commit>, Vec<(Reply, Ack)>),
    Checkpoint(Position, Box<PendingCheckpoint>),
    /// Reads a moment for a `restore`, while the jar stands at `now`.
    Recall {
        from: Moment,
        now: Moment,
    },
    /// Works out a `jump`, while the jar stands still.
    Jump(Box<Jump>),
    /// Reads the whole jar, for a mirror that has missed something.
    Reread,
}

/// For whoever began the term.
pub enum Notice {
    /// Pass this on to the mirrors.
    Progress(Box<Progress>),
    /// Pass these on to the owner, and then say [`Event::Forwarded`](super::Event::Forwarded).
    Forward(Vec<Submission>),
    /// The term as owner is over.
    Ended(Ended),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ended {
    /// It was told to stop, and has saved what it could.
    Stopped,
    /// The log has another writer, or a write that seemed to fail did not. The jar must be read again.
    Fenced,
}

/// For the server's log and its metrics.
pub enum Report {
    Obeyed,
    Ran {
        generations: u64,
        took: Duration,
    },
    CannotSave(StoreError),
    CanSaveAgain,
    /// A mirror cannot follow: it has missed something, or with `is_mismatch` it has computed other cells.
    OutOfStep {
        error: ReplayError,
        is_mismatch: bool,
    },
}

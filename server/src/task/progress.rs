//! What an owner tells its mirrors. They do as it did, so this is a few dozen bytes whatever the jar's size.

use std::mem;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::state::TaskState;
use crate::broker::PIECE;
use crate::jar::{Jar, Record, ReplayError, SenderId};
use crate::journal::Batch;

/// Progress goes out only for this long after a ping.
const WATCHED_FOR: Duration = Duration::from_secs(5);

/// What the jar did since the progress before. Any of them may be lost.
#[derive(Clone, Serialize, Deserialize)]
pub struct Progress {
    pub batch: Batch,
    /// The cells that visitors have spent of their allowances.
    pub spent: Vec<(SenderId, u32)>,
    pub is_available: bool,
    pub saved_seq: u64,
    /// Stopping by itself and finds take no `seq`, so only these show that one was missed.
    is_running: bool,
    last_find: Option<u64>,
}

impl Progress {
    /// Replays as much as the jar has not had yet, and checks the result.
    pub fn apply(&self, jar: &mut Jar, mut applied: impl FnMut(&Record)) -> Result<(), ReplayError> {
        if self.batch.head < jar.moment() {
            return Ok(());
        }
        for record in &self.batch.records {
            if record.before() >= jar.moment() {
                jar.replay(record)?;
                applied(record);
            }
        }
        self.batch.finish(jar)?;
        let agrees = jar.is_running() == self.is_running && last_find(jar) == self.last_find;
        if agrees { Ok(()) } else { Err(ReplayError::new("the jar has stopped, or found something, unnoticed")) }
    }
}

fn last_find(jar: &Jar) -> Option<u64> {
    jar.finds().last().map(|find| find.time)
}

/// The next [`Progress`], while the owner gathers it.
#[derive(Default)]
pub struct Unsent {
    records: Vec<Record>,
    bytes: usize,
    spent: Vec<(SenderId, u32)>,
    watched_until: Option<Instant>,
    /// It is to go out even if no frame does, which mends a mirror that has missed the last one before a silence.
    pub is_asked_for: bool,
}

impl Unsent {
    /// What would not fit in a message is left out. Mirrors notice the gap, and find it in the store.
    pub fn add(&mut self, record: &Record, spent: Option<(SenderId, u32)>) {
        self.bytes += record.bytes();
        if self.bytes < PIECE {
            self.records.push(record.clone());
            self.spent.extend(spent);
        }
    }

    pub fn pinged(&mut self, now: Instant) {
        self.watched_until = Some(now + WATCHED_FOR);
        self.is_asked_for = true;
    }

    /// Starts afresh. `None` if nobody is listening.
    pub fn take(&mut self, state: &mut TaskState, now: Instant) -> Option<Progress> {
        let watched_until = self.watched_until;
        let Unsent { records, spent, .. } = mem::replace(self, Unsent { watched_until, ..Unsent::default() });
        watched_until.is_some_and(|until| now < until).then(|| Progress {
            batch: Batch::new(&mut state.jar, records, 0, 0),
            spent,
            is_available: state.publisher.is_available(),
            saved_seq: state.publisher.saved_seq(),
            is_running: state.jar.is_running(),
            last_find: last_find(&state.jar),
        })
    }
}

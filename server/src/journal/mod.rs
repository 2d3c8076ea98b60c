//! A jar's past, in a store: a log of batches of records, and checkpoints that keep replay short.
//!
//! `docs/storage.md` gives the guarantees and the format.

mod batch;
mod format;
mod history;
mod recorder;
mod retention;
mod timeline;

pub use self::batch::Batch;
pub use self::history::Recovered;
pub use self::recorder::{Commit, Recorder};
pub use self::retention::Retention;
pub use self::timeline::{Timeline, TimelineQuery};
use crate::jar::Jar;
use crate::shares::{CHECKPOINTS, Turn, in_place};
use crate::store::{JarId, Mark, Position, SharedStore, StoreError, StoreResult};

/// One jar's part of a store.
#[derive(Clone)]
pub struct Journal {
    store: SharedStore,
    jar: JarId,
    retention: Retention,
}

/// A jar as it stood after a batch, on its way to becoming a checkpoint.
pub struct PendingCheckpoint {
    jar: Jar,
    reserved: u64,
    time: u64,
    /// The size of the batches since the checkpoint before.
    log_bytes: u64,
}

impl Journal {
    pub fn new(store: SharedStore, jar: JarId, retention: Retention) -> Journal {
        Journal { store, jar, retention }
    }

    /// Stores a new jar.
    pub async fn begin(&self, jar: Jar, time: u64) -> StoreResult<()> {
        self.checkpoint(0, PendingCheckpoint { reserved: jar.moment().seq, jar, time, log_bytes: 0 }).await
    }

    /// Makes a batch durable, and returns where the log now ends.
    pub async fn append(&self, commit: &Commit) -> StoreResult<Position> {
        let heavy = commit.batch.bytes() > 1 << 18;
        let bytes = in_place(heavy, || format::encode_batch(&commit.batch))?;
        self.store.append(self.jar, commit.after, bytes).await
    }

    /// Stores the jar as it stood after the batch at `position`, and forgets what that makes too old or too much.
    pub async fn checkpoint(&self, position: Position, checkpoint: PendingCheckpoint) -> StoreResult<()> {
        let PendingCheckpoint { mut jar, reserved, time, log_bytes } = checkpoint;
        let moment = jar.moment();
        let population = jar.population();
        let image = in_turn(&CHECKPOINTS.servers_turn().await, move || {
            format::encode_checkpoint(&format::Checkpoint { reserved, jar: jar.image() })
        })
        .await?;
        let mark = Mark { position, moment, time, population, bytes: log_bytes + image.len() as u64 };
        self.store.put_checkpoint(self.jar, mark, image).await?;
        self.prune(time).await
    }

    pub async fn prune(&self, now: u64) -> StoreResult<()> {
        let marks = self.store.marks(self.jar).await?;
        match self.retention.oldest_kept(&marks, now) {
            0 => Ok(()),
            kept => self.store.forget(self.jar, marks[kept].position).await,
        }
    }
}

async fn in_turn<T: Send + 'static>(
    turn: &Turn,
    work: impl FnOnce() -> StoreResult<T> + Send + 'static,
) -> StoreResult<T> {
    turn.run(work).await.map_err(|refusal| StoreError::Unavailable(refusal.message))?
}

//! A jar's past, in a store: a log of batches of records, and checkpoints that keep replay short.
//!
//! `docs/storage.md` gives the guarantees and the format.

mod audit;
mod batch;
mod format;
mod history;
mod keeper;
mod recorder;
mod retention;
mod timeline;

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

pub use self::batch::Batch;
pub use self::history::Recovered;
use self::keeper::KeeperMoments;
pub use self::recorder::{Commit, Recorder};
pub use self::retention::Retention;
pub use self::timeline::{Timeline, TimelineQuery};
use crate::jar::Jar;
use crate::metrics::METRICS;
use crate::shares::{CHECKPOINTS, Turn, in_place};
use crate::store::{JarId, Mark, Position, SharedStore, StoreError, StoreResult};

/// A jar's damage is logged no more often than this, however many ask for what it has spoilt.
const DAMAGE_QUIET: Duration = Duration::from_secs(60);

/// One jar's part of a store.
#[derive(Clone)]
pub struct Journal {
    store: SharedStore,
    jar: JarId,
    /// The jar's, for the log.
    name: Arc<str>,
    retention: Retention,
    damage_logged: Arc<Mutex<Option<Instant>>>,
}

/// A jar as it stood after a batch, on its way to becoming a checkpoint.
pub struct PendingCheckpoint {
    jar: Jar,
    reserved: u64,
    keeper: KeeperMoments,
    time: u64,
    /// The size of the batches since the checkpoint before.
    log_bytes: u64,
}

impl Journal {
    pub fn new(store: SharedStore, jar: JarId, name: &str, retention: Retention) -> Journal {
        Journal { store, jar, name: name.into(), retention, damage_logged: Arc::default() }
    }

    /// Stores a new jar.
    pub async fn begin(&self, jar: Jar, time: u64) -> StoreResult<()> {
        let keeper = KeeperMoments::at(jar.moment());
        self.checkpoint(0, PendingCheckpoint { reserved: jar.moment().seq, keeper, jar, time, log_bytes: 0 }).await
    }

    /// Makes a batch durable, and returns where the log now ends.
    pub async fn append(&self, commit: &Commit) -> StoreResult<Position> {
        let heavy = commit.batch.bytes() > 1 << 18;
        let bytes = in_place(heavy, || format::encode_batch(&commit.batch))?;
        self.store.append(self.jar, commit.after, bytes).await
    }

    /// Stores the jar as it stood after the batch at `position`, and forgets what that makes too old or too much.
    pub async fn checkpoint(&self, position: Position, checkpoint: PendingCheckpoint) -> StoreResult<()> {
        let PendingCheckpoint { mut jar, reserved, keeper, time, log_bytes } = checkpoint;
        let moment = jar.moment();
        let population = jar.population();
        let image = in_turn(&CHECKPOINTS.servers_turn().await, move || {
            format::encode_checkpoint(&format::Checkpoint { reserved, keeper, jar: jar.image() })
        })
        .await?;
        let mark = Mark { position, moment, time, population, bytes: log_bytes + image.len() as u64 };
        self.store.put_checkpoint(self.jar, mark, image).await?;
        let marks = self.store.marks(self.jar).await?;
        // Only the newest checkpoint knows the keeper's moments.
        if marks.last() == Some(&mark) { self.cut(&marks, keeper, time).await } else { Ok(()) }
    }

    /// Forgets what has become too old. While the newest checkpoint is damaged, the older ones are needed and stay.
    pub async fn prune(&self, now: u64) -> StoreResult<()> {
        let marks = self.store.marks(self.jar).await?;
        let is_needed = !self.retention.cuts(&marks, KeeperMoments::default(), now).is_empty();
        let Some(newest) = marks.last().filter(|_| is_needed) else { return Ok(()) };
        let checkpoint = self.read_checkpoint(newest, &CHECKPOINTS.servers_turn().await).await;
        match self.unless_pruned(newest.position, Position::MAX, checkpoint).await? {
            Some(checkpoint) => self.cut(&marks, checkpoint.keeper, now).await,
            None => Ok(()),
        }
    }

    async fn cut(&self, marks: &[Mark], keeper: KeeperMoments, now: u64) -> StoreResult<()> {
        for cut in self.retention.cuts(marks, keeper, now) {
            self.store.forget(self.jar, cut.since, cut.before).await?;
        }
        Ok(())
    }

    /// Judges a reading of the log from the checkpoint at `start`. History that is pruned while it is read looks
    /// damaged, and gives `None`.
    async fn unless_pruned<T>(&self, start: Position, until: Position, read: StoreResult<T>) -> StoreResult<Option<T>> {
        let Err(damage @ StoreError::Damaged(_)) = read else { return read.map(Some) };
        let mut marks = self.store.marks(self.jar).await?;
        marks.retain(|mark| (start..until).contains(&mark.position));
        if marks.first().is_none_or(|mark| mark.position != start) || marks.iter().any(Mark::is_gap) {
            return Ok(None);
        }
        Err(self.report(damage))
    }

    fn report(&self, damage: StoreError) -> StoreError {
        METRICS.damaged_reads.inc();
        let mut logged = self.damage_logged.lock();
        if logged.is_none_or(|at| at.elapsed() > DAMAGE_QUIET) {
            *logged = Some(Instant::now());
            tracing::error!(jar = &*self.name, "{damage}; `lifejar check` says what that costs");
        }
        damage
    }
}

async fn in_turn<T: Send + 'static>(
    turn: &Turn,
    work: impl FnOnce() -> StoreResult<T> + Send + 'static,
) -> StoreResult<T> {
    turn.run(work).await.map_err(|refusal| StoreError::Unavailable(refusal.message))?
}

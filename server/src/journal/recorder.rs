//! Decides what goes into each batch, which `seq`s may be handed out, and when a checkpoint is due. It does no I/O.

use std::mem;
use std::time::Duration;

use lifejar_protocol::Moment;

use super::keeper::KeeperMoments;
use super::{Batch, PendingCheckpoint, Recovered};
use crate::jar::{Jar, Record};
use crate::store::Position;

/// How far past its own `seq` each batch reserves.
const RESERVATION: u64 = 10_000;

/// Commands wait when this much is unsaved.
const MOST_UNSAVED_BYTES: usize = 1 << 20;

pub struct Recorder {
    end: Position,
    /// The highest `seq` that is durably reserved.
    reserved: u64,
    saved: Moment,
    keeper: KeeperMoments,
    unsaved: Vec<Record>,
    unsaved_bytes: usize,
    replay_cost: ReplayCost,
}

/// A batch on its way to the store. Only one may be under way at a time.
pub struct Commit {
    pub after: Position,
    pub batch: Batch,
    /// To be stored as a checkpoint once the batch is.
    pub checkpoint: Option<PendingCheckpoint>,
}

/// What it would take to replay from the last checkpoint.
#[derive(Clone, Copy, Default)]
pub struct ReplayCost {
    pub work: Duration,
    records: usize,
    batches: usize,
    bytes: usize,
}

impl ReplayCost {
    pub fn add(&mut self, batch: &Batch) {
        self.records += batch.records.len();
        self.batches += 1;
        self.bytes += batch.bytes();
    }

    pub fn is_none(&self) -> bool {
        self.batches == 0
    }

    pub fn make_due(&mut self) {
        self.work = Duration::from_secs(3600);
    }

    /// A large jar's checkpoint is itself costly, so it may run up more work first.
    fn is_due(&self, cells: u64) -> bool {
        let most_work = Duration::from_nanos(cells * 40).max(Duration::from_millis(25));
        self.work >= most_work
            || self.records >= 2000
            || self.batches >= 600
            || self.bytes as u64 >= cells / 4 + (1 << 20)
    }
}

impl Recorder {
    /// Takes up a jar's log. No command may be given until the first batch has been saved.
    pub fn resume(Recovered { mut jar, end, reserved, keeper, replay_cost }: Recovered, time: u64) -> (Jar, Recorder) {
        let before = jar.moment();
        let mut recorder =
            Recorder { end, reserved: 0, saved: before, keeper, unsaved: Vec::new(), unsaved_bytes: 0, replay_cost };
        let record = Record::resume(before, reserved + 1, time);
        if reserved > before.seq && jar.replay(&record).is_ok() {
            recorder.keep(record);
        }
        (jar, recorder)
    }

    /// Whether the jar may take another command.
    pub fn has_room(&self, jar: &Jar) -> bool {
        jar.moment().seq < self.reserved && self.unsaved_bytes < MOST_UNSAVED_BYTES
    }

    pub fn record(&mut self, record: Record) {
        let is_reserved = record.change().is_none() || record.after().seq <= self.reserved;
        assert!(is_reserved, "a `seq` was given out that is not reserved");
        self.keep(record);
    }

    /// Says that a record is of a keeper's command.
    pub fn credit_keeper(&mut self, record: &Record) {
        self.keeper.note(record);
    }

    fn keep(&mut self, record: Record) {
        self.unsaved_bytes += record.bytes();
        self.unsaved.push(record);
    }

    pub fn worked(&mut self, time: Duration) {
        self.replay_cost.work += time;
    }

    /// Whether something should be saved at once. Mere running can wait for the next second.
    pub fn is_urgent(&self, jar: &Jar, may_checkpoint: bool) -> bool {
        !self.unsaved.is_empty() || may_checkpoint && self.wants_checkpoint(jar)
    }

    fn wants_checkpoint(&self, jar: &Jar) -> bool {
        self.replay_cost.is_due(jar.area())
    }

    pub fn saved(&self) -> Moment {
        self.saved
    }

    /// Gathers everything unsaved. `may_checkpoint` is false while the last checkpoint is still being written.
    pub fn seal(&mut self, jar: &mut Jar, time: u64, may_checkpoint: bool) -> Commit {
        let commit = self.gather(jar, jar.moment().seq + RESERVATION, time);
        if may_checkpoint && self.wants_checkpoint(jar) { self.with_checkpoint(commit, jar) } else { commit }
    }

    /// The last batch before the jar is put away. It gives the reserved `seq`s back, so that they leave no gap.
    pub fn seal_last(&mut self, jar: &mut Jar, time: u64) -> Commit {
        let commit = self.gather(jar, jar.moment().seq, time);
        self.reserved = 0;
        if self.replay_cost.work > Duration::from_millis(5) { self.with_checkpoint(commit, jar) } else { commit }
    }

    fn gather(&mut self, jar: &mut Jar, reserved: u64, time: u64) -> Commit {
        let batch = Batch { keeper: self.keeper, ..Batch::new(jar, mem::take(&mut self.unsaved), reserved, time) };
        self.unsaved_bytes = 0;
        self.replay_cost.add(&batch);
        Commit { after: self.end, batch, checkpoint: None }
    }

    fn with_checkpoint(&mut self, commit: Commit, jar: &Jar) -> Commit {
        let Batch { reserved, time, keeper, .. } = commit.batch;
        let log_bytes = mem::take(&mut self.replay_cost).bytes as u64;
        Commit { checkpoint: Some(PendingCheckpoint { jar: jar.clone(), reserved, keeper, time, log_bytes }), ..commit }
    }

    pub fn succeeded(&mut self, batch: &Batch, end: Position) {
        assert!(end > self.end && batch.head >= self.saved, "the log has gone backwards");
        self.end = end;
        self.reserved = batch.reserved;
        self.saved = batch.head;
    }

    /// Keeps the batch's records for the next one. Should it have been stored after all, the next one will conflict.
    pub fn failed(&mut self, Commit { batch, checkpoint, .. }: Commit) {
        let later = mem::take(&mut self.unsaved);
        self.unsaved_bytes = 0;
        batch.records.into_iter().chain(later).for_each(|record| self.keep(record));
        if checkpoint.is_some() {
            self.replay_cost.make_due();
        }
    }
}

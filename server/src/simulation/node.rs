//! The moves of a jar's owner, as `room::owner` makes them, each checked against the model.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifejar_engine::World;
use lifejar_protocol::Moment;
use rand::prelude::*;

use super::disk::{Disk, unless_unavailable};
use super::ledger::Ledger;
use super::model::Model;
use super::wishes::{self, Wish};
use super::{Dice, count};
use crate::jar::{Jar, Order, Record, Sender, Tuning};
use crate::journal::{Commit, Journal, PendingCheckpoint, Recorder, Retention};
use crate::room::Pace;
use crate::store::{JarId, Position, StoreError};

pub const JAR: JarId = 7;

pub struct Node {
    pub disk: Arc<Disk>,
    pub journal: Journal,
    pub ledger: Ledger,
    pub jar: Jar,
    pub recorder: Recorder,
    /// Changes when viewers need a snapshot.
    pub era: u64,
    pace: Pace,
    available: bool,
    /// The last command that waits for the next save.
    replies: Option<Moment>,
    saving: Option<Saving>,
    checkpointing: Option<(Position, PendingCheckpoint)>,
    /// Virtual time is `epoch` plus `elapsed`.
    epoch: Instant,
    elapsed: Duration,
}

struct Saving {
    commit: Commit,
    /// How much of the ledger's path it covers.
    reach: usize,
    replies: Option<Moment>,
}

impl Node {
    pub async fn begin(dice: &mut Dice) -> Node {
        let disk = Arc::new(Disk::new(dice));
        let shape = wishes::shape(dice);
        let retention =
            Retention { age: Duration::from_secs(dice.random_range(1..300)), bytes: dice.random_range(0..1 << 20) };
        let journal = Journal::new(disk.clone(), JAR, retention);
        journal.begin(Jar::new(World::new(shape).unwrap(), 0, Tuning::default()), 0).await.unwrap();
        let (jar, recorder) = Recorder::resume(journal.recover().await.unwrap(), 0);
        let ledger = Ledger::new(Model::new(shape));
        let epoch = Instant::now();
        let (era, pace, available, replies, saving, checkpointing, elapsed) = Default::default();
        Node {
            disk,
            journal,
            ledger,
            jar,
            recorder,
            era,
            pace,
            available,
            replies,
            saving,
            checkpointing,
            epoch,
            elapsed,
        }
    }

    pub fn now(&self) -> Instant {
        self.epoch + self.elapsed
    }

    fn time(&self) -> u64 {
        self.elapsed.as_millis() as u64
    }

    pub fn check_jar(&mut self) {
        self.ledger.now().check_jar(&mut self.jar);
    }

    /// Lets time pass, and runs the generations that are then due.
    pub fn pass(&mut self, time: Duration, dice: &mut Dice) {
        self.pace.follow(self.jar.is_running().then(|| self.jar.tuning().rate), self.now());
        self.elapsed += time;
        while let due @ 1.. = self.pace.take(self.now()) {
            for _ in 0..due {
                self.ledger.push(self.ledger.now().tick());
                self.recorder.worked(Duration::from_micros(dice.random_range(0..1000)));
                if let Some(record) = self.jar.tick(self.time()) {
                    count("stops by itself", true);
                    self.pace.follow(None, self.now());
                    return self.note(record);
                }
            }
        }
    }

    fn is_taking_orders(&self) -> bool {
        self.available && self.recorder.has_room(&self.jar)
    }

    pub fn obey(&mut self, wish: Wish, dice: &mut Dice) {
        if !self.is_taking_orders() {
            return;
        }
        let expected = self.ledger.now().obey(&wish);
        let before = self.jar.moment();
        let outcome = self.jar.obey(wish.order.clone(), Sender { keeper: wish.keeper, ..Sender::SERVER }, self.time());
        let answer = outcome.as_ref().map(|(_, ack)| ack.moment()).map_err(|refusal| refusal.code);
        assert_eq!(answer, expected.as_ref().map(|next| next.moment).map_err(|&code| code), "{:?}", wish.order);
        let (Ok((record, ack)), Ok(next)) = (outcome, expected) else { return count("refused commands", true) };
        assert!(ack.undo.is_none_or(|undo| undo == before));
        self.ledger.push_command(next);
        self.recorder.worked(Duration::from_micros(dice.random_range(0..1000)));
        self.replies = Some(ack.moment());
        self.note(record);
    }

    /// Gives commands, while a save hangs, until the recorder takes no more. That uses up its reserved `seq`s.
    pub async fn flood(&mut self, dice: &mut Dice) {
        self.finish_saving().await;
        for _ in 0..2 {
            while self.is_taking_orders() {
                self.obey(Wish::keepers(Order::Start), dice);
            }
            self.start_saving();
        }
        count("floods", self.available);
    }

    fn note(&mut self, record: Record) {
        self.era += u64::from(record.replaces_cells());
        self.recorder.record(record);
    }

    pub fn start_saving(&mut self) {
        if self.saving.is_none() {
            let time = self.time();
            let commit = self.recorder.seal(&mut self.jar, time, self.checkpointing.is_none());
            self.dispatch(commit);
        }
    }

    fn dispatch(&mut self, commit: Commit) {
        self.saving = Some(Saving { commit, reach: self.ledger.path.len(), replies: self.replies.take() });
    }

    pub async fn finish_saving(&mut self) {
        if self.write().await.is_err() {
            count("fenced owners", true);
            self.recover().await;
        }
    }

    /// The error is a conflict: the log is not as the recorder thinks.
    async fn write(&mut self) -> Result<(), StoreError> {
        let Some(Saving { commit, reach, replies }) = self.saving.take() else { return Ok(()) };
        let end = self.disk.end();
        let outcome = self.journal.append(&commit).await;
        if self.disk.end() != end {
            self.ledger.durable = reach;
            count("failed saves that had landed", outcome.is_err());
        }
        if let Err(StoreError::Conflict) = outcome {
            return Err(StoreError::Conflict);
        }
        self.available = outcome.is_ok();
        let Some(end) = unless_unavailable(outcome) else {
            count("failed saves", true);
            self.recorder.failed(commit);
            self.replies = None;
            return Ok(());
        };
        count(
            "acknowledged commands",
            replies.map_or(0, |_| commit.batch.records.iter().flat_map(Record::change).count()),
        );
        self.ledger.acknowledged = replies.unwrap_or(self.ledger.acknowledged);
        self.recorder.succeeded(&commit.batch, end);
        self.checkpointing = commit.checkpoint.map(|checkpoint| (end, checkpoint)).or(self.checkpointing.take());
        Ok(())
    }

    pub async fn finish_checkpoint(&mut self) {
        if let Some((position, checkpoint)) = self.checkpointing.take() {
            count("checkpoints", unless_unavailable(self.journal.checkpoint(position, checkpoint).await).is_some());
        }
    }

    /// A write that is under way may still land, with nobody left to hear of it.
    pub async fn crash(&mut self, dice: &mut Dice) {
        count("crashes", true);
        if dice.random() {
            self.saving.iter_mut().for_each(|saving| saving.replies = None);
            let _ = self.write().await;
        }
        self.recover().await;
    }

    /// Puts the jar away and takes it up again, which must leave no gap in `seq` if the last save worked.
    pub async fn restart(&mut self) {
        let mut is_clean = self.write().await.is_ok();
        let moment = self.jar.moment();
        if is_clean {
            self.finish_checkpoint().await;
            let time = self.time();
            let commit = self.recorder.seal_last(&mut self.jar, time);
            self.dispatch(commit);
            is_clean = self.write().await.is_ok() && self.available;
            self.finish_checkpoint().await;
        }
        self.recover().await;
        assert!(!is_clean || self.jar.moment() == moment, "a clean restart moved the jar from {moment:?}");
        count("clean restarts", is_clean);
    }

    async fn recover(&mut self) {
        self.ledger.roll_back();
        let mut recovered = loop {
            if let Some(recovered) = unless_unavailable(self.journal.recover().await) {
                break recovered.with_replay_time(Duration::from_millis(3));
            }
        };
        self.ledger.now().check_jar(&mut recovered.jar);
        (self.jar, self.recorder) = Recorder::resume(recovered, self.time());
        self.ledger.resume(self.jar.moment().seq);
        (self.pace, self.replies, self.saving, self.checkpointing) = Default::default();
        self.era += 1;
        self.start_saving();
        self.write().await.unwrap();
    }

    /// Mends the disk and saves everything, which a crash must then keep.
    pub async fn settle(&mut self) {
        self.disk.set_faults(0.0);
        for _ in 0..3 {
            self.start_saving();
            self.finish_saving().await;
        }
        assert!(self.is_taking_orders(), "the jar takes no commands, though the disk is sound");
        self.ledger.now().check_jar(&mut self.journal.recover().await.unwrap().jar);
    }
}

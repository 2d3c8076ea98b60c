//! A term as a jar's owner: put its commands in order, run the generations that are due, and save both.

use std::mem;
use std::time::{Duration, Instant};

use lifejar_protocol::{Ack, Refusal};

use super::pace::Pace;
use super::preparation::Preparation;
use super::progress::Unsent;
use super::state::TaskState;
use super::{Bill, Effect, Ended, Job, Notice, Now, Outcome, Reply, Report, Submission, outcome_unknown};
use crate::jar::{Jar, Order, Record, Sender, SenderId};
use crate::journal::{Commit, Recorder, Recovered};
use crate::store::{Position, StoreError, StoreResult};

/// Running is saved this often, and a failed save is tried again as often.
const SAVE_INTERVAL: Duration = Duration::from_millis(900);

/// Neither orders nor generations keep the other waiting for much longer than this.
const HALF_TURN: Duration = Duration::from_millis(15);

pub struct Owner {
    /// This node's name, in a cluster.
    node: Option<String>,
    /// The jar as it was read, until the first save has fenced off any earlier owner. Nobody sees it before.
    claimed: Option<Jar>,
    recorder: Recorder,
    pace: Pace,
    /// `None` between turns.
    phase: Option<Phase>,
    /// When the last turn ended, if it left orders that it had no time for.
    cut_short: Option<Instant>,
    preparation: Preparation,
    /// The order that the last piece of work obeyed or refused, and since when it has taken time.
    unbilled: Option<(Bill, Instant)>,
    bills: Vec<Effect>,
    /// These wait for the next save.
    acks: Vec<(Reply, Ack)>,
    is_saving: bool,
    last_save: Instant,
    checkpoints_under_way: u32,
    unsent: Unsent,
    ending: Ending,
}

/// A turn is the orders that wait, then the generations that are due, then a frame and a save.
#[derive(Clone, Copy)]
enum Phase {
    Orders { began: Instant },
    Generations { began: Instant, due: u32, done: u32, first: u64 },
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    No,
    Asked,
    LastSaveStarted,
    Over(Ended),
}

impl Owner {
    pub fn claim(state: &mut TaskState, recovered: Recovered, node: Option<String>, now: Now) -> Owner {
        let (mut jar, mut recorder) = Recorder::resume(recovered, now.unix_ms);
        state.start(Job::Save(Box::new(recorder.seal(&mut jar, now.unix_ms, false)), Vec::new()));
        Owner {
            node,
            claimed: Some(jar),
            recorder,
            pace: Pace::default(),
            phase: None,
            cut_short: None,
            preparation: Preparation::default(),
            unbilled: None,
            bills: Vec::new(),
            acks: Vec::new(),
            is_saving: true,
            last_save: now.instant,
            checkpoints_under_way: 0,
            unsent: Unsent::default(),
            ending: Ending::No,
        }
    }

    pub fn stop(&mut self) {
        if self.ending == Ending::No {
            self.ending = Ending::Asked;
        }
    }

    pub fn is_stopping(&self) -> bool {
        self.ending != Ending::No
    }

    pub fn ended(&self) -> Option<Ended> {
        if let Ending::Over(ended) = self.ending { Some(ended) } else { None }
    }

    pub fn answer_ping(&mut self, now: Now) {
        self.unsent.pinged(now.instant);
    }

    pub fn rest_until(&mut self, time: Instant) {
        self.pace.hold_until(time);
    }

    pub fn wake_at(&self, state: &TaskState) -> Option<Instant> {
        if self.claimed.is_some() || self.is_stopping() {
            return None;
        }
        let generation = self.pace.due().filter(|_| self.may_run(state));
        [self.cut_short, generation, self.save_due(state)].into_iter().flatten().min()
    }

    pub fn work(&mut self, state: &mut TaskState, now: Now) -> bool {
        if self.claimed.is_some() {
            state.refuse_if_unavailable();
            if state.publisher.has_started() {
                state.publish(false, now);
            }
            return false;
        }
        if self.is_stopping() {
            self.wind_up(state, now);
            return false;
        }
        self.phase = match self.phase.unwrap_or(Phase::Orders { began: now.instant }) {
            Phase::Orders { began } => Some(self.take_order(state, began, now)),
            Phase::Generations { began, due, done, first } => {
                let is_held = done > 0 && state.is_held_by_schedule();
                if done < due && (done == 0 || now.instant - began < HALF_TURN) && state.jar.is_running() && !is_held {
                    self.tick(state, now);
                    Some(Phase::Generations { began, due, done: done + 1, first })
                } else {
                    if is_held {
                        self.pace.give_back(due - done);
                        self.cut_short = Some(now.instant);
                    }
                    let run = (done > 0).then(|| (state.jar.moment().generation - first, began));
                    self.end_turn(state, run, now);
                    None
                }
            }
        };
        self.phase.is_some()
    }

    fn may_run(&self, state: &TaskState) -> bool {
        !self.preparation.holds_jar() && !state.is_held_by_schedule()
    }

    /// Obeys the next order if there is one and there is time, and else moves on to the generations.
    fn take_order(&mut self, state: &mut TaskState, began: Instant, now: Now) -> Phase {
        self.bills.extend(self.unbilled.take().map(|(bill, since)| Effect::Bill(bill, now.instant - since)));
        let is_late = now.instant - began > HALF_TURN;
        if !is_late && let Some((submission, since)) = self.preparation.next_order(state, &self.recorder, now.instant) {
            let Submission { order, sender, reply, bill, .. } = submission;
            self.unbilled = bill.zip(Some(since));
            match self.obey(state, order, sender, now) {
                Ok(ack) => self.acks.push((reply, ack)),
                Err(refusal) => state.emit(Effect::Answer(reply, Err(refusal))),
            }
            return Phase::Orders { began };
        }
        self.cut_short = is_late.then_some(now.instant);
        self.recorder.worked(now.instant - began);
        let jar = &state.jar;
        self.pace.follow(jar.is_running().then(|| jar.tuning().rate), now.instant);
        let due = if self.may_run(state) { self.pace.take(now.instant) } else { 0 };
        Phase::Generations { began: now.instant, due, done: 0, first: jar.moment().generation }
    }

    fn obey(&mut self, state: &mut TaskState, order: Order, sender: Sender, now: Now) -> Result<Ack, Refusal> {
        state.jar.permit(&sender, order.action())?;
        let id = sender.id;
        // Of the server's own orders, only the `load` of a `--pattern` is somebody's work.
        let is_keepers = sender.keeper && (id != SenderId::Server || matches!(order, Order::Load(_)));
        let price = match order.edited_cells() {
            Some(cells) if !sender.keeper => state.allowances.check(id, cells, now.instant)?,
            _ => None,
        };
        let (record, mut ack) = state.jar.obey(order, sender, now.unix_ms)?;
        if let Some(cells) = price {
            state.allowances.spend(id, cells, now.instant);
            ack.allowance_left = state.allowances.left(id, now.instant);
        }
        if is_keepers {
            self.recorder.credit_keeper(&record);
        }
        if record.change().is_some() {
            state.emit(Effect::Report(Report::Obeyed));
        }
        self.record(state, record, price.map(|cells| (id, cells)));
        Ok(ack)
    }

    fn tick(&mut self, state: &mut TaskState, now: Now) {
        if let Some(rested) = state.jar.tick(now.unix_ms) {
            self.pace.follow(None, now.instant);
            self.record(state, rested, None);
        }
    }

    fn record(&mut self, state: &mut TaskState, record: Record, spent: Option<(SenderId, u32)>) {
        if self.node.is_some() {
            self.unsent.add(&record, spent);
        }
        self.recorder.record(record.clone());
        state.note(record);
    }

    /// `run` is how many generations this turn has run, and since when. A generation's frame never waits.
    fn end_turn(&mut self, state: &mut TaskState, run: Option<(u64, Instant)>, now: Now) {
        if let Some((generations, began)) = run {
            let took = now.instant - began;
            self.recorder.worked(took);
            state.publisher.ran(generations, began);
            state.emit(Effect::Report(Report::Ran { generations, took }));
        }
        self.publish(state, run.is_some(), now);
        state.effects.extend(self.bills.drain(..));
        if self.save_due(state).is_some_and(|due| due <= now.instant) {
            let commit = self.recorder.seal(&mut state.jar, now.unix_ms, self.checkpoints_under_way == 0);
            self.save(state, commit, now);
        }
    }

    fn publish(&mut self, state: &mut TaskState, is_urgent: bool, now: Now) {
        let first = state.effects.len();
        if (state.publish(is_urgent, now) || self.unsent.is_asked_for)
            && let Some(progress) = self.unsent.take(state, now.instant)
        {
            // Mirrors have their own views to copy, so they need not wait for this node's.
            state.effects.insert(first, Effect::Notice(Notice::Progress(Box::new(progress))));
        }
    }

    /// Refuses what waits, saves for the last time, and ends the term once nothing is under way.
    fn wind_up(&mut self, state: &mut TaskState, now: Now) {
        state.refuse_waiting();
        match self.ending {
            Ending::Asked if !self.is_saving => {
                self.publish(state, true, now);
                let commit = self.recorder.seal_last(&mut state.jar, now.unix_ms);
                self.save(state, commit, now);
                self.ending = Ending::LastSaveStarted;
            }
            Ending::LastSaveStarted if !self.is_saving && self.checkpoints_under_way == 0 => {
                self.ending = Ending::Over(Ended::Stopped);
            }
            _ => self.publish(state, true, now),
        }
    }

    fn save_due(&self, state: &TaskState) -> Option<Instant> {
        let is_available = state.publisher.is_available();
        if self.is_saving {
            None
        } else if is_available && self.recorder.is_urgent(&state.jar, self.checkpoints_under_way == 0) {
            Some(self.last_save)
        } else {
            (!is_available || self.recorder.saved() != state.jar.moment()).then(|| self.last_save + SAVE_INTERVAL)
        }
    }

    fn save(&mut self, state: &mut TaskState, commit: Commit, now: Now) {
        assert!(!self.is_saving, "two batches are under way at once");
        let acks = mem::take(&mut self.acks);
        assert!(acks.iter().all(|(_, ack)| ack.moment() <= commit.batch.head), "an ack would go before its batch");
        self.is_saving = true;
        self.last_save = now.instant;
        state.start(Job::Save(Box::new(commit), acks));
    }

    pub fn finish_job(&mut self, state: &mut TaskState, outcome: Outcome) {
        match outcome {
            Outcome::Save(commit, end) => self.finish_save(state, *commit, end),
            Outcome::Checkpoint => self.checkpoints_under_way -= 1,
            // Its order is refused with all that wait, and another may have taken its place in the queue since.
            Outcome::Recall(_) | Outcome::Jump(_) if self.is_stopping() => {}
            Outcome::Recall(_) | Outcome::Jump(_) => self.preparation.finish(state, outcome),
            Outcome::Reread(_) => unreachable!("an owner never rereads its jar"),
        }
    }

    fn finish_save(&mut self, state: &mut TaskState, commit: Commit, end: StoreResult<Position>) {
        self.is_saving = false;
        let was_available = state.publisher.is_available();
        state.publisher.set_available(end.is_ok());
        // On a lone server nobody else can write, so viewers may as well watch a jar that cannot be saved.
        let may_be_contested = self.claimed.is_some() && self.node.is_some();
        match end {
            Ok(end) => {
                self.recorder.succeeded(&commit.batch, end);
                if let Some(checkpoint) = commit.checkpoint {
                    self.checkpoints_under_way += 1;
                    state.start(Job::Checkpoint(end, Box::new(checkpoint)));
                }
                if !was_available && self.claimed.is_none() {
                    state.emit(Effect::Report(Report::CanSaveAgain));
                }
            }
            Err(error) if may_be_contested || matches!(error, StoreError::Conflict) => {
                self.abandon_acks(state);
                self.ending = Ending::Over(Ended::Fenced);
                return;
            }
            Err(error) => {
                self.recorder.failed(commit);
                self.abandon_acks(state);
                if was_available {
                    state.emit(Effect::Report(Report::CannotSave(error)));
                }
            }
        }
        state.publisher.set_saved(self.recorder.saved().seq);
        if let Some(jar) = self.claimed.take() {
            state.publisher.set_owner(true, self.node.clone());
            state.replace(jar);
        }
    }

    /// Their commands have been applied, but there is no telling when they will be durable, or whether.
    fn abandon_acks(&mut self, state: &mut TaskState) {
        state.effects.extend(self.acks.drain(..).map(|(reply, _)| Effect::Answer(reply, Err(outcome_unknown()))));
    }
}

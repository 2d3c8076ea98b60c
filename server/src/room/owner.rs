//! The one authoritative task of a jar: it sequences commands, runs the generations that are due, and saves both.

use std::mem;
use std::time::{Duration, Instant};

use lifejar_protocol::Ack;
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::pace::Pace;
use super::throttle::THROTTLE;
use super::{Answer, Request, Stage, Work, not_taking_orders, outcome_unknown};
use crate::clock;
use crate::journal::{Commit, Recorder, Recovered};
use crate::metrics::METRICS;
use crate::store::{Position, StoreError, StoreResult};
use crate::workers::in_place;

/// Running is saved this often, and a failed save is tried again as often.
const SAVE_INTERVAL: Duration = Duration::from_millis(900);

/// Neither commands nor generations keep the other waiting for much longer than this.
const TURN: Duration = Duration::from_millis(15);

/// Why the task no longer runs the jar.
#[derive(Debug, PartialEq, Eq)]
pub enum Ended {
    /// It was told to stop, and has saved what it could.
    Stopped,
    /// The log has another writer, or a write that seemed to fail did not. The jar must be read again.
    Fenced,
}

/// What to do if the very first save fails.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfUnsaved {
    /// Nobody else can write, so viewers may as well watch.
    RunAnyway,
    /// An earlier owner is not fenced off until a save succeeds.
    GiveUp,
}

struct Owner<'a> {
    stage: &'a mut Stage,
    recorder: Recorder,
    pace: Pace,
    /// Acknowledgements that wait for the next save.
    replies: Vec<(oneshot::Sender<Answer>, Ack)>,
    saving: JoinSet<(Commit, StoreResult<Position>)>,
    checkpointing: JoinSet<()>,
    last_save: Instant,
    /// How long the generations before took.
    last_run: Duration,
}

/// Runs a jar that has just been read from its store, until `stop`.
pub async fn run(stage: &mut Stage, recovered: Recovered, if_unsaved: IfUnsaved, stop: &CancellationToken) -> Ended {
    let (mut jar, mut recorder) = Recorder::resume(recovered, clock::unix_ms());
    let first = recorder.seal(&mut jar, clock::unix_ms(), false);
    match stage.room.journal.append(&first).await {
        Ok(end) => recorder.succeeded(&first.batch, end),
        Err(StoreError::Conflict) => return Ended::Fenced,
        Err(_) if if_unsaved == IfUnsaved::GiveUp => return Ended::Fenced,
        Err(error) => {
            tracing::error!(jar = stage.room.name, %error, "cannot save; commands are refused until that mends");
            recorder.failed(first);
        }
    }
    stage.set_available(recorder.has_room(&jar));
    stage.set_saved(recorder.saved().seq);
    stage.replace(jar);
    let (pace, replies, saving, checkpointing, last_run) = Default::default();
    Owner { stage, recorder, pace, replies, saving, checkpointing, last_save: Instant::now(), last_run }.run(stop).await
}

impl Owner<'_> {
    async fn run(mut self, stop: &CancellationToken) -> Ended {
        // Orders that were waiting come before the first generation: one of them may be to stay paused.
        self.take_orders(None);
        loop {
            let ticked = self.run_due_generations();
            self.stage.publish(ticked);
            if self.saving.is_empty() && self.save_due().is_some_and(|due| due <= Instant::now()) {
                self.start_saving(false);
            }
            let wake = self.pace.due().into_iter().chain(self.save_due().filter(|_| self.saving.is_empty())).min();
            let taking = self.is_taking_orders();
            tokio::select! {
                () = stop.cancelled() => return self.close().await,
                Some(saved) = self.saving.join_next() => if !saved.is_ok_and(|saved| self.finish_saving(saved)) {
                    return Ended::Fenced;
                },
                next = self.stage.next(taking) => match next {
                    Work::Request(request) => self.take_orders(Some(request)),
                    Work::Chore(chore) => self.stage.attend(chore),
                },
                Some(_) = self.checkpointing.join_next() => {}
                () = sleep_until(wake) => {}
            }
        }
    }

    /// While saving fails, orders are taken only to be refused.
    fn is_taking_orders(&self) -> bool {
        !self.stage.is_available() || self.recorder.has_room(&self.stage.jar)
    }

    fn take_orders(&mut self, mut first: Option<Request>) {
        let began = Instant::now();
        while let Some(request) = first.take().or_else(|| self.stage.requests.try_recv().ok()) {
            self.obey(request);
            if !self.is_taking_orders() || began.elapsed() > TURN {
                break;
            }
        }
    }

    fn obey(&mut self, Request { order, sender, reply }: Request) {
        if !self.stage.is_available() {
            return drop(reply.send(Err(not_taking_orders())));
        }
        let began = Instant::now();
        let jar = &mut self.stage.jar;
        let heavy = !order.is_light(jar.shape().area());
        match in_place(heavy, || jar.obey(order, sender, clock::unix_ms())) {
            Ok((record, ack)) => {
                METRICS.commands.inc();
                self.stage.note(&record);
                self.recorder.record(record);
                self.recorder.worked(began.elapsed());
                self.replies.push((reply, ack));
            }
            Err(refusal) => drop(reply.send(Err(refusal))),
        }
    }

    fn run_due_generations(&mut self) -> bool {
        let began = Instant::now();
        let heavy = self.stage.is_large();
        let jar = &mut self.stage.jar;
        self.pace.follow(jar.is_running().then(|| jar.tuning().rate), began);
        let due = self.pace.take(began);
        if due == 0 {
            return false;
        }
        let before = jar.moment().generation;
        let time = clock::unix_ms();
        let rested =
            in_place(heavy, || (0..due).take_while(|&n| n == 0 || began.elapsed() < TURN).find_map(|_| jar.tick(time)));
        let generations = jar.moment().generation - before;
        let took = began.elapsed();
        METRICS.step_seconds.observe(took.as_secs_f64());
        METRICS.generations.inc_by(generations);
        self.recorder.worked(took);
        self.stage.ran(generations, began);
        if !heavy {
            self.give_way(took, began + took);
        }
        if let Some(record) = rested {
            self.pace.follow(None, began);
            self.stage.note(&record);
            self.recorder.record(record);
        }
        true
    }

    fn give_way(&mut self, took: Duration, now: Instant) {
        let rest = THROTTLE.lock().rest_after(took, mem::replace(&mut self.last_run, took), now);
        if !rest.is_zero() {
            self.pace.hold_until(now + rest);
        }
    }

    fn save_due(&self) -> Option<Instant> {
        let jar = &self.stage.jar;
        let available = self.stage.is_available();
        if available && self.recorder.is_urgent(jar, self.checkpointing.is_empty()) {
            return Some(self.last_save);
        }
        (!available || self.recorder.saved() != jar.moment()).then(|| self.last_save + SAVE_INTERVAL)
    }

    /// The save runs as a task of its own, which acknowledges as soon as it can, however busy the jar is.
    fn start_saving(&mut self, is_last: bool) {
        let time = clock::unix_ms();
        let heavy = self.stage.is_large();
        let jar = &mut self.stage.jar;
        let commit = in_place(heavy, || match is_last {
            true => self.recorder.seal_last(jar, time),
            false => self.recorder.seal(jar, time, self.checkpointing.is_empty()),
        });
        let journal = self.stage.room.journal.clone();
        let replies = mem::take(&mut self.replies);
        self.last_save = Instant::now();
        self.saving.spawn(async move {
            let began = Instant::now();
            let outcome = journal.append(&commit).await;
            METRICS.commit_seconds.observe(began.elapsed().as_secs_f64());
            for (reply, ack) in replies {
                let _ = reply.send(outcome.as_ref().map(|_| ack).map_err(|_| outcome_unknown()));
            }
            (commit, outcome)
        });
    }

    /// False if the jar is no longer this task's to run.
    fn finish_saving(&mut self, (commit, outcome): (Commit, StoreResult<Position>)) -> bool {
        let room = self.stage.room.clone();
        let was_available = self.stage.is_available();
        self.stage.set_available(outcome.is_ok());
        match outcome {
            Ok(end) => {
                if !was_available {
                    tracing::info!(jar = room.name, "saving works again");
                }
                self.recorder.succeeded(&commit.batch, end);
                self.stage.set_saved(commit.batch.head.seq);
                if let Some(snapshot) = commit.checkpoint {
                    self.checkpointing.spawn(async move {
                        if let Err(error) = room.journal.checkpoint(end, snapshot).await {
                            tracing::warn!(jar = room.name, %error, "a checkpoint was not stored");
                        }
                    });
                }
            }
            Err(StoreError::Conflict) => return false,
            Err(error) => {
                if was_available {
                    tracing::error!(jar = room.name, %error, "cannot save; commands are refused until that mends");
                }
                METRICS.failed_commits.inc();
                self.recorder.failed(commit);
                // Dropping a reply says that its outcome is unknown.
                self.replies.clear();
            }
        }
        true
    }

    async fn close(mut self) -> Ended {
        self.stage.publish(true);
        for is_last in [false, true] {
            if is_last {
                self.start_saving(true);
            }
            if let Some(saved) = self.saving.join_next().await
                && !saved.is_ok_and(|saved| self.finish_saving(saved))
            {
                return Ended::Fenced;
            }
        }
        self.checkpointing.join_all().await;
        Ended::Stopped
    }
}

async fn sleep_until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
        None => std::future::pending().await,
    }
}

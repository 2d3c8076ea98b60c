//! A term as a jar's mirror: replay what the owner does, show it to this node's viewers, and forward their commands.

use std::collections::VecDeque;
use std::mem;
use std::time::{Duration, Instant};

use super::state::TaskState;
use super::{Effect, Job, Notice, Now, Outcome, Progress, Report};
use crate::jar::{Jar, Record};

/// The most progress that waits. What is dropped is found in the store.
const MOST_BACKLOG: usize = 256;

/// What a mirror has missed reaches the store within moments. It looks this many times, this far apart.
const MOST_READS: u32 = 8;
const READ_GAP: Duration = Duration::from_millis(25);

/// Replaying more generations than this at once counts as heavy.
const MANY_GENERATIONS: u64 = 100;

#[derive(Default)]
pub struct Mirror {
    backlog: VecDeque<Progress>,
    rereading: Rereading,
    failed_reads: u32,
    /// One parcel of orders is under way at a time, which keeps their order.
    is_forwarding: bool,
    has_run: bool,
}

/// The jar is read from the store when the oldest progress in the backlog does not follow on from it.
#[derive(Default)]
enum Rereading {
    #[default]
    No,
    Due(Instant),
    UnderWay,
    /// `None` if the store failed.
    Done(Option<Box<Jar>>),
}

impl Mirror {
    pub fn receive(&mut self, progress: Progress) {
        if self.backlog.len() < MOST_BACKLOG {
            self.backlog.push_back(progress);
        }
    }

    pub fn forwarded(&mut self) {
        self.is_forwarding = false;
    }

    pub fn finish_job(&mut self, outcome: Outcome) {
        let Outcome::Reread(stored) = outcome else { unreachable!("a mirror starts no other job") };
        self.rereading = Rereading::Done(stored.ok());
    }

    pub fn wake_at(&self) -> Option<Instant> {
        if let Rereading::Due(time) = self.rereading { Some(time) } else { None }
    }

    pub fn is_heavy(&self, jar: &Jar) -> bool {
        let is_heavy = |progress: &Progress| {
            progress.batch.head.generation > jar.moment().generation + MANY_GENERATIONS
                || progress.batch.records.iter().any(Record::replaces_cells)
        };
        matches!(self.rereading, Rereading::Done(_)) || self.backlog.iter().any(is_heavy)
    }

    pub fn work(&mut self, state: &mut TaskState, now: Now) -> bool {
        match mem::take(&mut self.rereading) {
            Rereading::No if !self.backlog.is_empty() => self.follow(state, now),
            Rereading::Done(stored) => self.take_up(stored, state, now),
            Rereading::Due(time) if time <= now.instant => {
                self.rereading = Rereading::UnderWay;
                state.start(Job::Reread);
            }
            unchanged => {
                self.rereading = unchanged;
                self.end_turn(state, now);
                return false;
            }
        }
        true
    }

    fn end_turn(&mut self, state: &mut TaskState, now: Now) {
        state.refuse_if_unavailable();
        if !self.is_forwarding && !state.orders.is_empty() {
            self.is_forwarding = true;
            let parcel = state.orders.drain(..).collect();
            state.emit(Effect::Notice(Notice::Forward(parcel)));
        }
        state.publish(mem::take(&mut self.has_run), now);
    }

    /// Brings the jar to the moment of the oldest progress.
    fn follow(&mut self, state: &mut TaskState, now: Now) {
        let Some(progress) = self.backlog.pop_front() else { return };
        let before = state.jar.moment();
        let mut applied = Vec::new();
        let outcome = progress.apply(&mut state.jar, |record| applied.push(record.clone()));
        let since = applied.last().map_or(before, Record::after);
        applied.into_iter().for_each(|record| state.note(record));

        let reached = state.jar.moment();
        if reached.seq == since.seq && reached.generation > since.generation {
            state.publisher.ran(reached.generation - since.generation, now.instant);
            self.has_run = true;
        }
        match outcome {
            Ok(()) => adopt(&progress, state, now),
            Err(error) => {
                let is_mismatch = reached == progress.batch.head && !progress.batch.matches(&mut state.jar);
                state.emit(Effect::Report(Report::OutOfStep { error, is_mismatch }));
                self.backlog.push_front(progress);
                self.rereading = Rereading::Due(now.instant);
                self.failed_reads = 0;
            }
        }
    }

    /// Goes on from the stored jar, provided that the oldest progress follows on from it.
    fn take_up(&mut self, stored: Option<Box<Jar>>, state: &mut TaskState, now: Now) {
        let Some(progress) = self.backlog.pop_front() else { return };
        if let Some(mut jar) = stored
            && progress.apply(&mut jar, |_| {}).is_ok()
        {
            state.replace(*jar);
            return adopt(&progress, state, now);
        }
        self.failed_reads += 1;
        if self.failed_reads < MOST_READS {
            self.backlog.push_front(progress);
            self.rereading = Rereading::Due(now.instant + READ_GAP);
        } else {
            self.backlog.clear();
        }
    }
}

/// Takes what a progress says beside the jar itself.
fn adopt(progress: &Progress, state: &mut TaskState, now: Now) {
    state.publisher.set_available(progress.is_available);
    state.publisher.set_saved(progress.saved_seq);
    for &(sender, cells) in &progress.spent {
        state.allowances.spend(sender, cells, now.instant);
    }
}

//! What a jar's task keeps whatever its role.

use std::collections::VecDeque;

use super::allowances::Allowances;
use super::publisher::Publisher;
use super::schedule::Schedule;
use super::{Effect, Job, Now, Submission, Summary, not_taking_orders};
use crate::audience::Reach;
use crate::jar::{Jar, Record};

pub struct TaskState {
    pub jar: Jar,
    pub orders: VecDeque<Submission>,
    pub schedule: Schedule,
    pub allowances: Allowances,
    pub publisher: Publisher,
    pub effects: VecDeque<Effect>,
    /// Counts the terms that have ended, so that the jobs which outlive one are known.
    pub term: u64,
}

impl TaskState {
    pub fn new(jar: Jar, summary: Summary, now: Now) -> TaskState {
        TaskState {
            allowances: Allowances::new(jar.tuning().allowance),
            jar,
            orders: VecDeque::new(),
            schedule: Schedule::default(),
            publisher: Publisher::new(summary, now.instant),
            effects: VecDeque::new(),
            term: 0,
        }
    }

    pub fn emit(&mut self, effect: Effect) {
        self.effects.push_back(effect);
    }

    pub fn start(&mut self, job: Job) {
        self.emit(Effect::Start { term: self.term, job });
    }

    /// Swaps the jar for one that was read from the store.
    pub fn replace(&mut self, mut jar: Jar) {
        jar.limit_area(self.jar.most_area());
        self.jar = jar;
        self.allowances.follow(self.jar.tuning().allowance);
        self.publisher.begin_era();
    }

    /// Takes note of a record that the jar has just had.
    pub fn note(&mut self, record: Record) {
        self.allowances.follow(self.jar.tuning().allowance);
        self.publisher.note(&record);
        self.schedule.note(&record, &self.jar);
        self.emit(Effect::Recorded(record));
    }

    /// Makes what has changed known, and shows a frame if one is due. True if everyone is shown it.
    pub fn publish(&mut self, is_urgent: bool, now: Now) -> bool {
        let announcement = self.publisher.announce(&mut self.jar);
        let frame = self.publisher.show(is_urgent, now.instant);
        let has_shown = matches!(frame, Some(Effect::Show { reach: Reach::Everyone { .. }, .. }));
        self.effects.extend(announcement.into_iter().chain(frame));
        has_shown
    }

    pub fn refuse_if_unavailable(&mut self) {
        if !self.publisher.is_available() {
            self.refuse_waiting();
        }
    }

    /// What is still waiting has certainly not been applied, and is told so.
    pub fn refuse_waiting(&mut self) {
        let waiting = self.orders.drain(..).chain(self.schedule.drain());
        self.effects.extend(waiting.map(|waiting| Effect::Answer(waiting.reply, Err(not_taking_orders()))));
    }

    /// Sets timed orders aside, and brings back those that are due.
    pub fn arrange_orders(&mut self) {
        let refused = self.schedule.arrange(&mut self.orders, &self.jar);
        self.effects.extend(refused.into_iter().map(|(reply, refusal)| Effect::Answer(reply, Err(refusal))));
    }

    pub fn is_held_by_schedule(&self) -> bool {
        self.schedule.holds_jar(&self.orders, &self.jar)
    }
}

//! All that has happened according to the model, and what has been promised about it.

use std::collections::BTreeMap;

use lifejar_protocol::Moment;

use super::count;
use super::model::Model;

pub struct Ledger {
    /// The states that lead to the present one. A recovery cuts off those that were not durable.
    pub path: Vec<Model>,
    /// How many of them the store holds.
    pub durable: usize,
    /// The last command that was acknowledged.
    pub acknowledged: Moment,
    /// Lost moments too, since a viewer may have been shown any of them.
    pub ever: BTreeMap<Moment, Model>,
    /// The highest `seq` that a command has had.
    pub last_command: u64,
}

impl Ledger {
    pub fn new(first: Model) -> Ledger {
        let ever = BTreeMap::from([(first.moment, first.clone())]);
        Ledger { path: vec![first], durable: 1, acknowledged: Moment::default(), ever, last_command: 0 }
    }

    pub fn now(&self) -> &Model {
        self.path.last().unwrap()
    }

    /// The state at a moment that the jar has reached, and has not lost.
    pub fn at(&self, moment: Moment) -> Option<&Model> {
        self.path.binary_search_by_key(&moment, |state| state.moment).ok().map(|index| &self.path[index])
    }

    pub fn push(&mut self, next: Model) {
        let first_meaning = self.ever.entry(next.moment).or_insert_with(|| next.clone());
        assert!(first_meaning.looks_like(&next), "{:?} has come to mean other cells", next.moment);
        self.path.push(next);
    }

    pub fn push_command(&mut self, next: Model) {
        let seq = next.moment.seq;
        let highest = self.ever.last_key_value().unwrap().0.seq;
        assert!(seq > highest, "seq {seq} is given out, though viewers may have seen {highest}");
        self.last_command = seq;
        self.push(next);
    }

    /// Goes back to what the store holds.
    pub fn roll_back(&mut self) {
        let seq = self.now().moment.seq;
        self.path.truncate(self.durable);
        count("recoveries that lost commands", self.last_command == seq && seq > self.now().moment.seq);
        assert!(self.now().moment >= self.acknowledged, "{:?} was acknowledged, and is lost", self.acknowledged);
    }

    /// The jar has been taken up again at `seq`.
    pub fn resume(&mut self, seq: u64) {
        let mut next = self.now().clone();
        if seq != next.moment.seq {
            assert!(seq > self.last_command, "seq {seq} was a command, and now stands for a recovery");
            next.moment.seq = seq;
            next.cause = None;
            self.push(next);
        }
    }
}

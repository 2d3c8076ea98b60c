//! All that has happened according to the model, on any node.

use std::collections::{BTreeMap, BTreeSet};

use lifejar_protocol::Moment;

use super::model::Model;

pub struct Ledger {
    /// The states that lead to the one that the store holds.
    pub stored: Vec<Model>,
    /// Lost moments too, since a viewer may have been shown any of them.
    pub ever: BTreeMap<Moment, Model>,
    /// The `seq`s that commands have had.
    pub commands: BTreeSet<u64>,
    /// How many terms as owner have begun, and which of them last wrote to the log.
    pub terms: u64,
    pub writer: u64,
    /// The writer has put the jar away with everything saved, so the next owner must leave no gap in `seq`.
    pub is_closed: bool,
}

impl Ledger {
    pub fn new(first: Model) -> Ledger {
        let ever = BTreeMap::from([(first.moment, first.clone())]);
        Ledger { stored: vec![first], ever, commands: BTreeSet::new(), terms: 0, writer: 0, is_closed: false }
    }

    /// Takes note of a state that somebody may see.
    pub fn witness(&mut self, state: &Model) {
        let first_meaning = self.ever.entry(state.moment).or_insert_with(|| state.clone());
        assert!(first_meaning.looks_like(state), "{:?} has come to mean other cells", state.moment);
    }

    /// A deposed owner may still use the `seq`s that it had reserved. Any other goes past all that were seen.
    pub fn witness_command(&mut self, state: &Model, is_deposed: bool) {
        let seq = state.moment.seq;
        let highest = self.ever.last_key_value().unwrap().0.seq;
        assert!(is_deposed || seq > highest, "seq {seq} is given out, though viewers may have seen {highest}");
        let first_with_seq = self.ever.range(Moment { seq, generation: 0 }..).next();
        assert!(first_with_seq.is_none_or(|(moment, _)| moment.seq != seq), "seq {seq} is given out twice");
        self.commands.insert(seq);
        self.witness(state);
    }

    /// A batch of this term has landed, with the states of its `path`.
    pub fn store(&mut self, term: u64, path: &[Model]) {
        let shared = self.stored.len();
        assert_eq!(path[shared - 1].moment, self.stored[shared - 1].moment, "the log has forked");
        self.stored.extend_from_slice(&path[shared..]);
        self.witness(path.last().unwrap());
        self.writer = term;
        self.is_closed = false;
    }
}

/// The state at a moment of a path.
pub fn state_at(path: &[Model], moment: Moment) -> Option<&Model> {
    path.binary_search_by_key(&moment, |state| state.moment).ok().map(|index| &path[index])
}

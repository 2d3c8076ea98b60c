//! How a jar's keeper last left it, which no flood of visitors' commands may push out of its history.

use lifejar_protocol::Moment;

use crate::jar::{Change, Record};

/// Each batch and checkpoint carries these. Format 1 has neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeeperMoments {
    /// After their last command.
    pub command: Option<Moment>,
    /// After the last one that made something. A keeper who finds their work spoilt may stop, lock or clear the jar
    /// before they restore it.
    pub work: Option<Moment>,
}

impl KeeperMoments {
    /// A new jar is as its keeper made it.
    pub fn at(moment: Moment) -> KeeperMoments {
        KeeperMoments { command: Some(moment), work: Some(moment) }
    }

    pub fn note(&mut self, record: &Record) {
        self.command = Some(record.after());
        if !matches!(record.change(), Some(Change::Start | Change::Stop | Change::Clear | Change::Configure { .. })) {
            self.work = self.command;
        }
    }
}

//! Chooses the gates for a rule.

use std::sync::Arc;

use super::{LifeLike, Program};
use crate::Rule;

/// The cheapest gates that apply a rule's table.
#[derive(Clone)]
pub(crate) enum Gates {
    Life,
    LifeLike(LifeLike),
    Program(Arc<Program>),
}

impl Gates {
    pub(crate) fn of(rule: &Rule) -> Gates {
        if rule.living_blocks() == Rule::LIFE.living_blocks() {
            Gates::Life
        } else if rule.counts_all_eight() {
            Gates::LifeLike(LifeLike::new(rule))
        } else {
            Gates::Program(Program::of(rule))
        }
    }

    /// The work of running them on one tile, in units of roughly a nanosecond.
    pub(crate) fn work(&self) -> u64 {
        match self {
            Gates::Life => 10,
            Gates::LifeLike(_) => 20,
            Gates::Program(program) => 30 + 2 * program.length() as u64,
        }
    }
}

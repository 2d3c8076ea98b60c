//! Identifies many small patterns of one rule.

use std::fmt;

use super::effort::WorkMeter;
use super::identity::describe;
use super::objects::{Scanner, Space};
use super::{Effort, Identity, Kind, fate, identify};
use crate::Rule;
use crate::format::Pattern;

/// It starts afresh when it has met this many shapes.
const MOST_SHAPES: usize = 20_000;

/// Its first try has one part in this many of the effort.
const FIRST_TRY: u64 = 32;

/// Gives the answers of [`identify`], sooner, by remembering the objects in earlier patterns' ash.
pub struct Identifier {
    scanner: Scanner,
    effort: Effort,
}

impl Identifier {
    /// Each pattern may take the whole `effort`.
    pub fn new(rule: Rule, effort: Effort) -> Identifier {
        Identifier { scanner: Scanner::new(rule, Space::Plane), effort }
    }

    /// Classifies one more pattern.
    pub fn identify(&mut self, pattern: &Pattern) -> Identity {
        let rule = self.scanner.rule();
        if self.scanner.shapes_met() > MOST_SHAPES {
            self.scanner = Scanner::new(rule, Space::Plane);
        }
        // What is remembered saves work, so near the end of the effort an answer would depend on earlier patterns.
        let brief = self.effort.at_most(self.effort.work / FIRST_TRY);
        let follow = |start: &_, meter: &mut WorkMeter| fate::follow_with(start, &mut self.scanner, meter);
        let found = describe(pattern, rule, &mut WorkMeter::new(&brief), follow);
        if matches!(found.kind, Kind::Settles | Kind::Dies) { found } else { identify(pattern, rule, &self.effort) }
    }
}

impl fmt::Debug for Identifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Identifier").field("rule", &self.scanner.rule()).field("effort", &self.effort).finish()
    }
}

//! A file as it was written: its comments are kept, and a macrocell tree is not unfolded.

use super::read::{self, QuadTree, TreeLimits};
use super::{Grid, Limits, Pattern, ReadError, Warning};
use crate::Rule;

/// What a file says beside its cells that a file made from it should say too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Notes {
    /// Whole lines of RLE: `#O` for an author, and `#C` for the rest.
    pub comments: String,
    pub generation: u128,
}

/// A pattern file, which may describe far more cells than a [`Pattern`] can hold.
///
/// An [`Evolution`](crate::evolution::Evolution) starts from one.
#[derive(Clone, Debug)]
pub struct PatternFile {
    /// Without cells if they are in `tree`.
    pub(crate) pattern: Pattern,
    pub(crate) tree: Option<QuadTree>,
    pub(super) notes: Notes,
    pub(super) limits: Limits,
}

impl PatternFile {
    /// Reads whatever [`read`](super::read()) does. The limits on cells apply to a macrocell tree only if it is unfolded.
    pub fn read(bytes: &[u8], limits: &Limits) -> Result<PatternFile, ReadError> {
        read::read_file(bytes, limits, TreeLimits::TO_KEEP_FOLDED)
    }

    /// The rule, if the file names one.
    pub fn rule(&self) -> Option<Rule> {
        self.pattern.rule()
    }

    /// The bounded grid, if the file names one.
    pub fn grid(&self) -> Option<Grid> {
        self.pattern.grid()
    }

    /// The name, if the file gives one.
    pub fn name(&self) -> Option<&str> {
        self.pattern.name()
    }

    /// What the reader passed over or had to assume.
    pub fn warnings(&self) -> &[Warning] {
        self.pattern.detailed_warnings()
    }

    /// Its cells, if they are within the limits that it was read with.
    pub fn unfold(self) -> Result<Pattern, ReadError> {
        let Some(tree) = self.tree else { return Ok(self.pattern) };
        let Pattern { universe, name, warnings, sentences, .. } = self.pattern;
        let pattern = Pattern { universe, name, warnings, sentences, ..tree.unfold(&self.limits)? };
        read::check_spread(&pattern)?;
        Ok(pattern)
    }
}

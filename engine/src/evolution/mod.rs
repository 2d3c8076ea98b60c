//! Runs a pattern far on the unbounded plane, with tiles, with HashLife, or with whichever is faster at the time.
//!
//! ```
//! use lifejar_engine::Rule;
//! use lifejar_engine::evolution::{Evolution, Options};
//! use lifejar_engine::format::{Limits, PatternFile};
//!
//! let acorn = PatternFile::read(b"bo$3bo$2o2b3o!", &Limits::default())?;
//! let mut evolution = Evolution::new(acorn, Rule::LIFE, Options::default())?;
//! while evolution.generation() < 1 << 50 {
//!     evolution.work_towards(1 << 50)?;
//! }
//! assert_eq!(evolution.population().to_string(), "633");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choice;
mod error;
mod jump;
mod load;
mod options;
mod switch;
mod write;

use std::fmt;

use num_bigint::BigUint;

use choice::Choice;
pub use error::EvolutionError;
pub use jump::{JumpLimits, jump};
pub use options::{Algorithm, Options};

use crate::hashlife::{Extent, Full, Tree};
use crate::{Plane, Rule};

/// How much is done between two chances to stop or to switch. Work is in units of roughly a nanosecond.
const SLICE: u64 = 1_000_000;

/// HashLife's first steps are short, so that it soon has something to show, and each may be twice as long as the last.
const FIRST_STRIDE: u8 = 6;

/// A number of live cells, which may pass any machine word.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Population(BigUint);

impl Population {
    /// The number, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        u128::try_from(&self.0).ok()
    }
}

impl fmt::Display for Population {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

enum Cells {
    Tiles(Box<Plane>),
    Tree(Box<Tree>),
}

/// A pattern on the unbounded plane, and how far it has come. Every algorithm gives the same cells.
pub struct Evolution {
    rule: Rule,
    options: Options,
    cells: Cells,
    /// Where files have the cell that is 0, 0 here.
    origin: (i64, i64),
    generation: u64,
    /// All that steps have done. [`Choice`] holds switches to a share of it.
    work: u64,
    /// The most generations that the tiles make in their next slice.
    longest_run: u64,
    /// The longest stride of HashLife's next step.
    longest_stride: u8,
    choice: Choice,
}

impl Evolution {
    fn of(cells: Cells, rule: Rule, options: Options, origin: (i64, i64)) -> Evolution {
        let choice = Choice::new(options.algorithm == Algorithm::Auto && rule.states() == 2);
        Evolution {
            rule,
            options,
            cells,
            origin,
            generation: 0,
            work: 0,
            longest_run: 1,
            longest_stride: FIRST_STRIDE,
            choice,
        }
    }

    /// How many generations have been made.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The algorithm that is at work now.
    pub fn algorithm(&self) -> Algorithm {
        match self.cells {
            Cells::Tiles(_) => Algorithm::Tiles,
            Cells::Tree(_) => Algorithm::HashLife,
        }
    }

    /// The number of live cells.
    pub fn population(&mut self) -> Population {
        Population(match &mut self.cells {
            Cells::Tiles(plane) => plane.population().into(),
            Cells::Tree(tree) => tree.population(),
        })
    }

    /// All that its steps have done, in units of roughly a nanosecond.
    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    /// A copy of its cells as tiles.
    pub(crate) fn to_plane(&self) -> Result<Plane, EvolutionError> {
        match &self.cells {
            Cells::Tiles(plane) => Ok(Plane::clone(plane)),
            Cells::Tree(tree) => self.options.unfold(tree, self.rule, usize::MAX),
        }
    }

    fn extent(&self) -> Option<Extent> {
        match &self.cells {
            Cells::Tiles(plane) => plane.live_box().map(Extent::from),
            Cells::Tree(tree) => tree.extent(),
        }
    }

    /// Works for about a millisecond, and never passes `generation`. Call it until that is reached.
    ///
    /// HashLife may take many calls for one step, between which the cells are those before it. After an error they are
    /// those of the last generation that was made. A call that collects garbage, or switches algorithm, takes up to
    /// about a millisecond for each MiB in use.
    pub fn work_towards(&mut self, generation: u64) -> Result<(), EvolutionError> {
        let wanted = generation.saturating_sub(self.generation);
        let last = generation.max(self.options.last_generation);
        match &mut self.cells {
            _ if wanted == 0 => Ok(()),
            Cells::Tiles(plane) => {
                let (before, count) = (plane.work(), wanted.min(self.longest_run));
                let outcome = plane.step(count);
                let made = outcome.as_ref().map_or_else(|outgrown| outgrown.generations, |()| count);
                let work = plane.work() - before;
                self.generation += made;
                self.work += work;
                self.longest_run = if work < SLICE { count.saturating_mul(2) } else { count.div_ceil(2) };
                self.choice.note_tiles(work, made);
                if outcome.is_err() {
                    return self.fall_back();
                }
                self.consider_hashlife(last - self.generation);
                Ok(())
            }
            Cells::Tree(tree) => {
                // Short steps come first, while the pattern is small. Their results stay good for the long ones.
                let stride = self.longest_stride.min(wanted.trailing_zeros() as u8);
                let before = tree.work;
                let outcome = tree.step(stride, SLICE);
                let work = tree.work - before;
                self.work += work;
                self.choice.note_hashlife(work, 1 << stride, matches!(outcome, Ok(true)));
                match outcome {
                    Ok(true) => {
                        self.generation += 1 << stride;
                        self.longest_stride = self.longest_stride.saturating_add(1);
                    }
                    Ok(false) => {}
                    // A shorter step has less to hold at once.
                    Err(Full) if stride > 0 => self.longest_stride = stride / 2,
                    Err(Full) => return self.fall_back(),
                }
                self.consider_tiles(last - self.generation);
                Ok(())
            }
        }
    }
}

impl fmt::Debug for Evolution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evolution").field("generation", &self.generation).field("algorithm", &self.algorithm()).finish()
    }
}

//! How much an analysis may do, and the meter that holds it to that.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Plane;
use crate::evolution::{Evolution, Options};

/// A bound on the work and memory of each analysis that it is given to, and a way to cancel them.
///
/// Work is counted, not timed, so an answer does not depend on the machine or its load. Clones share the cancellation.
#[derive(Clone, Debug)]
pub struct Effort {
    /// In units of roughly a nanosecond.
    pub(super) work: u64,
    /// The most cells that may be listed one by one.
    pub(super) cells: u64,
    cancelled: Arc<AtomicBool>,
}

impl Effort {
    /// About a second: for requests from strangers.
    pub fn quick() -> Effort {
        Effort { work: 1_000_000_000, cells: 500_000, cancelled: Arc::default() }
    }

    /// A minute or two.
    pub fn thorough() -> Effort {
        Effort { work: 200_000_000_000, cells: 12_000_000, cancelled: Arc::default() }
    }

    /// The same, with no more than this much work.
    pub(super) fn at_most(&self, work: u64) -> Effort {
        Effort { work: self.work.min(work), ..self.clone() }
    }

    /// The bytes that one copy of the cells may take.
    pub(super) fn memory(&self) -> usize {
        const BYTES_PER_CELL: usize = 32;
        self.cells as usize * BYTES_PER_CELL
    }

    /// Makes every analysis that uses this effort or a clone of it return soon, with what it has.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

impl Default for Effort {
    /// A few seconds.
    fn default() -> Effort {
        Effort { work: 5_000_000_000, cells: 2_000_000, cancelled: Arc::default() }
    }
}

/// The effort is used up or cancelled.
#[derive(Debug)]
pub(super) struct EffortSpent;

/// What one analysis has used of its effort.
pub(super) struct WorkMeter<'a> {
    pub effort: &'a Effort,
    used: u64,
    /// Whether a generation costs what its awake tiles do, which for a large machine is far less than its cells suggest.
    counts_tiles: bool,
}

impl WorkMeter<'_> {
    /// What it costs to list, sort and look up one cell.
    const CELL: u64 = 40;

    pub fn new(effort: &Effort) -> WorkMeter<'_> {
        WorkMeter { effort, used: 0, counts_tiles: false }
    }

    pub fn counting_tiles(self) -> Self {
        WorkMeter { counts_tiles: true, ..self }
    }

    /// Once this has failed, it always does.
    pub fn charge(&mut self, work: u64) -> Result<(), EffortSpent> {
        self.used = self.used.saturating_add(work);
        if self.used > self.effort.work || self.effort.is_cancelled() { Err(EffortSpent) } else { Ok(()) }
    }

    /// Pays for handling cells one by one.
    pub fn charge_cells(&mut self, cells: usize) -> Result<(), EffortSpent> {
        self.charge(if self.can_list(cells as u64) { cells as u64 * Self::CELL } else { u64::MAX })
    }

    pub fn can_list(&self, cells: u64) -> bool {
        cells <= self.effort.cells
    }

    /// Advances a plane by one generation and returns its population.
    pub fn step(&mut self, plane: &mut Plane) -> Result<u64, EffortSpent> {
        let before = plane.work();
        if plane.step(1).is_err() {
            self.used = u64::MAX;
        }
        let population = plane.population();
        let tiles = plane.work() - before;
        // Thinly spread life, such as a field of blinkers, costs more by its tiles than by its cells.
        self.charge(500 + if self.counts_tiles { tiles } else { 2 * population.max(tiles) })?;
        Ok(population)
    }

    /// Starts a run, towards its `last` generation, of which only a few generations are looked at.
    pub fn evolution(&self, plane: Plane, last: u64) -> Evolution {
        Evolution::of_plane(plane, Options::default().with_memory(self.effort.memory()).with_last_generation(last))
    }

    pub fn evolve(&mut self, evolution: &mut Evolution, generation: u64) -> Result<(), EffortSpent> {
        while evolution.generation() < generation {
            let before = evolution.work();
            let work = evolution.work_towards(generation).map_or(u64::MAX, |()| evolution.work() - before);
            self.charge(work)?;
        }
        Ok(())
    }

    pub fn advance(&mut self, plane: &mut Plane, generations: u64) -> Result<(), EffortSpent> {
        for _ in 0..generations {
            self.step(plane)?;
        }
        Ok(())
    }
}

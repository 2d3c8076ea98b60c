//! From one generation to the next.

use std::mem;

use super::chunk::{Chunk, StepInput, Targets};
use super::wake::GROUP;
use super::{Tiles, VOID};
use crate::kernel::{Gates, Job, Lanes, Life};

/// The fewest awake tiles that repay handing work to another thread.
const TILES_PER_THREAD: usize = 1024;

/// The work of a generation, and of an awake tile beside its gates, in units of roughly a nanosecond.
const GENERATION_WORK: u64 = 40;
const TILE_WORK: u64 = 8;

/// How long to step, if memory lasts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Until {
    /// Until all the generations that were asked for are made.
    Done,
    /// Or until the first generation that changes nothing, which is not counted.
    Still,
}

impl Tiles {
    /// Advances up to `generations`, and returns how many were made.
    pub(crate) fn step(&mut self, generations: u64, until: Until) -> u64 {
        for done in 0..generations {
            if !self.serve_requests() {
                return done;
            }
            if self.present.colours.is_in_use() {
                self.drop_extinct_colours();
            }
            self.options.kernel.run(ListAwake(self));
            let threads = self.options.threads.min(self.awake.len() / TILES_PER_THREAD);
            self.compute(threads);
            let computing = self.awake.len() as u64 * (TILE_WORK + self.gates.work()) / threads.max(1) as u64;
            self.work += GENERATION_WORK + (self.mesh.len() / GROUP) as u64 + computing;
            mem::swap(&mut self.present, &mut self.past);
            if until == Until::Still && self.is_still() {
                return done;
            }
            let left = generations - done - 1;
            if self.awake.is_empty() {
                // Everything sleeps, so from here on the two layers only take turns.
                if left % 2 == 1 {
                    mem::swap(&mut self.present, &mut self.past);
                }
                break;
            }
            if threads > 1 && left > 0 && rayon::current_thread_index().is_none() {
                // From outside the pool, each generation would put this thread to sleep and wake it again.
                return done + 1 + rayon::scope(|_| self.step(left, until));
            }
        }
        generations
    }

    /// Writes the next generation of the awake tiles over the past.
    fn compute(&mut self, threads: usize) {
        let input = StepInput {
            kernel: self.options.kernel,
            links: &self.mesh.links,
            present: &self.present.tiles,
            present_colours: &self.present.colours.tiles,
            present_ages: &self.present.ages,
            oldest: self.oldest,
            wake_counts: self.wake_counts.shared(),
        };
        let targets = Targets {
            first: 0,
            cells: &mut self.past.tiles,
            colours: &mut self.past.colours.tiles,
            ages: &mut self.past.ages.planes,
        };
        let chunk = Chunk { input, awake: &self.awake, targets };
        match &self.gates {
            Gates::Life => chunk.run(&Life, threads, &mut self.requests),
            Gates::LifeLike(circuit) => chunk.run(circuit, threads, &mut self.requests),
            Gates::Program(program) => chunk.run(&**program, threads, &mut self.requests),
        }
    }

    /// Whether the present equals the past. Each tile is compared once after it falls still, and one tile each time.
    ///
    /// Where no cell is born or dies, no colour changes.
    fn is_still(&mut self) -> bool {
        let differs = |tile: usize| {
            self.present.tiles[tile] != self.past.tiles[tile] || self.present.ages.of(tile) != self.past.ages.of(tile)
        };
        if !differs(self.last_changed) {
            self.last_changed = self.maybe_changed.find(differs).unwrap_or(VOID);
        }
        self.last_changed == VOID
    }
}

/// Lists the tiles that the next generation must compute, and notes that they may change.
struct ListAwake<'a>(&'a mut Tiles);

impl Job for ListAwake<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Tiles { wake_counts, awake, past, maybe_changed, .. } = self.0;
        awake.clear();
        *wake_counts.of(VOID) = 0;
        wake_counts.count_down::<L::Quad>(
            #[inline(always)]
            |group, mut tiles| {
                past.touch_group(group, tiles);
                maybe_changed.insert_group(group, tiles);
                // With a known length, the list is checked for room once and not for each tile.
                awake.extend((0..tiles.count_ones()).map(|_| {
                    let bit = tiles.trailing_zeros();
                    tiles &= tiles - 1;
                    (group * GROUP) as u32 + bit
                }));
            },
        );
    }
}

//! From one generation to the next.

use std::mem;

use super::alarms::GROUP;
use super::batch::{Batch, Scene};
use super::{Tiles, VOID};
use crate::bitmap::set_bits;
use crate::kernel::Life;

/// The fewest awake tiles that repay handing work to another thread.
const TILES_PER_THREAD: usize = 1024;

/// When to make fewer generations than were asked for, apart from running out of memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    Never,
    /// At the first generation that changes nothing, which is not counted.
    WhenStill,
}

impl Tiles {
    /// Advances up to `generations`, and returns how many were made.
    pub(crate) fn step(&mut self, generations: u64, stop: Stop) -> u64 {
        for done in 0..generations {
            if !self.answer_calls() {
                return done;
            }
            self.list_awake();
            let threads = self.settings.threads.min(self.awake.len() / TILES_PER_THREAD);
            self.compute(threads);
            mem::swap(&mut self.present, &mut self.past);
            if stop == Stop::WhenStill && self.is_still() {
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
                return done + 1 + rayon::scope(|_| self.step(left, stop));
            }
        }
        generations
    }

    fn list_awake(&mut self) {
        let Tiles { alarms, awake, past, restless, .. } = self;
        awake.clear();
        *alarms.of(VOID) = 0;
        self.settings.kernel.vectorize(
            #[inline(always)]
            || {
                alarms.ring(
                    #[inline(always)]
                    |group, tiles| {
                        for stale in [&mut past.population.stale, &mut past.checksum.stale, &mut *restless] {
                            stale.insert_group(group, tiles);
                        }
                        awake.extend(set_bits(tiles).map(|bit| (group * GROUP) as u32 + bit));
                    },
                )
            },
        );
    }

    /// Writes the next generation of the awake tiles over the past.
    fn compute(&mut self, threads: usize) {
        let scene = Scene {
            kernel: self.settings.kernel,
            links: &self.mesh.links,
            present: &self.present.tiles,
            alarms: self.alarms.shared(),
        };
        let batch = Batch { scene, awake: &self.awake, first: 0, targets: &mut self.past.tiles };
        match &self.circuit {
            None => batch.run(&Life, threads, &mut self.calls),
            Some(circuit) => batch.run(circuit, threads, &mut self.calls),
        }
    }

    /// Whether the present equals the past. Each tile is compared once after it falls still, and the witness each time.
    fn is_still(&mut self) -> bool {
        let differs = |tile: usize| self.present.tiles[tile] != self.past.tiles[tile];
        if !differs(self.witness) {
            self.witness = self.restless.find(differs).unwrap_or(VOID);
        }
        self.witness == VOID
    }
}

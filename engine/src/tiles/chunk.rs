//! The hot loop: computes a list of tiles and wakes those that their changes touch.

use std::cell::RefCell;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::{iter, mem};

use super::NeighbourRequest;
use super::dying::AgeLayer;
use super::mesh::{Links, VOID};
use super::wake::ONCE;
use crate::kernel::{
    Changes, Column, Fade, Inheritance, Job, Kernel, Lanes, Quad, Scratch, Sides, Tile, TileColours, TileRule,
};

/// Tiles are computed in stretches this long before their neighbours are woken. Waking at once would hold up each
/// tile's first loads behind stores whose addresses depend on the last tile's very last result.
const STRETCH: usize = 64;

/// A stretch wakes at most nine tiles for each of its own, and they are listed eight at a time.
const MOST_WOKEN: usize = 9 * STRETCH + 8;

/// How many tiles a thread takes at a time: about ten microseconds of work.
const CHUNK_TILES: usize = 256;

/// What a thread notes about one stretch.
struct Notes {
    changed_cells: [Changes; STRETCH],
    woken: [u32; MOST_WOKEN],
}

thread_local! {
    /// Kept, because clearing them takes as long as a small world's generation.
    static NOTES: RefCell<Notes> =
        const { RefCell::new(Notes { changed_cells: [Changes::NONE; STRETCH], woken: [VOID as u32; MOST_WOKEN] }) };
}

/// What all the threads of one generation share.
#[derive(Clone, Copy)]
pub(super) struct StepInput<'a> {
    pub(super) kernel: Kernel,
    pub(super) links: &'a [Links],
    pub(super) present: &'a [Tile],
    /// Empty in a wild world.
    pub(super) present_colours: &'a [TileColours],
    pub(super) present_ages: &'a AgeLayer,
    /// The age after which a dying cell is dead.
    pub(super) oldest: u16,
    pub(super) wake_counts: &'a [AtomicU8],
}

/// Tiles to compute, with the sole right to write them.
pub(super) struct Chunk<'a> {
    pub(super) input: StepInput<'a>,
    /// Ascending, so that splitting the list splits `targets` too.
    pub(super) awake: &'a [u32],
    pub(super) targets: Targets<'a>,
}

/// Consecutive tiles of the layer that is being overwritten.
#[derive(Default)]
pub(super) struct Targets<'a> {
    /// The number of the first.
    pub(super) first: usize,
    pub(super) cells: &'a mut [Tile],
    /// Empty in a wild world.
    pub(super) colours: &'a mut [TileColours],
    /// The same number of planes for each tile, and none in a rule with two states.
    pub(super) ages: &'a mut [Tile],
}

impl<'a> Targets<'a> {
    /// Those before a tile, and the rest.
    fn split_at(self, tile: usize) -> (Targets<'a>, Targets<'a>) {
        let Targets { first, cells, colours, ages } = self;
        let (near_ages, far_ages) = ages.split_at_mut(ages.len() / cells.len() * (tile - first));
        let (near_cells, far_cells) = cells.split_at_mut(tile - first);
        let (near_colours, far_colours) = colours.split_at_mut_checked(tile - first).unwrap_or_default();
        (
            Targets { first, cells: near_cells, colours: near_colours, ages: near_ages },
            Targets { first: tile, cells: far_cells, colours: far_colours, ages: far_ages },
        )
    }
}

impl<'a> Chunk<'a> {
    /// Computes the tiles, and adds a request for each change that faces a missing neighbour.
    pub(super) fn run(self, rule: &(impl TileRule + Sync), threads: usize, requests: &mut Vec<NeighbourRequest>) {
        if threads <= 1 {
            return self.run_here(rule, requests);
        }
        // Threads take chunks as they go, so one that starts late or runs slowly holds nobody up. Working from both ends
        // gives each of two threads the tiles that its cache still holds.
        let rest = Mutex::new(self);
        let work = |thread: usize, requests: &mut Vec<NeighbourRequest>| {
            let next = || rest.lock().unwrap_or_else(PoisonError::into_inner).take_chunk(thread % 2 == 1);
            iter::from_fn(next).for_each(|chunk| chunk.run_here(rule, requests));
        };
        let mut other_requests = vec![Vec::new(); threads - 1];
        rayon::in_place_scope(|scope| {
            for (requests, thread) in other_requests.iter_mut().zip(1..) {
                scope.spawn(move |_| work(thread, requests));
            }
            work(0, requests);
        });
        // The order of requests numbers the new tiles, which must not depend on timing.
        requests.extend(other_requests.into_iter().flatten());
        requests.sort_unstable_by_key(|request| request.tile);
    }

    fn run_here<R: TileRule>(self, rule: &R, requests: &mut Vec<NeighbourRequest>) {
        let kernel = self.input.kernel;
        NOTES.with_borrow_mut(|notes| {
            if self.targets.ages.is_empty() {
                kernel.run(StepJob::<R, false> { chunk: self, rule, notes, requests });
            } else {
                kernel.run(StepJob::<R, true> { chunk: self, rule, notes, requests });
            }
        });
    }

    /// Splits some tiles off one end, if any are left.
    fn take_chunk(&mut self, from_end: bool) -> Option<Chunk<'a>> {
        let Chunk { input, awake, .. } = *self;
        let targets = mem::take(&mut self.targets);
        if awake.len() <= CHUNK_TILES {
            self.awake = &[];
            return (!awake.is_empty()).then_some(Chunk { input, awake, targets });
        }
        let (near, far) = awake.split_at(if from_end { awake.len() - CHUNK_TILES } else { CHUNK_TILES });
        let (near_targets, far_targets) = targets.split_at(far[0] as usize);
        let near = Chunk { input, awake: near, targets: near_targets };
        let far = Chunk { input, awake: far, targets: far_targets };
        let (taken, left) = if from_end { (far, near) } else { (near, far) };
        *self = left;
        Some(taken)
    }
}

/// `FADES` in a Generations rule. It is a constant so that other rules' loops hold no trace of it.
struct StepJob<'a, R, const FADES: bool> {
    chunk: Chunk<'a>,
    rule: &'a R,
    notes: &'a mut Notes,
    requests: &'a mut Vec<NeighbourRequest>,
}

impl<R: TileRule, const FADES: bool> Job for StepJob<'_, R, FADES> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let StepJob { chunk: Chunk { input, awake, mut targets }, rule, notes, requests } = self;
        let Notes { changed_cells, woken } = notes;
        let scratch = &mut rule.scratch();
        for awake in awake.chunks(STRETCH) {
            let mut changes = [Sides::NONE; STRETCH];
            if FADES {
                for (&tile, changed) in awake.iter().zip(&mut changes) {
                    let mut candidates = Tile::EMPTY;
                    input.compute::<L, R>(rule, scratch, tile, &mut candidates);
                    *changed = input.fade::<L>(tile as usize, &candidates, &mut targets);
                }
            } else {
                for (&tile, cells) in awake.iter().zip(&mut *changed_cells) {
                    *cells =
                        input.compute::<L, R>(rule, scratch, tile, &mut targets.cells[tile as usize - targets.first]);
                }
                // Finding the sides is a long chain of single steps, which in the loop above would hold up the next tile.
                for (changed, cells) in changes.iter_mut().zip(&changed_cells[..awake.len()]) {
                    *changed = cells.sides::<L>();
                }
            }
            if !targets.colours.is_empty() {
                input.compute_colours(awake, &mut targets, &mut changes);
            }
            input.wake::<L::Quad>(awake, &changes, woken, requests);
        }
    }
}

/// Steps the colours of tiles whose live cells have been stepped, and adds to their changes.
struct ColourJob<'a, 'b> {
    input: StepInput<'a>,
    awake: &'a [u32],
    targets: &'a mut Targets<'b>,
    changes: &'a mut [Sides],
}

impl Job for ColourJob<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let ColourJob { input, awake, targets, changes } = self;
        let mut scratch = Scratch::<L>::new();
        for (&tile, changed) in awake.iter().zip(changes) {
            let links = &input.links[tile as usize];
            let target = tile as usize - targets.first;
            let inheritance = Inheritance {
                block: links.block(tile, input.present_colours),
                seam: links.seam,
                before: &input.present[tile as usize],
                after: &targets.cells[target],
            };
            changed.set(inheritance.advance(&mut scratch, &mut targets.colours[target]), true);
        }
    }
}

impl StepInput<'_> {
    #[inline(always)]
    fn compute<L: Lanes, R: TileRule>(
        self,
        rule: &R,
        scratch: &mut R::Scratch,
        tile: u32,
        target: &mut Tile,
    ) -> Changes {
        let links = &self.links[tile as usize];
        let block = links.block(tile, self.present);
        let seam = links.seam;
        if seam.is_none() {
            rule.advance::<L>(scratch, &Column::of_block(block, Tile::HEIGHT), target)
        } else {
            let columns = Column::of_block(block, seam.north_height.into());
            if seam.advance(self.kernel, rule, scratch, columns, target) { Changes::ALL } else { Changes::NONE }
        }
    }

    #[inline(always)]
    fn fade<L: Lanes>(self, tile: usize, candidates: &Tile, targets: &mut Targets) -> Sides {
        let ages = self.present_ages.of(tile);
        let fade =
            Fade { oldest: self.oldest, seam: self.links[tile].seam, alive: &self.present[tile], ages, candidates };
        let target = tile - targets.first;
        fade.advance::<L>(&mut targets.cells[target], &mut targets.ages[target * ages.len()..][..ages.len()])
    }

    /// Kept out of line, so that it takes no registers from a wild world's loop.
    #[inline(never)]
    fn compute_colours(self, awake: &[u32], targets: &mut Targets, changes: &mut [Sides]) {
        self.kernel.run(ColourJob { input: self, awake, targets, changes });
    }

    /// Which sides changed is as good as random, so their tiles are listed without a branch, and then woken together.
    #[inline(always)]
    fn wake<Q: Quad>(
        self,
        tiles: &[u32],
        changes: &[Sides],
        woken: &mut [u32; MOST_WOKEN],
        requests: &mut Vec<NeighbourRequest>,
    ) {
        let mut count = 0;
        for (&tile, &changed) in tiles.iter().zip(changes) {
            let links = &self.links[tile as usize];
            woken[count] = tile;
            count += usize::from(changed.meets(Sides::ITSELF));
            count += Q::list_facing(&links.neighbours, changed, &mut woken[count..count + 8].as_chunks_mut().0[0]);
            if changed.meets(links.open) {
                requests.push(NeighbourRequest { tile, sides: changed });
            }
        }
        // Waking the void does nothing, and a loop over whole eights ends where the processor expects it to more often.
        woken[count..count + 8].fill(VOID as u32);
        for eight in woken[..count + 7].as_chunks::<8>().0 {
            for &tile in eight {
                self.wake_counts[tile as usize].store(ONCE, Relaxed);
            }
        }
    }
}

//! The hot loop: computes a list of tiles and wakes those that their changes touch.

use std::hint::{black_box, select_unpredictable};
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::{iter, mem};

use super::Call;
use super::alarms::ONCE;
use super::mesh::Links;
use crate::kernel::{Circuit, Column, Job, Kernel, Lanes, Seam, Sides, Tile, advance};

/// Tiles are computed in stretches this long before their neighbours are woken. Waking at once would hold up each
/// tile's first loads behind stores whose addresses depend on the last tile's very last result.
const STRETCH: usize = 64;

/// How many tiles a thread takes at a time: about ten microseconds of work.
const HELPING: usize = 256;

/// What all the threads of one generation share.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub(super) kernel: Kernel,
    pub(super) links: &'a [Links],
    pub(super) present: &'a [Tile],
    pub(super) alarms: &'a [AtomicU8],
}

/// Tiles to compute, with the sole right to write them.
pub(super) struct Batch<'a> {
    pub(super) scene: Scene<'a>,
    /// Ascending, so that splitting the list splits `targets` too.
    pub(super) awake: &'a [u32],
    /// The number of the first tile in `targets`.
    pub(super) first: usize,
    pub(super) targets: &'a mut [Tile],
}

impl<'a> Batch<'a> {
    /// Computes the tiles, and adds a call for each change that faces a missing neighbour.
    pub(super) fn run(self, circuit: &(impl Circuit + Sync), threads: usize, calls: &mut Vec<Call>) {
        let kernel = self.scene.kernel;
        if threads <= 1 {
            return kernel.run(Work { batch: self, circuit, calls });
        }
        // Threads help themselves, so one that starts late or runs slowly holds nobody up. Working from both ends
        // gives each of two threads the tiles that its cache still holds.
        let rest = Mutex::new(self);
        let work = |thread: usize, calls: &mut Vec<Call>| {
            let next = || rest.lock().unwrap_or_else(PoisonError::into_inner).take_helping(thread % 2 == 1);
            iter::from_fn(next).for_each(|batch| kernel.run(Work { batch, circuit, calls }));
        };
        let mut other_calls = vec![Vec::new(); threads - 1];
        rayon::in_place_scope(|scope| {
            for (calls, thread) in other_calls.iter_mut().zip(1..) {
                scope.spawn(move |_| work(thread, calls));
            }
            work(0, calls);
        });
        // The order of calls numbers the new tiles, which must not depend on timing.
        calls.extend(other_calls.into_iter().flatten());
        calls.sort_unstable_by_key(|call| call.tile);
    }

    /// Splits some tiles off one end, if any are left.
    fn take_helping(&mut self, from_end: bool) -> Option<Batch<'a>> {
        let Batch { scene, awake, first, .. } = *self;
        let targets = mem::take(&mut self.targets);
        if awake.len() <= HELPING {
            self.awake = &[];
            return (!awake.is_empty()).then_some(Batch { scene, awake, first, targets });
        }
        let (near, far) = awake.split_at(if from_end { awake.len() - HELPING } else { HELPING });
        let (near_targets, far_targets) = targets.split_at_mut(far[0] as usize - first);
        let near = Batch { scene, awake: near, first, targets: near_targets };
        let far = Batch { scene, awake: far, first: far[0] as usize, targets: far_targets };
        let (taken, left) = if from_end { (far, near) } else { (near, far) };
        *self = left;
        Some(taken)
    }
}

struct Work<'a, C> {
    batch: Batch<'a>,
    circuit: &'a C,
    calls: &'a mut Vec<Call>,
}

impl<C: Circuit> Job for Work<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Work { batch: Batch { scene, awake, first, targets }, circuit, calls } = self;
        for awake in awake.chunks(STRETCH) {
            let mut changes = [Sides::NONE; STRETCH];
            for (&tile, changed) in awake.iter().zip(&mut changes) {
                *changed = scene.compute::<L>(circuit, tile, &mut targets[tile as usize - first]);
            }
            scene.wake(awake, &changes, calls);
        }
    }
}

impl<'a> Scene<'a> {
    #[inline(always)]
    fn compute<L: Lanes>(self, circuit: &impl Circuit, tile: u32, target: &mut Tile) -> Sides {
        let Links { ref neighbours, seam, .. } = self.links[tile as usize];
        if seam == Seam::NONE {
            advance::<L>(circuit, &self.columns(tile, neighbours, Tile::HEIGHT), target)
        } else {
            seam.advance(self.kernel, circuit, self.columns(tile, neighbours, seam.north_height.into()), target)
        }
    }

    #[inline(always)]
    fn columns(self, centre: u32, neighbours: &[u32; 8], north_height: u32) -> [Column<'a>; 3] {
        let column = |north: u32, middle: u32, south: u32| Column {
            above: self.present[north as usize].row(north_height - 1),
            tile: &self.present[middle as usize],
            below: self.present[south as usize].row(0),
        };
        let &[north_west, north, north_east, west, east, south_west, south, south_east] = neighbours;
        [column(north_west, west, south_west), column(north, centre, south), column(north_east, east, south_east)]
    }

    #[inline(always)]
    fn wake(self, tiles: &[u32], changes: &[Sides], calls: &mut Vec<Call>) {
        // Which sides changed is as good as random, and a store that goes nowhere costs less than a missed branch. The
        // compiler must not see that it goes nowhere, or it puts the branch back.
        let unheard = AtomicU8::new(0);
        let unheard = black_box(&unheard);
        for (&tile, &changed) in tiles.iter().zip(changes) {
            let Links { neighbours, open, .. } = self.links[tile as usize];
            let wake = |tile: u32, side| {
                select_unpredictable(changed.meets(side), &self.alarms[tile as usize], unheard).store(ONCE, Relaxed);
            };
            wake(tile, Sides::ITSELF);
            for (direction, neighbour) in neighbours.into_iter().enumerate() {
                wake(neighbour, Sides::facing(direction));
            }
            if changed.meets(open) {
                calls.push(Call { tile, sides: changed });
            }
        }
    }
}

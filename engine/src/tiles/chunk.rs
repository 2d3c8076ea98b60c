//! The tiles of one generation, and how threads share them.

use std::sync::atomic::AtomicU8;
use std::sync::{Mutex, PoisonError};
use std::{iter, mem};

use super::NeighbourRequest;
use super::dying::AgeLayer;
use super::mesh::Links;
use crate::kernel::{Kernel, Tile, TileColours, TileRule};

/// How many tiles a thread takes at a time: about ten microseconds of work.
const CHUNK_TILES: usize = 256;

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

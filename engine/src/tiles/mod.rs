//! The sparse, sleeping tiles behind both [`World`](crate::World) and [`Plane`](crate::Plane).
//!
//! Two layers hold the present generation and the one before, and a step overwrites the older. If a tile and the cells
//! that touch it are as they were two generations ago, its next state is in the older layer already, so it sleeps.
//! That covers empty space, still lifes and period 2 alike. A tile that does not exist is one that sleeps empty.
//!
//! Colours and the ages of dying cells lie in the same two layers, and a change in them wakes tiles as a change of life does.

mod cells;
mod chunk;
mod colours;
mod compute;
mod dying;
mod edit;
mod extent;
mod layer;
mod mesh;
mod step;
mod sum;
mod topology;
mod wake;

use std::fmt;

pub(crate) use edit::CellEdit;
use layer::Layer;
use mesh::{Links, Mesh, VOID};
pub(crate) use step::Until;
use sum::TileSet;
pub(crate) use topology::{Place, Topology};
use wake::{ONCE, WakeCounts};

use crate::kernel::{AROUND, Gates, Sides, Tile};
use crate::{Kernel, Rule};

/// What a tile takes: its cells twice, its links, its place in a list and a table, and its shares and marks.
pub(crate) const TILE_BYTES: usize = 2 * size_of::<Tile>() + size_of::<Links>() + 3 * size_of::<Place>() + 32;

/// Fewer tiles than this are not worth a sweep.
const FEW_TILES: usize = 64;

/// How tiles are stepped, whatever cells they hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepOptions {
    pub(crate) kernel: Kernel,
    pub(crate) threads: usize,
    pub(crate) memory_limit: usize,
}

impl Default for StepOptions {
    fn default() -> StepOptions {
        StepOptions { kernel: Kernel::default(), threads: 1, memory_limit: usize::MAX }
    }
}

/// A tile's request that its neighbours on some sides exist and are awake for the next generation.
#[derive(Clone, Copy)]
struct NeighbourRequest {
    tile: u32,
    sides: Sides,
}

#[derive(Clone)]
pub(crate) struct Tiles {
    pub(crate) options: StepOptions,
    /// All that steps have done, in units of roughly a nanosecond.
    pub(crate) work: u64,
    gates: Gates,
    /// The age after which a dying cell is dead. It is 0 in a rule with two states.
    oldest: u16,
    mesh: Mesh,
    present: Layer,
    past: Layer,
    wake_counts: WakeCounts,
    requests: Vec<NeighbourRequest>,
    /// The tiles of the generation being computed, ascending. Kept only for its memory.
    awake: Vec<u32>,
    /// Holds every tile whose two layers differ.
    maybe_changed: TileSet,
    /// The tile last found to differ, which most likely still does.
    last_changed: usize,
    /// The tile last found to have a colour.
    last_coloured: usize,
    /// The tile last edited, which most likely is edited next.
    edited: usize,
    /// How many tiles the last sweep left.
    kept_by_sweep: usize,
}

impl Tiles {
    pub(crate) fn new(topology: Topology, rule: Rule, options: StepOptions) -> Tiles {
        Tiles {
            options,
            work: 0,
            gates: Gates::of(&rule),
            oldest: rule.states() - 2,
            mesh: Mesh::new(topology),
            present: Layer::new(rule.age_digits()),
            past: Layer::new(rule.age_digits()),
            wake_counts: WakeCounts::new(),
            requests: Vec::new(),
            awake: Vec::new(),
            maybe_changed: TileSet::default(),
            last_changed: VOID,
            last_coloured: VOID,
            edited: VOID,
            kept_by_sweep: 0,
        }
    }

    pub(crate) fn is_outgrown(&self) -> bool {
        self.mesh.len() > self.most_tiles()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.mesh.len() * self.bytes_per_tile()
    }

    fn bytes_per_tile(&self) -> usize {
        TILE_BYTES + 2 * self.present.ages.digits * size_of::<Tile>()
    }

    /// Growing by doubling would hold the old and the new layer at once. Unused room is never touched.
    pub(crate) fn reserve_to_limit(&mut self) {
        let room = self.most_tiles() + AROUND.len();
        for tiles in [&mut self.present.tiles, &mut self.past.tiles] {
            // A limit may be more than the system has. Then they grow as they need to.
            let _ = tiles.try_reserve_exact(room);
        }
    }

    fn most_tiles(&self) -> usize {
        // Half of what a tile's number can count leaves room for the tiles added between two checks.
        (self.options.memory_limit / self.bytes_per_tile()).min(u32::MAX as usize / 2)
    }

    fn add(&mut self, place: Place) -> usize {
        self.present.add_tile();
        self.past.add_tile();
        self.wake_counts.grow(self.present.tiles.len());
        self.mesh.add(place)
    }

    /// Adds and wakes the tiles that were requested. Returns false, with requests left over, if memory does not allow it.
    fn serve_requests(&mut self) -> bool {
        while !self.requests.is_empty() {
            // Sweeping only after growth by a share of what was kept keeps the cost per tile constant.
            let kept = self.kept_by_sweep;
            let due = (2 * kept).max(FEW_TILES).min(self.most_tiles()).max(kept + kept / 8);
            if self.mesh.len() > due {
                self.sweep();
            }
            if self.is_outgrown() {
                return false;
            }
            if let Some(request) = self.requests.pop() {
                self.serve(request);
            }
        }
        true
    }

    fn serve(&mut self, NeighbourRequest { tile, sides }: NeighbourRequest) {
        for direction in (0..AROUND.len()).filter(|&direction| sides.meets(Sides::facing(direction))) {
            let mut neighbour = self.mesh.links[tile as usize].neighbours[direction] as usize;
            if neighbour == VOID {
                let place = self.mesh.topology.neighbour(self.mesh.places[tile as usize], direction);
                let Some(place) = place else { continue };
                neighbour = self.add(place);
            }
            let count = self.wake_counts.of(neighbour);
            *count = ONCE.max(*count);
        }
    }

    /// Drops the tiles that sleep empty, such as a glider's trail.
    fn sweep(&mut self) {
        let needed = |&tile: &usize| {
            tile == VOID
                || *self.wake_counts.of(tile) != 0
                || !self.present.is_empty_at(tile)
                || !self.past.is_empty_at(tile)
        };
        let kept: Vec<usize> = (0..self.mesh.len()).filter(needed).collect();
        self.kept_by_sweep = kept.len();
        if kept.len() == self.mesh.len() {
            return;
        }
        let renumbered = self.mesh.retain(&kept);
        // A tile that makes a request has changed, so it is awake and was kept.
        self.requests.iter_mut().for_each(|request| request.tile = renumbered[request.tile as usize]);
        self.wake_counts.retain(&kept);
        self.present.retain(&kept);
        self.past.retain(&kept);
        self.maybe_changed = self.present.population.dirty.clone();
        self.last_changed = VOID;
    }
}

impl fmt::Debug for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tiles").field("count", &(self.mesh.len() - 1)).field("options", &self.options).finish()
    }
}

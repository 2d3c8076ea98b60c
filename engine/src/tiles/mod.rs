//! The sparse, sleeping tiles behind both [`World`](crate::World) and [`Plane`](crate::Plane).
//!
//! Two layers hold the present generation and the one before, and a step overwrites the older. If a tile and the cells
//! that touch it are as they were two generations ago, its next state is in the older layer already, so it sleeps.
//! That covers empty space, still lifes and period 2 alike. A tile that does not exist is one that sleeps empty.

mod alarms;
mod batch;
mod cells;
mod mesh;
mod step;
mod tally;
mod topology;

use std::fmt;

use alarms::{Alarms, ONCE, TWICE};
use mesh::{Links, Mesh, VOID, compact};
pub(crate) use step::Stop;
use tally::{Stale, Tally};
use topology::Place;
pub(crate) use topology::Topology;

use crate::kernel::{AROUND, AnyRule, Sides, Tile};
use crate::{Kernel, Rule};

/// What a tile takes: its cells twice, its links, its place in a list and a table, and its shares and marks.
const TILE_BYTES: usize = 2 * size_of::<Tile>() + size_of::<Links>() + 3 * size_of::<Place>() + 32;

/// Fewer tiles than this are not worth a sweep.
const FEW_TILES: usize = 64;

/// How tiles are stepped, whatever cells they hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub(crate) kernel: Kernel,
    pub(crate) threads: usize,
    pub(crate) memory_limit: usize,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { kernel: Kernel::default(), threads: 1, memory_limit: usize::MAX }
    }
}

/// One generation of every tile.
#[derive(Clone)]
struct Layer {
    tiles: Vec<Tile>,
    population: Tally,
    checksum: Tally,
}

impl Layer {
    fn new(tiles: Vec<Tile>) -> Layer {
        let mut layer = Layer { tiles, population: Tally::default(), checksum: Tally::default() };
        (VOID + 1..layer.tiles.len()).for_each(|tile| layer.touch(tile));
        layer
    }

    fn touch(&mut self, tile: usize) {
        self.population.stale.insert(tile);
        self.checksum.stale.insert(tile);
    }
}

/// A tile's demand that its neighbours on some sides exist and are awake for the next generation.
#[derive(Clone, Copy)]
struct Call {
    tile: u32,
    sides: Sides,
}

#[derive(Clone)]
pub(crate) struct Tiles {
    pub(crate) settings: Settings,
    /// `None` for Life, which has a circuit of its own.
    circuit: Option<AnyRule>,
    mesh: Mesh,
    present: Layer,
    past: Layer,
    alarms: Alarms,
    calls: Vec<Call>,
    /// The tiles of the generation being computed, ascending. Kept only for its memory.
    awake: Vec<u32>,
    /// Holds every tile whose two layers differ.
    restless: Stale,
    /// The tile last found to differ, which most likely still does.
    witness: usize,
    /// The tile last edited, which most likely is edited next.
    edited: usize,
    /// How many tiles the last sweep left.
    survivors: usize,
}

impl Tiles {
    pub(crate) fn new(topology: Topology, rule: Rule, settings: Settings) -> Tiles {
        Tiles {
            settings,
            circuit: (rule != Rule::LIFE).then(|| AnyRule::new(rule)),
            mesh: Mesh::new(topology),
            present: Layer::new(vec![Tile::EMPTY]),
            past: Layer::new(vec![Tile::EMPTY]),
            alarms: Alarms::new(),
            calls: Vec::new(),
            awake: Vec::new(),
            restless: Stale::default(),
            witness: VOID,
            edited: VOID,
            survivors: 0,
        }
    }

    pub(crate) fn is_outgrown(&self) -> bool {
        self.mesh.len() > self.most_tiles()
    }

    fn most_tiles(&self) -> usize {
        // Half of what a tile's number can count leaves room for the tiles added between two checks.
        (self.settings.memory_limit / TILE_BYTES).min(u32::MAX as usize / 2)
    }

    fn add(&mut self, place: Place) -> usize {
        self.present.tiles.push(Tile::EMPTY);
        self.past.tiles.push(Tile::EMPTY);
        self.alarms.grow(self.present.tiles.len());
        self.mesh.add(place)
    }

    /// The present cells of a tile, to be changed.
    fn edit(&mut self, place: Place) -> &mut Tile {
        let found = self.mesh.find(place, self.edited);
        let tile = if found == VOID { self.add(place) } else { found };
        self.edited = tile;
        // The edited cells do not follow from the older layer. Even if the next generation repeats that layer, the one
        // after must be computed to replace them.
        if std::mem::replace(self.alarms.of(tile), TWICE) != TWICE {
            self.calls.push(Call { tile: tile as u32, sides: Sides::ALL });
        }
        self.present.touch(tile);
        &mut self.present.tiles[tile]
    }

    /// Adds and wakes the tiles that were called for. Returns false, with calls left over, if memory does not allow it.
    fn answer_calls(&mut self) -> bool {
        while !self.calls.is_empty() {
            // Sweeping only after growth by a share of the survivors keeps the cost per tile constant.
            let due =
                (2 * self.survivors).max(FEW_TILES).min(self.most_tiles()).max(self.survivors + self.survivors / 8);
            if self.mesh.len() > due {
                self.sweep();
            }
            if self.is_outgrown() {
                return false;
            }
            if let Some(call) = self.calls.pop() {
                self.answer(call);
            }
        }
        true
    }

    fn answer(&mut self, Call { tile, sides }: Call) {
        for direction in (0..AROUND.len()).filter(|&direction| sides.meets(Sides::facing(direction))) {
            let mut neighbour = self.mesh.links[tile as usize].neighbours[direction] as usize;
            if neighbour == VOID {
                let place = self.mesh.topology.neighbour(self.mesh.places[tile as usize], direction);
                let Some(place) = place else { continue };
                neighbour = self.add(place);
            }
            let alarm = self.alarms.of(neighbour);
            *alarm = ONCE.max(*alarm);
        }
    }

    /// Drops the tiles that sleep empty, such as a glider's trail.
    fn sweep(&mut self) {
        let needed = |&tile: &usize| {
            tile == VOID
                || *self.alarms.of(tile) != 0
                || !self.present.tiles[tile].is_empty()
                || !self.past.tiles[tile].is_empty()
        };
        let kept: Vec<usize> = (0..self.mesh.len()).filter(needed).collect();
        self.survivors = kept.len();
        if kept.len() == self.mesh.len() {
            return;
        }
        let renumbered = self.mesh.retain(&kept);
        // A tile that calls has changed, so it is awake and was kept.
        self.calls.iter_mut().for_each(|call| call.tile = renumbered[call.tile as usize]);
        self.alarms.retain(&kept);
        for layer in [&mut self.present, &mut self.past] {
            compact(&mut layer.tiles, &kept);
            *layer = Layer::new(std::mem::take(&mut layer.tiles));
        }
        self.restless = self.present.population.stale.clone();
        self.witness = VOID;
    }
}

impl fmt::Debug for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tiles").field("count", &(self.mesh.len() - 1)).field("settings", &self.settings).finish()
    }
}

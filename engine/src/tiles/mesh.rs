//! Which tiles exist, and the links between them.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::topology::{Place, Topology};
use crate::kernel::{AROUND, Seam, Sides};

/// The number of a tile that is always empty. It stands in for every neighbour that does not exist.
pub(super) const VOID: usize = 0;

/// All that stepping needs to know of a tile, apart from cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Links {
    /// The tile in each direction of [`AROUND`].
    pub(super) neighbours: [u32; 8],
    /// The sides where a neighbour could exist but does not.
    pub(super) open: Sides,
    pub(super) seam: Seam,
}

impl Links {
    const NONE: Links = Links { neighbours: [VOID as u32; 8], open: Sides::NONE, seam: Seam::NONE };

    /// The 3×3 tiles around the one that has these links, in reading order.
    #[inline(always)]
    pub(super) fn block<'a, T>(&self, centre: u32, tiles: &'a [T]) -> [&'a T; 9] {
        let [a, b, c, d, e, f, g, h] = self.neighbours;
        let at = |tile: u32| &tiles[tile as usize];
        [at(a), at(b), at(c), at(d), at(centre), at(e), at(f), at(g), at(h)]
    }

    fn join(&mut self, direction: usize, neighbour: usize) {
        self.neighbours[direction] = neighbour as u32;
        self.open.set(Sides::facing(direction), neighbour == VOID);
    }
}

/// Numbers the tiles that exist, from [`VOID`] upwards.
#[derive(Clone, Debug)]
pub(super) struct Mesh {
    pub(super) topology: Topology,
    pub(super) places: Vec<Place>,
    pub(super) links: Vec<Links>,
    numbers: HashMap<Place, u32, RandomState>,
}

impl Mesh {
    pub(super) fn new(topology: Topology) -> Mesh {
        // No tile starts at an odd coordinate, so nothing can be mistaken for the void.
        Mesh { topology, places: vec![Place { x: 1, y: 1 }], links: vec![Links::NONE], numbers: HashMap::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    /// The tile at a place, or the void. `guess` and the tile to its east are tried before the hash table.
    pub(super) fn find(&self, place: Place, guess: usize) -> usize {
        const EAST: usize = 4;
        let near = self.links.get(guess).map_or([VOID; 2], |links| [guess, links.neighbours[EAST] as usize]);
        near.into_iter().find(|&tile| self.places[tile] == place).unwrap_or_else(|| self.look_up(place))
    }

    fn look_up(&self, place: Place) -> usize {
        self.numbers.get(&place).map_or(VOID, |&tile| tile as usize)
    }

    /// Gives the next number to a place that has none.
    pub(super) fn add(&mut self, place: Place) -> usize {
        let tile = self.len();
        self.numbers.insert(place, tile as u32);
        self.places.push(place);
        self.links.push(Links { seam: self.topology.seam(place), ..Links::NONE });
        for direction in 0..AROUND.len() {
            let Some(beside) = self.topology.neighbour(place, direction) else { continue };
            let neighbour = self.look_up(beside);
            self.links[tile].join(direction, neighbour);
            if neighbour != VOID {
                self.links[neighbour].join(AROUND.len() - 1 - direction, tile);
            }
        }
        tile
    }

    /// Drops all tiles but `kept`, which ascends from the void. Returns each old number's new one, or the void.
    pub(super) fn retain(&mut self, kept: &[usize]) -> Vec<u32> {
        let mut renumbered = vec![VOID as u32; self.len()];
        for (new, &old) in kept.iter().enumerate() {
            renumbered[old] = new as u32;
        }
        compact(&mut self.places, kept);
        compact(&mut self.links, kept);
        for links in &mut self.links {
            for (direction, old) in links.neighbours.into_iter().enumerate().filter(|&(_, old)| old != VOID as u32) {
                links.join(direction, renumbered[old as usize] as usize);
            }
        }
        self.numbers.retain(|_, tile| {
            *tile = renumbered[*tile as usize];
            *tile != VOID as u32
        });
        renumbered
    }
}

/// Keeps the items at ascending positions.
pub(super) fn compact<T>(items: &mut Vec<T>, kept: &[usize]) {
    for (new, &old) in kept.iter().enumerate() {
        items.swap(new, old);
    }
    items.truncate(kept.len());
}

//! Reading and counting the present cells.

use super::topology::Place;
use super::{Tiles, VOID};
use crate::Bitmap;
use crate::kernel::Tile;

impl Tiles {
    pub(crate) fn get(&self, x: i64, y: i64) -> bool {
        let (place, column, row) = Place::of_cell(x, y);
        self.present.tiles[self.mesh.find(place, self.edited)].row(row) >> column & 1 == 1
    }

    /// A copy of a rectangle. Whatever part of it lies outside is dead.
    pub(crate) fn read(&self, x: i64, y: i64, width: u32, height: u32) -> Bitmap {
        let mut cells = Bitmap::new(width, height);
        self.for_each_in(x, y, width, height, |place, tile| {
            cells.paste_strip(&self.present.tiles[tile].rows(), place.x.wrapping_sub(x), place.y.wrapping_sub(y));
        });
        cells
    }

    /// Visits the tiles that a rectangle touches, or all tiles if those are fewer than its places.
    pub(super) fn for_each_in(&self, x: i64, y: i64, width: u32, height: u32, mut visit: impl FnMut(Place, usize)) {
        let (count, places) = self.mesh.topology.covering(x, y, width, height);
        if count >= self.mesh.len() {
            for (tile, &place) in self.mesh.places.iter().enumerate().skip(VOID + 1) {
                visit(place, tile);
            }
        } else {
            let mut tile = VOID;
            for place in places {
                tile = self.mesh.find(place, tile);
                if tile != VOID {
                    visit(place, tile);
                }
            }
        }
    }

    /// The tiles that exist, in no particular order. Some may be empty.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Place, &Tile)> {
        self.mesh.places.iter().copied().zip(&self.present.tiles).skip(VOID + 1)
    }

    pub(crate) fn population(&mut self) -> u64 {
        let tiles = &self.present.tiles;
        let [population] = self.present.population.total(
            self.options.kernel,
            #[inline(always)]
            |tile| [tiles[tile].population()],
        );
        population
    }

    /// For each tile that has live cells: its place, their number, and a way to them.
    pub(crate) fn live_tiles(&mut self) -> impl Iterator<Item = (Place, u32, impl FnOnce() -> Tile)> {
        self.population();
        let all = self.mesh.places.iter().zip(self.present.population.shares()).zip(&self.present.tiles);
        all.map(|((&place, &[population]), tile)| (place, population, || *tile))
            .filter(|&(_, population, _)| population > 0)
    }

    pub(crate) fn checksum(&mut self) -> u32 {
        let tiles = &self.present.tiles;
        let places = &self.mesh.places;
        let [sum] = self.present.checksum.total(
            self.options.kernel,
            #[inline(always)]
            |tile| [tiles[tile].checksum(places[tile].x as u32, places[tile].y as u32)],
        );
        sum as u32
    }
}

//! Reading, writing and counting the present cells.

use super::topology::Place;
use super::{Tiles, VOID};
use crate::bitmap::word_at;
use crate::kernel::Tile;
use crate::{Bitmap, Kernel};

impl Tiles {
    pub(crate) fn get(&self, x: i64, y: i64) -> bool {
        let (place, column, row) = Place::of_cell(x, y);
        self.present.tiles[self.mesh.find(place, self.edited)].row(row) >> column & 1 == 1
    }

    /// Sets a cell, which must be inside.
    pub(crate) fn set(&mut self, x: i64, y: i64, alive: bool) {
        if self.get(x, y) != alive {
            let (place, column, row) = Place::of_cell(x, y);
            *self.edit(place).row_mut(row) ^= 1 << column;
        }
    }

    /// Adds the live cells of a bitmap, dropping those outside.
    pub(crate) fn paste(&mut self, cells: &Bitmap, x: i64, y: i64) {
        let topology = self.mesh.topology;
        let (count, places) = topology.covering(x, y, cells.width(), cells.height());
        // Growing by doubling would hold the old and the new layer at once. Room that stays unused is never touched.
        let room = (count + count / 4).min(self.most_tiles());
        for tiles in [&mut self.present.tiles, &mut self.past.tiles] {
            tiles.reserve(room.saturating_sub(tiles.len()));
        }
        for place in places {
            let (left, top) = (place.x.wrapping_sub(x), place.y.wrapping_sub(y));
            let mut added = Tile::EMPTY;
            added.update(|row, _| u32::try_from(top + i64::from(row)).map_or(0, |row| word_at(cells.row(row), left)));
            let seam = topology.seam(place);
            added.clip(seam.width.into(), seam.height.into());
            if !added.is_empty() {
                self.edit(place).update(|row, old| old | added.row(row));
            }
        }
    }

    /// A copy of a rectangle. Whatever part of it lies outside is dead.
    pub(crate) fn read(&self, x: i64, y: i64, width: u32, height: u32) -> Bitmap {
        let mut cells = Bitmap::new(width, height);
        let mut copy = |(place, tile): (Place, &Tile)| {
            cells.paste_strip(&tile.rows(), place.x.wrapping_sub(x), place.y.wrapping_sub(y));
        };
        let (count, places) = self.mesh.topology.covering(x, y, width, height);
        if count >= self.mesh.len() {
            self.iter().for_each(copy);
        } else {
            let mut tile = VOID;
            for place in places {
                tile = self.mesh.find(place, tile);
                if tile != VOID {
                    copy((place, &self.present.tiles[tile]));
                }
            }
        }
        cells
    }

    /// The tiles that exist, in no particular order. Some may be empty.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Place, &Tile)> {
        self.mesh.places.iter().copied().zip(&self.present.tiles).skip(VOID + 1)
    }

    pub(crate) fn population(&mut self) -> u64 {
        let tiles = &self.present.tiles;
        tally(
            self.settings.kernel,
            &mut self.present.population,
            #[inline(always)]
            |tile| tiles[tile].population(),
        )
    }

    /// The number of live cells in each tile that has any.
    pub(crate) fn populations(&mut self) -> impl Iterator<Item = (Place, u32)> {
        self.population();
        let shares = self.present.population.shares().iter().copied();
        self.mesh.places.iter().copied().zip(shares).filter(|&(_, population)| population > 0)
    }

    pub(crate) fn checksum(&mut self) -> u32 {
        let (tiles, places) = (&self.present.tiles, &self.mesh.places);
        tally(
            self.settings.kernel,
            &mut self.present.checksum,
            #[inline(always)]
            |tile| tiles[tile].checksum(places[tile].x as u32, places[tile].y as u32),
        ) as u32
    }
}

fn tally(kernel: Kernel, tally: &mut super::Tally, measure: impl Fn(usize) -> u32) -> u64 {
    kernel.vectorize(
        #[inline(always)]
        || tally.total(measure),
    )
}

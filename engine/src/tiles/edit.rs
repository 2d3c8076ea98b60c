//! Changing the present cells.

use std::{array, mem};

use super::topology::Place;
use super::wake::TWICE;
use super::{NeighbourRequest, Tiles, VOID};
use crate::bitmap::word_at;
use crate::colour::COLOURED;
use crate::kernel::{Sides, Tile};
use crate::{Bitmap, Colour, Colours};

/// What an edit does to each of its cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CellEdit {
    /// Brings it to life in a colour, even if it is dying. One that is alive keeps its own.
    Add(Colour),
    /// Makes it dead at once, whether it is alive or dying.
    Kill,
}

impl Tiles {
    /// Edits a cell, which must be inside.
    pub(crate) fn edit_cell(&mut self, x: i64, y: i64, edit: CellEdit) {
        let (place, column, row) = Place::of_cell(x, y);
        let cell = || {
            let mut cell = Tile::EMPTY;
            *cell.row_mut(row) = 1 << column;
            cell
        };
        if self.has_dying_states() {
            self.clear_dying(place, &cell());
        }
        if self.get(x, y) == (edit == CellEdit::Kill) {
            let tile = self.wake_for_edit(place);
            *self.present.tiles[tile].row_mut(row) ^= 1 << column;
            if self.affects_colours(edit) {
                self.recolour(tile, &cell(), edit);
            }
        }
    }

    /// Edits the cells that are alive in a bitmap, dropping those outside.
    pub(crate) fn edit_cells(&mut self, cells: &Bitmap, x: i64, y: i64, edit: CellEdit) {
        let topology = self.mesh.topology;
        let (count, places) = topology.covering(x, y, cells.width(), cells.height());
        if edit != CellEdit::Kill {
            // Growing by doubling would hold the old and the new layer at once. Unused room is never touched.
            let room = (count + count / 4).min(self.most_tiles());
            for tiles in [&mut self.present.tiles, &mut self.past.tiles] {
                tiles.reserve(room.saturating_sub(tiles.len()));
            }
        }
        for place in places {
            let mut flips = cut(cells, x, y, place);
            let seam = topology.seam(place);
            flips.clip(seam.width.into(), seam.height.into());
            if flips.is_empty() {
                continue;
            }
            if self.has_dying_states() {
                self.clear_dying(place, &flips);
            }
            let alive = &self.present.tiles[self.mesh.find(place, self.edited)];
            match edit {
                CellEdit::Add(_) => flips.combine(alive, |named, alive| named & !alive),
                CellEdit::Kill => flips.combine(alive, |named, alive| named & alive),
            }
            if flips.is_empty() {
                continue;
            }
            let tile = self.wake_for_edit(place);
            self.present.tiles[tile].combine(&flips, |alive, flips| alive ^ flips);
            if self.affects_colours(edit) {
                self.recolour(tile, &flips, edit);
            }
        }
    }

    /// Brings wild cells to life in a whole tile, which must be inside and have no dying cells.
    pub(crate) fn add_cells(&mut self, place: Place, cells: &Tile) {
        let tile = self.wake_for_edit(place);
        self.present.tiles[tile].combine(cells, |alive, added| alive | added);
    }

    /// Gives each live cell the colour that lies over it, unless that is wild.
    pub(crate) fn paint(&mut self, colours: &Colours, x: i64, y: i64) {
        let Some(planes) = colours.planes() else { return };
        let coloured = &planes[COLOURED];
        let (_, places) = self.mesh.topology.covering(x, y, coloured.width(), coloured.height());
        for place in places {
            let mut cells = cut(coloured, x, y, place);
            cells.combine(&self.present.tiles[self.mesh.find(place, self.edited)], |coloured, alive| coloured & alive);
            if !cells.is_empty() {
                let tile = self.wake_for_edit(place);
                self.colours_mut(tile).overlay(&cells, &planes.each_ref().map(|plane| cut(plane, x, y, place)));
            }
        }
    }

    /// Dead cells are wild already.
    fn affects_colours(&self, edit: CellEdit) -> bool {
        match edit {
            CellEdit::Add(colour) => !colour.is_wild(),
            CellEdit::Kill => self.present.colours.is_in_use(),
        }
    }

    fn recolour(&mut self, tile: usize, flipped: &Tile, edit: CellEdit) {
        let colour = match edit {
            CellEdit::Add(colour) => colour,
            CellEdit::Kill => Colour::WILD,
        };
        let planes = array::from_fn(|plane| if colour.is_in_plane(plane) { *flipped } else { Tile::EMPTY });
        self.colours_mut(tile).overlay(flipped, &planes);
    }

    /// The number of a tile whose present cells are about to be changed.
    pub(super) fn wake_for_edit(&mut self, place: Place) -> usize {
        let found = self.mesh.find(place, self.edited);
        let tile = if found == VOID { self.add(place) } else { found };
        self.edited = tile;
        // The edited cells do not follow from the older layer. Even if the next generation repeats that layer, the one
        // after must be computed to replace them.
        if mem::replace(self.wake_counts.of(tile), TWICE) != TWICE {
            self.requests.push(NeighbourRequest { tile: tile as u32, sides: Sides::ALL });
        }
        self.present.touch(tile);
        tile
    }
}

/// The part of a bitmap that lies over a tile, when its top-left is at `x`, `y`.
pub(super) fn cut(cells: &Bitmap, x: i64, y: i64, place: Place) -> Tile {
    let left = place.x.wrapping_sub(x);
    let top = place.y.wrapping_sub(y);
    let mut tile = Tile::EMPTY;
    tile.update(|row, _| u32::try_from(top + i64::from(row)).map_or(0, |row| word_at(cells.row(row), left)));
    tile
}

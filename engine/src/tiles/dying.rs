//! The dying cells of a Generations rule: keeping, editing and reading them.

use super::edit::cut;
use super::topology::Place;
use super::{Tiles, VOID};
use crate::bitmap::set_bits;
use crate::dying::state_in;
use crate::kernel::Tile;
use crate::{Bitmap, Dying};

/// The ages of one generation's dying cells: for each tile in turn, a plane for each binary digit.
#[derive(Clone)]
pub(super) struct AgeLayer {
    /// 0 in a rule with two states, which so pays nothing.
    pub(super) digits: usize,
    pub(super) planes: Vec<Tile>,
}

impl AgeLayer {
    /// Holds only the void.
    pub(super) fn new(digits: usize) -> AgeLayer {
        AgeLayer { digits, planes: vec![Tile::EMPTY; digits] }
    }

    pub(super) fn add_tile(&mut self) {
        self.planes.resize(self.planes.len() + self.digits, Tile::EMPTY);
    }

    pub(super) fn of(&self, tile: usize) -> &[Tile] {
        &self.planes[tile * self.digits..][..self.digits]
    }

    fn of_mut(&mut self, tile: usize) -> &mut [Tile] {
        &mut self.planes[tile * self.digits..][..self.digits]
    }

    /// The cells of a tile that are dying.
    pub(super) fn cells_of(&self, tile: usize) -> Tile {
        let mut cells = Tile::EMPTY;
        self.of(tile).iter().for_each(|plane| cells.combine(plane, |cells, digit| cells | digit));
        cells
    }

    /// Keeps the tiles at ascending positions.
    pub(super) fn retain(&mut self, kept: &[usize]) {
        for (new, &old) in kept.iter().enumerate() {
            self.planes.copy_within(old * self.digits..(old + 1) * self.digits, new * self.digits);
        }
        self.planes.truncate(kept.len() * self.digits);
    }
}

impl Tiles {
    pub(super) fn has_dying_states(&self) -> bool {
        self.oldest > 0
    }

    /// Makes those of some cells that are dying dead.
    pub(super) fn clear_dying(&mut self, place: Place, cells: &Tile) {
        let mut cleared = self.present.ages.cells_of(self.mesh.find(place, self.edited));
        cleared.combine(cells, |dying, named| dying & named);
        if !cleared.is_empty() {
            let tile = self.wake_for_edit(place);
            for plane in self.present.ages.of_mut(tile) {
                plane.combine(&cleared, |digit, cleared| digit & !cleared);
            }
        }
    }

    /// Gives their states to the cells that are inside and not alive. States that the rule lacks are dropped.
    pub(crate) fn paste_dying(&mut self, dying: &Dying, x: i64, y: i64) {
        let dying = dying.below(self.oldest + 2);
        let cells = dying.cells();
        let topology = self.mesh.topology;
        for place in topology.covering(x, y, cells.width(), cells.height()).1 {
            let mut chosen = cut(&cells, x, y, place);
            let seam = topology.seam(place);
            chosen.clip(seam.width.into(), seam.height.into());
            chosen.combine(&self.present.tiles[self.mesh.find(place, self.edited)], |named, alive| named & !alive);
            if chosen.is_empty() {
                continue;
            }
            let tile = self.wake_for_edit(place);
            for (digit, plane) in self.present.ages.of_mut(tile).iter_mut().enumerate() {
                let new = dying.planes().get(digit).map_or(Tile::EMPTY, |plane| cut(plane, x, y, place));
                plane.update(|row, old| old & !chosen.row(row) | new.row(row) & chosen.row(row));
            }
        }
    }

    /// The dying cells of a rectangle.
    pub(crate) fn read_dying(&self, x: i64, y: i64, width: u32, height: u32) -> Dying {
        if !self.has_dying_states() {
            return Dying::default();
        }
        let mut planes = vec![Bitmap::new(width, height); self.present.ages.digits];
        self.for_each_in(x, y, width, height, |place, tile| {
            for (bitmap, plane) in planes.iter_mut().zip(self.present.ages.of(tile)) {
                bitmap.paste_strip(&plane.rows(), place.x.wrapping_sub(x), place.y.wrapping_sub(y));
            }
        });
        Dying::trimmed(planes)
    }

    /// Every dying cell with its state, in no particular order.
    pub(crate) fn dying_states(&self) -> impl Iterator<Item = (i64, i64, u8)> + '_ {
        let ages = &self.present.ages;
        let tiles = if self.has_dying_states() { self.mesh.len() } else { 0 };
        (VOID + 1..tiles).flat_map(move |tile| {
            let (place, cells) = (self.mesh.places[tile], ages.cells_of(tile));
            (0..Tile::HEIGHT).flat_map(move |row| {
                set_bits(cells.row(row)).map(move |column| {
                    let state = state_in(ages.of(tile).iter().map(|plane| plane.row(row)), column);
                    (place.x + i64::from(column), place.y + i64::from(row), state)
                })
            })
        })
    }
}

//! Where the present cells lie, and how much ground they take.

use super::topology::Place;
use super::{FEW_TILES, Tiles, VOID};
use crate::Bounds;
use crate::kernel::Tile;

impl Tiles {
    /// The smallest rectangle that holds every live cell.
    pub(crate) fn live_box(&self) -> Option<Bounds> {
        let mut left = i64::MAX;
        let mut top = i64::MAX;
        let mut right = i64::MIN;
        let mut bottom = i64::MIN;
        for (place, tile) in self.iter() {
            let is_inside = (left..=right.saturating_sub(Tile::WIDTH.into())).contains(&place.x)
                && (top..=bottom.saturating_sub(Tile::HEIGHT.into())).contains(&place.y);
            let columns = if is_inside { 0 } else { tile.shadow() };
            if columns == 0 {
                continue;
            }
            left = left.min(place.x + i64::from(columns.trailing_zeros()));
            right = right.max(place.x + i64::from(columns.ilog2()));
            let rows = tile.live_rows();
            top = top.min(place.y + i64::from(rows.trailing_zeros()));
            bottom = bottom.max(place.y + i64::from(rows.ilog2()));
        }
        let span = |from: i64, to: i64| to.abs_diff(from).saturating_add(1);
        (left <= right).then(|| Bounds { x: left, y: top, width: span(left, right), height: span(top, bottom) })
    }

    /// The tiles that hold a live or dying cell, in no particular order.
    pub(crate) fn occupied(&self) -> impl Iterator<Item = Place> {
        (VOID + 1..self.mesh.len()).filter(|&tile| !self.present.is_empty_at(tile)).map(|tile| self.mesh.places[tile])
    }

    /// How many those are. It goes by counts that are kept anyway, and looks at no cells in a rule with two states.
    pub(crate) fn count_occupied(&mut self) -> usize {
        if self.has_dying_states() { self.occupied().count() } else { self.live_tiles().count() }
    }

    /// Whether there are far more tiles than stepping the occupied ones could need, which is nine for each.
    pub(crate) fn is_wasteful(&mut self) -> bool {
        self.mesh.len() > 16 * (self.count_occupied() + FEW_TILES)
    }
}

//! Where tiles lie, and which are neighbours.

use crate::bitmap::overlap;
use crate::kernel::{AROUND, Seam, Tile};
use crate::{Edge, Shape};

/// A tile's position: the coordinates of its top-left cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub(crate) x: i64,
    pub(crate) y: i64,
}

impl Place {
    /// The tile that holds a cell, and the cell's column and row in it.
    pub(crate) fn of_cell(x: i64, y: i64) -> (Place, u32, u32) {
        let column = x.rem_euclid(Tile::WIDTH.into());
        let row = y.rem_euclid(Tile::HEIGHT.into());
        (Place { x: x - column, y: y - row }, column as u32, row as u32)
    }
}

/// The space that tiles cover.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Topology {
    across: Axis,
    down: Axis,
}

impl Topology {
    pub(crate) const UNBOUNDED: Topology =
        Topology { across: Axis { tile: Tile::WIDTH, bound: None }, down: Axis { tile: Tile::HEIGHT, bound: None } };

    pub(crate) fn bounded(shape: Shape) -> Topology {
        Topology {
            across: Axis { tile: Tile::WIDTH, bound: Some((shape.width, shape.edge)) },
            down: Axis { tile: Tile::HEIGHT, bound: Some((shape.height, shape.edge)) },
        }
    }

    /// The next tile towards one of [`AROUND`], unless a dead edge is in the way. On a small torus it may be the same.
    pub(super) fn neighbour(self, place: Place, direction: usize) -> Option<Place> {
        let (dx, dy) = AROUND[direction];
        Some(Place { x: self.across.next(place.x, dx)?, y: self.down.next(place.y, dy)? })
    }

    pub(super) fn seam(self, place: Place) -> Seam {
        let before = |axis: Axis, start| axis.next(start, -1).map_or(axis.tile as u8, |start| axis.extent(start));
        Seam {
            width: self.across.extent(place.x),
            height: self.down.extent(place.y),
            west_width: before(self.across, place.x),
            north_height: before(self.down, place.y),
        }
    }

    /// How many tiles a rectangle touches, and their places in reading order. It does not wrap round a torus.
    pub(super) fn covering(self, x: i64, y: i64, width: u32, height: u32) -> (usize, impl Iterator<Item = Place>) {
        let columns = self.across.covering(x, width);
        let rows = self.down.covering(y, height);
        (columns.len().saturating_mul(rows.len()), rows.flat_map(move |y| columns.clone().map(move |x| Place { x, y })))
    }
}

#[derive(Clone, Copy, Debug)]
struct Axis {
    /// The cells in one tile.
    tile: u32,
    /// The cells in the world, and what follows them.
    bound: Option<(u32, Edge)>,
}

impl Axis {
    fn next(self, start: i64, sign: i8) -> Option<i64> {
        let next = start.wrapping_add(i64::from(sign) * i64::from(self.tile));
        let Some((side, edge)) = self.bound else { return Some(next) };
        if (0..side.into()).contains(&next) {
            return Some(next);
        }
        let wrapped = if next < 0 { (side - 1) / self.tile * self.tile } else { 0 };
        (edge == Edge::Torus).then_some(wrapped.into())
    }

    /// How many cells of the tile at `start` are inside.
    fn extent(self, start: i64) -> u8 {
        self.bound.map_or(self.tile, |(side, _)| (side - start as u32).min(self.tile)) as u8
    }

    fn covering(self, start: i64, length: u32) -> impl ExactSizeIterator<Item = i64> + Clone {
        let (start, length) = self.bound.map_or((start, length), |(side, _)| {
            let inside = overlap(start, length, side);
            (inside.start.into(), inside.end - inside.start)
        });
        let tile = i64::from(self.tile);
        let lead = start.rem_euclid(self.tile.into());
        let count = if length == 0 { 0 } else { (lead + i64::from(length) - 1) / tile + 1 };
        (0..count as u32).map(move |n| (start - lead).wrapping_add(i64::from(n) * tile))
    }
}

//! What the kernels ask of a vector of rows, whatever its width.

use std::slice;

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Changes, Column, Count, Logic, Quad, Tile};

/// Rows of a tile, evenly spaced, in one lane each.
///
/// The rows above and below a vector's are the whole vectors before and after it.
pub(crate) trait Lanes: Logic {
    /// Four lanes of the same instruction set.
    type Quad: Quad;

    /// How many make a tile.
    const VECTORS: usize = size_of::<Tile>() / size_of::<Self>();

    /// Where a vector lies in a tile's memory.
    fn position(vector: usize) -> usize;

    fn is_empty(self) -> bool;

    /// For each cell of the middle tile's rows: the cell to its west, itself, and the cell to its east.
    fn shift_sideways(west: Self, centre: Self, east: Self) -> [Self; 3];

    /// The rows above and below a column, where [`above_first`](Self::above_first) and its twin look for them.
    fn halo(column: &Column) -> Self;

    /// The rows above those of the first vector.
    fn above_first(last: Self, halo: Self) -> Self;

    /// The rows below those of the last vector.
    fn below_last(first: Self, halo: Self) -> Self;

    /// From the changes of the first vector, of all laid over each other, and of the last.
    fn fold(first: Self, all: Self, last: Self) -> Changes;

    /// How many are alive of each cell of the middle column's halo and the two beside it.
    #[inline(always)]
    fn count_halo([west, centre, east]: &[Column; 3]) -> Count<Self> {
        let [west, centre, east] = Self::shift_sideways(Self::halo(west), Self::halo(centre), Self::halo(east));
        Count::of_three(west, east, centre)
    }

    #[inline(always)]
    fn load(tile: &Tile, vector: usize) -> Self {
        cast_slice(slice::from_ref(tile))[Self::position(vector)]
    }

    /// Overwrites a vector of a tile, and returns the bits that changed.
    #[inline(always)]
    fn write(self, tile: &mut Tile, vector: usize) -> Self {
        self ^ std::mem::replace(&mut cast_slice_mut(slice::from_mut(tile))[Self::position(vector)], self)
    }
}

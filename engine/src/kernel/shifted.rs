//! One plane of a tile, laid out so that each of a vector's eight neighbours is one load.

use super::stencil::cells_across;
use super::tile::VECTORS;
use super::{Column, Lanes, Seam, Tile};

/// For each vector: the cells to the west, its own, and those to the east. A further vector at either end holds the
/// rows above the first and below the last.
#[derive(Clone, Copy)]
pub(super) struct Shifted<L>([[L; 3]; VECTORS + 2]);

impl<L: Lanes> Shifted<L> {
    #[inline(always)]
    pub(super) fn empty() -> Self {
        Shifted([[L::splat(0); 3]; VECTORS + 2])
    }

    /// Lays out the middle of 3×3 tiles.
    #[inline(always)]
    pub(super) fn fill(&mut self, block: [&Tile; 9], seam: Seam) {
        if seam.is_none() {
            self.fill_from(&Column::of_block(block, Tile::HEIGHT));
        } else {
            self.fill_from(&seam.close(Column::of_block(block, seam.north_height.into())).columns());
        }
    }

    /// Lays out the middle of three columns.
    #[inline(always)]
    pub(super) fn fill_from(&mut self, columns: &[Column; 3]) {
        let rows = &mut self.0;
        for vector in 0..L::VECTORS {
            rows[vector + 1] = cells_across(columns, vector);
        }
        let halo = L::shift_sideways(L::halo(&columns[0]), L::halo(&columns[1]), L::halo(&columns[2]));
        for (side, halo) in halo.into_iter().enumerate() {
            rows[0][side] = L::above_first(rows[L::VECTORS][side], halo);
            rows[L::VECTORS + 1][side] = L::below_last(rows[1][side], halo);
        }
    }

    /// The three of one vector, counted from the one above the first.
    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> [L; 3] {
        self.0[row]
    }

    #[inline(always)]
    pub(super) fn centre(&self, vector: usize) -> L {
        self.0[vector + 1][1]
    }

    #[inline(always)]
    pub(super) fn around(&self, vector: usize) -> [L; 8] {
        let (above, beside, below) = (&self.0[vector], &self.0[vector + 1], &self.0[vector + 2]);
        [above[0], above[1], above[2], beside[0], beside[2], below[0], below[1], below[2]]
    }
}

//! The unit of storage, stepping and sleep.

use std::array;

use bytemuck::{Pod, Zeroable};

use super::Lanes;
use crate::checksum;

/// How many vectors of four rows make a tile. No [`Lanes`] take more.
pub(super) const VECTORS: usize = 8;

/// Where a vector lies among those of a tile.
#[inline(always)]
pub(super) const fn position(vector: usize) -> usize {
    vector % (VECTORS / 2) * 2 + vector / (VECTORS / 2)
}

/// 64×32 cells, one word a row; cell `x` is bit `x`.
///
/// Rows are interleaved: row `y` is lane `y / 8` of vector `y % 8`. The rows above and below a vector's four are then
/// the whole vectors before and after it, and only the first and last need their lanes moved.
///
/// In memory, vector `n` is followed by vector `n + 4`. So the same holds for those pairs, as vectors of eight rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Tile(pub(super) [[u64; 4]; VECTORS]);

impl Tile {
    pub(crate) const WIDTH: u32 = u64::BITS;
    pub(crate) const HEIGHT: u32 = 4 * VECTORS as u32;
    pub(crate) const AREA: u64 = (Tile::WIDTH * Tile::HEIGHT) as u64;
    pub(crate) const EMPTY: Tile = Tile([[0; 4]; VECTORS]);

    #[inline(always)]
    pub(crate) fn row(&self, y: u32) -> u64 {
        self.0[position(y as usize % VECTORS)][y as usize / VECTORS]
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, y: u32) -> &mut u64 {
        &mut self.0[position(y as usize % VECTORS)][y as usize / VECTORS]
    }

    #[inline(always)]
    pub(super) fn vector<L: Lanes>(&self, vector: usize) -> L {
        L::load(self, vector)
    }

    /// The rows in the order of memory.
    #[inline(always)]
    pub(super) fn words(&self) -> &[u64] {
        self.0.as_flattened()
    }

    /// The rows from the top.
    #[inline(always)]
    pub(crate) fn rows(&self) -> [u64; Tile::HEIGHT as usize] {
        array::from_fn(|y| self.row(y as u32))
    }

    /// Replaces each row with a function of its number and its cells.
    #[inline(always)]
    pub(crate) fn update(&mut self, change: impl Fn(u32, u64) -> u64) {
        for (index, row) in self.0.as_flattened_mut().iter_mut().enumerate() {
            *row = change(ROW_AT[index], *row);
        }
    }

    /// Replaces each row with a function of it and the same row of another tile.
    #[inline(always)]
    pub(crate) fn combine(&mut self, other: &Tile, change: impl Fn(u64, u64) -> u64) {
        for (row, &other) in self.0.as_flattened_mut().iter_mut().zip(other.words()) {
            *row = change(*row, other);
        }
    }

    /// Kills the cells outside the top-left `width`×`height`. Neither may be 0.
    #[inline(always)]
    pub(crate) fn clip(&mut self, width: u32, height: u32) {
        let columns = u64::MAX >> (Tile::WIDTH - width);
        self.update(|y, row| if y < height { row & columns } else { 0 });
    }

    /// All the rows laid over each other.
    #[inline(always)]
    pub(crate) fn shadow(&self) -> u64 {
        self.words().iter().fold(0, |shadow, row| shadow | row)
    }

    /// Bit `y` is set if row `y` has a live cell.
    #[inline(always)]
    pub(crate) fn live_rows(&self) -> u32 {
        self.words().iter().zip(&ROW_AT).fold(0, |rows, (&row, y)| rows | u32::from(row != 0) << y)
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.shadow() == 0
    }

    #[inline(always)]
    pub(crate) fn population(&self) -> u32 {
        self.words().iter().map(|row| row.count_ones()).sum()
    }

    /// What the tile adds to the checksum of a world in which its top-left is `x`, `y`.
    #[inline(always)]
    pub(crate) fn checksum(&self, x: u32, y: u32) -> u32 {
        checksum::of_block(bytemuck::cast_ref(self), &HALF_WORD_KEYS, x, y)
    }
}

/// Which row each word holds, in the order of memory.
const ROW_AT: [u32; Tile::HEIGHT as usize] = {
    let mut rows = [0; Tile::HEIGHT as usize];
    let mut y = 0;
    while y < rows.len() {
        rows[position(y % VECTORS) * 4 + y / VECTORS] = y as u32;
        y += 1;
    }
    rows
};

/// The [key](checksum::key) of each half of a word, in the order of memory, in a tile at 0,0.
const HALF_WORD_KEYS: [u32; 2 * ROW_AT.len()] = {
    let mut keys = [0; 2 * ROW_AT.len()];
    let mut index = 0;
    while index < keys.len() {
        let half = if cfg!(target_endian = "little") { index % 2 } else { 1 - index % 2 };
        keys[index] = checksum::key(32 * half as u32, ROW_AT[index / 2]);
        index += 1;
    }
    keys
};

//! The checksum of a set of cells: a sum over words, so parts of a world add up in any order and empty space is free.

use crate::MAX_SIDE;
use crate::colour::PLANES;

const HALF_WORDS_PER_ROW: u32 = MAX_SIDE / 32;

/// What the 64 cells from `x`, `y` rightwards add to a checksum. `x` is a multiple of 32.
#[inline(always)]
pub(crate) fn of_word(cells: u64, x: u32, y: u32) -> u32 {
    of_block(&[cells as u32, (cells >> 32) as u32], &[key(0, 0), key(32, 0)], x, y)
}

/// What a block at `x`, `y` adds, given its half words and their keys were it at 0,0. `x` is a multiple of 32.
#[inline(always)]
pub(crate) fn of_block<const N: usize>(half_words: &[u32; N], keys: &[u32; N], x: u32, y: u32) -> u32 {
    let moved = key(x, y).wrapping_sub(key(0, 0));
    let mut sum = 0u32;
    for (&cells, key) in half_words.iter().zip(keys) {
        sum = sum.wrapping_add(of_half_word(cells, key.wrapping_add(moved)));
    }
    sum
}

/// What tells the 32 cells from `x`, `y` rightwards from the same cells elsewhere.
#[inline(always)]
pub(crate) const fn key(x: u32, y: u32) -> u32 {
    y.wrapping_mul(HALF_WORDS_PER_ROW).wrapping_add(x / 32 + 1).wrapping_mul(0x9E37_79B1)
}

/// The checksum of colours, from those of their planes. Each counts twice as much as the one before.
#[inline(always)]
pub(crate) fn of_planes(sums: [u32; PLANES]) -> u32 {
    sums.into_iter().enumerate().fold(0, |total, (plane, sum)| total.wrapping_add(sum << plane))
}

#[inline(always)]
fn of_half_word(cells: u32, key: u32) -> u32 {
    let mut mixed = (cells ^ key).wrapping_mul(0x85EB_CA6B);
    mixed = (mixed ^ mixed >> 15).wrapping_mul(0xC2B2_AE35);
    if cells == 0 { 0 } else { mixed ^ mixed >> 13 }
}

//! The dying cells of a pattern.

use std::iter;

use crate::Bitmap;
use crate::bitmap::set_bits;
use crate::dying::{AGE_DIGITS, state_in};

/// As a [`Word`](super::pattern::Word), with a word of cells for each binary digit of their ages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct DyingWord {
    pub y: u32,
    pub x: u32,
    pub digits: [u64; AGE_DIGITS],
}

impl DyingWord {
    pub fn new(x: u32, y: u32, cells: u64, age: u8) -> DyingWord {
        DyingWord { y, x, digits: std::array::from_fn(|digit| if age >> digit & 1 == 1 { cells } else { 0 }) }
    }

    pub fn place(&self) -> (u32, u32) {
        (self.y, self.x)
    }

    pub fn cells(&self) -> u64 {
        self.digits.iter().fold(0, |cells, digit| cells | digit)
    }

    /// Takes in a word of the same place.
    pub fn merge(&mut self, other: &DyingWord) {
        iter::zip(&mut self.digits, other.digits).for_each(|(ours, theirs)| *ours |= theirs);
    }

    pub fn states(self) -> impl Iterator<Item = (u32, u32, u8)> {
        set_bits(self.cells()).map(move |bit| (self.x + bit, self.y, state_in(self.digits.into_iter(), bit)))
    }

    /// A row of 64 cells for each digit.
    pub fn planes(&self) -> Vec<Bitmap> {
        self.digits.iter().map(|&cells| Bitmap::from_fn(64, 1, || cells)).collect()
    }
}

//! Gates that work on many cells at once.

use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::Pod;

/// A vector of any width, each bit of which is a cell.
pub(crate) trait Logic: Pod + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {
    /// Whether any [`gate`](Self::gate) is one instruction.
    const TERNARY: bool = false;

    /// The same 64 bits over and over.
    fn splat(word: u64) -> Self;

    /// The bits that are not set in `other`.
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & (other ^ Self::splat(u64::MAX))
    }

    /// Each bit of the result is bit `4a + 2b + c` of the table.
    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let select = |by: Self, set: Self, clear: Self| by & set | clear.without(by);
        let entry = |n: i32| Self::splat(if TABLE >> n & 1 == 1 { u64::MAX } else { 0 });
        let by_c = |n: i32| select(c, entry(n + 1), entry(n));
        select(a, select(b, by_c(6), by_c(4)), select(b, by_c(2), by_c(0)))
    }
}

//! Four words worked on at once, and the portable way to do it.

use std::ops::{BitAnd, BitOr, BitXor};

use super::Job;

/// A vector of four `u64` lanes.
pub(crate) trait Lanes: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {
    fn from_words(words: [u64; 4]) -> Self;

    fn words(self) -> [u64; 4];

    /// Shifts each lane towards its high bit.
    fn shl<const BITS: i32>(self) -> Self;

    /// Shifts each lane towards its low bit.
    fn shr<const BITS: i32>(self) -> Self;

    /// Lane `n` of the result is the lane that bits `2n` and `2n + 1` of `ORDER` name.
    fn permute<const ORDER: i32>(self) -> Self;

    /// Lane `n` of the result comes from `other` if bits `2n` and `2n + 1` of `WHICH` are set.
    fn blend<const WHICH: i32>(self, other: Self) -> Self;

    /// Bit `n` is the high bit of lane `n`.
    fn high_bits(self) -> u32;

    /// Bit `n` is set if lane `n` is not zero.
    fn nonzero(self) -> u32;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self::from_words([word; 4])
    }

    /// The bits that are not set in `other`.
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & (other ^ Self::splat(u64::MAX))
    }
}

/// Runs a job with whatever instructions every processor of the target has.
#[inline(never)]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<Portable>()
}

#[derive(Clone, Copy)]
struct Portable([u64; 4]);

impl Portable {
    #[inline(always)]
    fn from_fn(lane: impl Fn(usize) -> u64) -> Portable {
        Portable([lane(0), lane(1), lane(2), lane(3)])
    }

    #[inline(always)]
    fn test(self, holds: impl Fn(u64) -> bool) -> u32 {
        (0..4).fold(0, |bits, n| bits | u32::from(holds(self.0[n])) << n)
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident) => {
        impl $operator for Portable {
            type Output = Portable;

            #[inline(always)]
            fn $method(self, other: Portable) -> Portable {
                Portable::from_fn(|n| self.0[n].$method(other.0[n]))
            }
        }
    };
}

operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl Lanes for Portable {
    #[inline(always)]
    fn from_words(words: [u64; 4]) -> Self {
        Portable(words)
    }

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        self.0
    }

    #[inline(always)]
    fn shl<const BITS: i32>(self) -> Self {
        Portable::from_fn(|n| self.0[n] << BITS)
    }

    #[inline(always)]
    fn shr<const BITS: i32>(self) -> Self {
        Portable::from_fn(|n| self.0[n] >> BITS)
    }

    #[inline(always)]
    fn permute<const ORDER: i32>(self) -> Self {
        Portable::from_fn(|n| self.0[ORDER as usize >> (2 * n) & 3])
    }

    #[inline(always)]
    fn blend<const WHICH: i32>(self, other: Self) -> Self {
        Portable::from_fn(|n| if WHICH >> (2 * n) & 3 == 0 { self.0[n] } else { other.0[n] })
    }

    #[inline(always)]
    fn high_bits(self) -> u32 {
        self.test(|word| word >> 63 == 1)
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        self.test(|word| word != 0)
    }
}

//! Vectors as arrays, which the compiler vectorises as it can.

use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::{Pod, Zeroable};

use super::{Job, Logic, Quad};

/// Runs a job with whatever instructions every processor of the target has.
#[inline(never)]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<Portable>()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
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

impl Logic for Portable {
    #[inline(always)]
    fn splat(word: u64) -> Self {
        Portable([word; 4])
    }
}

impl Quad for Portable {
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

    #[inline(always)]
    fn nonzero_bytes(self) -> u32 {
        const ONES: u64 = 0x0101_0101_0101_0101;
        /// Multiplying by this gathers the low bit of each byte in the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        u32::from_le_bytes(
            self.0.map(|word| (((u64::from_le(word) + 127 * ONES) >> 7 & ONES).wrapping_mul(GATHER) >> 56) as u8),
        )
    }
}

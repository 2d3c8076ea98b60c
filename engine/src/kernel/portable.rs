//! Vectors in whatever instructions every processor of the target has, such as SSE2 or NEON.

use bytemuck::cast;
use wide::u64x4;

use super::{Job, Logic, Quad};

#[inline(never)]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<u64x4>()
}

#[inline(always)]
fn from_fn(lane: impl Fn(usize) -> u64) -> u64x4 {
    cast([lane(0), lane(1), lane(2), lane(3)])
}

#[inline(always)]
fn test(lanes: u64x4, holds: impl Fn(u64) -> bool) -> u32 {
    (0..4).fold(0, |bits, n| bits | u32::from(holds(lanes.to_array()[n])) << n)
}

impl Logic for u64x4 {
    #[inline(always)]
    fn splat(word: u64) -> Self {
        cast([word; 4])
    }
}

impl Quad for u64x4 {
    #[inline(always)]
    fn shl<const BITS: i32>(self) -> Self {
        self << BITS as u32
    }

    #[inline(always)]
    fn shr<const BITS: i32>(self) -> Self {
        self >> BITS as u32
    }

    #[inline(always)]
    fn permute<const ORDER: i32>(self) -> Self {
        from_fn(|n| self.to_array()[ORDER as usize >> (2 * n) & 3])
    }

    #[inline(always)]
    fn blend<const WHICH: i32>(self, other: Self) -> Self {
        from_fn(|n| if WHICH >> (2 * n) & 3 == 0 { self.to_array()[n] } else { other.to_array()[n] })
    }

    #[inline(always)]
    fn high_bits(self) -> u32 {
        test(self, |word| word >> 63 == 1)
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        test(self, |word| word != 0)
    }

    #[inline(always)]
    fn nonzero_bytes(self) -> u32 {
        const ONES: u64 = 0x0101_0101_0101_0101;
        /// Multiplying by this gathers the low bit of each byte in the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        u32::from_le_bytes(
            self.to_array()
                .map(|word| (((u64::from_le(word) + 127 * ONES) >> 7 & ONES).wrapping_mul(GATHER) >> 56) as u8),
        )
    }
}

//! Lanes in a 256-bit register.

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};

use crate::kernel::{Logic, Quad, Sides};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Ymm(pub(super) __m256i);

/// For each set of eight bits, the positions of those that are set, a byte each from the lowest.
static POSITIONS: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1usize;
    while bits < table.len() {
        table[bits] = table[bits & (bits - 1)] << 8 | bits.trailing_zeros() as u64;
        bits += 1;
    }
    table
};

operator!(Ymm, avx2, BitAnd, bitand, _mm256_and_si256);
operator!(Ymm, avx2, BitOr, bitor, _mm256_or_si256);
operator!(Ymm, avx2, BitXor, bitxor, _mm256_xor_si256);

impl Logic for Ymm {
    #[inline(always)]
    fn splat(word: u64) -> Self {
        Ymm(avx2!(_mm256_set1_epi64x(word as i64)))
    }
}

impl Quad for Ymm {
    #[inline(always)]
    fn shl<const BITS: i32>(self) -> Self {
        Ymm(avx2!(_mm256_slli_epi64::<BITS>(self.0)))
    }

    #[inline(always)]
    fn shr<const BITS: i32>(self) -> Self {
        Ymm(avx2!(_mm256_srli_epi64::<BITS>(self.0)))
    }

    #[inline(always)]
    fn permute<const ORDER: i32>(self) -> Self {
        Ymm(avx2!(_mm256_permute4x64_epi64::<ORDER>(self.0)))
    }

    #[inline(always)]
    fn blend<const WHICH: i32>(self, other: Self) -> Self {
        Ymm(avx2!(_mm256_blend_epi32::<WHICH>(self.0, other.0)))
    }

    #[inline(always)]
    fn high_bits(self) -> u32 {
        avx2!(_mm256_movemask_pd(_mm256_castsi256_pd(self.0))) as u32
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        Self(avx2!(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256()))).high_bits() ^ 0b1111
    }

    #[inline(always)]
    fn nonzero_bytes(self) -> u32 {
        avx2!(_mm256_movemask_epi8(_mm256_cmpgt_epi8(self.0, _mm256_setzero_si256()))) as u32
    }

    #[inline(always)]
    fn list_facing(neighbours: &[u32; 8], sides: Sides, list: &mut [u32; 8]) -> usize {
        let facing: [u32; 8] = std::array::from_fn(|direction| Sides::facing(direction).bits().into());
        avx2!({
            let met = _mm256_and_si256(cast(facing), _mm256_set1_epi32(sides.bits().into()));
            let chosen = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(met, _mm256_setzero_si256()))) as u8;
            let order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(POSITIONS[usize::from(chosen)] as i64));
            *list = cast(_mm256_permutevar8x32_epi32(cast(*neighbours), order));
            chosen.count_ones() as usize
        })
    }
}

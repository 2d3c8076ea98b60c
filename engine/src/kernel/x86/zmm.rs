//! Lanes in a 512-bit register.

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};

use super::ymm::Ymm;
use crate::kernel::circuit::{MAJORITY, PARITY};
use crate::kernel::{Changes, Column, Count, Lanes, Logic};

/// Two vectors of four rows: `n` and `n + 4`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Zmm(__m512i);

// SAFETY: it is 64 bytes, which may all be zero.
unsafe impl Zeroable for Zmm {}
// SAFETY: it has no padding, and every bit pattern is valid.
unsafe impl Pod for Zmm {}

operator!(Zmm, avx512, BitAnd, bitand, _mm512_and_si512);
operator!(Zmm, avx512, BitOr, bitor, _mm512_or_si512);
operator!(Zmm, avx512, BitXor, bitxor, _mm512_xor_si512);

impl Zmm {
    #[inline(always)]
    fn widen(lanes: __m128i) -> Zmm {
        Zmm(avx512!(_mm512_zextsi128_si512(lanes)))
    }

    #[inline(always)]
    fn halves(self) -> [Ymm; 2] {
        avx512!([Ymm(_mm512_castsi512_si256(self.0)), Ymm(_mm512_extracti64x4_epi64::<1>(self.0))])
    }

    /// The lanes that `order` names, where those of `other` are numbered from 8.
    #[inline(always)]
    fn shuffle(self, other: Zmm, order: [u64; 8]) -> Zmm {
        Zmm(avx512!(_mm512_permutex2var_epi64(self.0, cast::<_, Zmm>(order).0, other.0)))
    }
}

/// The row above a column, and then the row below.
#[inline(always)]
fn rows_around(column: &Column) -> __m128i {
    cast([column.above, column.below])
}

impl Logic for Zmm {
    const TERNARY: bool = true;

    #[inline(always)]
    fn splat(word: u64) -> Zmm {
        Zmm(avx512!(_mm512_set1_epi64(word as i64)))
    }

    #[inline(always)]
    fn gate<const TABLE: i32>(a: Zmm, b: Zmm, c: Zmm) -> Zmm {
        Zmm(avx512!(_mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0)))
    }
}

impl Lanes for Zmm {
    type Quad = Ymm;

    #[inline(always)]
    fn position(vector: usize) -> usize {
        vector
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        avx512!(_mm512_test_epi64_mask(self.0, self.0)) == 0
    }

    #[inline(always)]
    fn shift_sideways(Zmm(west): Zmm, Zmm(centre): Zmm, Zmm(east): Zmm) -> [Zmm; 3] {
        avx512!([Zmm(_mm512_shldi_epi64::<1>(centre, west)), Zmm(centre), Zmm(_mm512_shrdi_epi64::<1>(centre, east))])
    }

    #[inline(always)]
    fn halo(column: &Column) -> Zmm {
        Zmm::widen(rows_around(column))
    }

    #[inline(always)]
    fn above_first(last: Zmm, halo: Zmm) -> Zmm {
        last.shuffle(halo, [8, 4, 5, 6, 0, 1, 2, 3])
    }

    #[inline(always)]
    fn below_last(first: Zmm, halo: Zmm) -> Zmm {
        first.shuffle(halo, [4, 5, 6, 7, 1, 2, 3, 9])
    }

    #[inline(always)]
    fn fold(first: Zmm, all: Zmm, last: Zmm) -> Changes {
        let [low, high] = all.halves();
        Ymm::fold(first.halves()[0], low | high, last.halves()[1])
    }

    /// In 128 bits, which some processors do twice as fast as 512.
    #[inline(always)]
    fn count_halo([west, centre, east]: &[Column; 3]) -> Count<Zmm> {
        let centre = rows_around(centre);
        let west = avx512!(_mm_shldi_epi64::<1>(centre, rows_around(west)));
        let east = avx512!(_mm_shrdi_epi64::<1>(centre, rows_around(east)));
        Count {
            ones: Zmm::widen(avx512!(_mm_ternarylogic_epi64::<PARITY>(west, centre, east))),
            twos: Zmm::widen(avx512!(_mm_ternarylogic_epi64::<MAJORITY>(west, centre, east))),
        }
    }
}

//! Lanes in a 256-bit register: the only unsafe code in the project.
//!
//! Running an instruction that the processor lacks is undefined behaviour, and that is the only hazard: no pointer is
//! read or written here. Two facts, both kept by this module's privacy, rule it out. An [`Extension`] is made only
//! after detection, and [`Ymm`] is handed only to jobs that an `Extension` runs.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, BitXor};

use super::{Job, Lanes};

/// Proof that the processor has AVX2, and perhaps AVX-512.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Extension {
    avx512: bool,
}

impl Extension {
    pub(super) fn detected() -> impl Iterator<Item = Extension> {
        let avx2 = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        let avx512 = avx2 && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vl");
        [avx2.then_some(Extension { avx512: false }), avx512.then_some(Extension { avx512: true })]
            .into_iter()
            .flatten()
    }

    pub(super) fn name(self) -> &'static str {
        if self.avx512 { "AVX-512" } else { "AVX2" }
    }

    #[inline]
    pub(super) fn run<J: Job>(self, job: J) -> J::Output {
        // SAFETY: `detected` found every feature that the chosen function enables.
        unsafe { if self.avx512 { with_avx512(job) } else { with_avx2(job) } }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn with_avx2<J: Job>(job: J) -> J::Output {
    job.run::<Ymm>()
}

/// The same source on the same 256 bits, so tiles keep one layout. The compiler gains twice the registers and fuses
/// gates into three-input instructions.
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512vl")]
fn with_avx512<J: Job>(job: J) -> J::Output {
    job.run::<Ymm>()
}

#[derive(Clone, Copy)]
struct Ymm(__m256i);

macro_rules! avx2 {
    ($intrinsics:expr) => {
        // SAFETY: code that holds a `Ymm` runs only below `Extension::run`, so the processor has AVX2.
        unsafe { $intrinsics }
    };
}

macro_rules! operator {
    ($operator:ident, $method:ident, $intrinsic:ident) => {
        impl $operator for Ymm {
            type Output = Ymm;

            #[inline(always)]
            fn $method(self, other: Ymm) -> Ymm {
                Ymm(avx2!($intrinsic(self.0, other.0)))
            }
        }
    };
}

operator!(BitAnd, bitand, _mm256_and_si256);
operator!(BitOr, bitor, _mm256_or_si256);
operator!(BitXor, bitxor, _mm256_xor_si256);

impl Lanes for Ymm {
    #[inline(always)]
    fn from_words(words: [u64; 4]) -> Self {
        // SAFETY: both types are 32 bytes in which every bit pattern is valid.
        Ymm(unsafe { transmute::<[u64; 4], __m256i>(words) })
    }

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        // SAFETY: as in `from_words`.
        unsafe { transmute::<__m256i, [u64; 4]>(self.0) }
    }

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
        Ymm(avx2!(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256()))).high_bits() ^ 0b1111
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Ymm(avx2!(_mm256_set1_epi64x(word as i64)))
    }
}

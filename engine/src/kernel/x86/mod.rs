//! Vectors in the registers of AVX2 and AVX-512: the only unsafe code in the engine.
//!
//! Running an instruction that the processor lacks is undefined behaviour, and that is the only hazard: no pointer is
//! read or written here. Two facts, both kept by this module's privacy, rule it out. An [`Extension`] is made only
//! after detection, and vectors are handed only to jobs that an `Extension` runs.

#![allow(unsafe_code)]

macro_rules! avx2 {
    ($intrinsics:expr) => {
        // SAFETY: code that holds a `Ymm` runs only below `Extension::run`, so the processor has AVX2.
        unsafe { $intrinsics }
    };
}

macro_rules! avx512 {
    ($intrinsics:expr) => {
        // SAFETY: code that holds a `Zmm` runs only below `with_avx512`.
        unsafe { $intrinsics }
    };
}

macro_rules! operator {
    ($vector:ident, $guard:ident, $operator:ident, $method:ident, $intrinsic:ident) => {
        impl std::ops::$operator for $vector {
            type Output = $vector;

            #[inline(always)]
            fn $method(self, other: $vector) -> $vector {
                $vector($guard!($intrinsic(self.0, other.0)))
            }
        }
    };
}

mod ymm;
mod zmm;

use super::Job;
use ymm::Ymm;
use zmm::Zmm;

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
        let avx512 = avx2
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq");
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

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi2,avx512vpopcntdq")]
fn with_avx512<J: Job>(job: J) -> J::Output {
    job.run::<Zmm>()
}

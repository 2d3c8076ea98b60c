//! The arithmetic of one tile's next generation, compiled once for each instruction set.
//!
//! Nothing here knows where a tile lies or whether it sleeps.

mod circuit;
mod fade;
mod gates;
mod inherit;
mod lanes;
mod leaf;
mod logic;
mod portable;
mod program;
mod quad;
mod seam;
mod shifted;
mod sides;
mod stencil;
mod tile;
mod tile_colours;
mod vote;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::{fmt, iter};

use circuit::{Circuit, Count, Rows};
pub(crate) use circuit::{Life, LifeLike};
pub(crate) use fade::Fade;
pub(crate) use gates::Gates;
pub(crate) use inherit::{Inheritance, Scratch};
pub(crate) use lanes::Lanes;
pub(crate) use leaf::{Leaf, LeafStepper};
use logic::Logic;
pub(crate) use program::Program;
pub(crate) use quad::Quad;
pub(crate) use seam::Seam;
pub(crate) use sides::{AROUND, Changes, Sides};
pub(crate) use stencil::Column;
pub(crate) use tile::Tile;
pub(crate) use tile_colours::TileColours;

/// An instruction set that this processor can step cells with. All give the same cells; the default is the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Instructions);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    X86(x86::Extension),
}

/// Work to be compiled for each instruction set.
///
/// Only what is inlined into [`run`](Self::run) gets the wider instructions, hence `#[inline(always)]` on it and on
/// all that it calls.
pub(crate) trait Job {
    type Output;

    fn run<L: Lanes>(self) -> Self::Output;
}

/// A rule's table, in a form that steps the live cells of tiles.
pub(crate) trait TileRule {
    /// Room to work in, which is lent to one tile after another.
    type Scratch;

    fn scratch(&self) -> Self::Scratch;

    /// Overwrites `target` with the next generation of the middle of three columns, and returns where it changed.
    fn advance<L: Lanes>(&self, scratch: &mut Self::Scratch, columns: &[Column; 3], target: &mut Tile) -> Changes;
}

impl<C: Circuit> TileRule for C {
    type Scratch = ();

    fn scratch(&self) {}

    #[inline(always)]
    fn advance<L: Lanes>(&self, (): &mut (), columns: &[Column; 3], target: &mut Tile) -> Changes {
        stencil::advance::<L>(self, columns, target)
    }
}

impl Kernel {
    /// Every kernel that this processor can run, from the slowest to the fastest.
    pub fn available() -> impl Iterator<Item = Kernel> {
        let all = iter::once(Instructions::Portable);
        #[cfg(target_arch = "x86_64")]
        let all = all.chain(x86::Extension::detected().map(Instructions::X86));
        all.map(Kernel)
    }

    #[inline]
    pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
        match self.0 {
            Instructions::Portable => portable::run(job),
            #[cfg(target_arch = "x86_64")]
            Instructions::X86(extension) => extension.run(job),
        }
    }

    /// Lets the compiler use this instruction set in ordinary code. Mark the closure `#[inline(always)]`.
    #[inline]
    pub(crate) fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        struct ClosureJob<F>(F);

        impl<T, F: FnOnce() -> T> Job for ClosureJob<F> {
            type Output = T;

            #[inline(always)]
            fn run<L: Lanes>(self) -> T {
                self.0()
            }
        }

        self.run(ClosureJob(work))
    }
}

impl Default for Kernel {
    fn default() -> Kernel {
        Kernel::available().last().unwrap_or(Kernel(Instructions::Portable))
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            Instructions::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Instructions::X86(extension) => extension.name(),
        })
    }
}

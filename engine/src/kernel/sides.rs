//! Where a tile changed, and so which of its neighbours can see it.

use bytemuck::cast;

use super::quad::{MIDDLE_LANES, SWAP_PAIRS};
use super::tile::VECTORS;
use super::{Lanes, Quad};

/// The eight directions as `(dx, dy)`, in reading order, so that number `7 - n` is the opposite of number `n`.
pub(crate) const AROUND: [(i8, i8); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// A set of a tile's edges and corners, and the tile itself.
///
/// The bits are as vector instructions yield them: four each for the west column, the whole width and the east column,
/// which stand for the top row, the upper half, the lower half and the bottom row. A spare bit parts the groups,
/// which keeps the compiler from packing them with a slow run of vector shuffles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sides(u16);

impl Sides {
    pub(crate) const NONE: Sides = Sides(0);
    pub(crate) const ALL: Sides = Sides(u16::MAX);
    pub(crate) const ITSELF: Sides = Sides::at(0, 0);

    /// The edge or corner that faces one of [`AROUND`].
    #[inline(always)]
    pub(crate) const fn facing(direction: usize) -> Sides {
        Sides::at(AROUND[direction].0, AROUND[direction].1)
    }

    const fn at(dx: i8, dy: i8) -> Sides {
        Sides([0b0001, 0b0110, 0b1000][(dy + 1) as usize] << (5 * (dx + 1)))
    }

    #[inline(always)]
    pub(crate) fn meets(self, other: Sides) -> bool {
        self.0 & other.0 != 0
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) const fn bits(self) -> u16 {
        self.0
    }

    pub(crate) fn set(&mut self, other: Sides, included: bool) {
        self.0 = if included { self.0 | other.0 } else { self.0 & !other.0 };
    }
}

/// The cells of a tile that changed, folded into eight words.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Changes {
    /// The top row is the first, and the bottom row the last.
    pub(super) ends: [u64; 4],
    /// Every row is laid over one of these.
    pub(super) all: [u64; 4],
}

impl Changes {
    pub(crate) const NONE: Changes = Changes { ends: [0; 4], all: [0; 4] };
    pub(crate) const ALL: Changes = Changes { ends: [u64::MAX; 4], all: [u64::MAX; 4] };

    /// From the changes of each vector. Wider vectors leave the end of the array unused.
    #[inline(always)]
    pub(super) fn of<L: Lanes>(vectors: [L; VECTORS]) -> Changes {
        let mut all = vectors[0];
        for &vector in &vectors[1..L::VECTORS] {
            all = all | vector;
        }
        L::fold(vectors[0], all, vectors[L::VECTORS - 1])
    }

    #[inline(always)]
    pub(crate) fn sides<L: Lanes>(&self) -> Sides {
        let (ends, all): (L::Quad, L::Quad) = (cast(self.ends), cast(self.all));
        let bands = ends.blend::<MIDDLE_LANES>(all | all.permute::<SWAP_PAIRS>());
        Sides((bands.shl::<63>().high_bits() | bands.nonzero() << 5 | bands.high_bits() << 10) as u16)
    }
}

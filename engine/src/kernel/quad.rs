//! Vectors of four words, which every instruction set has.

use bytemuck::cast;

use super::tile::position;
use super::{Changes, Column, Lanes, Logic, Sides};

const FIRST_LANE: i32 = 0b00_00_00_11;
pub(super) const MIDDLE_LANES: i32 = 0b00_11_11_00;
const LAST_LANE: i32 = 0b11_00_00_00;
const FROM_PREVIOUS_LANE: i32 = 0b10_01_00_11;
const FROM_NEXT_LANE: i32 = 0b00_11_10_01;
pub(super) const SWAP_PAIRS: i32 = 0b10_11_00_01;

/// A vector of four `u64` lanes.
pub(crate) trait Quad: Logic {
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

    /// Bit `n` is set if byte `n`, in the order of memory, is not zero. No byte may be above 127.
    fn nonzero_bytes(self) -> u32;

    /// Starts `list` with those of the tiles [around](super::AROUND) one that face any of its `sides`, and returns how many they are.
    /// It takes no branch, and may overwrite the rest of the list.
    #[inline(always)]
    fn list_facing(neighbours: &[u32; 8], sides: Sides, list: &mut [u32; 8]) -> usize {
        let mut count = 0;
        for (direction, &neighbour) in neighbours.iter().enumerate() {
            list[count] = neighbour;
            count += usize::from(sides.meets(Sides::facing(direction)));
        }
        count
    }
}

/// Row `y` of a tile is lane `y / 8` of vector `y % 8`.
impl<Q: Quad> Lanes for Q {
    type Quad = Q;

    #[inline(always)]
    fn position(vector: usize) -> usize {
        position(vector)
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.nonzero() == 0
    }

    #[inline(always)]
    fn shift_sideways(west: Q, centre: Q, east: Q) -> [Q; 3] {
        [centre.shl::<1>() | west.shr::<63>(), centre, centre.shr::<1>() | east.shl::<63>()]
    }

    /// The row below in the first lane and the row above in the last: the lanes that rotate round to where they belong.
    #[inline(always)]
    fn halo(column: &Column) -> Q {
        Q::splat(column.below).blend::<LAST_LANE>(Q::splat(column.above))
    }

    #[inline(always)]
    fn above_first(last: Q, halo: Q) -> Q {
        last.blend::<LAST_LANE>(halo).permute::<FROM_PREVIOUS_LANE>()
    }

    #[inline(always)]
    fn below_last(first: Q, halo: Q) -> Q {
        first.blend::<FIRST_LANE>(halo).permute::<FROM_NEXT_LANE>()
    }

    #[inline(always)]
    fn fold(first: Q, all: Q, last: Q) -> Changes {
        Changes { ends: cast(first.blend::<LAST_LANE>(last)), all: cast(all) }
    }
}

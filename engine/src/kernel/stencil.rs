//! Steps one tile, and reports which of its neighbours can see the change.

use super::circuit::Count;
use super::tile::VECTORS;
use super::{Circuit, Lanes, Tile};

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

    pub(crate) fn set(&mut self, other: Sides, included: bool) {
        self.0 = if included { self.0 | other.0 } else { self.0 & !other.0 };
    }
}

/// A tile with the rows that touch it from above and below.
#[derive(Clone, Copy)]
pub(crate) struct Column<'a> {
    pub(crate) above: u64,
    pub(crate) tile: &'a Tile,
    pub(crate) below: u64,
}

impl<'a> Column<'a> {
    /// The three columns of 3×3 tiles in reading order, whose top three have `north_height` rows.
    #[inline(always)]
    pub(crate) fn of_block(block: [&'a Tile; 9], north_height: u32) -> [Column<'a>; 3] {
        let column =
            |n: usize| Column { above: block[n].row(north_height - 1), tile: block[n + 3], below: block[n + 6].row(0) };
        [column(0), column(1), column(2)]
    }
}

pub(super) const FIRST_LANE: i32 = 0b00_00_00_11;
const MIDDLE_LANES: i32 = 0b00_11_11_00;
pub(super) const LAST_LANE: i32 = 0b11_00_00_00;
pub(super) const FROM_PREVIOUS_LANE: i32 = 0b10_01_00_11;
pub(super) const FROM_NEXT_LANE: i32 = 0b00_11_10_01;
const SWAP_PAIRS: i32 = 0b10_11_00_01;

/// Four rows of cells, counted along each row.
#[derive(Clone, Copy)]
struct Rows<L> {
    alive: L,
    /// The cells to the west and east.
    beside: Count<L>,
    /// Those two and the cell itself.
    across: Count<L>,
}

impl<L: Lanes> Rows<L> {
    #[inline(always)]
    fn new(west: L, alive: L, east: L) -> Self {
        let [to_the_west, _, to_the_east] = shift_sideways(west, alive, east);
        let beside = Count::of_two(to_the_west, to_the_east);
        Rows { alive, beside, across: beside.plus(alive) }
    }

    #[inline(always)]
    fn of_vector([west, centre, east]: &[Column; 3], vector: usize) -> Self {
        Rows::new(west.tile.vector(vector), centre.tile.vector(vector), east.tile.vector(vector))
    }
}

/// For each cell of the middle tile's rows: the cell to its west, itself, and the cell to its east.
#[inline(always)]
pub(super) fn shift_sideways<L: Lanes>(west: L, centre: L, east: L) -> [L; 3] {
    [centre.shl::<1>() | west.shr::<63>(), centre, centre.shr::<1>() | east.shl::<63>()]
}

/// The row below in the first lane and the row above in the last: the lanes that rotate round to where they belong.
#[inline(always)]
pub(super) fn halo<L: Lanes>(column: &Column) -> L {
    L::splat(column.below).blend::<LAST_LANE>(L::splat(column.above))
}

/// Replaces one lane with the halo's, then moves it round to the other end.
#[inline(always)]
fn rotate_in<L: Lanes, const LANE: i32, const ORDER: i32>(count: Count<L>, halo: Count<L>) -> Count<L> {
    Count {
        ones: count.ones.blend::<LANE>(halo.ones).permute::<ORDER>(),
        twos: count.twos.blend::<LANE>(halo.twos).permute::<ORDER>(),
    }
}

/// Overwrites `target` with the next generation of the middle of three columns, and returns where `target` changed.
#[inline(always)]
pub(super) fn advance<L: Lanes>(circuit: &impl Circuit, columns: &[Column; 3], target: &mut Tile) -> Sides {
    let halo = Rows::<L>::new(halo(&columns[0]), halo(&columns[1]), halo(&columns[2])).across;
    let last = Rows::of_vector(columns, VECTORS - 1);
    let mut rows = Rows::of_vector(columns, 0);
    let mut above = rotate_in::<L, LAST_LANE, FROM_PREVIOUS_LANE>(last.across, halo);
    let below_last = rotate_in::<L, FIRST_LANE, FROM_NEXT_LANE>(rows.across, halo);

    let mut changes = [L::splat(0); VECTORS];
    // Unrolled by hand: the compiler keeps a loop this large, and then carries its state through memory.
    macro_rules! write_vectors {
        ($($vector:literal)*) => {$(
            let below = if $vector == VECTORS - 2 { last } else { Rows::of_vector(columns, $vector + 1) };
            changes[$vector] = write(&mut target.0[$vector], circuit.next(rows.alive, above, rows.beside, below.across));
            (above, rows) = (rows.across, below);
        )*};
    }
    write_vectors!(0 1 2 3 4 5 6);
    changes[VECTORS - 1] = write(&mut target.0[VECTORS - 1], circuit.next(rows.alive, above, rows.beside, below_last));
    sides(changes)
}

/// Returns the bits that changed.
#[inline(always)]
pub(super) fn write<L: Lanes>(target: &mut [u64; 4], cells: L) -> L {
    cells ^ L::from_words(std::mem::replace(target, cells.words()))
}

#[inline(always)]
pub(super) fn sides<L: Lanes>(changes: [L; VECTORS]) -> Sides {
    let mut all = changes[0];
    for &change in &changes[1..] {
        all = all | change;
    }
    let halves = all | all.permute::<SWAP_PAIRS>();
    let bands = changes[0].blend::<LAST_LANE>(changes[VECTORS - 1]).blend::<MIDDLE_LANES>(halves);
    Sides((bands.shl::<63>().high_bits() | bands.nonzero() << 5 | bands.high_bits() << 10) as u16)
}

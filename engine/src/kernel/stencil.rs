//! Steps one tile by a circuit.

use super::tile::VECTORS;
use super::{Changes, Circuit, Count, Lanes, Rows, Tile};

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

/// For each cell of a vector of the middle column: the cell to its west, itself, and the cell to its east.
#[inline(always)]
pub(super) fn cells_across<L: Lanes>([west, centre, east]: &[Column; 3], vector: usize) -> [L; 3] {
    L::shift_sideways(west.tile.vector(vector), centre.tile.vector(vector), east.tile.vector(vector))
}

/// Overwrites `target` with the next generation of the middle of three columns, and returns where `target` changed.
#[inline(always)]
pub(super) fn advance<L: Lanes>(circuit: &impl Circuit, columns: &[Column; 3], target: &mut Tile) -> Changes {
    let halo = L::count_halo(columns);
    let last = Rows::count(cells_across(columns, L::VECTORS - 1));
    let mut rows = Rows::count(cells_across(columns, 0));
    let mut above =
        Count { ones: L::above_first(last.across.ones, halo.ones), twos: L::above_first(last.across.twos, halo.twos) };
    let below_last =
        Count { ones: L::below_last(rows.across.ones, halo.ones), twos: L::below_last(rows.across.twos, halo.twos) };

    let mut changes = [L::splat(0); VECTORS];
    // Unrolled by hand: the compiler keeps a loop this large, and then carries its state through memory.
    macro_rules! write_vectors {
        ($($next:literal)*) => {$(
            if $next < L::VECTORS {
                let below = if $next == L::VECTORS - 1 { last } else { Rows::count(cells_across(columns, $next)) };
                changes[$next - 1] = circuit.next(above, rows, below.across).write(target, $next - 1);
                (above, rows) = (rows.across, below);
            }
        )*};
    }
    write_vectors!(1 2 3 4 5 6 7);
    changes[L::VECTORS - 1] = circuit.next(above, rows, below_last).write(target, L::VECTORS - 1);
    Changes::of(changes)
}

//! Which of the eight cells around a cell count, and the ways to turn and flip them.

use super::table::{Block, CENTRE, Table, blocks, cell_at};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Neighbourhood {
    Moore,
    /// A honeycomb, sheared onto the square grid as in Golly.
    Hexagonal,
    VonNeumann,
}

impl Neighbourhood {
    pub const fn cells(self) -> Block {
        match self {
            Neighbourhood::Moore => 0b111_101_111,
            Neighbourhood::Hexagonal => 0b110_101_011,
            Neighbourhood::VonNeumann => 0b010_101_010,
        }
    }

    /// What ends the spelling of a rule that counts these cells.
    pub(super) fn suffix(self) -> &'static str {
        match self {
            Neighbourhood::Moore => "",
            Neighbourhood::Hexagonal => "H",
            Neighbourhood::VonNeumann => "V",
        }
    }

    /// The smallest that holds every cell that matters to a table.
    pub(super) fn of(table: &Table) -> Neighbourhood {
        let suffices = |smaller: &Neighbourhood| table.reads_only(smaller.cells() | CENTRE);
        [Neighbourhood::VonNeumann, Neighbourhood::Hexagonal].into_iter().find(suffices).unwrap_or(Neighbourhood::Moore)
    }

    /// The turns and flips of its grid, starting with the one that moves nothing.
    pub(super) fn symmetries(self) -> impl Iterator<Item = Symmetry> {
        let (turn, turns) = match self {
            Neighbourhood::Hexagonal => (Symmetry::SIXTH_TURN, 6),
            Neighbourhood::Moore | Neighbourhood::VonNeumann => (Symmetry::QUARTER_TURN, 4),
        };
        let turned = std::iter::successors(Some(Symmetry::IDENTITY), move |so_far| Some(so_far.then(turn)));
        turned.take(turns).flat_map(|turned| [turned, turned.then(Symmetry::DIAGONAL_FLIP)])
    }
}

/// A turn or flip of the plane: where it takes one step east, and one step south.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    east: (i64, i64),
    south: (i64, i64),
}

impl Symmetry {
    const IDENTITY: Symmetry = Symmetry { east: (1, 0), south: (0, 1) };
    const QUARTER_TURN: Symmetry = Symmetry { east: (0, 1), south: (-1, 0) };
    const SIXTH_TURN: Symmetry = Symmetry { east: (1, 1), south: (-1, 0) };
    const DIAGONAL_FLIP: Symmetry = Symmetry { east: (0, 1), south: (1, 0) };

    pub fn apply(self, (x, y): (i64, i64)) -> (i64, i64) {
        (x * self.east.0 + y * self.south.0, x * self.east.1 + y * self.south.1)
    }

    fn then(self, next: Symmetry) -> Symmetry {
        Symmetry { east: next.apply(self.east), south: next.apply(self.south) }
    }

    /// Moves the live cells of a block, which must all be in the middle or in a neighbourhood with this symmetry.
    pub(super) fn apply_to_block(self, block: Block) -> Block {
        let places = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dx, dy)));
        let moved = places.filter(|&(dx, dy)| block & cell_at(dx, dy) != 0).map(|place| self.apply(place));
        moved.fold(0, |block, (dx, dy)| block | cell_at(dx, dy))
    }

    /// Whether a table that reads only this neighbourhood is the same when it is moved.
    pub(super) fn preserves(self, table: &Table, neighbourhood: Neighbourhood) -> bool {
        let mut inside = blocks().filter(|block| block & !(neighbourhood.cells() | CENTRE) == 0);
        inside.all(|block| table.contains(block) == table.contains(self.apply_to_block(block)))
    }
}

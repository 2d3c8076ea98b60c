//! Functions of a 3×3 block of cells, as truth tables.

use std::array;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// Nine cells as the digits of a binary number, in reading order: the north-west one is the highest.
pub(crate) type Block = u16;

/// The middle cell of a [`Block`].
pub(crate) const CENTRE: Block = 0b000_010_000;

const BLOCKS: Block = 1 << 9;

/// The cell of a [`Block`] that lies this far from the middle.
pub(crate) const fn cell_at(dx: i64, dy: i64) -> Block {
    1 << (4 - 3 * dy - dx)
}

/// Every block, from the empty one to the full one.
pub(super) fn blocks() -> impl Iterator<Item = Block> {
    0..BLOCKS
}

/// A set of blocks, such as those whose middle cell is alive in the next generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    pub const EMPTY: Table = Table([0; 8]);

    pub fn from_fn(holds: impl Fn(Block) -> bool) -> Table {
        blocks().filter(|&block| holds(block)).fold(Table::EMPTY, Table::with)
    }

    /// The table that counts the live cells among `neighbours`. Bit `n` of each mask stands for a count of `n`.
    pub const fn totalistic(birth: u16, survival: u16, neighbours: Block) -> Table {
        let mut table = Table::EMPTY;
        let mut block = 0;
        while block < BLOCKS {
            let counts = if block & CENTRE == 0 { birth } else { survival };
            if counts >> (block & neighbours).count_ones() & 1 == 1 {
                table = table.with(block);
            }
            block += 1;
        }
        table
    }

    pub const fn with(mut self, block: Block) -> Table {
        self.0[block as usize / 64] |= 1 << (block % 64);
        self
    }

    pub const fn contains(&self, block: Block) -> bool {
        self.0[block as usize / 64] >> (block % 64) & 1 == 1
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// Whether only these cells of a block matter.
    pub fn reads_only(&self, cells: Block) -> bool {
        blocks().all(|block| self.contains(block) == self.contains(block & cells))
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident) => {
        impl $operator for Table {
            type Output = Table;

            fn $method(self, other: Table) -> Table {
                Table(array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    };
}

operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl Not for Table {
    type Output = Table;

    fn not(self) -> Table {
        Table(self.0.map(|word| !word))
    }
}

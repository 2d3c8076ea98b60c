//! The smallest squares of HashLife's tree, which are stepped as tiles are.

use bytemuck::{Pod, Zeroable};

use super::tile::{VECTORS, position};
use super::{Column, Gates, Job, Kernel, Lanes, Life, Program, Tile, TileRule};
use crate::Rule;

/// 32×32 cells: half a [`Tile`], with its rows in the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Leaf([[u32; 4]; VECTORS]);

impl Leaf {
    pub(crate) const SIDE: u32 = Tile::HEIGHT;
    pub(crate) const EMPTY: Leaf = Leaf([[0; 4]; VECTORS]);

    pub(crate) fn row(&self, y: u32) -> u32 {
        self.0[position(y as usize % VECTORS)][y as usize / VECTORS]
    }

    pub(crate) fn row_mut(&mut self, y: u32) -> &mut u32 {
        &mut self.0[position(y as usize % VECTORS)][y as usize / VECTORS]
    }

    /// All the rows laid over each other.
    pub(crate) fn shadow(&self) -> u32 {
        self.0.as_flattened().iter().fold(0, |shadow, row| shadow | row)
    }

    pub(crate) fn population(&self) -> u32 {
        self.0.as_flattened().iter().map(|row| row.count_ones()).sum()
    }

    /// The west and east halves of a tile.
    pub(crate) fn halves(tile: &Tile) -> [Leaf; 2] {
        [0, Leaf::SIDE].map(|left| Leaf(tile.0.map(|rows| rows.map(|row| (row >> left) as u32))))
    }

    /// The inverse of [`halves`](Self::halves).
    #[inline(always)]
    pub(crate) fn side_by_side(west: &Leaf, east: &Leaf) -> Tile {
        let mut tile = Tile::EMPTY;
        let halves = west.0.as_flattened().iter().zip(east.0.as_flattened());
        for (row, (&west, &east)) in tile.0.as_flattened_mut().iter_mut().zip(halves) {
            *row = u64::from(west) | u64::from(east) << Leaf::SIDE;
        }
        tile
    }

    /// The middle of the square that two tiles make, one above the other.
    #[inline(always)]
    fn middle([north, south]: &[Tile; 2]) -> Leaf {
        let mut leaf = Leaf::EMPTY;
        for (rows, (north, south)) in leaf.0.iter_mut().zip(north.0.iter().zip(&south.0)) {
            for (row, wide) in rows.iter_mut().zip([north[2], north[3], south[0], south[1]]) {
                *row = (wide >> (Leaf::SIDE / 2)) as u32;
            }
        }
        leaf
    }
}

/// Steps squares of four leaves in one rule.
pub(crate) struct LeafStepper {
    kernel: Kernel,
    gates: Gates,
    scratch: <Program as TileRule>::Scratch,
}

impl LeafStepper {
    pub(crate) fn new(rule: &Rule) -> LeafStepper {
        let gates = Gates::of(rule);
        let scratch = if let Gates::Program(program) = &gates { program.scratch() } else { Vec::new() };
        LeafStepper { kernel: Kernel::default(), gates, scratch }
    }

    /// The work of one generation.
    pub(crate) fn work(&self) -> u64 {
        2 * self.gates.work()
    }

    /// The middle of four leaves in reading order, up to 16 generations on: nothing outside them reaches it sooner.
    #[inline]
    pub(crate) fn middle_after(&mut self, leaves: [&Leaf; 4], generations: u32) -> Leaf {
        match &self.gates {
            Gates::Life => self.kernel.run(Square { rule: &Life, scratch: &mut (), leaves, generations }),
            Gates::LifeLike(rule) => self.kernel.run(Square { rule, scratch: &mut (), leaves, generations }),
            Gates::Program(program) => {
                self.kernel.run(Square { rule: &**program, scratch: &mut self.scratch, leaves, generations })
            }
        }
    }
}

struct Square<'a, R: TileRule> {
    rule: &'a R,
    scratch: &'a mut R::Scratch,
    leaves: [&'a Leaf; 4],
    generations: u32,
}

impl<R: TileRule> Job for Square<'_, R> {
    type Output = Leaf;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Leaf {
        const OUTSIDE: Column = Column { above: 0, tile: &Tile::EMPTY, below: 0 };
        let [nw, ne, sw, se] = self.leaves;
        let mut present = &mut [Leaf::side_by_side(nw, ne), Leaf::side_by_side(sw, se)];
        let mut next = &mut [Tile::EMPTY; 2];
        for _ in 0..self.generations {
            let [north, south] = &*present;
            let upper = Column { above: 0, tile: north, below: south.row(0) };
            let lower = Column { above: north.row(Tile::HEIGHT - 1), tile: south, below: 0 };
            self.rule.advance::<L>(self.scratch, &[OUTSIDE, upper, OUTSIDE], &mut next[0]);
            self.rule.advance::<L>(self.scratch, &[OUTSIDE, lower, OUTSIDE], &mut next[1]);
            (present, next) = (next, present);
        }
        Leaf::middle(present)
    }
}

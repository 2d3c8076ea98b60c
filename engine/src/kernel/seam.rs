//! Tiles at the edge of a world whose size is not a whole number of tiles.

use bytemuck::{Pod, Zeroable, cast};

use super::{Column, Job, Kernel, Lanes, Tile, TileRule};

/// How much of a tile, and of the tiles to its west and north, lies inside the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Seam {
    pub(crate) width: u8,
    pub(crate) height: u8,
    pub(crate) west_width: u8,
    pub(crate) north_height: u8,
}

impl Seam {
    /// All three are whole, so a [`TileRule`] can read them as they are.
    pub(crate) const NONE: Seam = {
        let width = Tile::WIDTH as u8;
        let height = Tile::HEIGHT as u8;
        Seam { width, height, west_width: width, north_height: height }
    };

    /// Whether it is [`NONE`](Self::NONE), in one comparison where `==` takes four.
    #[inline(always)]
    pub(crate) fn is_none(self) -> bool {
        cast::<Seam, u32>(self) == cast::<Seam, u32>(Seam::NONE)
    }

    /// As [`TileRule::advance`], on copies of the columns with the gaps between them closed. Returns whether
    /// any cell changed: few tiles are like this, so they wake all their neighbours rather than work out which.
    #[inline(never)]
    pub(crate) fn advance<R: TileRule>(
        self,
        kernel: Kernel,
        rule: &R,
        scratch: &mut R::Scratch,
        columns: [Column; 3],
        target: &mut Tile,
    ) -> bool {
        kernel.run(SeamJob { seam: self, rule, scratch, columns, target })
    }

    /// Copies three columns, and moves the cells across the seam up to those of the middle tile.
    #[inline(always)]
    pub(super) fn close(self, [west, centre, east]: [Column; 3]) -> ClosedColumns {
        let width = u32::from(self.width);
        let height = u32::from(self.height);
        let mut tiles = [*west.tile, *centre.tile, *east.tile];
        let mut above = [west.above, centre.above, east.above];
        let mut below = [west.below, centre.below, east.below];

        // The west tile's last column moves up to this tile, and the east tile's first into this tile's unused part.
        let gap = Tile::WIDTH - u32::from(self.west_width);
        tiles[0].update(|_, row| row << gap);
        above[0] <<= gap;
        below[0] <<= gap;
        if width < Tile::WIDTH {
            tiles[1].combine(east.tile, |row, beyond| row | beyond << width);
            above[1] |= east.above << width;
            below[1] |= east.below << width;
        }
        if height < Tile::HEIGHT {
            for (tile, below) in tiles.iter_mut().zip(below) {
                *tile.row_mut(height) = below;
            }
        }
        ClosedColumns { above, tiles, below }
    }
}

/// Three columns with no gap between their cells.
pub(super) struct ClosedColumns {
    above: [u64; 3],
    tiles: [Tile; 3],
    below: [u64; 3],
}

impl ClosedColumns {
    #[inline(always)]
    pub(super) fn columns(&self) -> [Column<'_>; 3] {
        let column = |n: usize| Column { above: self.above[n], tile: &self.tiles[n], below: self.below[n] };
        [column(0), column(1), column(2)]
    }
}

struct SeamJob<'a, R: TileRule> {
    seam: Seam,
    rule: &'a R,
    scratch: &'a mut R::Scratch,
    columns: [Column<'a>; 3],
    target: &'a mut Tile,
}

impl<R: TileRule> Job for SeamJob<'_, R> {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self) -> bool {
        let SeamJob { seam, rule, scratch, columns, target } = self;
        let mut next = Tile::EMPTY;
        rule.advance::<L>(scratch, &seam.close(columns).columns(), &mut next);
        next.clip(seam.width.into(), seam.height.into());
        std::mem::replace(target, next) != next
    }
}

//! Steps the colours of one tile, once its live cells have been stepped.

use super::stencil::{FIRST_LANE, FROM_NEXT_LANE, FROM_PREVIOUS_LANE, LAST_LANE, halo, shift_sideways, sides};
use super::tile::VECTORS;
use super::{Column, Lanes, Seam, Sides, Tile, TileColours, vote};
use crate::Colour;
use crate::colour::{COLOURED, PLANES};

/// All that a tile's next colours follow from.
pub(crate) struct Inheritance<'a> {
    /// The present colours of the 3×3 tiles around it, in reading order.
    pub(crate) block: [&'a TileColours; 9],
    pub(crate) seam: Seam,
    /// Its live cells now.
    pub(crate) before: &'a Tile,
    /// Its live cells in the next generation.
    pub(crate) after: &'a Tile,
}

impl Inheritance<'_> {
    /// Overwrites `target` with the next colours, and returns where `target` may have changed.
    #[inline(always)]
    pub(crate) fn advance<L: Lanes>(&self, target: &mut TileColours) -> Sides {
        let mut palette = 0;
        for tile in self.block {
            palette |= tile.palette();
        }
        let changes = if palette == 0 {
            if target.is_wild() {
                return Sides::NONE;
            }
            vectors(std::mem::take(target).plane(COLOURED))
        } else if palette.is_power_of_two() {
            self.spread::<L>(palette, target)
        } else {
            self.hold_votes::<L>(target)
        };
        let changed = sides(changes);
        // As with the live cells, the few tiles on a seam wake all their neighbours.
        if self.seam == Seam::NONE || changed == Sides::NONE { changed } else { Sides::ALL }
    }

    /// With one colour in reach there is nothing to count: a newborn takes it if any neighbour has it.
    #[inline(always)]
    fn spread<L: Lanes>(&self, palette: u8, target: &mut TileColours) -> [L; VECTORS] {
        let coloured = self.shifted::<L>(COLOURED);
        // If the target holds another colour, any of its coloured cells may change.
        let same_colour = L::splat(if target.palette() == palette { u64::MAX } else { 0 });
        let mut changes = vectors::<L>(target.plane(COLOURED));
        let mut next = Tile::EMPTY;
        for (vector, change) in changes.iter_mut().enumerate() {
            let mut touched = L::splat(0);
            for neighbour in coloured.around(vector) {
                touched = touched | neighbour;
            }
            let cells = self.after.vector::<L>(vector)
                & (coloured.centre(vector) | touched.without(self.before.vector(vector)));
            next.0[vector] = cells.words();
            *change = (*change | cells).without(*change & cells & same_colour);
        }
        target.assign_one(Colour::from_digits(palette.trailing_zeros() as u8), &next);
        changes
    }

    #[inline(always)]
    fn hold_votes<L: Lanes>(&self, target: &mut TileColours) -> [L; VECTORS] {
        let planes: [Shifted<L>; PLANES] = [self.shifted(0), self.shifted(1), self.shifted(2), self.shifted(3)];
        let old = [target.plane(0), target.plane(1), target.plane(2), target.plane(3)];
        let mut next = [Tile::EMPTY; PLANES];
        let mut changes = [L::splat(0); VECTORS];
        for (vector, change) in changes.iter_mut().enumerate() {
            let mut neighbours = [[L::splat(0); 8]; PLANES];
            for plane in 0..PLANES {
                neighbours[plane] = planes[plane].around(vector);
            }
            let alive = self.after.vector::<L>(vector);
            let newborns = vote::winner(&neighbours, alive.without(self.before.vector(vector)));
            for plane in 0..PLANES {
                let cells = planes[plane].centre(vector) & alive | newborns[plane];
                next[plane].0[vector] = cells.words();
                *change = *change | cells ^ old[plane].vector(vector);
            }
        }
        target.assign(&next);
        changes
    }

    #[inline(always)]
    fn shifted<L: Lanes>(&self, plane: usize) -> Shifted<L> {
        let mut block = [&Tile::EMPTY; 9];
        for (tile, colours) in block.iter_mut().zip(self.block) {
            *tile = colours.plane(plane);
        }
        if self.seam == Seam::NONE {
            Shifted::new(&Column::of_block(block, Tile::HEIGHT))
        } else {
            Shifted::new(&self.seam.close(Column::of_block(block, self.seam.north_height.into())).columns())
        }
    }
}

/// One plane of a tile: for each vector, the cells to the west, its own, and those to the east. A further vector at
/// either end holds the rows above the first and below the last.
struct Shifted<L>([[L; 3]; VECTORS + 2]);

impl<L: Lanes> Shifted<L> {
    #[inline(always)]
    fn new([west, centre, east]: &[Column; 3]) -> Self {
        let halo = shift_sideways::<L>(halo(west), halo(centre), halo(east));
        let mut rows = [halo; VECTORS + 2];
        for vector in 0..VECTORS {
            rows[vector + 1] =
                shift_sideways(west.tile.vector(vector), centre.tile.vector(vector), east.tile.vector(vector));
        }
        for (side, halo) in halo.into_iter().enumerate() {
            rows[0][side] = rows[VECTORS][side].blend::<LAST_LANE>(halo).permute::<FROM_PREVIOUS_LANE>();
            rows[VECTORS + 1][side] = rows[1][side].blend::<FIRST_LANE>(halo).permute::<FROM_NEXT_LANE>();
        }
        Shifted(rows)
    }

    #[inline(always)]
    fn centre(&self, vector: usize) -> L {
        self.0[vector + 1][1]
    }

    #[inline(always)]
    fn around(&self, vector: usize) -> [L; 8] {
        let (above, beside, below) = (self.0[vector], self.0[vector + 1], self.0[vector + 2]);
        [above[0], above[1], above[2], beside[0], beside[2], below[0], below[1], below[2]]
    }
}

#[inline(always)]
fn vectors<L: Lanes>(tile: &Tile) -> [L; VECTORS] {
    let mut vectors = [L::splat(0); VECTORS];
    for (index, vector) in vectors.iter_mut().enumerate() {
        *vector = tile.vector(index);
    }
    vectors
}

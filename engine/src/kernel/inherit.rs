//! Steps the colours of one tile, once its live cells have been stepped.

use super::shifted::Shifted;
use super::tile::VECTORS;
use super::{AROUND, Changes, Lanes, Seam, Sides, Tile, TileColours, vote};
use crate::Colour;
use crate::colour::{COLOURED, PLANES};

/// Where a tile lies among the 3×3 around it.
const CENTRE: usize = 4;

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

/// Room to lay out the planes. It is lent to one tile after another, since clearing it costs as much as filling it.
pub(crate) struct Scratch<L>([Shifted<L>; PLANES]);

impl<L: Lanes> Scratch<L> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Scratch([Shifted::empty(); PLANES])
    }
}

impl Inheritance<'_> {
    /// Overwrites `target` with the next colours, and returns where `target` may have changed.
    #[inline(always)]
    pub(crate) fn advance<L: Lanes>(&self, scratch: &mut Scratch<L>, target: &mut TileColours) -> Sides {
        let changed = match self.sole_colour_in_reach::<L>() {
            Some(Colour::WILD) if target.is_wild() => Sides::NONE,
            Some(colour) => self.spread(colour, scratch, target),
            None => self.hold_votes(scratch, target),
        };
        // As with the live cells, the few tiles on a seam wake all their neighbours.
        if self.seam.is_none() || changed == Sides::NONE { changed } else { Sides::ALL }
    }

    /// The one colour that this tile and the cells that touch it can have, or wild for none. `None` if there may be more.
    #[inline(always)]
    fn sole_colour_in_reach<L: Lanes>(&self) -> Option<Colour> {
        let mut colour = self.block[CENTRE].sole_colour()?;
        for direction in 0..AROUND.len() {
            let neighbour = self.block[direction + usize::from(direction >= CENTRE)];
            match neighbour.sole_colour() {
                Some(other) if other.is_wild() || other == colour => {}
                Some(other) if colour.is_wild() => colour = other,
                // Across a seam, the cells that touch this tile are not on the neighbour's edge.
                _ if !self.seam.is_none() => return None,
                _ => {
                    let facing_this_tile = Sides::facing(AROUND.len() - 1 - direction);
                    if neighbour.sides_with_other_than::<L>(colour).meets(facing_this_tile) {
                        return None;
                    }
                }
            }
        }
        Some(colour)
    }

    /// With at most one colour in reach there is nothing to count: a newborn takes it if any neighbour has it.
    #[inline(always)]
    fn spread<L: Lanes>(&self, colour: Colour, scratch: &mut Scratch<L>, target: &mut TileColours) -> Sides {
        let present = &mut scratch.0[COLOURED];
        let mut block = [&Tile::EMPTY; 9];
        for (tile, colours) in block.iter_mut().zip(self.block) {
            *tile = colours.plane(COLOURED);
        }
        present.fill(block, self.seam);

        // If the target holds another colour, any of its coloured cells may change.
        let same_colour = L::splat(if target.sole_colour() == Some(colour) { u64::MAX } else { 0 });
        let old = target.plane(COLOURED);
        let mut next = Tile::EMPTY;
        let mut changes = [L::splat(0); VECTORS];
        for (vector, change) in changes[..L::VECTORS].iter_mut().enumerate() {
            let mut touched = L::splat(0);
            for neighbour in present.around(vector) {
                touched = touched | neighbour;
            }
            let if_alive = present.centre(vector) | touched.without(self.before.vector(vector));
            let cells = if_alive & self.after.vector(vector);
            let old = old.vector::<L>(vector);
            cells.write(&mut next, vector);
            *change = (old | cells).without(old & cells & same_colour);
        }
        target.assign_one(colour, &next);
        Changes::of(changes).sides::<L>()
    }

    #[inline(always)]
    fn hold_votes<L: Lanes>(&self, scratch: &mut Scratch<L>, target: &mut TileColours) -> Sides {
        let Scratch(present) = scratch;
        let mut blocks = [[&Tile::EMPTY; 9]; PLANES];
        for (position, colours) in self.block.iter().enumerate() {
            for (block, plane) in blocks.iter_mut().zip(colours.planes()) {
                block[position] = plane;
            }
        }
        for (present, block) in present.iter_mut().zip(&blocks) {
            present.fill(*block, self.seam);
        }

        let mut changes = [L::splat(0); VECTORS];
        target.rewrite(
            #[inline(always)]
            |target| {
                for (vector, change) in changes[..L::VECTORS].iter_mut().enumerate() {
                    let alive = self.after.vector::<L>(vector);
                    let newborns = vote::winner(present, vector, alive.without(self.before.vector(vector)));
                    let mut changed = L::splat(0);
                    for plane in 0..PLANES {
                        let cells = present[plane].centre(vector) & alive | newborns[plane];
                        changed = changed | cells.write(&mut target[plane], vector);
                    }
                    *change = changed;
                }
            },
        );
        Changes::of(changes).sides::<L>()
    }
}

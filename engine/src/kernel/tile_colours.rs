//! The colours of one tile, in as few planes as they need.

use std::{array, mem};

use super::tile::VECTORS;
use super::{Changes, Lanes, Sides, Tile};
use crate::colour::{COLOURED, PLANES};
use crate::{Colour, checksum};

/// The colours of a tile's live cells, always in the first of these forms that can hold them.
#[derive(Clone, Debug, Default)]
pub(crate) enum TileColours {
    #[default]
    Wild,
    /// These cells have one colour, and the rest are wild.
    One(Colour, Box<Tile>),
    Mixed(Box<[Tile; PLANES]>),
}

impl TileColours {
    #[inline(always)]
    pub(crate) fn is_wild(&self) -> bool {
        matches!(self, TileColours::Wild)
    }

    /// The colour of all its coloured cells, or wild if there are none. `None` if they differ.
    #[inline(always)]
    pub(super) fn sole_colour(&self) -> Option<Colour> {
        match self {
            TileColours::Wild => Some(Colour::WILD),
            TileColours::One(colour, _) => Some(*colour),
            TileColours::Mixed(_) => None,
        }
    }

    #[inline(always)]
    pub(crate) fn plane(&self, plane: usize) -> &Tile {
        match self {
            TileColours::One(colour, cells) if colour.is_in_plane(plane) => cells,
            TileColours::Mixed(planes) => &planes[plane],
            _ => &Tile::EMPTY,
        }
    }

    #[inline(always)]
    pub(super) fn planes(&self) -> [&Tile; PLANES] {
        match self {
            TileColours::Mixed(planes) => planes.each_ref(),
            _ => [self.plane(0), self.plane(1), self.plane(2), self.plane(3)],
        }
    }

    pub(crate) fn get(&self, column: u32, row: u32) -> Colour {
        Colour::from_planes(|plane| self.plane(plane).row(row) >> column & 1 == 1)
    }

    /// The cells that have a colour, which must not be wild.
    #[inline(always)]
    pub(crate) fn cells_of(&self, colour: Colour) -> Tile {
        let mut cells = *self.plane(COLOURED);
        for plane in 0..COLOURED {
            let wanted = colour.plane_mask(plane);
            cells.combine(self.plane(plane), |cells, digit| cells & !(digit ^ wanted));
        }
        cells
    }

    /// The edges and corners on which a cell has a colour other than this one.
    #[inline(always)]
    pub(super) fn sides_with_other_than<L: Lanes>(&self, colour: Colour) -> Sides {
        let planes = self.planes();
        let mut others = [L::splat(0); VECTORS];
        for (vector, others) in others[..L::VECTORS].iter_mut().enumerate() {
            for (plane, cells) in planes.iter().enumerate() {
                *others = *others | cells.vector::<L>(vector) ^ L::splat(colour.plane_mask(plane));
            }
            *others = *others & planes[COLOURED].vector(vector);
        }
        Changes::of(others).sides::<L>()
    }

    /// How many cells have each colour from 1 to 8.
    #[inline(always)]
    pub(crate) fn counts(&self) -> [u32; Colour::PLAYABLE] {
        let mut counts = [0; Colour::PLAYABLE];
        match self {
            TileColours::Wild => {}
            TileColours::One(colour, cells) => counts[colour.index() - 1] = cells.population(),
            TileColours::Mixed(planes) => counts = count_mixed(planes),
        }
        counts
    }

    /// What the tile adds to the colour checksum of a world in which its top-left is `x`, `y`.
    #[inline(always)]
    pub(crate) fn checksum(&self, x: u32, y: u32) -> u32 {
        let mut sums = [0; PLANES];
        match self {
            TileColours::Wild => {}
            TileColours::One(colour, cells) => {
                let sum = cells.checksum(x, y);
                sums = array::from_fn(|plane| if colour.is_in_plane(plane) { sum } else { 0 });
            }
            TileColours::Mixed(planes) => {
                for plane in 0..PLANES {
                    sums[plane] = planes[plane].checksum(x, y);
                }
            }
        }
        checksum::of_planes(sums)
    }

    /// Gives `cells` the colours that they have in other planes.
    pub(crate) fn overlay(&mut self, cells: &Tile, source: &[Tile; PLANES]) {
        let mut planes = self.planes().map(|plane| *plane);
        for (plane, source) in planes.iter_mut().zip(source) {
            plane.update(|y, old| old & !cells.row(y) | source.row(y) & cells.row(y));
        }
        match sole_colour_of(&planes) {
            Some(colour) => self.assign_one(colour, &planes[COLOURED]),
            None => self.rewrite(|old| *old = planes),
        }
    }

    /// Changes all the planes in place. Mark the closure `#[inline(always)]`.
    #[inline(always)]
    pub(super) fn rewrite(&mut self, change: impl FnOnce(&mut [Tile; PLANES])) {
        let mut planes = match mem::take(self) {
            TileColours::Mixed(planes) => planes,
            fewer => Box::new(fewer.planes().map(|plane| *plane)),
        };
        change(&mut planes);
        match sole_colour_of(&planes) {
            Some(colour) => self.assign_one(colour, &planes[COLOURED]),
            None => *self = TileColours::Mixed(planes),
        }
    }

    /// Gives these cells one colour, and makes the rest wild.
    #[inline(always)]
    pub(super) fn assign_one(&mut self, colour: Colour, cells: &Tile) {
        if cells.is_empty() {
            *self = TileColours::Wild;
        } else if let TileColours::One(old_colour, old_cells) = self {
            *old_colour = colour;
            **old_cells = *cells;
        } else {
            *self = TileColours::One(colour, Box::new(*cells));
        }
    }
}

/// How many cells have each colour from 1 to 8.
#[inline(always)]
fn count_mixed([ones, twos, fours, coloured]: &[Tile; PLANES]) -> [u32; Colour::PLAYABLE] {
    // It takes fewer gates to count the cells that have at least a colour's digits than those that have just them.
    let mut counts = [0u64; Colour::PLAYABLE];
    for word in 0..Tile::HEIGHT as usize {
        let [a, b, c, any] = [ones.words()[word], twos.words()[word], fours.words()[word], coloured.words()[word]];
        for (count, cells) in counts.iter_mut().zip([any, a, b, a & b, c, a & c, b & c, a & b & c]) {
            *count += u64::from(cells.count_ones());
        }
    }
    // Those that have a further digit are then taken away.
    for further in [1, 2, 4] {
        for digits in (0..Colour::PLAYABLE).filter(|digits| digits & further == 0) {
            counts[digits] -= counts[digits | further];
        }
    }
    counts.map(|count| count as u32)
}

/// The colour of all the coloured cells, if they have the same.
#[inline(always)]
fn sole_colour_of(planes: &[Tile; PLANES]) -> Option<Colour> {
    let mut digits = 0;
    for (plane, cells) in planes[..COLOURED].iter().enumerate() {
        if cells.is_empty() {
            continue;
        }
        let mut lacking = planes[COLOURED];
        lacking.combine(cells, |coloured, cells| coloured & !cells);
        if !lacking.is_empty() {
            return None;
        }
        digits |= 1 << plane;
    }
    Some(Colour::from_digits(digits))
}

//! The colours of one tile, in as few planes as they need.

use std::array;

use super::Tile;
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

    /// A bit for each colour that may be here, colour 1 lowest.
    #[inline(always)]
    pub(super) fn palette(&self) -> u8 {
        match self {
            TileColours::Wild => 0,
            TileColours::One(colour, _) => 1 << (colour.number() - 1),
            TileColours::Mixed(_) => u8::MAX,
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

    /// How many cells have each colour from 1 to 8.
    #[inline(always)]
    pub(crate) fn counts(&self) -> [u32; Colour::PLAYABLE] {
        let mut counts = [0; Colour::PLAYABLE];
        match self {
            TileColours::Wild => {}
            TileColours::One(colour, cells) => counts[colour.index() - 1] = cells.population(),
            TileColours::Mixed(_) => {
                for colour in Colour::playable() {
                    counts[colour.index() - 1] = self.cells_of(colour).population();
                }
            }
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
        let mut planes: [Tile; PLANES] = array::from_fn(|plane| *self.plane(plane));
        for (plane, source) in planes.iter_mut().zip(source) {
            plane.update(|y, old| old & !cells.row(y) | source.row(y) & cells.row(y));
        }
        self.assign(&planes);
    }

    /// Replaces all the colours.
    #[inline(always)]
    pub(super) fn assign(&mut self, planes: &[Tile; PLANES]) {
        let coloured = &planes[COLOURED];
        // With one colour, each plane holds all of the coloured cells or none.
        if planes[..COLOURED].iter().all(|plane| plane.is_empty() || plane == coloured) {
            self.assign_one(Colour::from_planes(|plane| !planes[plane].is_empty()), coloured);
        } else if let TileColours::Mixed(old) = self {
            **old = *planes;
        } else {
            *self = TileColours::Mixed(Box::new(*planes));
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

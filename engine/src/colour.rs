//! Whose a live cell is.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Colours are kept as planes of bits. The first three hold the binary digits of a cell's colour less one.
pub(crate) const PLANES: usize = 4;

/// The last plane, which holds the cells that have a colour at all. A wild cell is in no plane.
pub(crate) const COLOURED: usize = PLANES - 1;

/// The colour of a live cell: wild, which is 0, or one from 1 to 8. Colours never change which cells live.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "u8", into = "u8")]
pub struct Colour(u8);

/// The number or text names no [`Colour`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a colour is a number from 0 (wild) to 8")]
#[non_exhaustive]
pub struct ColourError;

impl Colour {
    /// Nobody's. A wild cell has no say in the colour of a newborn.
    pub const WILD: Colour = Colour(0);

    /// How many colours there are, with wild.
    pub const COUNT: usize = 9;

    /// How many there are without.
    pub(crate) const PLAYABLE: usize = Colour::COUNT - 1;

    /// The colour with this number, if there is one.
    pub const fn new(number: u8) -> Option<Colour> {
        if (number as usize) < Colour::COUNT { Some(Colour(number)) } else { None }
    }

    /// The eight colours that are not wild, in order.
    pub fn playable() -> impl Iterator<Item = Colour> + Clone {
        (1..Colour::COUNT as u8).map(Colour)
    }

    /// From 0 to 8.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// Its place in a tally.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether it is [`Colour::WILD`].
    pub const fn is_wild(self) -> bool {
        self.0 == 0
    }

    /// The colour whose first three planes spell this number, from 0 to 7.
    #[inline(always)]
    pub(crate) fn from_digits(digits: u8) -> Colour {
        Colour(digits + 1)
    }

    /// The colour of a cell, given whether it is in each plane.
    #[inline(always)]
    pub(crate) fn from_planes(is_in: impl Fn(usize) -> bool) -> Colour {
        let digits = (0..COLOURED).fold(0, |digits, plane| digits | u8::from(is_in(plane)) << plane);
        if is_in(COLOURED) { Colour::from_digits(digits) } else { Colour::WILD }
    }

    #[inline(always)]
    pub(crate) fn is_in_plane(self, plane: usize) -> bool {
        !self.is_wild() && ((self.0 - 1) | 1 << COLOURED) >> plane & 1 == 1
    }

    /// One plane of a word of cells that all have this colour.
    #[inline(always)]
    pub(crate) fn plane_mask(self, plane: usize) -> u64 {
        if self.is_in_plane(plane) { u64::MAX } else { 0 }
    }
}

impl TryFrom<u8> for Colour {
    type Error = ColourError;

    fn try_from(number: u8) -> Result<Colour, ColourError> {
        Colour::new(number).ok_or(ColourError)
    }
}

impl From<Colour> for u8 {
    fn from(colour: Colour) -> u8 {
        colour.0
    }
}

impl FromStr for Colour {
    type Err = ColourError;

    fn from_str(text: &str) -> Result<Colour, ColourError> {
        text.parse().ok().and_then(Colour::new).ok_or(ColourError)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

//! Whose a live cell is.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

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

//! The words for what a pattern does.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a pattern does on the unbounded plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// Never changes.
    #[serde(rename = "still life")]
    StillLife,
    /// Comes back in the same place.
    Oscillator,
    /// Comes back in another place.
    Spaceship,
    /// Stays in place and sends out spaceships for ever.
    Gun,
    /// Moves and leaves something behind for ever. Rakes and wickstretchers count.
    Puffer,
    /// Ends as still lifes, oscillators and escaping spaceships.
    Settles,
    /// Ends as nothing.
    Dies,
    /// Grows as the square of time. Spacefillers count.
    Breeder = 8,
    /// None of these, as far as it was followed.
    #[default]
    #[serde(other)]
    Unknown = 7,
}

impl Kind {
    /// The kind of what comes back whole after `period`.
    pub(crate) fn of_cycle(period: u64, has_moved: bool) -> Kind {
        match period {
            _ if has_moved => Kind::Spaceship,
            1 => Kind::StillLife,
            _ => Kind::Oscillator,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

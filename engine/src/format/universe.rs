//! A rule together with Golly's suffix for a bounded grid, such as `B3/S23:T30,20`.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use super::limits::parse_size;
use super::{ReadError, cause};
use crate::{Edge, MAX_SIDE, Rule};

/// The bounded grid that a file names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Grid {
    /// The number of columns, from 1 to [`MAX_SIDE`].
    pub width: u32,
    /// The number of rows, from 1 to [`MAX_SIDE`].
    pub height: u32,
    /// What lies beyond the outermost cells.
    pub edge: Edge,
}

/// A rule and any bounded grid, as files spell them: `B3/S23`, `B3/S23:T30,20` (torus), `B3/S23:P17,9` (dead edge).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Universe {
    /// How each generation follows from the last.
    pub rule: Rule,
    /// `None` on the unbounded plane.
    pub grid: Option<Grid>,
}

impl FromStr for Universe {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let (rule, suffix) = text.split_once(':').unwrap_or((text, ""));
        let rule = rule.parse().map_err(|why| ReadError::of_rule(rule.trim(), &why))?;
        Ok(Universe { rule, grid: parse_grid(suffix.trim())? })
    }
}

impl fmt::Display for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.grid {
            None => write!(f, "{}", self.rule),
            Some(Grid { width, height, edge: Edge::Torus }) => write!(f, "{}:T{width},{height}", self.rule),
            Some(Grid { width, height, edge: Edge::Dead }) => write!(f, "{}:P{width},{height}", self.rule),
        }
    }
}

fn parse_grid(suffix: &str) -> Result<Option<Grid>, ReadError> {
    let unsupported = |topology: &str| ReadError::new(cause::TOPOLOGY).quoting(suffix).with("what", topology);
    let malformed = || ReadError::new(cause::BAD_GRID).quoting(suffix);
    let edge = match suffix.bytes().next().map(|letter| letter.to_ascii_uppercase()) {
        None => return Ok(None),
        Some(b'T') if suffix.contains(['+', '-']) => return Err(unsupported("a shifted torus")),
        Some(b'T') => Edge::Torus,
        Some(b'P') => Edge::Dead,
        Some(b'K') => return Err(unsupported("a Klein bottle")),
        Some(b'C') => return Err(unsupported("a cross-surface")),
        Some(b'S') => return Err(unsupported("a sphere")),
        Some(_) => return Err(malformed()),
    };
    let size = &suffix[1..];
    // In Latin-1, a `×` has become a space.
    let sides = size.split_once([',', 'x', 'X', '×']).or_else(|| size.trim().split_once(' '));
    let (width, height) = sides.unwrap_or((size, size));
    let side = |digits: &str| parse_size(digits.trim()).ok_or_else(malformed);
    match (side(width)?, side(height)?) {
        (0, 0) => Ok(None),
        (0, _) | (_, 0) => Err(unsupported("an infinite strip or tube (a side of 0)")),
        (width, height) if width.max(height) > MAX_SIDE.into() => {
            Err(ReadError::new(cause::TOO_LARGE_GRID).with_size(width, height).with("limit", MAX_SIDE))
        }
        (width, height) => Ok(Some(Grid { width: width as u32, height: height as u32, edge })),
    }
}

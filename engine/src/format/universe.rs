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
            None | Some(Grid { edge: Edge::Plane, .. }) => write!(f, "{}", self.rule),
            Some(Grid { width, height, edge: Edge::Torus }) => write!(f, "{}:T{width},{height}", self.rule),
            Some(Grid { width, height, edge: Edge::Dead }) => write!(f, "{}:P{width},{height}", self.rule),
        }
    }
}

fn parse_grid(suffix: &str) -> Result<Option<Grid>, ReadError> {
    let grid = match suffix.bytes().next().map(|letter| letter.to_ascii_uppercase()) {
        None => Ok(None),
        Some(b'T') => Grid::of_size(&suffix[1..], Edge::Torus),
        Some(b'P') => Grid::of_size(&suffix[1..], Edge::Dead),
        Some(b'K') => Err(unsupported("a Klein bottle")),
        Some(b'C') => Err(unsupported("a cross-surface")),
        Some(b'S') => Err(unsupported("a sphere")),
        Some(_) => Err(ReadError::new(cause::BAD_GRID)),
    };
    grid.map_err(|error| error.quoting(suffix))
}

fn unsupported(topology: &str) -> ReadError {
    ReadError::new(cause::TOPOLOGY).with("what", topology)
}

impl Grid {
    /// Reads a size such as `30,20` or `30x20`. One of 0 by 0 is the unbounded plane. The caller quotes the text.
    pub(super) fn of_size(size: &str, edge: Edge) -> Result<Option<Grid>, ReadError> {
        // In Latin-1, a `×` has become a space.
        let sides = size.split_once([',', 'x', 'X', '×']).or_else(|| size.trim().split_once(' '));
        let (width, height) = sides.unwrap_or((size, size));
        let side = |side: &str| {
            let (length, shift) = side.split_once(['+', '-']).filter(|_| edge == Edge::Torus).unwrap_or((side, "0"));
            match parse_size(length.trim()).zip(parse_size(shift.trim())) {
                Some((length, 0)) => Ok(length),
                Some(_) => Err(unsupported("a shifted torus")),
                None => Err(ReadError::new(cause::BAD_GRID)),
            }
        };
        match (side(width)?, side(height)?) {
            (0, 0) => Ok(None),
            (0, _) | (_, 0) => Err(unsupported("an infinite strip or tube (a side of 0)")),
            (width, height) if width.max(height) > MAX_SIDE.into() => {
                Err(ReadError::new(cause::TOO_LARGE_GRID).with_size(width, height).with("limit", MAX_SIDE))
            }
            (width, height) => Ok(Some(Grid { width: width as u32, height: height as u32, edge })),
        }
    }
}

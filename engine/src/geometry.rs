//! Sizes, rectangles and what lies beyond the edge.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Rule;

/// The longest side of a [`World`](crate::World) other than a plane, in cells.
pub const MAX_SIDE: u32 = 16_384;

/// Each side of a world whose edge is [`Edge::Plane`].
pub const PLANE_SIDE: u32 = 2_000_000_000;

/// The column and row of a plane's middle cell, from which files count.
pub const PLANE_ORIGIN: u32 = PLANE_SIDE / 2;

/// What a cell on the edge of a world has for neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Edge {
    /// The cells of the opposite edge.
    #[default]
    Torus,
    /// Cells that are always dead.
    Dead,
    /// None within reach: the world is [`PLANE_SIDE`] cells a side. Beyond that, cells are dead.
    Plane,
}

/// The text names no [`Edge`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the edge must be `torus`, `dead` or `plane`")]
#[non_exhaustive]
pub struct EdgeError;

impl fmt::Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Edge::Torus => "torus",
            Edge::Dead => "dead",
            Edge::Plane => "plane",
        })
    }
}

impl FromStr for Edge {
    type Err = EdgeError;

    fn from_str(text: &str) -> Result<Self, EdgeError> {
        match text {
            "torus" => Ok(Edge::Torus),
            "dead" => Ok(Edge::Dead),
            "plane" => Ok(Edge::Plane),
            _ => Err(EdgeError),
        }
    }
}

/// A rectangle of cells. `y` grows downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Rect {
    /// The leftmost column.
    pub x: u32,
    /// The top row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Rect {
    /// The rectangle whose top-left cell is `x`, `y`.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Rect {
        Rect { x, y, width, height }
    }

    /// The number of cells.
    pub const fn area(self) -> u64 {
        self.width as u64 * self.height as u64
    }

    /// Whether the cell lies inside.
    pub const fn contains(self, x: u32, y: u32) -> bool {
        x >= self.x && x - self.x < self.width && y >= self.y && y - self.y < self.height
    }

    /// The part of this size about its middle. A side that is too long is cut to its own.
    pub fn centre(self, width: u32, height: u32) -> Rect {
        let width = width.min(self.width);
        let height = height.min(self.height);
        Rect::new(self.x + self.width / 2 - width / 2, self.y + self.height / 2 - height / 2, width, height)
    }

    /// The cells in both rectangles, if there are any.
    pub fn intersection(self, other: Rect) -> Option<Rect> {
        let x = self.x.max(other.x);
        let y = self.y.max(other.y);
        let width = self.width.checked_sub(x - self.x)?.min(other.width.checked_sub(x - other.x)?);
        let height = self.height.checked_sub(y - self.y)?.min(other.height.checked_sub(y - other.y)?);
        (width > 0 && height > 0).then_some(Rect { x, y, width, height })
    }
}

/// Everything about a world except its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape {
    /// The number of columns, from 1 to [`MAX_SIDE`], or [`PLANE_SIDE`] on a plane.
    pub width: u32,
    /// The number of rows, from 1 to [`MAX_SIDE`], or [`PLANE_SIDE`] on a plane.
    pub height: u32,
    /// What lies beyond the outermost cells.
    pub edge: Edge,
    /// How each generation follows from the last.
    pub rule: Rule,
}

/// A world cannot have this size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a world cannot be {width}×{height}: each side must be from 1 to {MAX_SIDE}")]
pub struct SizeError {
    width: u32,
    height: u32,
}

impl Shape {
    /// A world with no edge within reach.
    pub const fn plane(rule: Rule) -> Shape {
        Shape { width: PLANE_SIDE, height: PLANE_SIDE, edge: Edge::Plane, rule }
    }

    /// Whether it is far too large to be read whole.
    pub const fn is_plane(self) -> bool {
        matches!(self.edge, Edge::Plane)
    }

    /// The whole world.
    pub const fn rect(self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// The number of cells.
    pub const fn area(self) -> u64 {
        self.rect().area()
    }

    pub(crate) fn check(self) -> Result<(), SizeError> {
        let Shape { width, height, .. } = self;
        let fits = |side| if self.is_plane() { side == PLANE_SIDE } else { (1..=MAX_SIDE).contains(&side) };
        if fits(width) && fits(height) { Ok(()) } else { Err(SizeError { width, height }) }
    }
}

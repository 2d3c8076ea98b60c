//! Where a pattern goes in a world.

use serde_json::{Map, Value};

use super::{Pattern, ReadError, Warning, cause, warning};
use crate::{Bitmap, Dying, PLANE_SIDE};

/// Some live cell would lie outside the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DoesNotFit {
    /// A larger world would hold it.
    #[error("the pattern does not fit: it needs a grid of {width}×{height}")]
    Needs {
        /// A number of columns that is enough, and no less than the world has.
        width: u64,
        /// A number of rows that is enough, and no less than the world has.
        height: u64,
    },
    /// No world would: the position asked for is left of the first column or above the first row.
    #[error("the pattern does not fit: there, it would cross the top or left edge")]
    BeforeOrigin,
}

impl DoesNotFit {
    /// A word for the cause that never changes: `does_not_fit` or `before_origin`.
    pub fn cause(&self) -> &'static str {
        match self {
            DoesNotFit::Needs { .. } => "does_not_fit",
            DoesNotFit::BeforeOrigin => "before_origin",
        }
    }

    /// The numbers that the message has in it, by name.
    pub fn values(&self) -> Map<String, Value> {
        match *self {
            DoesNotFit::Needs { width, height } => {
                Map::from_iter([("width".to_owned(), width.into()), ("height".to_owned(), height.into())])
            }
            DoesNotFit::BeforeOrigin => Map::new(),
        }
    }
}

/// How a pattern lies along one axis.
#[derive(Clone, Copy)]
struct Extent {
    /// Blanks included.
    length: i64,
    /// The first live cell, and one past the last.
    live: (i64, i64),
}

/// What decides the place of the origin along one axis.
#[derive(Clone, Copy)]
enum Anchor {
    At(i64),
    FromCentre(i64),
    Centred,
}

impl Extent {
    fn origin(self, anchor: Anchor, side: i64) -> i64 {
        match anchor {
            Anchor::At(origin) => origin,
            Anchor::FromCentre(offset) => offset.saturating_add(side / 2),
            // A margin, or a header that is too generous, must not push out cells for which there is room.
            Anchor::Centred => match side / 2 - self.length / 2 {
                origin if self.fits(origin, side) => origin,
                _ => side / 2 - (self.live.1 - self.live.0) / 2 - self.live.0,
            },
        }
    }

    fn fits(self, origin: i64, side: i64) -> bool {
        let (start, end) = self.live;
        start == end || origin.saturating_add(start) >= 0 && origin.saturating_add(end) <= side
    }

    /// The shortest side that holds the live cells, if any does.
    fn side_needed(self, anchor: Anchor) -> Option<u64> {
        let (start, end) = self.live;
        let side = match anchor {
            Anchor::At(origin) => (origin >= -start).then(|| origin.saturating_add(end))?,
            Anchor::FromCentre(offset) => {
                let (before, after) = (offset.saturating_add(start), offset.saturating_add(end));
                before.saturating_mul(-2).max(after.saturating_mul(2).saturating_sub(1))
            }
            Anchor::Centred => end - start,
        };
        Some(side.unsigned_abs())
    }
}

impl Pattern {
    /// The live cells of a whole world of this size, with the origin at `at`.
    ///
    /// Without `at`, a matrix goes top-left and all else is centred; but with `adopt_position`, a file that names a
    /// bounded grid is placed as Golly places it.
    ///
    /// Only live and dying cells have to fit: blank margins may hang over the edge.
    pub fn place(
        &self,
        width: u32,
        height: u32,
        at: Option<(i64, i64)>,
        adopt_position: bool,
    ) -> Result<Bitmap, DoesNotFit> {
        self.origin(width, height, at, adopt_position).map(|(left, top)| self.draw(width, height, left, top))
    }

    /// The dying cells that go with what [`place`](Self::place) gives.
    pub fn place_dying(
        &self,
        width: u32,
        height: u32,
        at: Option<(i64, i64)>,
        adopt_position: bool,
    ) -> Result<Dying, DoesNotFit> {
        self.origin(width, height, at, adopt_position).map(|(left, top)| self.draw_dying(width, height, left, top))
    }

    /// What [`place`](Self::place) makes of the file's own position: a warning if it puts the cells elsewhere
    /// unasked, and an error if that position is the only reason why they do not fit.
    pub fn check_position(
        &self,
        width: u32,
        height: u32,
        at: Option<(i64, i64)>,
        adopt_position: bool,
    ) -> Result<Option<Warning>, ReadError> {
        let Some((x, y)) = self.position.filter(|_| at.is_none()) else { return Ok(None) };
        let stated = (x.saturating_add((width / 2).into()), y.saturating_add((height / 2).into()));
        match self.origin(width, height, None, adopt_position) {
            Ok(origin) if self.states_position && origin != stated => {
                Ok(Some(Warning::new(warning::POSITION_IGNORED).with("x", x).with("y", y)))
            }
            Err(_) if self.origin(width, height, None, false).is_ok() => Err(ReadError::new(cause::POSITION_OFF_GRID)
                .with("x", x)
                .with("y", y)
                .with_size(width.into(), height.into())),
            _ => Ok(None),
        }
    }

    fn origin(
        &self,
        width: u32,
        height: u32,
        at: Option<(i64, i64)>,
        adopt_position: bool,
    ) -> Result<(i64, i64), DoesNotFit> {
        self.anchored(width, height, self.anchors(at, adopt_position))
    }

    pub(super) fn origin_on_plane(
        &self,
        at: Option<(i64, i64)>,
        adopt_position: bool,
    ) -> Result<(i64, i64), DoesNotFit> {
        let anchors = match (at, self.position.filter(|_| adopt_position)) {
            (Some((x, y)), _) => (Anchor::At(x), Anchor::At(y)),
            (None, Some((x, y))) => (Anchor::FromCentre(x), Anchor::FromCentre(y)),
            (None, None) => (Anchor::Centred, Anchor::Centred),
        };
        self.anchored(PLANE_SIDE, PLANE_SIDE, anchors)
    }

    fn anchored(&self, width: u32, height: u32, (x, y): (Anchor, Anchor)) -> Result<(i64, i64), DoesNotFit> {
        let (across, down) = self.extents();
        let (left, top) = (across.origin(x, width.into()), down.origin(y, height.into()));
        if across.fits(left, width.into()) && down.fits(top, height.into()) {
            return Ok((left, top));
        }
        let needed = across.side_needed(x).zip(down.side_needed(y)).ok_or(DoesNotFit::BeforeOrigin)?;
        Err(DoesNotFit::Needs { width: needed.0.max(width.into()), height: needed.1.max(height.into()) })
    }

    fn anchors(&self, at: Option<(i64, i64)>, adopt_position: bool) -> (Anchor, Anchor) {
        let own = self.position.filter(|_| adopt_position && self.grid().is_some());
        match (at.or(self.is_matrix.then_some((0, 0))), own) {
            (Some((x, y)), _) => (Anchor::At(x), Anchor::At(y)),
            (None, Some((x, y))) => (Anchor::FromCentre(x), Anchor::FromCentre(y)),
            (None, None) => (Anchor::Centred, Anchor::Centred),
        }
    }

    fn extents(&self) -> (Extent, Extent) {
        let live = self.live_box.unwrap_or_default();
        let extent = |length: u64, start: u32, span: u32| Extent {
            length: length as i64,
            live: (start.into(), (start + span).into()),
        };
        (extent(self.width, live.x, live.width), extent(self.height, live.y, live.height))
    }

    /// Whether the live cells lie inside the file's own grid with the origin this far from its centre.
    pub(super) fn fits_own_grid(&self, (x, y): (i64, i64)) -> bool {
        let (across, down) = self.extents();
        let fits = |extent: Extent, offset, side: u32| {
            extent.fits(extent.origin(Anchor::FromCentre(offset), side.into()), side.into())
        };
        self.grid().is_some_and(|grid| fits(across, x, grid.width) && fits(down, y, grid.height))
    }
}

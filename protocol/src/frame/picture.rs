//! What frames carry: one view of a jar at one moment.

use lifejar_engine::{Bitmap, Colours, Dying, MAX_SIDE, Rect, Shape};

use super::{FrameError, Stamp};

/// More than any widened view, and what a snapshot can make a client allocate: 4 MiB, 16 for their colours, and
/// up to 32 for dying cells.
const MAX_VIEW_CELLS: u64 = 1 << 25;

/// One view of a jar at one moment: what a snapshot holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// When it was taken.
    pub stamp: Stamp,
    /// The part of the jar that it shows.
    pub view: Rect,
    /// The jar's size, edge and rule.
    pub shape: Shape,
    /// The cells of the view, with its top-left at 0, 0.
    pub cells: Bitmap,
}

/// A picture with the colours of its cells, and with its dying cells.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColouredPicture {
    /// The live cells, and when and where they were.
    pub picture: Picture,
    /// The colours of the view, with its top-left at 0, 0. Only live cells may have one.
    pub colours: Colours,
    /// The dying cells of the view, likewise. Only a Generations rule has any.
    pub dying: Dying,
    /// Whether the shape's rule is the one that the jar runs.
    has_true_rule: bool,
}

impl ColouredPicture {
    /// Pairs a picture with the colours that were read from the same view at the same moment.
    pub fn new(picture: Picture, colours: Colours) -> ColouredPicture {
        ColouredPicture { picture, colours, dying: Dying::default(), has_true_rule: true }
    }

    /// Adds the dying cells of the same view at the same moment.
    #[must_use]
    pub fn with_dying(self, dying: Dying) -> ColouredPicture {
        ColouredPicture { dying, ..self }
    }

    /// Notes that the shape's rule only stands in for the jar's, so that no delta asks a client to run it.
    #[must_use]
    pub fn with_stand_in_rule(self) -> ColouredPicture {
        ColouredPicture { has_true_rule: false, ..self }
    }

    pub(super) fn borrowed(&self) -> PictureRef<'_> {
        PictureRef {
            picture: &self.picture,
            colours: &self.colours,
            dying: &self.dying,
            predictable: self.has_true_rule,
        }
    }
}

/// Either kind of picture, so that one encoder serves both without a copy.
#[derive(Clone, Copy)]
pub(super) struct PictureRef<'a> {
    pub picture: &'a Picture,
    pub colours: &'a Colours,
    pub dying: &'a Dying,
    /// Whether stepping it gives what the jar does.
    pub predictable: bool,
}

impl PictureRef<'_> {
    pub fn wild(picture: &Picture) -> PictureRef<'_> {
        PictureRef {
            picture,
            colours: Colours::WILD,
            dying: Dying::NONE,
            predictable: picture.shape.rule.states() == 2,
        }
    }
}

/// Refuses a view that no server would send, before memory is taken for it. The jar may have any size.
pub(super) fn check_view(view: Rect, shape: Shape) -> Result<(), FrameError> {
    let inside = view.intersection(shape.rect()) == Some(view);
    let small = view.width.max(view.height) <= MAX_SIDE && view.area() <= MAX_VIEW_CELLS;
    if inside && small { Ok(()) } else { Err(FrameError::Damaged("an impossible view")) }
}

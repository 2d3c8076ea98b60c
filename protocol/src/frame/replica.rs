//! A client's copy of a jar.

use std::sync::LazyLock;

use lifejar_engine::{Bitmap, Colour, Colours, Dying, Rect};

use super::binary::BinaryFrame;
use super::{ColouredPicture, FrameError, Picture, Stamp, json};
use crate::{ServerMessage, Status};

/// Turns what a server sends, in any encoding, back into cells.
///
/// After an error the cells stay as they were, and deltas are ignored until the next snapshot. Ask for one with
/// [`Ask::Resync`](crate::Ask::Resync).
///
/// A binary snapshot with an edge or rule from a later release gives its cells, in a [`Picture`] whose shape has
/// [`Edge::Dead`](lifejar_engine::Edge::Dead) or Life in their place. Packed deltas then work, but not steps.
#[derive(Clone, Debug, Default)]
pub struct Replica {
    status: Option<Status>,
    shown: Option<ColouredPicture>,
    /// Whether every frame since the last snapshot has been applied.
    in_step: bool,
    /// Whether the edge and rule of the last snapshot are known here.
    can_step: bool,
}

/// What a message did to a [`Replica`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Update {
    /// It replaced the cells.
    Snapshot,
    /// It changed the cells.
    Delta,
    /// Nothing: it was a delta while a snapshot is awaited, or a kind of frame from a later release.
    Ignored,
    /// It was no frame.
    Message(ServerMessage),
}

impl Replica {
    /// A replica that knows nothing yet.
    pub fn new() -> Replica {
        Replica::default()
    }

    /// Applies a text message.
    pub fn apply(&mut self, text: &str) -> Result<Update, FrameError> {
        let update = self.read_text(text);
        self.in_step &= update.is_ok();
        update
    }

    /// Applies a binary message.
    pub fn apply_binary(&mut self, bytes: &[u8]) -> Result<Update, FrameError> {
        let update = self.read_binary(bytes);
        self.in_step &= update.is_ok();
        update
    }

    /// The last status, once one has come.
    pub fn status(&self) -> Option<&Status> {
        self.status.as_ref()
    }

    /// The last frame's picture, once a snapshot has come.
    pub fn picture(&self) -> Option<&Picture> {
        self.shown.as_ref().map(|shown| &shown.picture)
    }

    /// The last frame's stamp; zeros before the first.
    pub fn stamp(&self) -> Stamp {
        self.picture().map(|picture| picture.stamp).unwrap_or_default()
    }

    /// The view in force; empty before the first snapshot.
    pub fn view(&self) -> Rect {
        self.picture().map(|picture| picture.view).unwrap_or_default()
    }

    /// The cells of the view, with its top-left at 0, 0.
    pub fn cells(&self) -> &Bitmap {
        static NONE: LazyLock<Bitmap> = LazyLock::new(Bitmap::default);
        self.picture().map_or(&NONE, |picture| &picture.cells)
    }

    /// Whether the cell at these jar coordinates is in view and alive.
    pub fn get(&self, x: u32, y: u32) -> bool {
        let view = self.view();
        view.contains(x, y) && self.cells().get(x - view.x, y - view.y)
    }

    /// The live cells of the view, in jar coordinates and row-major order.
    pub fn live_cells(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        let view = self.view();
        self.cells().cells().map(move |(x, y)| (view.x + x, view.y + y))
    }

    /// The colours of the view, with its top-left at 0, 0.
    pub fn colours(&self) -> &Colours {
        self.shown.as_ref().map_or(Colours::WILD, |shown| &shown.colours)
    }

    /// The colour of the cell at these jar coordinates. One that is dead or out of view is wild.
    pub fn colour(&self, x: u32, y: u32) -> Colour {
        let view = self.view();
        if view.contains(x, y) { self.colours().get(x - view.x, y - view.y) } else { Colour::WILD }
    }

    /// The dying cells of the view, with its top-left at 0, 0. Only a Generations rule has any.
    pub fn dying(&self) -> &Dying {
        self.shown.as_ref().map_or(Dying::NONE, |shown| &shown.dying)
    }

    /// How many live cells of the view have each colour, wild first.
    pub fn tally(&self) -> [u64; Colour::COUNT] {
        self.colours().tally(self.cells())
    }

    fn read_text(&mut self, text: &str) -> Result<Update, FrameError> {
        match json::read_message(text).map_err(|error| FrameError::Unreadable(error.to_string()))? {
            ServerMessage::Snapshot(snapshot) => {
                let status = self.status().ok_or(FrameError::Damaged("it came before any status"))?;
                // JSON deltas have no steps.
                Ok(self.replace(json::read_snapshot(&snapshot, status.shape())?, true))
            }
            ServerMessage::Delta(delta) => self.advance(delta.stamp, |before| json::read_delta(&delta, before)),
            message => {
                if let ServerMessage::Status(status) = &message {
                    self.status = Some(status.clone());
                }
                Ok(Update::Message(message))
            }
        }
    }

    fn read_binary(&mut self, bytes: &[u8]) -> Result<Update, FrameError> {
        let Some(frame) = BinaryFrame::open(bytes)? else { return Ok(Update::Ignored) };
        if frame.is_snapshot() {
            let (picture, can_step) = frame.snapshot()?;
            Ok(self.replace(picture, can_step))
        } else {
            let can_step = self.can_step;
            self.advance(frame.stamp, |before| frame.delta(before, can_step))
        }
    }

    fn replace(&mut self, picture: ColouredPicture, can_step: bool) -> Update {
        self.shown = Some(picture);
        self.in_step = true;
        self.can_step = can_step;
        Update::Snapshot
    }

    fn advance(
        &mut self,
        stamp: Stamp,
        next: impl FnOnce(&ColouredPicture) -> Result<ColouredPicture, FrameError>,
    ) -> Result<Update, FrameError> {
        let Some(shown) = self.shown.as_mut().filter(|_| self.in_step) else { return Ok(Update::Ignored) };
        let had = shown.picture.stamp.frame;
        if had.checked_add(1) != Some(stamp.frame) {
            return Err(FrameError::Gap { had, got: stamp.frame });
        }
        *shown = next(shown)?;
        Ok(Update::Delta)
    }
}

//! Frames: how cells travel. `docs/frames.md` specifies the bytes.

mod binary;
mod bytes;
mod cells;
mod json;
mod messages;
mod predict;
mod replica;

use lifejar_engine::{Bitmap, Rect, Shape};

pub use self::cells::{pack_cells, unpack_cells};
pub use self::messages::{Delta, Snapshot, Stamp};
pub use self::replica::{Replica, Update};
use crate::Encoding;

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

/// Why a frame could not be applied.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FrameError {
    /// The bytes make no sense.
    #[error("the frame is damaged: {0}")]
    Damaged(&'static str),
    /// A text message is not what its type promises.
    #[error("the message cannot be read: {0}")]
    Unreadable(String),
    /// A delta is not the successor of the frame before.
    #[error("frame {got} came after frame {had}")]
    Gap {
        /// The last frame that was applied.
        had: u64,
        /// The delta's.
        got: u64,
    },
    /// The frame leads to other cells than the server has.
    #[error("the cells differ from the server's")]
    Mismatch,
}

impl Stamp {
    /// The stamp of a frame in any encoding, without decoding its cells. `None` for any other message.
    pub fn of_frame(message: &[u8]) -> Option<Stamp> {
        match message {
            [binary::SNAPSHOT | binary::DELTA, rest @ ..] => binary::Header::read(rest).ok().map(|header| header.stamp),
            _ => serde_json::from_slice(message).ok(),
        }
    }
}

/// The frame that gives a viewer this picture, whatever it knew. It is UTF-8 unless the encoding is binary.
pub fn encode_snapshot(encoding: Encoding, picture: &Picture) -> Vec<u8> {
    if encoding.is_binary() { binary::snapshot(picture) } else { json::snapshot(picture) }
}

/// The frame that takes a viewer from one picture to the next: a delta, or a snapshot where the view or shape differ.
///
/// Two pictures with the same `seq` must differ only by the generations between them, as two moments of a jar do.
pub fn encode_delta(encoding: Encoding, before: &Picture, after: &Picture) -> Vec<u8> {
    if (before.view, before.shape) != (after.view, after.shape) {
        return encode_snapshot(encoding, after);
    }
    match encoding {
        Encoding::Json => json::delta(before, after),
        Encoding::Packed => binary::delta(after, &predict::Change::plain(before, after)),
        Encoding::Predicted => binary::delta(after, &predict::Change::predicted(before, after)),
    }
}

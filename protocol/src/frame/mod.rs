//! Frames: how cells travel. `docs/frames.md` specifies the bytes.

mod binary;
mod bytes;
mod cells;
mod colours;
mod dying;
mod json;
mod messages;
mod picture;
mod predict;
mod replica;

use self::binary::BinaryFrame;
pub use self::cells::{pack_cells, unpack_cells};
pub use self::colours::{pack_colours, unpack_colours};
pub use self::dying::{pack_dying, unpack_dying};
pub use self::messages::{Delta, Snapshot, Stamp};
use self::picture::PictureRef;
pub use self::picture::{ColouredPicture, Picture};
use self::predict::Transition;
pub use self::replica::{Replica, Update};
use crate::Encoding;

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
        match BinaryFrame::open(message).ok()? {
            Some(frame) => Some(frame.stamp),
            None => serde_json::from_slice(message).ok(),
        }
    }
}

/// The frame that gives a viewer this picture, whatever it knew. It is UTF-8 unless the encoding is binary.
pub fn encode_snapshot(encoding: Encoding, picture: &Picture) -> Vec<u8> {
    snapshot(encoding, PictureRef::wild(picture))
}

/// The frame that takes a viewer from one picture to the next: a delta, or a snapshot where the view or shape differ.
///
/// Two pictures with the same `seq` must differ only by the generations between them, as two moments of a jar do.
pub fn encode_delta(encoding: Encoding, before: &Picture, after: &Picture) -> Vec<u8> {
    delta(encoding, PictureRef::wild(before), PictureRef::wild(after))
}

impl ColouredPicture {
    /// As [`encode_snapshot`]. If every cell is wild, the bytes are the same.
    pub fn encode_snapshot(&self, encoding: Encoding) -> Vec<u8> {
        snapshot(encoding, self.borrowed())
    }

    /// As [`encode_delta`], from `before` to this picture. If every cell of both is wild, the bytes are the same.
    pub fn encode_delta(&self, encoding: Encoding, before: &ColouredPicture) -> Vec<u8> {
        delta(encoding, before.borrowed(), self.borrowed())
    }
}

fn snapshot(encoding: Encoding, picture: PictureRef) -> Vec<u8> {
    if encoding.is_binary() { binary::snapshot(picture) } else { json::snapshot(picture) }
}

fn delta(encoding: Encoding, before: PictureRef, after: PictureRef) -> Vec<u8> {
    if before.picture.view != after.picture.view || before.picture.shape != after.picture.shape {
        return snapshot(encoding, after);
    }
    match encoding {
        Encoding::Json => json::delta(before, after),
        Encoding::Predicted if before.predictable && after.predictable => {
            binary::delta(after, &Transition::predicted(before, after))
        }
        Encoding::Packed | Encoding::Predicted => binary::delta(after, &Transition::plain(before, after)),
    }
}

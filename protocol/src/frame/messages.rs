//! Frames as JSON messages, and what every frame says about itself.

use lifejar_engine::{Colour, Rect};
use serde::{Deserialize, Serialize};

use crate::Moment;

/// What every frame says about itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// In a delta, one more than in the frame before.
    pub frame: u64,
    /// The last command that the frame includes.
    pub seq: u64,
    /// The jar's generation.
    pub generation: u64,
    /// The live cells of the whole jar.
    pub population: u64,
}

/// A JSON frame that replaces all that a client knew.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Snapshot {
    #[serde(flatten)]
    pub stamp: Stamp,
    /// The view in force.
    pub view: Rect,
    /// Its live cells, in jar coordinates.
    pub cells: Vec<(u32, u32)>,
    /// Those of them that have a colour.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub colours: Vec<(u32, u32, Colour)>,
    /// In a Generations rule, its dying cells, each with its state.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dying: Vec<(u32, u32, u8)>,
}

/// A JSON frame that says which cells of the view changed since the previous frame.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Delta {
    #[serde(flatten)]
    pub stamp: Stamp,
    pub born: Vec<(u32, u32)>,
    pub died: Vec<(u32, u32)>,
    /// The live cells whose colour is not what it was, where a cell that was dead counts as wild.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub colours: Vec<(u32, u32, Colour)>,
    /// The cells whose dying state is not what it was, with 0 where a cell has none any more.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dying: Vec<(u32, u32, u8)>,
}

impl Stamp {
    /// The moment that the frame shows.
    pub fn moment(self) -> Moment {
        Moment { seq: self.seq, generation: self.generation }
    }
}

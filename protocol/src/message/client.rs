//! Everything that a client can say. Each request gets one `ack` or one `error`.

use std::ops::RangeInclusive;

use lifejar_engine::{Colour, Edge, Rect, Rule};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{OnStale, OnStill, Policy, Sign, Sketch};

/// The generations a second that a jar can aim for.
pub const RATES: RangeInclusive<f64> = 0.1..=1000.0;
/// The most generations in one `step`.
pub const MAX_STEP: u32 = 10_000;
/// The last generation that a `jump` may reach. A jar can run on from there for ever, and JavaScript still count it.
pub const MAX_JUMP: u64 = 1 << 52;
/// The largest seed: the last integer that JavaScript counts exactly.
pub const MAX_SEED: u64 = (1 << 53) - 1;
/// The share of live cells in a soup, unless another is asked for.
pub const DEFAULT_RATIO: f64 = 0.35;
/// The longest name of a visitor, in characters.
pub const MAX_NAME_CHARS: usize = 24;
/// The most cells that a sketch may list.
pub const MAX_SKETCH_CELLS: usize = 128;

/// A message from a client. [`Request::parse`] reads one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Request {
    /// Echoed in the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    /// What is asked.
    #[serde(flatten)]
    pub ask: Ask,
}

/// What a client calls a request: an integer, or a string of up to 256 bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(untagged)]
#[allow(missing_docs)]
pub enum Id {
    Number(u64),
    Negative(i64),
    Text(Box<str>),
}

/// What a client can ask. Only a [`Command`] changes the jar and takes a `seq`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Ask {
    /// Show this part of the jar. A snapshot follows.
    View(Rect),
    /// Make this connection a keeper.
    Auth { key: String },
    /// Send a snapshot. `mismatch` reports that a checksum failed.
    Resync { mismatch: bool },
    /// This visitor points at a cell, or at none.
    Cursor { x: Option<u32>, y: Option<u32> },
    /// Call this visitor by another name.
    Rename { name: String },
    /// Keeper only: refuse a visitor's commands, or accept them again.
    Mute { visitor: u64, muted: bool },
    /// Keeper only: close a visitor's connection.
    Remove { visitor: u64 },
    /// Give the cells that this visitor brings to life another colour from now on.
    Colour { colour: Colour },
    /// Show everyone a sign at a cell.
    Sign { sign: Sign, x: u32, y: u32 },
    /// Show everyone what this visitor is making. An empty one takes it away.
    Sketch(Sketch),
    /// Change the jar.
    #[serde(untagged)]
    Command(Command),
    /// Change the jar when it is at exactly this generation. [`Command::at`] makes one.
    #[serde(untagged)]
    #[non_exhaustive]
    Timed {
        at: u64,
        #[serde(flatten)]
        command: Command,
    },
}

/// A change to a jar, applied whole between two generations.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Command {
    /// Flips one cell.
    Toggle { x: i64, y: i64 },
    /// Makes many cells alive, or dead.
    Set {
        #[cfg_attr(feature = "openapi", schema(value_type = Vec<Vec<i64>>))]
        cells: Vec<(i64, i64)>,
        alive: bool,
    },
    /// Adds a pattern's live cells, with its origin at `x`, `y`. [`Command::stamp`] makes one.
    #[non_exhaustive]
    Stamp { pattern: PatternSource, x: i64, y: i64 },
    /// Lets the jar run.
    Start,
    /// Stops the jar.
    Stop,
    /// Stops the jar and advances exactly `count` generations.
    Step {
        #[cfg_attr(feature = "openapi", schema(value_type = Option<u32>, default = 1, minimum = 1, maximum = 10_000))]
        count: u32,
    },
    /// Stops the jar and kills every cell.
    Clear,
    /// Replaces the cells with a soup.
    Reseed(Reseed),
    /// Replaces the cells with a pattern.
    Load(Load),
    /// Changes the settings that are given.
    Configure(Settings),
    /// Brings back the cells, size, edge, rule and generation of a moment.
    Restore { seq: u64, generation: u64 },
    /// Makes a rectangle equal to a pattern, or empties it.
    Patch(Patch),
    /// Stops the jar and takes it to a later generation, however far. [`Command::jump`] makes one.
    #[non_exhaustive]
    Jump {
        #[cfg_attr(feature = "openapi", schema(maximum = 4_503_599_627_370_496_u64))]
        generation: u64,
    },
}

/// Makes a rectangle equal to a pattern, or empties it. On a torus it wraps.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Patch {
    /// The column of the rectangle's top-left cell, and of the pattern's origin.
    pub x: i64,
    /// Their row.
    pub y: i64,
    /// The rectangle's columns.
    #[cfg_attr(feature = "openapi", schema(minimum = 1, maximum = 16_384))]
    pub width: u32,
    /// The rectangle's rows.
    #[cfg_attr(feature = "openapi", schema(minimum = 1, maximum = 16_384))]
    pub height: u32,
    /// What the rectangle is to hold. Without it, nothing.
    pub pattern: Option<PatternSource>,
}

/// Replaces the cells with a soup. By default it is a random one that fills the jar.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Reseed {
    /// The side of a centred square, in place of the whole jar.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<u64>, minimum = 1))]
    pub size: Option<u32>,
    /// The share of live cells.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<f64>, default = 0.35, minimum = 0, maximum = 1))]
    pub ratio: f64,
    /// One seed always gives the same soup.
    #[cfg_attr(feature = "openapi", schema(maximum = 9_007_199_254_740_991_u64))]
    pub seed: Option<u64>,
}

/// Replaces the cells with a pattern.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Load {
    /// The new cells.
    pub pattern: PatternSource,
    /// The column of its origin. `x` and `y` come together or not at all.
    pub x: Option<i64>,
    /// The row of its origin.
    pub y: Option<i64>,
    /// Whether to enlarge a jar that is too small.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<bool>, default = false))]
    pub grow: bool,
    /// Whether to take the rule and the grid that the file names.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<bool>, default = true))]
    pub adopt: bool,
}

/// The settings that a `configure` changes. Only a keeper may change `policy`, `coloured` and `allowance`, or the `edge`
/// to or from a plane. A plane takes no `width` or `height`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Settings {
    #[cfg_attr(feature = "openapi", schema(minimum = 0.1, maximum = 1000))]
    pub rate: Option<f64>,
    #[cfg_attr(feature = "openapi", schema(minimum = 1, maximum = 16_384))]
    pub width: Option<u32>,
    #[cfg_attr(feature = "openapi", schema(minimum = 1, maximum = 16_384))]
    pub height: Option<u32>,
    pub edge: Option<Edge>,
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>, example = "B3/S23"))]
    pub rule: Option<Rule>,
    pub on_still: Option<OnStill>,
    pub on_stale: Option<OnStale>,
    pub policy: Option<Policy>,
    // These are left out where absent, since a server that does not know a field refuses it even as null.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coloured: Option<bool>,
    /// The cells a minute that one visitor may edit; 0 for no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowance: Option<u32>,
}

/// A pattern that has not been read yet: a matrix of 0 and 1, a string in any text format, or a library name.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum PatternSource {
    /// The text of a pattern file, or a name from the library.
    Text(String),
    /// A JSON array of rows, as it was sent.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Vec<u8>>))]
    Matrix(Box<RawValue>),
}

impl Command {
    /// Adds a pattern's live cells, with its origin at `x`, `y`.
    pub fn stamp(pattern: impl Into<PatternSource>, x: i64, y: i64) -> Command {
        Command::Stamp { pattern: pattern.into(), x, y }
    }

    /// Stops the jar and takes it to a later generation, however far.
    pub fn jump(generation: u64) -> Command {
        Command::Jump { generation }
    }

    /// This command, for when the jar is at exactly this generation. The connection's later commands wait behind it.
    ///
    /// Only `toggle`, `set`, `stamp`, `patch` and `stop` can be timed.
    pub fn at(self, generation: u64) -> Ask {
        Ask::Timed { at: generation, command: self }
    }
}

impl Default for Reseed {
    fn default() -> Reseed {
        Reseed { size: None, ratio: DEFAULT_RATIO, seed: None }
    }
}

impl Load {
    /// Adopts what the file names, places it as usual, and does not grow the jar.
    pub fn new(pattern: impl Into<PatternSource>) -> Load {
        Load { pattern: pattern.into(), x: None, y: None, grow: false, adopt: true }
    }
}

impl Patch {
    /// Empties the rectangle, unless it is given a pattern.
    pub fn new(x: i64, y: i64, width: u32, height: u32) -> Patch {
        Patch { x, y, width, height, pattern: None }
    }
}

impl PatternSource {
    /// The pattern as the bytes of a file.
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            PatternSource::Text(text) => text.as_bytes(),
            PatternSource::Matrix(json) => json.get().as_bytes(),
        }
    }
}

impl PartialEq for PatternSource {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl From<&str> for PatternSource {
    fn from(text: &str) -> Self {
        PatternSource::Text(text.to_owned())
    }
}

impl From<Command> for Ask {
    fn from(command: Command) -> Ask {
        Ask::Command(command)
    }
}

impl Request {
    /// The request as a client sends it.
    pub fn to_json(&self) -> String {
        super::to_json(self)
    }
}

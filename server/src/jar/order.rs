//! A command made ready for the jar: its pattern read, its moment fetched and its seed drawn.

use std::sync::Arc;

use bytes::Bytes;
use lifejar_engine::format::{self, Limits, Pattern, ReadError};
use lifejar_engine::{Edge, Rule, Shape};
use lifejar_protocol::{Action, MAX_SEED, Moment, Reseed, Settings};
use serde::{Deserialize, Serialize};

use super::Cells;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Order {
    Toggle { x: i64, y: i64 },
    Set { cells: Vec<(i64, i64)>, alive: bool },
    Stamp { pattern_file: PatternFile, x: i64, y: i64 },
    Start,
    Stop,
    Step { count: u32 },
    Clear,
    Reseed { size: Option<u32>, ratio: f64, seed: u64 },
    Load(Box<LoadOrder>),
    Configure(#[serde(with = "super::as_json")] Settings),
    Restore { from: Moment, shape: Shape, cells: Cells },
}

/// A pattern and the file that it was read from. It travels between nodes as the file.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Bytes", try_from = "Bytes")]
pub struct PatternFile {
    pub pattern: Arc<Pattern>,
    file: Bytes,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoadOrder {
    pub pattern_file: PatternFile,
    /// Where the origin goes, if not where the pattern puts it.
    pub at: Option<(i64, i64)>,
    pub grow: bool,
    /// Whether the file's own position counts.
    pub adopt: bool,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub edge: Option<Edge>,
    pub rule: Option<Rule>,
}

impl PatternFile {
    pub fn read(file: Bytes, limits: &Limits) -> Result<PatternFile, ReadError> {
        Ok(PatternFile { pattern: Arc::new(format::read(&file, limits)?), file })
    }
}

impl From<PatternFile> for Bytes {
    fn from(pattern_file: PatternFile) -> Bytes {
        pattern_file.file
    }
}

impl TryFrom<Bytes> for PatternFile {
    type Error = ReadError;

    /// The node that forwards it has held it to its sender's limits.
    fn try_from(file: Bytes) -> Result<PatternFile, ReadError> {
        PatternFile::read(file, &Limits::new(u64::MAX))
    }
}

impl LoadOrder {
    /// With `adopt`, it takes the rule and the grid that the file names.
    pub fn new(pattern_file: PatternFile, at: Option<(i64, i64)>, grow: bool, adopt: bool) -> LoadOrder {
        let (grid, rule) =
            if adopt { (pattern_file.pattern.grid(), pattern_file.pattern.rule()) } else { (None, None) };
        let (width, height) = grid.map(|grid| (grid.width, grid.height)).unzip();
        LoadOrder { pattern_file, at, grow, adopt, width, height, edge: grid.map(|grid| grid.edge), rule }
    }
}

/// Who gives an order, and how far they may go.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sender {
    pub name: Option<String>,
    pub keeper: bool,
    /// The most cells that they may grow the jar to.
    pub most_cells: u64,
}

impl Sender {
    /// The server itself.
    pub const SERVER: Sender = Sender { name: None, keeper: true, most_cells: u64::MAX };
}

impl Order {
    /// Draws a seed where none is given.
    pub fn reseed(Reseed { size, ratio, seed, .. }: Reseed) -> Order {
        Order::Reseed { size, ratio, seed: seed.unwrap_or_else(|| rand::random_range(0..=MAX_SEED)) }
    }

    pub fn action(&self) -> Action {
        match self {
            Order::Toggle { .. } => Action::Toggle,
            Order::Set { .. } => Action::Set,
            Order::Stamp { .. } => Action::Stamp,
            Order::Start => Action::Start,
            Order::Stop => Action::Stop,
            Order::Step { .. } => Action::Step,
            Order::Clear => Action::Clear,
            Order::Reseed { .. } => Action::Reseed,
            Order::Load(_) => Action::Load,
            Order::Configure(_) => Action::Configure,
            Order::Restore { .. } => Action::Restore,
        }
    }

    /// Whether obeying it takes no time to speak of, in a jar of this many cells.
    pub fn is_light(&self, area: u64) -> bool {
        match self {
            Order::Toggle { .. } | Order::Start | Order::Stop => true,
            Order::Set { cells, .. } => cells.len() < 10_000,
            Order::Stamp { pattern_file, .. } => pattern_file.pattern.width().max(pattern_file.pattern.height()) < 512,
            Order::Step { count } => area * u64::from(*count) < 1 << 22,
            _ => false,
        }
    }
}

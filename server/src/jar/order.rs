//! A command made ready for the jar: its pattern read and its seed drawn.

use std::sync::Arc;

use bytes::Bytes;
use lifejar_engine::format::{self, Limits, Pattern, ReadError};
use lifejar_engine::{Edge, Rule, Shape};
use lifejar_protocol::{Action, Find, Moment, Refusal, Reseed, Settings};
use serde::{Deserialize, Serialize};

use super::{Contents, Jar, Landing};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Order {
    Toggle {
        x: i64,
        y: i64,
    },
    Set {
        cells: Vec<(i64, i64)>,
        alive: bool,
    },
    Stamp {
        pattern_file: ParsedFile,
        x: i64,
        y: i64,
    },
    Start,
    Stop,
    Step {
        count: u32,
    },
    Clear,
    Reseed {
        size: Option<u32>,
        ratio: f64,
        seed: u64,
    },
    Load(Box<LoadOrder>),
    Configure(#[serde(with = "super::as_json")] Settings),
    Restore {
        from: Moment,
        /// Filled in by the jar's owner. It stays `None` if there is no such moment.
        #[serde(skip)]
        past: Option<Past>,
    },
    Patch(Box<PatchOrder>),
    Jump {
        generation: u64,
        /// Filled in by the jar's owner.
        #[serde(skip)]
        landing: Option<Box<Result<Landing, Refusal>>>,
    },
    /// From the server alone: give a stale jar a small pattern, and let it run.
    Sow {
        seed: u64,
    },
    /// From the server alone, and not a command: keep this among the jar's finds.
    Keep(#[serde(with = "super::as_json")] Box<Find>),
}

/// What a `restore` brings back of a moment.
#[derive(Clone, Debug)]
pub struct Past {
    pub shape: Shape,
    pub cells: Contents,
}

impl Past {
    pub fn of(jar: &Jar) -> Past {
        Past { shape: jar.shape(), cells: Contents::of(jar.world()) }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PatchOrder {
    pub x: i64,
    pub y: i64,
    pub width: u32,
    pub height: u32,
    pub pattern_file: Option<ParsedFile>,
}

impl PatchOrder {
    pub fn area(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }
}

/// A pattern and the file that it was read from. It travels between nodes as the file.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Bytes", try_from = "Bytes")]
pub struct ParsedFile {
    pub pattern: Arc<Pattern>,
    pub file: Bytes,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoadOrder {
    pub pattern_file: ParsedFile,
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

impl ParsedFile {
    pub fn read(file: Bytes, limits: &Limits) -> Result<ParsedFile, ReadError> {
        Ok(ParsedFile { pattern: Arc::new(format::read(&file, limits)?), file })
    }
}

impl From<ParsedFile> for Bytes {
    fn from(pattern_file: ParsedFile) -> Bytes {
        pattern_file.file
    }
}

impl TryFrom<Bytes> for ParsedFile {
    type Error = ReadError;

    /// The node that forwards it has held it to its sender's limits.
    fn try_from(file: Bytes) -> Result<ParsedFile, ReadError> {
        ParsedFile::read(file, &Limits::new(u64::MAX))
    }
}

impl LoadOrder {
    /// With `adopt`, it takes the rule and the grid that the file names.
    pub fn new(pattern_file: ParsedFile, at: Option<(i64, i64)>, grow: bool, adopt: bool) -> LoadOrder {
        let (grid, rule) =
            if adopt { (pattern_file.pattern.grid(), pattern_file.pattern.rule()) } else { (None, None) };
        let (width, height) = grid.map(|grid| (grid.width, grid.height)).unzip();
        LoadOrder { pattern_file, at, grow, adopt, width, height, edge: grid.map(|grid| grid.edge), rule }
    }
}

impl Order {
    /// `random` is the seed where the command names none.
    pub fn reseed(Reseed { size, ratio, seed, .. }: Reseed, random: u64) -> Order {
        Order::Reseed { size, ratio, seed: seed.unwrap_or(random) }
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
            Order::Patch(_) => Action::Patch,
            Order::Jump { .. } => Action::Jump,
            Order::Sow { .. } => Action::Sow,
            Order::Keep(_) => Action::Find,
        }
    }

    /// What it takes from its sender's allowance, if it is an edit.
    pub fn edited_cells(&self) -> Option<u64> {
        match self {
            Order::Toggle { .. } => Some(1),
            Order::Set { cells, .. } => Some(cells.len() as u64),
            Order::Stamp { pattern_file, .. } => Some(pattern_file.pattern.population()),
            Order::Patch(patch) => Some(patch.area()),
            _ => None,
        }
    }

    /// Whether obeying it takes well under a millisecond, in a jar that steps this many cells.
    pub fn is_light(&self, stepped_cells: u64) -> bool {
        match self {
            Order::Toggle { .. } | Order::Start | Order::Stop | Order::Keep(_) => true,
            Order::Set { cells, .. } => cells.len() <= 2000,
            Order::Stamp { pattern_file, .. } => pattern_file.pattern.width().max(pattern_file.pattern.height()) <= 128,
            Order::Patch(patch) => {
                patch.width.max(patch.height) <= 128
                    && patch.pattern_file.as_ref().is_none_or(|file| file.file.len() <= 4096)
            }
            Order::Step { count } => stepped_cells * u64::from(*count) <= 1 << 20,
            Order::Reseed { size: Some(257..), .. } => false,
            Order::Clear | Order::Reseed { .. } => stepped_cells <= 1 << 16,
            Order::Configure(new) => {
                (new.width, new.height, new.edge, new.rule, new.coloured) == (None, None, None, None, None)
            }
            Order::Load(_) | Order::Restore { .. } | Order::Jump { .. } | Order::Sow { .. } => false,
        }
    }
}

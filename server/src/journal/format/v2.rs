//! Version 2 of the stored format, and how version 1 becomes it: every cell is wild, and colours are switched on.
//!
//! Whatever is one of a few words is stored as the word that the protocol has for it, so more words need no new version.
//! It has been released, so only a new last variant may be added to it; `v2.hex` holds it to that.

use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::v1;
pub use super::v1::Moment;

#[derive(Serialize, Deserialize)]
pub struct Batch {
    pub time: u64,
    pub reserved: u64,
    pub head: Moment,
    pub population: u64,
    pub checksum: u32,
    pub colour_checksum: u32,
    pub keeper: KeeperMoments,
    pub records: Vec<Record>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct KeeperMoments {
    pub command: Option<Moment>,
    pub work: Option<Moment>,
}

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    pub reserved: u64,
    pub keeper: KeeperMoments,
    pub moment: Moment,
    pub shape: Shape,
    pub tuning: Tuning,
    pub motion: Motion,
    pub cells: Vec<Region>,
    pub finds: Vec<Find>,
}

/// New variants go at the end, here and in [`Change`] and [`Cells`].
#[derive(Serialize, Deserialize)]
pub enum Record {
    Command { before: Moment, time: u64, actor: Option<String>, colour: u8, change: Change, is_mass_erase: bool },
    Rested { at: Moment, time: u64, extinct: bool },
    Found { at: Moment, find: Find },
    Outgrown { at: Moment, time: u64 },
}

#[derive(Serialize, Deserialize)]
pub enum Change {
    Toggle { x: u32, y: u32 },
    Set { cells: Arc<[(u32, u32)]>, alive: bool },
    Stamp { cells: Cells, x: u32, y: u32, name: Option<String> },
    Start,
    Stop,
    Step { count: u32 },
    Clear,
    Reseed { width: u32, height: u32, ratio: f64, seed: u64 },
    Load { shape: Shape, cells: Vec<Region>, name: Option<String> },
    Configure { shape: Shape, tuning: Tuning, was: Box<(Shape, Tuning)> },
    Restore { from: Moment, shape: Shape, cells: Vec<Region> },
    Resume { seq: u64 },
    Patch { cells: Cells, x: u32, y: u32, population: u64 },
    Sow { cells: Cells, x: u32, y: u32, name: Option<String> },
    Jump { generation: u64, cells: Vec<Region> },
}

#[derive(Serialize, Deserialize)]
pub enum Motion {
    Running,
    Stopped { rested: bool, untouched: bool },
    Outgrown,
}

#[derive(Serialize, Deserialize)]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub cells: Cells,
}

#[derive(Serialize, Deserialize)]
pub enum Cells {
    /// As `pack_cells`, `pack_colours` and `pack_dying` of `lifejar_protocol` write them.
    Dense { width: u32, height: u32, packed: Bytes, colours: Bytes, dying: Bytes },
}

#[derive(Serialize, Deserialize)]
pub struct Shape {
    pub width: u32,
    pub height: u32,
    pub edge: String,
    pub rule: String,
}

#[derive(Serialize, Deserialize)]
pub struct Tuning {
    pub rate: f64,
    pub policy: String,
    pub on_still: String,
    pub on_stale: String,
    pub coloured: bool,
    pub allowance: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Find {
    pub apgcode: String,
    pub name: Option<String>,
    pub kind: String,
    pub period: u64,
    pub colour: u8,
    pub moment: Moment,
    pub time: u64,
    /// `x`, `y`, `width` and `height`.
    pub place: [u32; 4],
}

impl From<v1::Batch> for Batch {
    fn from(v1::Batch { time, reserved, head, population, checksum, records }: v1::Batch) -> Batch {
        let records = records.into_iter().map(Record::from).collect();
        Batch {
            time,
            reserved,
            head,
            population,
            checksum,
            colour_checksum: 0,
            keeper: KeeperMoments::default(),
            records,
        }
    }
}

impl From<v1::Checkpoint> for Checkpoint {
    fn from(v1::Checkpoint { reserved, moment, shape, tuning, motion, cells }: v1::Checkpoint) -> Checkpoint {
        Checkpoint {
            reserved,
            keeper: KeeperMoments::default(),
            moment,
            shape: shape.into(),
            tuning: tuning.into(),
            motion: match motion {
                v1::Motion::Running => Motion::Running,
                v1::Motion::Stopped { rested, untouched } => Motion::Stopped { rested, untouched },
            },
            cells: whole(cells),
            finds: Vec::new(),
        }
    }
}

impl From<v1::Record> for Record {
    fn from(record: v1::Record) -> Record {
        match record {
            v1::Record::Command { before, time, actor, change } => {
                Record::Command { before, time, actor, colour: 0, change: change.into(), is_mass_erase: false }
            }
            v1::Record::Rested { at, time, extinct } => Record::Rested { at, time, extinct },
        }
    }
}

impl From<v1::Change> for Change {
    fn from(change: v1::Change) -> Change {
        match change {
            v1::Change::Toggle { x, y } => Change::Toggle { x, y },
            v1::Change::Set { cells, alive } => Change::Set { cells: cells.into(), alive },
            v1::Change::Stamp { cells, x, y, name } => Change::Stamp { cells: cells.into(), x, y, name },
            v1::Change::Start => Change::Start,
            v1::Change::Stop => Change::Stop,
            v1::Change::Step { count } => Change::Step { count },
            v1::Change::Clear => Change::Clear,
            v1::Change::Reseed { width, height, ratio, seed } => Change::Reseed { width, height, ratio, seed },
            v1::Change::Load { shape, cells, name } => Change::Load { shape: shape.into(), cells: whole(cells), name },
            v1::Change::Configure { shape, tuning, was } => {
                let was = Box::new((was.0.into(), was.1.into()));
                Change::Configure { shape: shape.into(), tuning: tuning.into(), was }
            }
            v1::Change::Restore { from, shape, cells } => {
                Change::Restore { from, shape: shape.into(), cells: whole(cells) }
            }
            v1::Change::Resume { seq } => Change::Resume { seq },
        }
    }
}

fn whole(cells: v1::Cells) -> Vec<Region> {
    vec![Region { x: 0, y: 0, cells: cells.into() }]
}

impl From<v1::Cells> for Cells {
    fn from(v1::Cells { width, height, packed }: v1::Cells) -> Cells {
        Cells::Dense { width, height, packed, colours: Bytes::new(), dying: Bytes::new() }
    }
}

impl From<v1::Shape> for Shape {
    fn from(v1::Shape { width, height, edge, rule }: v1::Shape) -> Shape {
        let edge = match edge {
            v1::Edge::Torus => "torus",
            v1::Edge::Dead => "dead",
        };
        Shape { width, height, edge: edge.into(), rule }
    }
}

impl From<v1::Tuning> for Tuning {
    fn from(v1::Tuning { rate, policy, on_still, on_stale }: v1::Tuning) -> Tuning {
        let policy = match policy {
            v1::Policy::Open => "open",
            v1::Policy::Draw => "draw",
            v1::Policy::Watch => "watch",
        };
        let on_still = match on_still {
            v1::OnStill::Stop => "stop",
            v1::OnStill::Continue => "continue",
        };
        let on_stale = match on_stale {
            v1::OnStale::Keep => "keep",
            v1::OnStale::Reseed => "reseed",
        };
        Tuning {
            rate,
            policy: policy.into(),
            on_still: on_still.into(),
            on_stale: on_stale.into(),
            coloured: true,
            allowance: 0,
        }
    }
}

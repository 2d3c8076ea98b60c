//! Version 1 of the stored format. It has been released, so nothing here may ever change.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct Batch {
    pub time: u64,
    pub reserved: u64,
    pub head: Moment,
    pub population: u64,
    pub checksum: u32,
    pub records: Vec<Record>,
}

#[derive(Deserialize)]
pub struct Checkpoint {
    pub reserved: u64,
    pub moment: Moment,
    pub shape: Shape,
    pub tuning: Tuning,
    pub motion: Motion,
    pub cells: Cells,
}

#[derive(Deserialize)]
pub enum Record {
    Command { before: Moment, time: u64, actor: Option<String>, change: Change },
    Rested { at: Moment, time: u64, extinct: bool },
}

#[derive(Deserialize)]
pub enum Change {
    Toggle { x: u32, y: u32 },
    Set { cells: Vec<(u32, u32)>, alive: bool },
    Stamp { cells: Cells, x: u32, y: u32, name: Option<String> },
    Start,
    Stop,
    Step { count: u32 },
    Clear,
    Reseed { width: u32, height: u32, ratio: f64, seed: u64 },
    Load { shape: Shape, cells: Cells, name: Option<String> },
    Configure { shape: Shape, tuning: Tuning, was: (Shape, Tuning) },
    Restore { from: Moment, shape: Shape, cells: Cells },
    Resume { seq: u64 },
}

/// `packed` is as `lifejar_protocol::pack_cells` writes it.
#[derive(Deserialize)]
pub struct Cells {
    pub width: u32,
    pub height: u32,
    pub packed: Bytes,
}

#[derive(Deserialize)]
pub struct Shape {
    pub width: u32,
    pub height: u32,
    pub edge: Edge,
    pub rule: String,
}

#[derive(Deserialize)]
pub struct Tuning {
    pub rate: f64,
    pub policy: Policy,
    pub on_still: OnStill,
    pub on_stale: OnStale,
}

#[derive(Deserialize)]
pub enum Edge {
    Torus,
    Dead,
}

#[derive(Deserialize)]
pub enum Policy {
    Open,
    Draw,
    Watch,
}

#[derive(Deserialize)]
pub enum OnStill {
    Stop,
    Continue,
}

#[derive(Deserialize)]
pub enum OnStale {
    Keep,
    Reseed,
}

#[derive(Serialize, Deserialize)]
pub struct Moment {
    pub seq: u64,
    pub generation: u64,
}

#[derive(Serialize, Deserialize)]
pub enum Motion {
    Running,
    Stopped { rested: bool, untouched: bool },
}

//! What happened to a jar, with nothing left to chance.
//!
//! `journal::format` has the stored form of these types. A record is cheap to clone.

use std::sync::Arc;

use lifejar_engine::{Colour, Shape};
use lifejar_protocol::{Find, Moment, OnStale, OnStill, Policy};

use super::{Cells, Contents};

#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Command(CommandRecord),
    /// The jar stopped by itself.
    Rested {
        at: Moment,
        time: u64,
        extinct: bool,
    },
    /// A plane stopped at its limit.
    Outgrown {
        at: Moment,
        time: u64,
    },
    /// A rare object was seen, a little before `at`.
    Found {
        at: Moment,
        find: Arc<Find>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct CommandRecord {
    pub before: Moment,
    /// Milliseconds since 1970.
    pub time: u64,
    /// `None` for the server itself.
    pub actor: Option<String>,
    /// What the cells that it brings to life take.
    pub colour: Colour,
    pub change: Change,
    /// It is an edit that killed so many cells that it can be undone.
    pub is_mass_erase: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Toggle {
        x: u32,
        y: u32,
    },
    Set {
        cells: Arc<[(u32, u32)]>,
        alive: bool,
    },
    Stamp {
        cells: Cells,
        x: u32,
        y: u32,
        name: Option<String>,
    },
    Start,
    Stop,
    Step {
        count: u32,
    },
    Clear,
    Reseed {
        width: u32,
        height: u32,
        ratio: f64,
        seed: u64,
    },
    Load {
        shape: Shape,
        cells: Contents,
        name: Option<String>,
    },
    Configure {
        shape: Shape,
        tuning: Tuning,
        was: Box<(Shape, Tuning)>,
    },
    Restore {
        from: Moment,
        shape: Shape,
        cells: Contents,
    },
    /// The cells are the whole rectangle.
    Patch {
        cells: Cells,
        x: u32,
        y: u32,
        population: u64,
    },
    /// A stamp by the server, which also lets the jar run.
    Sow {
        cells: Cells,
        x: u32,
        y: u32,
        name: Option<String>,
    },
    /// It holds its result, so that a replay never has to work that out.
    Jump {
        generation: u64,
        cells: Contents,
    },
    /// After a crash or a takeover, `seq` jumps past every number that a client may have seen.
    Resume {
        seq: u64,
    },
}

/// The settings that do not affect which cells live.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    pub rate: f64,
    pub policy: Policy,
    pub on_still: OnStill,
    pub on_stale: OnStale,
    pub coloured: bool,
    /// The cells a minute that one visitor may edit; 0 for no limit.
    pub allowance: u32,
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning {
            rate: 10.0,
            policy: Policy::Open,
            on_still: OnStill::Stop,
            on_stale: OnStale::Keep,
            coloured: true,
            allowance: 0,
        }
    }
}

impl Record {
    /// Takes a jar on to a later `seq`, and changes nothing else.
    pub fn resume(before: Moment, seq: u64, time: u64) -> Record {
        let change = Change::Resume { seq };
        Record::Command(CommandRecord { before, time, actor: None, colour: Colour::WILD, change, is_mass_erase: false })
    }

    pub fn before(&self) -> Moment {
        match self {
            Record::Command(command) => command.before,
            Record::Rested { at, .. } | Record::Outgrown { at, .. } | Record::Found { at, .. } => *at,
        }
    }

    pub fn after(&self) -> Moment {
        let Moment { seq, generation } = self.before();
        let (seq, generation) = match self.change() {
            None => (seq, generation),
            Some(Change::Resume { seq }) => (*seq, generation),
            Some(Change::Step { count }) => (seq + 1, generation + u64::from(*count)),
            Some(Change::Clear | Change::Reseed { .. } | Change::Load { .. }) => (seq + 1, 0),
            Some(Change::Restore { from, .. }) => (seq + 1, from.generation),
            Some(Change::Jump { generation, .. }) => (seq + 1, *generation),
            Some(_) => (seq + 1, generation),
        };
        Moment { seq, generation }
    }

    pub fn change(&self) -> Option<&Change> {
        match self {
            Record::Command(command) => Some(&command.change),
            Record::Rested { .. } | Record::Outgrown { .. } | Record::Found { .. } => None,
        }
    }

    /// Whether the cells after it have nothing to do with those before.
    pub fn replaces_cells(&self) -> bool {
        matches!(
            self.change(),
            Some(
                Change::Clear
                    | Change::Reseed { .. }
                    | Change::Load { .. }
                    | Change::Restore { .. }
                    | Change::Jump { .. }
            )
        )
    }

    /// The moment to restore in order to take it back, where it destroyed something.
    pub fn undo(&self) -> Option<Moment> {
        let reshapes = matches!(self.change(), Some(Change::Configure { shape, was, .. }) if *shape != was.0);
        let erases = matches!(self, Record::Command(command) if command.is_mass_erase);
        (reshapes || erases || self.replaces_cells()).then(|| self.before())
    }

    /// Roughly how much memory it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Record>()
            + match self.change() {
                Some(Change::Set { cells, .. }) => size_of_val(&cells[..]),
                Some(Change::Stamp { cells, .. } | Change::Patch { cells, .. } | Change::Sow { cells, .. }) => {
                    cells.bytes()
                }
                Some(Change::Load { cells, .. } | Change::Restore { cells, .. } | Change::Jump { cells, .. }) => {
                    cells.bytes()
                }
                _ => 0,
            }
    }
}

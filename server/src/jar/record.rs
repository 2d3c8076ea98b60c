//! What happened to a jar, with nothing left to chance.
//!
//! `journal::format` has the stored form of these types. A record is cheap to clone.

use std::sync::Arc;

use lifejar_engine::{Colour, Shape};
use lifejar_protocol::{Action, Event, Find, Moment, OnStale, OnStill, Policy};

use super::Cells;

#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Command(CommandRecord),
    /// The jar stopped by itself.
    Rested {
        at: Moment,
        time: u64,
        extinct: bool,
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
        cells: Cells,
        name: Option<String>,
    },
    Configure {
        shape: Shape,
        tuning: Tuning,
        was: (Shape, Tuning),
    },
    Restore {
        from: Moment,
        shape: Shape,
        cells: Cells,
    },
    /// The cells are the whole rectangle.
    Patch {
        cells: Cells,
        x: u32,
        y: u32,
    },
    /// A stamp by the server, which also lets the jar run.
    Sow {
        cells: Cells,
        x: u32,
        y: u32,
        name: Option<String>,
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
    pub fn before(&self) -> Moment {
        match self {
            Record::Command(command) => command.before,
            Record::Rested { at, .. } | Record::Found { at, .. } => *at,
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
            Some(_) => (seq + 1, generation),
        };
        Moment { seq, generation }
    }

    pub fn change(&self) -> Option<&Change> {
        match self {
            Record::Command(command) => Some(&command.change),
            Record::Rested { .. } | Record::Found { .. } => None,
        }
    }

    /// Whether the cells after it have nothing to do with those before.
    pub fn replaces_cells(&self) -> bool {
        matches!(
            self.change(),
            Some(Change::Clear | Change::Reseed { .. } | Change::Load { .. } | Change::Restore { .. })
        )
    }

    /// The moment to restore in order to take it back, where it destroyed something.
    pub fn undo(&self) -> Option<Moment> {
        let reshapes = matches!(self.change(), Some(Change::Configure { shape, was, .. }) if *shape != was.0);
        (reshapes || self.replaces_cells()).then(|| self.before())
    }

    /// Roughly how much memory it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Record>()
            + match self.change() {
                Some(Change::Set { cells, .. }) => size_of_val(&cells[..]),
                Some(
                    Change::Stamp { cells, .. }
                    | Change::Patch { cells, .. }
                    | Change::Sow { cells, .. }
                    | Change::Load { cells, .. }
                    | Change::Restore { cells, .. },
                ) => cells.bytes(),
                _ => 0,
            }
    }

    /// How the log and the timeline tell of it.
    pub fn event(&self) -> Option<Event> {
        let command = match *self {
            Record::Rested { at, time, extinct } => {
                return Some(Event::new(at, time, if extinct { Action::Extinct } else { Action::Still }));
            }
            Record::Found { ref find, .. } => {
                let mut event = Event::new(find.moment, find.time, Action::Find);
                event.detail = Some(find.name.as_ref().unwrap_or(&find.apgcode).clone());
                event.colour = find.colour;
                event.find = Some(Find::clone(find));
                return Some(event);
            }
            Record::Command(ref command) => command,
        };
        let (action, detail) = match &command.change {
            Change::Toggle { x, y } => (Action::Toggle, Some(format!("{x}, {y}"))),
            Change::Set { cells, .. } => (Action::Set, Some(cells.len().to_string())),
            Change::Stamp { name, .. } => (Action::Stamp, name.clone()),
            Change::Start => (Action::Start, None),
            Change::Stop => (Action::Stop, None),
            Change::Step { count } => (Action::Step, Some(count.to_string())),
            Change::Clear => (Action::Clear, None),
            Change::Reseed { seed, .. } => (Action::Reseed, Some(seed.to_string())),
            Change::Load { name, .. } => (Action::Load, name.clone()),
            Change::Configure { shape, tuning, was } => (Action::Configure, differences(*was, (*shape, *tuning))),
            Change::Restore { from, .. } => (Action::Restore, Some(from.generation.to_string())),
            Change::Patch { cells, .. } => (Action::Patch, Some(format!("{}×{}", cells.width, cells.height))),
            Change::Sow { name, .. } => (Action::Sow, name.clone()),
            Change::Resume { .. } => return None,
        };
        let mut event = Event::new(self.after(), command.time, action);
        event.actor = command.actor.clone();
        event.colour = command.colour;
        event.detail = detail;
        event.undo = self.undo();
        Some(event)
    }
}

/// Such as `rate 30, rule B36/S23`.
fn differences(old: (Shape, Tuning), new: (Shape, Tuning)) -> Option<String> {
    let words = |(shape, tuning): (Shape, Tuning)| {
        [
            format!("rate {}", tuning.rate),
            format!("size {}×{}", shape.width, shape.height),
            format!("edge {}", shape.edge),
            format!("rule {}", shape.rule),
            format!("policy {}", tuning.policy),
            format!("on_still {}", tuning.on_still),
            format!("on_stale {}", tuning.on_stale),
            format!("coloured {}", tuning.coloured),
            format!("allowance {}", tuning.allowance),
        ]
    };
    let old = words(old);
    let changed: Vec<String> = words(new).into_iter().filter(|word| !old.contains(word)).collect();
    (!changed.is_empty()).then(|| changed.join(", "))
}

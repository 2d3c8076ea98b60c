//! The messages of the [feeds](crate::Feed). Names and details come from visitors: show them as text.
#![allow(missing_docs)]

use lifejar_engine::analysis::Mood;
use serde::{Deserialize, Serialize};

use crate::{Action, Moment, Visitor};

/// Who is here.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Presence {
    pub count: u64,
    /// Up to 50 of them.
    pub visitors: Vec<Visitor>,
}

/// Where visitors point and poke: a sample of up to 16 of each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hands {
    /// Those that moved lately. Replaces the previous list.
    pub cursors: Vec<Hand>,
    /// Those made since the previous message.
    pub pokes: Vec<Hand>,
}

/// A visitor's cursor or poke.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hand {
    pub id: u64,
    pub name: String,
    pub x: u32,
    pub y: u32,
}

/// What happened, oldest first: recent events on joining, then each new one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Log {
    pub entries: Vec<Event>,
}

/// One entry of the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Event {
    pub seq: u64,
    pub generation: u64,
    /// Milliseconds since 1970.
    pub time: u64,
    /// Null where the jar acted by itself.
    pub actor: Option<String>,
    pub action: Action,
    pub detail: Option<String>,
    /// The moment before, where the event replaced the cells.
    pub undo: Option<Moment>,
}

/// How the jar is doing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Vitals {
    pub seq: u64,
    pub generation: u64,
    pub population: u64,
    pub mood: Mood,
    /// Cells born in one generation.
    pub births: u64,
    /// Cells that die in one generation.
    pub deaths: u64,
    /// Once the whole jar repeats.
    pub period: Option<u64>,
    /// Whether only ash and stray spaceships are left.
    pub stale: bool,
    /// The population once a second, oldest first; up to 120.
    pub history: Vec<u64>,
    /// How soon the jar will reseed itself.
    pub reseed_in_ms: Option<u64>,
}

impl Presence {
    pub fn new(count: u64, visitors: Vec<Visitor>) -> Presence {
        Presence { count, visitors }
    }
}

impl Hands {
    pub fn new(cursors: Vec<Hand>, pokes: Vec<Hand>) -> Hands {
        Hands { cursors, pokes }
    }
}

impl Hand {
    pub fn new(id: u64, name: impl Into<String>, x: u32, y: u32) -> Hand {
        Hand { id, name: name.into(), x, y }
    }
}

impl Log {
    pub fn new(entries: Vec<Event>) -> Log {
        Log { entries }
    }
}

impl Event {
    /// An event with no actor, detail or undo.
    pub fn new(Moment { seq, generation }: Moment, time: u64, action: Action) -> Event {
        Event { seq, generation, time, actor: None, action, detail: None, undo: None }
    }
}

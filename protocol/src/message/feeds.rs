//! The messages of the [feeds](crate::Feed). Names and details come from visitors: show them as text.
#![allow(missing_docs)]

use lifejar_engine::analysis::{Kind, Mood};
use lifejar_engine::{Colour, Rect};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Action, Moment, Sign, Visitor};

/// Who is here.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Presence {
    pub count: u64,
    /// Up to 50 of them.
    pub visitors: Vec<Visitor>,
    /// How many of them all have each colour, wild first.
    #[serde(default)]
    pub players: Vec<u64>,
}

/// Where visitors point and poke: a sample of up to 16 of each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hands {
    /// Those that moved lately. Replaces the previous list.
    pub cursors: Vec<Hand>,
    /// Those made since the previous message.
    pub pokes: Vec<Hand>,
    /// Those made since the previous message.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub signs: Vec<ShownSign>,
    /// Up to 8 that are being made. Replaces the previous list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sketches: Vec<ShownSketch>,
}

/// A visitor's cursor or poke.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hand {
    pub id: u64,
    pub name: String,
    pub x: u32,
    pub y: u32,
    #[serde(default, deserialize_with = "super::or_default")]
    pub colour: Colour,
}

/// A sign that a visitor has made at a cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShownSign {
    #[serde(flatten)]
    pub hand: Hand,
    pub sign: Sign,
}

/// A stroke or a pattern that its maker has not sent as a command yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sketch {
    /// Up to [`MAX_SKETCH_CELLS`](crate::MAX_SKETCH_CELLS).
    pub cells: Vec<(u32, u32)>,
    /// False for an eraser's stroke.
    pub alive: bool,
    /// Where it lies, for one with too many cells to list.
    pub outline: Option<Rect>,
}

/// A visitor's sketch, as others see it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShownSketch {
    pub id: u64,
    pub name: String,
    #[serde(default, deserialize_with = "super::or_default")]
    pub colour: Colour,
    #[serde(flatten)]
    pub sketch: Sketch,
}

/// How many live cells each colour has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    pub seq: u64,
    pub generation: u64,
    /// By colour, wild first.
    pub tally: Vec<u64>,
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
    /// What `detail` says, and more, by name: for a program to word in its own way.
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub values: Map<String, Value>,
    /// The moment before, where the event replaced the cells or erased many.
    pub undo: Option<Moment>,
    /// The actor's, the finder's, or the one that has taken the lead.
    #[serde(default, deserialize_with = "super::or_default")]
    pub colour: Colour,
    /// With the action `find`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub find: Option<Find>,
}

/// An object that is rare in soups, where and when it first appeared in a jar.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Find {
    pub apgcode: String,
    /// Its name in the library.
    pub name: Option<String>,
    pub kind: Kind,
    pub period: u64,
    /// The commonest among its cells.
    #[serde(default, deserialize_with = "super::or_default")]
    pub colour: Colour,
    #[serde(flatten)]
    pub moment: Moment,
    /// Milliseconds since 1970.
    pub time: u64,
    /// On a torus this may run past the right or bottom edge, and then wraps.
    #[serde(flatten)]
    pub place: Rect,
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
        Presence { count, visitors, players: Vec::new() }
    }
}

impl Hands {
    pub fn new(cursors: Vec<Hand>, pokes: Vec<Hand>) -> Hands {
        Hands { cursors, pokes, signs: Vec::new(), sketches: Vec::new() }
    }
}

impl Hand {
    pub fn new(id: u64, name: impl Into<String>, x: u32, y: u32) -> Hand {
        Hand { id, name: name.into(), x, y, colour: Colour::WILD }
    }
}

impl ShownSign {
    pub fn new(hand: Hand, sign: Sign) -> ShownSign {
        ShownSign { hand, sign }
    }
}

impl Sketch {
    /// Cells that would be brought to life, with no outline.
    pub fn new(cells: Vec<(u32, u32)>) -> Sketch {
        Sketch { cells, alive: true, outline: None }
    }

    /// Whether there is nothing to show, which is how a sketch is taken away.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty() && self.outline.is_none()
    }
}

impl ShownSketch {
    pub fn new(maker: &Visitor, sketch: Sketch) -> ShownSketch {
        ShownSketch { id: maker.id, name: maker.name.clone(), colour: maker.colour, sketch }
    }
}

impl Tally {
    pub fn new(Moment { seq, generation }: Moment, tally: impl Into<Vec<u64>>) -> Tally {
        Tally { seq, generation, tally: tally.into() }
    }
}

impl Find {
    /// A wild find with no name, whose kind and period are yet to be given.
    pub fn new(apgcode: impl Into<String>, moment: Moment, time: u64, place: Rect) -> Find {
        Find {
            apgcode: apgcode.into(),
            name: None,
            kind: Kind::Unknown,
            period: 0,
            colour: Colour::WILD,
            moment,
            time,
            place,
        }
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
        Event {
            seq,
            generation,
            time,
            actor: None,
            action,
            detail: None,
            values: Map::new(),
            undo: None,
            colour: Colour::WILD,
            find: None,
        }
    }
}

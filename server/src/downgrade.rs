//! The one place where what a jar shows is turned into what a client's protocol can read.
//!
//! A client of protocol 1 fails on a value that it does not know. The values that it does know are listed here, so
//! whatever is added elsewhere gets a stand-in without anyone having to think of it.

use std::collections::BTreeMap;

use lifejar_engine::{Colours, Edge, MAX_SIDE, Rect, Rule, Shape, World};
use lifejar_protocol::{
    Action, ColouredPicture, Event, OnStale, OnStill, Picture, Policy, Stamp, Status, StopReason, Version,
};
use serde::Serialize;
use serde_json::{Value, json};

use crate::why::Why;

/// A setting of which protocol 1 knows only some values.
pub trait Setting: Copy + PartialEq + Serialize {
    /// Itself if protocol 1 knows it, and else the nearest that it does.
    fn stand_in(self) -> Self;
}

impl Setting for Edge {
    fn stand_in(self) -> Edge {
        if self == Edge::Torus { self } else { Edge::Dead }
    }
}

/// The side of a jar.
impl Setting for u32 {
    fn stand_in(self) -> u32 {
        self.min(MAX_SIDE)
    }
}

impl Setting for Rule {
    fn stand_in(self) -> Rule {
        if self.is_life_like() { self } else { Rule::LIFE }
    }
}

impl Setting for Policy {
    fn stand_in(self) -> Policy {
        if matches!(self, Policy::Open | Policy::Draw) { self } else { Policy::Watch }
    }
}

impl Setting for OnStill {
    fn stand_in(self) -> OnStill {
        if self == OnStill::Continue { self } else { OnStill::Stop }
    }
}

impl Setting for OnStale {
    fn stand_in(self) -> OnStale {
        if self == OnStale::Reseed { self } else { OnStale::Keep }
    }
}

impl Setting for Option<StopReason> {
    fn stand_in(self) -> Option<StopReason> {
        if matches!(self, None | Some(StopReason::Still | StopReason::Extinct)) { self } else { Some(StopReason::User) }
    }
}

/// Puts a stand-in in a setting's place where the version needs one, and the true value in `actual`.
pub fn setting(version: Version, field: &str, value: &mut impl Setting, actual: &mut BTreeMap<String, Value>) {
    if version == Version::One && value.stand_in() != *value {
        actual.insert(field.to_owned(), json!(value));
        *value = value.stand_in();
    }
}

pub fn status(version: Version, status: &Status) -> Status {
    let mut status = status.clone();
    let actual = &mut status.actual;
    setting(version, "reason", &mut status.reason, actual);
    setting(version, "width", &mut status.width, actual);
    setting(version, "height", &mut status.height, actual);
    setting(version, "edge", &mut status.edge, actual);
    setting(version, "rule", &mut status.rule, actual);
    setting(version, "policy", &mut status.policy, actual);
    setting(version, "on_still", &mut status.on_still, actual);
    setting(version, "on_stale", &mut status.on_stale, actual);
    status
}

/// No stand-in can hold a plane's cells.
pub fn check_shown(version: Version, width: u32) -> Result<(), Why> {
    if version == Version::One && width > MAX_SIDE { Err(Why::NeedsProtocol2) } else { Ok(()) }
}

/// Copies a view out of a world. To protocol 1 every cell is wild, and none is dying.
pub fn picture(version: Version, world: &World, view: Rect, stamp: Stamp) -> ColouredPicture {
    let picture = Picture { stamp, view, shape: world.shape(), cells: world.read(view) };
    if version != Version::One {
        return ColouredPicture::new(picture, world.read_colours(view)).with_dying(world.read_dying(view));
    }
    let shape = Shape { edge: picture.shape.edge.stand_in(), rule: picture.shape.rule.stand_in(), ..picture.shape };
    let downgraded = ColouredPicture::new(Picture { shape, ..picture }, Colours::default());
    if shape.rule == world.shape().rule { downgraded } else { downgraded.with_stand_in_rule() }
}

/// The entries of a log or a timeline. Protocol 1 hears of every command, by the nearest name that it has.
pub fn events(version: Version, events: &[Event]) -> Vec<Event> {
    if version != Version::One {
        return events.to_vec();
    }
    let downgrade = |event: &Event| {
        let mut event = event.clone();
        event.action = match event.action {
            Action::Toggle
            | Action::Set
            | Action::Stamp
            | Action::Start
            | Action::Stop
            | Action::Step
            | Action::Clear
            | Action::Reseed
            | Action::Load
            | Action::Configure
            | Action::Restore
            | Action::Still
            | Action::Extinct => event.action,
            Action::Patch | Action::Sow => Action::Stamp,
            Action::Jump => Action::Restore,
            _ => return None,
        };
        Some(event)
    };
    events.iter().filter_map(downgrade).collect()
}

//! How the log and the timeline tell of a record.

use lifejar_engine::Shape;
use lifejar_protocol::{Action, Event, Find};
use serde_json::{Value, json};

use super::{Change, Record, Tuning};

impl Record {
    pub fn event(&self) -> Option<Event> {
        let command = match *self {
            Record::Rested { at, time, extinct } => {
                return Some(Event::new(at, time, if extinct { Action::Extinct } else { Action::Still }));
            }
            Record::Outgrown { at, time } => return Some(Event::new(at, time, Action::Outgrown)),
            Record::Found { ref find, .. } => {
                let mut event = Event::new(find.moment, find.time, Action::Find);
                event.detail = Some(find.name.as_ref().unwrap_or(&find.apgcode).clone());
                event.colour = find.colour;
                event.find = Some(Find::clone(find));
                return Some(event);
            }
            Record::Command(ref command) => command,
        };
        let (action, detail, values) = describe(&command.change)?;
        let mut event = Event::new(self.after(), command.time, action);
        event.actor = command.actor.clone();
        event.colour = command.colour;
        event.detail = detail;
        event.undo = self.undo();
        if let Value::Object(values) = values {
            event.values = values;
        }
        Some(event)
    }
}

/// An event's `action`, `detail` and `values`.
fn describe(change: &Change) -> Option<(Action, Option<String>, Value)> {
    Some(match change {
        Change::Toggle { x, y } => (Action::Toggle, Some(format!("{x}, {y}")), json!({"x": x, "y": y})),
        Change::Set { cells, alive } => {
            (Action::Set, Some(cells.len().to_string()), json!({"cells": cells.len(), "alive": alive}))
        }
        Change::Stamp { name, x, y, .. } => (Action::Stamp, name.clone(), json!({"name": name, "x": x, "y": y})),
        Change::Start => (Action::Start, None, Value::Null),
        Change::Stop => (Action::Stop, None, Value::Null),
        Change::Step { count } => (Action::Step, Some(count.to_string()), json!({"count": count})),
        Change::Clear => (Action::Clear, None, Value::Null),
        Change::Reseed { seed, .. } => (Action::Reseed, Some(seed.to_string()), json!({"seed": seed})),
        Change::Load { name, .. } => (Action::Load, name.clone(), json!({"name": name})),
        Change::Configure { shape, tuning, was } => {
            let (detail, values) = differences(**was, (*shape, *tuning));
            (Action::Configure, detail, values)
        }
        Change::Restore { from, .. } => (Action::Restore, Some(from.generation.to_string()), json!(from)),
        Change::Patch { cells, x, y, population } => {
            let values =
                json!({"x": x, "y": y, "width": cells.width, "height": cells.height, "population": population});
            (Action::Patch, Some(format!("{}×{}", cells.width, cells.height)), values)
        }
        Change::Sow { name, x, y, .. } => (Action::Sow, name.clone(), json!({"name": name, "x": x, "y": y})),
        Change::Jump { generation, .. } => {
            (Action::Jump, Some(generation.to_string()), json!({"generation": generation}))
        }
        Change::Resume { .. } => return None,
    })
}

/// The settings that have changed: in words, such as `rate 30, rule B36/S23`, and by name.
fn differences(old: (Shape, Tuning), new: (Shape, Tuning)) -> (Option<String>, Value) {
    let settings = |(shape, tuning): (Shape, Tuning)| {
        [
            ("rate", tuning.rate.to_string(), json!(tuning.rate)),
            (
                "size",
                format!("{}×{}", shape.width, shape.height),
                json!({"width": shape.width, "height": shape.height}),
            ),
            ("edge", shape.edge.to_string(), json!(shape.edge)),
            ("rule", shape.rule.to_string(), json!(shape.rule)),
            ("policy", tuning.policy.to_string(), json!(tuning.policy)),
            ("on_still", tuning.on_still.to_string(), json!(tuning.on_still)),
            ("on_stale", tuning.on_stale.to_string(), json!(tuning.on_stale)),
            ("coloured", tuning.coloured.to_string(), json!(tuning.coloured)),
            ("allowance", tuning.allowance.to_string(), json!(tuning.allowance)),
        ]
    };
    let old = settings(old);
    let changed = settings(new).into_iter().filter(|setting| !old.contains(setting));
    let (words, values): (Vec<String>, Vec<_>) =
        changed.map(|(name, text, value)| (format!("{name} {text}"), (name, value))).unzip();
    ((!words.is_empty()).then(|| words.join(", ")), Value::from_iter(values))
}

//! The `status` message, which stays readable whatever values a later release gives it.

use std::collections::BTreeMap;

use lifejar_engine::{Edge, Rule, Shape};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{OnStale, OnStill, Policy, StopReason};

/// A jar's settings, and whether it runs. Sent on every change, ahead of any frame that depends on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(from = "ReceivedStatus")]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Status {
    pub running: bool,
    /// Null while running.
    pub reason: Option<StopReason>,
    /// Whether it stopped by itself, also if it was edited since. Under `draw` a visitor may start it only then.
    pub rested: bool,
    /// The generations a second that the jar aims for.
    pub rate: f64,
    pub width: u32,
    pub height: u32,
    pub edge: Edge,
    #[cfg_attr(feature = "openapi", schema(value_type = String, example = "B3/S23"))]
    pub rule: Rule,
    pub policy: Policy,
    pub on_still: OnStill,
    pub on_stale: OnStale,
    pub title: Option<String>,
    /// False while commands cannot be stored, and so are refused.
    pub available: bool,
    /// Whether cells take the colour of whoever brings them to life.
    pub coloured: bool,
    /// The cells a minute that one visitor may edit; 0 for no limit.
    pub allowance: u32,
    /// By field, the true value wherever a stand-in has taken its place: because protocol 1 does not have that value,
    /// or because it is from a later release than this library.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Object, required = false))]
    pub actual: BTreeMap<String, Value>,
}

impl Status {
    /// An available jar with default settings, which runs unless there is a `reason` not to.
    pub fn new(shape: Shape, rate: f64, reason: Option<StopReason>) -> Status {
        Status {
            running: reason.is_none(),
            reason,
            rested: matches!(reason, Some(StopReason::Still | StopReason::Extinct)),
            rate,
            width: shape.width,
            height: shape.height,
            edge: shape.edge,
            rule: shape.rule,
            policy: Policy::default(),
            on_still: OnStill::default(),
            on_stale: OnStale::default(),
            title: None,
            available: true,
            coloured: true,
            allowance: 0,
            actual: BTreeMap::new(),
        }
    }

    /// The jar's size, edge and rule.
    pub fn shape(&self) -> Shape {
        Shape { width: self.width, height: self.height, edge: self.edge, rule: self.rule }
    }
}

/// A status as it arrives, with the values of its open sets still unread.
#[derive(Deserialize)]
struct ReceivedStatus {
    running: bool,
    reason: Option<StopReason>,
    rested: bool,
    rate: f64,
    width: u32,
    height: u32,
    edge: Value,
    rule: Value,
    policy: Value,
    on_still: Value,
    on_stale: Value,
    title: Option<String>,
    available: bool,
    #[serde(default)]
    coloured: bool,
    #[serde(default)]
    allowance: u32,
    #[serde(default)]
    actual: BTreeMap<String, Value>,
}

impl From<ReceivedStatus> for Status {
    fn from(received: ReceivedStatus) -> Status {
        let mut actual = received.actual;
        Status {
            running: received.running,
            reason: received.reason,
            rested: received.rested,
            rate: received.rate,
            width: received.width,
            height: received.height,
            edge: known("edge", received.edge, &mut actual).unwrap_or(Edge::Dead),
            rule: known("rule", received.rule, &mut actual).unwrap_or(Rule::LIFE),
            policy: known("policy", received.policy, &mut actual).unwrap_or_default(),
            on_still: known("on_still", received.on_still, &mut actual).unwrap_or_default(),
            on_stale: known("on_stale", received.on_stale, &mut actual).unwrap_or_default(),
            title: received.title,
            available: received.available,
            coloured: received.coloured,
            allowance: received.allowance,
            actual,
        }
    }
}

/// Reads a field's value, or else keeps it in `actual`.
fn known<T: DeserializeOwned>(field: &str, value: Value, actual: &mut BTreeMap<String, Value>) -> Option<T> {
    let read = T::deserialize(&value).ok();
    if read.is_none() {
        actual.insert(field.to_owned(), value);
    }
    read
}

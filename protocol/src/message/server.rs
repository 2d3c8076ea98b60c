//! Everything that a server can say. A connection opens with `welcome`, `status` and a snapshot.

use lifejar_engine::{Edge, Rule, Shape};
use serde::{Deserialize, Serialize};

use crate::{
    Delta, Hands, Id, Log, OnStale, OnStill, PROTOCOL, Policy, Presence, Refusal, Role, Snapshot, StopReason, Vitals,
};

/// A text message from a server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ServerMessage {
    Welcome(Welcome),
    Status(Status),
    Snapshot(Snapshot),
    Delta(Delta),
    Ack(Ack),
    Error(Refusal),
    Presence(Presence),
    Hands(Hands),
    Log(Log),
    Vitals(Vitals),
    /// A type from a later release.
    #[serde(other)]
    Unknown,
}

/// The first message of a connection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Welcome {
    /// The version that the server speaks.
    pub protocol: u32,
    /// The jar's name.
    pub jar: String,
    /// Random, and new when a jar is created: moments of another epoch mean nothing here.
    pub epoch: String,
    /// The visitor at this end of the connection.
    pub you: Visitor,
}

/// Someone who is connected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Visitor {
    pub id: u64,
    /// Chosen by the visitor: show it as text, never as markup.
    pub name: String,
    pub role: Role,
    #[serde(default)]
    pub muted: bool,
}

/// A jar's settings, and whether it runs. Sent on every change, ahead of any frame that depends on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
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
}

/// The answer to a request that was carried out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Ack {
    /// The request's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    /// The jar's last command: this one, if it was one.
    pub seq: u64,
    /// The jar's generation just afterwards.
    pub generation: u64,
    /// For `reseed`: the seed that gives this soup.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// For `auth`: the connection's role.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// For a command that replaces the cells: the moment before, which `restore` brings back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undo: Option<Moment>,
    /// Something that the sender may not have meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

/// The jar after command `seq`, run on to `generation`. Later moments compare greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[allow(missing_docs)]
pub struct Moment {
    pub seq: u64,
    pub generation: u64,
}

impl ServerMessage {
    /// The message as a server sends it.
    pub fn to_json(&self) -> String {
        super::to_json(self)
    }
}

impl Welcome {
    /// A welcome in this version of the protocol.
    pub fn new(jar: impl Into<String>, epoch: impl Into<String>, you: Visitor) -> Welcome {
        Welcome { protocol: PROTOCOL, jar: jar.into(), epoch: epoch.into(), you }
    }
}

impl Visitor {
    /// A visitor who is not muted.
    pub fn new(id: u64, name: impl Into<String>, role: Role) -> Visitor {
        Visitor { id, name: name.into(), role, muted: false }
    }
}

impl Status {
    /// An available jar with default settings, which runs unless there is a `reason` not to.
    pub fn new(shape: Shape, rate: f64, reason: Option<StopReason>) -> Status {
        let Shape { width, height, edge, rule } = shape;
        let (policy, on_still, on_stale, title) = Default::default();
        let (running, available) = (reason.is_none(), true);
        let rested = matches!(reason, Some(StopReason::Still | StopReason::Extinct));
        Status {
            running,
            reason,
            rested,
            rate,
            width,
            height,
            edge,
            rule,
            policy,
            on_still,
            on_stale,
            title,
            available,
        }
    }

    /// The jar's size, edge and rule.
    pub fn shape(&self) -> Shape {
        Shape { width: self.width, height: self.height, edge: self.edge, rule: self.rule }
    }
}

impl Ack {
    /// An ack with no id and no details.
    pub fn new(Moment { seq, generation }: Moment) -> Ack {
        Ack { id: None, seq, generation, seed: None, role: None, undo: None, warning: None }
    }

    /// As the answer to the request with this id.
    pub fn with_id(self, id: Option<Id>) -> Ack {
        Ack { id, ..self }
    }

    /// The jar just after the request.
    pub fn moment(&self) -> Moment {
        Moment { seq: self.seq, generation: self.generation }
    }
}

//! Everything that a server can say. A connection opens with `welcome`, `status` and a snapshot.

use lifejar_engine::Colour;
use serde::{Deserialize, Serialize};

use crate::{Cause, Delta, Hands, Id, Log, PROTOCOL, Presence, Refusal, Role, Snapshot, Status, Tally, Vitals};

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
    Tally(Tally),
    /// A type from a later release.
    #[serde(other)]
    Unknown,
}

/// The first message of a connection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Welcome {
    /// The version that the server speaks on this connection.
    pub protocol: u32,
    /// The jar's name.
    pub jar: String,
    /// Random, and new when a jar is created: moments of another epoch mean nothing here.
    pub epoch: String,
    /// The visitor at this end of the connection.
    pub you: Visitor,
    /// For a visitor under an allowance: the cells that they may edit now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowance_left: Option<u32>,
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
    /// What the cells that they bring to life take.
    #[serde(default, deserialize_with = "super::or_default")]
    pub colour: Colour,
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
    /// For a command that replaces the cells or erases many: the moment before, which `restore` brings back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undo: Option<Moment>,
    /// Something that the sender may not have meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    /// One for each sentence of the `warning`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub warning_causes: Vec<Cause>,
    /// For an edit under an allowance: the cells that its sender may still edit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowance_left: Option<u32>,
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
    /// A welcome in the default version of the protocol.
    pub fn new(jar: impl Into<String>, epoch: impl Into<String>, you: Visitor) -> Welcome {
        Welcome { protocol: PROTOCOL, jar: jar.into(), epoch: epoch.into(), you, allowance_left: None }
    }
}

impl Visitor {
    /// A visitor who is not muted, and has no colour.
    pub fn new(id: u64, name: impl Into<String>, role: Role) -> Visitor {
        Visitor { id, name: name.into(), role, muted: false, colour: Colour::WILD }
    }
}

impl Ack {
    /// An ack with no id and no details.
    pub fn new(Moment { seq, generation }: Moment) -> Ack {
        Ack {
            id: None,
            seq,
            generation,
            seed: None,
            role: None,
            undo: None,
            warning: None,
            warning_causes: Vec::new(),
            allowance_left: None,
        }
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

//! The fields whose value is one of a few words.

use std::fmt;
use std::str::FromStr;

use serde::de::{IntoDeserializer, value};
use serde::{Deserialize, Serialize};

/// Declares enums that are spelled alike in JSON, by `Display` and by `FromStr`.
macro_rules! words {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        $item
    )*};
}

macro_rules! spelled_as_in_json {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(f)
            }
        }

        impl FromStr for $name {
            type Err = value::Error;

            fn from_str(text: &str) -> Result<Self, value::Error> {
                Self::deserialize(text.into_deserializer())
            }
        }
    )*};
}

spelled_as_in_json!(Encoding, Feed, Policy, OnStill, OnStale, Role, StopReason, ErrorCode, Action, Sign);

words! {
    /// How frames are written.
    #[derive(Default)]
    pub enum Encoding {
        /// Lists of cells, as text.
        #[default]
        Json,
        /// The cells that flip, as bytes.
        Packed,
        /// As `Packed`, but the client steps its own cells first, and only what it cannot know is sent.
        Predicted,
    }

    /// Extras that go only to connections that ask for them.
    pub enum Feed {
        /// Who is here.
        Presence,
        /// Where they point and poke.
        Hands,
        /// What they did.
        Log,
        /// How the jar is doing.
        Vitals,
        /// How many live cells each colour has.
        Tally,
    }

    /// What a visitor may do.
    #[derive(Default)]
    pub enum Policy {
        /// Everything.
        #[default]
        Open,
        /// Edit cells, and start a jar that stopped by itself.
        Draw,
        /// Nothing.
        Watch,
    }

    /// What a jar does when nothing changes any more.
    #[derive(Default)]
    pub enum OnStill {
        /// It stops.
        #[default]
        Stop,
        /// It goes on counting generations.
        Continue,
    }

    /// What a jar does when only ash is left.
    #[derive(Default)]
    pub enum OnStale {
        /// Nothing.
        #[default]
        Keep,
        /// It starts again from a fresh soup.
        Reseed,
        /// It is given a small wild pattern on empty ground, and runs on. Nothing is erased.
        Sow,
    }

    /// What a visitor can say about a place. There is no free text.
    #[allow(missing_docs)]
    pub enum Sign {
        Look,
        Nice,
        Help,
        Careful,
        /// A sign from a later release.
        #[serde(other)]
        Unknown,
    }

    /// What a connection is to its jar.
    pub enum Role {
        /// Bound by the jar's policy.
        Visitor,
        /// Has shown the jar's key, or the operator's.
        Keeper,
        /// A role from a later release.
        #[serde(other)]
        Unknown,
    }

    /// Why a jar is not running.
    pub enum StopReason {
        /// Someone stopped it, or edited it after it stopped.
        User,
        /// The next generation would equal this one.
        Still,
        /// Every cell is dead.
        Extinct,
        /// A plane has come to hold more than it may, or its life has reached its rim.
        Outgrown,
        /// A reason from a later release.
        #[serde(other)]
        Unknown,
    }

    /// The kind of a refusal.
    pub enum ErrorCode {
        /// Not JSON, an unknown type or field, or a bad value.
        BadMessage,
        /// A cell outside the jar, or a stamp over a dead edge.
        OutOfBounds,
        /// A pattern that cannot be read.
        BadPattern,
        /// It does not fit, or is past a size limit.
        TooLarge,
        /// Too much, too fast; see `retry_after_ms`.
        RateLimited,
        /// The policy forbids it, or the key is wrong.
        Forbidden,
        /// No such jar, visitor or moment.
        NotFound,
        /// The name is taken.
        Exists,
        /// Certainly not applied; try later.
        Unavailable,
        /// Applied once or not at all, as later frames show.
        OutcomeUnknown,
        /// The generation of a timed command has passed, or will not come.
        TooLate,
        /// A code from a later release.
        #[serde(other)]
        Unknown,
    }

    /// What an entry of the log records: a command of that name, or something that the jar did by itself.
    #[allow(missing_docs)]
    pub enum Action {
        Toggle,
        Set,
        Stamp,
        Start,
        Stop,
        Step,
        Clear,
        Reseed,
        Load,
        Configure,
        Restore,
        Still,
        Extinct,
        Patch,
        /// A stale jar was given a pattern.
        Sow,
        /// A rare object appeared.
        Find,
        /// A colour took the lead.
        Lead,
        Jump,
        /// A plane stopped at its limit.
        Outgrown,
        /// An action from a later release.
        #[serde(other)]
        Unknown,
    }
}

impl Encoding {
    /// Whether its frames are binary WebSocket messages.
    pub const fn is_binary(self) -> bool {
        !matches!(self, Encoding::Json)
    }
}

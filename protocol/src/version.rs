//! The versions of the protocol.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A version of the protocol, as in `/ws?protocol=2`. Each is the one before, and more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
#[non_exhaustive]
pub enum Version {
    /// Its clients cannot read a value that they do not know, so they get stand-ins, and no colours.
    #[default]
    One,
    /// Its clients treat every enumerated value, and the rule, as an open set.
    Two,
}

/// The number names no [`Version`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this server speaks protocol 1 or 2")]
#[non_exhaustive]
pub struct VersionError;

impl From<Version> for u32 {
    fn from(version: Version) -> u32 {
        match version {
            Version::One => 1,
            Version::Two => 2,
        }
    }
}

impl TryFrom<u32> for Version {
    type Error = VersionError;

    fn try_from(number: u32) -> Result<Version, VersionError> {
        match number {
            1 => Ok(Version::One),
            2 => Ok(Version::Two),
            _ => Err(VersionError),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        u32::from(*self).fmt(f)
    }
}

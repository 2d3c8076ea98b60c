//! What keys are good for.

use lifejar_protocol::{Refusal, Role};

use crate::why::Why;

/// What the keys that someone has shown are good for, in one jar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rights {
    pub operator: bool,
    /// Of the upper tier: the operator, the holder of an API key, or the keeper of a jar that one of them made.
    pub member: bool,
    pub keeper: bool,
}

impl Rights {
    pub fn role(self) -> Role {
        if self.keeper { Role::Keeper } else { Role::Visitor }
    }

    pub fn keepers_only(self) -> Result<(), Refusal> {
        if self.keeper { Ok(()) } else { Err(Why::KeepersOnly.into()) }
    }
}

/// Who may make jars.
#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Makers {
    #[default]
    Anyone,
    Members,
    Operator,
}

impl Makers {
    pub fn check(self, rights: Rights) -> Result<(), Refusal> {
        match self {
            Makers::Members if !rights.member => Err(Why::MembersMakeJars.into()),
            Makers::Operator if !rights.operator => Err(Why::OperatorMakesJars.into()),
            _ => Ok(()),
        }
    }
}

pub fn wrong_key() -> Refusal {
    Why::WrongKey.into()
}

//! Who may do what. Every command passes through here, whichever door it came by.

use lifejar_protocol::{Action, Policy, Refusal, Settings};

use crate::why::Why;

/// `rested` says that the jar has stopped by itself.
pub fn permit(policy: Policy, rested: bool, keeper: bool, action: Action) -> Result<(), Refusal> {
    let why = match (policy, action) {
        _ if keeper => return Ok(()),
        (Policy::Open, _) | (Policy::Draw, Action::Toggle | Action::Set | Action::Stamp | Action::Patch) => {
            return Ok(());
        }
        (Policy::Draw, Action::Start) if rested => return Ok(()),
        (Policy::Draw, Action::Start) => Why::StoppedByKeeper,
        (Policy::Draw, _) => Why::DrawOnly,
        _ => Why::WatchOnly,
    };
    Err(why.into())
}

/// Refuses a visitor the settings that say how the jar is played.
pub fn permit_settings(settings: &Settings, keeper: bool) -> Result<(), Refusal> {
    let why = match settings {
        _ if keeper => return Ok(()),
        Settings { policy: Some(_), .. } => Why::KeeperSetsPolicy,
        Settings { coloured: Some(_), .. } => Why::KeeperSetsColoured,
        Settings { allowance: Some(_), .. } => Why::KeeperSetsAllowance,
        _ => return Ok(()),
    };
    Err(why.into())
}

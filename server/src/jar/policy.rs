//! Who may do what. Every command passes through here, whichever door it came by.

use lifejar_protocol::{Action, ErrorCode, Policy, Refusal, Settings};

/// `rested` says that the jar has stopped by itself.
pub fn permit(policy: Policy, rested: bool, keeper: bool, action: Action) -> Result<(), Refusal> {
    let cause = match (policy, action) {
        _ if keeper => return Ok(()),
        (Policy::Open, _) | (Policy::Draw, Action::Toggle | Action::Set | Action::Stamp | Action::Patch) => {
            return Ok(());
        }
        (Policy::Draw, Action::Start) if rested => return Ok(()),
        (Policy::Draw, Action::Start) => "visitors may start this jar only after it has stopped by itself",
        (Policy::Draw, _) => "visitors may only draw in this jar; the rest is for its keeper",
        _ => "visitors may only watch this jar",
    };
    Err(Refusal::new(ErrorCode::Forbidden, cause))
}

/// Refuses a visitor the settings that say how the jar is played.
pub fn permit_settings(settings: &Settings, keeper: bool) -> Result<(), Refusal> {
    let setting = match settings {
        _ if keeper => return Ok(()),
        Settings { policy: Some(_), .. } => "the policy",
        Settings { coloured: Some(_), .. } => "whether cells have colours",
        Settings { allowance: Some(_), .. } => "the allowance",
        _ => return Ok(()),
    };
    Err(Refusal::new(ErrorCode::Forbidden, format!("only a keeper may change {setting}")))
}

//! A jar's settings as flags, for `configure` and `create`.

use clap::builder::BoolishValueParser;
use lifejar_engine::{Edge, Rule};
use lifejar_protocol::{OnStale, OnStill, Policy, Settings};

use super::flags;

#[derive(clap::Args)]
pub struct SettingFlags {
    /// Generations a second to aim for, from 0.1 to 1000
    #[arg(long, value_parser = flags::finite)]
    rate: Option<f64>,
    /// Columns
    #[arg(long)]
    width: Option<u32>,
    /// Rows
    #[arg(long)]
    height: Option<u32>,
    /// Such as torus, to wrap round, or dead
    #[arg(long)]
    edge: Option<Edge>,
    /// Such as B36/S23
    #[arg(long)]
    rule: Option<Rule>,
    /// When nothing changes any more: stop or continue
    #[arg(long, value_name = "ACTION")]
    on_still: Option<OnStill>,
    /// When only ash is left: keep, reseed or sow
    #[arg(long, value_name = "ACTION")]
    on_stale: Option<OnStale>,
    /// What visitors may do: open, draw or watch (for a keeper)
    #[arg(long)]
    policy: Option<Policy>,
    /// Whether cells take their maker's colour (for a keeper)
    #[arg(long, value_name = "BOOL", value_parser = BoolishValueParser::new())]
    coloured: Option<bool>,
    /// The cells a minute that one visitor may edit; 0 for no limit (for a keeper)
    #[arg(long, value_name = "N")]
    allowance: Option<u32>,
}

impl From<SettingFlags> for Settings {
    fn from(flags: SettingFlags) -> Settings {
        let mut settings = Settings::default();
        settings.rate = flags.rate;
        settings.width = flags.width;
        settings.height = flags.height;
        settings.edge = flags.edge;
        settings.rule = flags.rule;
        settings.on_still = flags.on_still;
        settings.on_stale = flags.on_stale;
        settings.policy = flags.policy;
        settings.coloured = flags.coloured;
        settings.allowance = flags.allowance;
        settings
    }
}

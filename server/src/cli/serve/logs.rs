//! How much is logged, and in what form.

use std::io::{self, IsTerminal};

use clap::builder::BoolishValueParser;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use crate::cli::flags::one_of;

#[derive(clap::Args)]
pub struct Logs {
    /// How much to log
    #[arg(long, env = "LIFEJAR_LOG", value_name = "LEVEL", default_value = "info", ignore_case = true)]
    #[arg(value_parser = one_of::<LevelFilter>(&["off", "error", "warn", "info", "debug", "trace"]))]
    log: LevelFilter,

    /// Write logs as JSON lines
    #[arg(long = "log-json", env = "LIFEJAR_LOG_JSON", value_parser = BoolishValueParser::new())]
    pub json: bool,
}

impl Logs {
    pub fn start(&self) {
        // Below warnings the libraries quote messages, and with them keys.
        let levels = Targets::new().with_default(self.log.min(LevelFilter::WARN)).with_target("lifejar", self.log);
        // Reporting that a log line could not be written would panic, on a full disk for instance.
        let lines = fmt::layer().with_writer(io::stderr).log_internal_errors(false);
        let logs = tracing_subscriber::registry().with(levels);
        match self.json {
            true => logs.with(lines.json()).init(),
            false => logs.with(lines.with_ansi(io::stderr().is_terminal()).with_target(false)).init(),
        }
    }
}

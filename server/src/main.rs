//! The `lifejar` program. `docs/architecture.md` is the map of these modules.

mod app;
mod audience;
mod broker;
mod cli;
mod clock;
mod cluster;
mod downgrade;
mod guard;
mod http;
mod intake;
mod jar;
mod journal;
mod metrics;
mod room;
mod shares;
mod shelf;
#[cfg(test)]
mod simulation;
mod socket;
mod store;
mod task;
mod text;
mod why;

fn main() -> std::process::ExitCode {
    cli::main()
}

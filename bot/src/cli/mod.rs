//! The command line.

mod commands;
mod files;
mod flags;
mod garden;
mod http;
mod jars;
mod output;
mod palette;
mod recovery;
mod settings;
mod swarm;
mod target;
mod watch;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use self::output::printable;
use self::target::Target;

const EXAMPLES: &str = "Examples:
  lifejar-bot watch
  lifejar-bot stamp glider 10 10 --colour blue
  lifejar-bot patch 0 0 20 20 --at 500
  lifejar-bot reseed --size 64 --seed 7
  lifejar-bot configure --rate 30 --on-stale sow
  lifejar-bot create attic --width 64 --height 48 --policy draw
  lifejar-bot dump > jar.rle
  lifejar-bot --url wss://life.example.org --jar class --key KEY load jar.rle --grow
  lifejar-bot --name Fern garden";

/// Watches and pokes a lifejar from a terminal.
#[derive(Parser)]
#[command(name = "lifejar-bot", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How much to say on standard error
    #[arg(long, global = true, env = "LIFEJAR_LOG", value_name = "LEVEL", default_value = "info", ignore_case = true, value_parser = flags::level())]
    log: LevelFilter,
    #[command(flatten, next_help_heading = "Connection")]
    target: Target,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Single(commands::SingleCommand),
    /// Replace the cells with a pattern
    Load(files::Load),
    /// Print the whole jar
    Dump(files::Dump),
    /// Print the jar's settings and counters as JSON
    Status,
    /// Count the objects that live in the jar
    Census(jars::Census),
    /// Make a stopped jar, and print its key and its keeper's link as JSON
    Create(jars::Create),
    /// Draw the jar in the terminal, or print a line of JSON for each frame
    Watch(watch::Args),
    /// Live in the jar, and plant something whenever it grows quiet
    Garden(garden::Args),
    /// Put a crowd of viewers on a server of your own, and measure what they get
    Swarm(swarm::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let matches = flags::without_empty_variables(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let log = fmt::layer().with_target(false).with_writer(io::stderr).with_ansi(io::stderr().is_terminal());
    // Not the libraries' logs, which would quote a key as it is sent.
    tracing_subscriber::registry().with(Targets::new().with_target("lifejar_bot", cli.log)).with(log).init();
    match execute(cli) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever reads the output, such as `head`, has seen enough.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("lifejar-bot: {}", printable(format_args!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn execute(Cli { command, target, .. }: Cli) -> anyhow::Result<()> {
    match command {
        Command::Single(command) => commands::execute(command, target.options()?).await,
        Command::Load(args) => files::load(&args, &http::Api::new(&target)?),
        Command::Dump(args) => files::dump(&args, &http::Api::new(&target)?),
        Command::Status => jars::status(&http::Api::new(&target)?),
        Command::Census(args) => jars::census(args, &http::Api::new(&target)?),
        Command::Create(args) => jars::create(args, &http::Api::new(&target)?),
        Command::Watch(args) => until_interrupted(watch::execute(args, target.options()?)).await,
        Command::Garden(args) => {
            let name = target.name.as_deref().unwrap_or("Gardener");
            until_interrupted(garden::execute(args, target.options()?.name(name))).await
        }
        Command::Swarm(args) => swarm::execute(args, &target).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "lifejar-bot", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}

/// For commands that have no end of their own, a signal is the ordinary way out.
async fn until_interrupted(work: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_close()?;
    tokio::select! {
        biased;
        interrupt = tokio::signal::ctrl_c() => Ok(interrupt?),
        _ = terminate.recv() => Ok(()),
        result = work => result,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_examples_parse() {
        Cli::command().debug_assert();
        for example in EXAMPLES.lines().skip(1) {
            let words = example.split_whitespace().take_while(|&word| word != ">");
            assert!(Cli::try_parse_from(words).is_ok(), "{example}");
        }
    }
}

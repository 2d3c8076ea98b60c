//! The command line.

mod check;
mod data;
mod flags;
mod identify;
mod migrate;
mod output;
mod pattern_file;
mod patterns;
mod progress;
mod run;
mod serve;
mod signals;
mod soups;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use progress::Interrupted;

/// One Game of Life universe that many people watch and poke together.
#[derive(Parser)]
#[command(name = "lifejar", version, args_conflicts_with_subcommands = true, after_help = serve::EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    serve: serve::Args,
}

#[derive(Subcommand)]
enum Command {
    Serve(Box<serve::Args>),
    Run(run::Args),
    Identify(identify::Args),
    Soups(soups::Args),
    Patterns(patterns::Args),
    Backup(data::Backup),
    Check(Box<check::Args>),
    Key(data::Key),
    Migrate(Box<migrate::Args>),
    /// Print a completion script for a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    let matches = flags::without_empty_variables(Cli::command()).get_matches();
    let Cli { command, serve } = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    match execute(command.unwrap_or(Command::Serve(Box::new(serve)))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("lifejar: {error:#}");
            if error.is::<Interrupted>() { Interrupted::EXIT_CODE.into() } else { ExitCode::FAILURE }
        }
    }
}

fn execute(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Serve(args) => serve::execute(*args),
        Command::Backup(args) => args.execute(),
        Command::Check(args) => check::execute(*args),
        Command::Key(args) => args.execute(),
        Command::Migrate(args) => migrate::execute(*args),
        Command::Run(args) => run::execute(args),
        Command::Identify(args) => identify::execute(args),
        Command::Soups(args) => soups::execute(args),
        Command::Patterns(args) => patterns::execute(args),
        Command::Completions { shell } => {
            // The generator panics if a write fails.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "lifejar", &mut script);
            output::print(|out| out.write_all(&script))
        }
    }
}

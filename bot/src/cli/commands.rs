//! The commands that send one message and print its answer.

use std::path::PathBuf;

use lifejar_bot::{Client, Options};
use lifejar_engine::Rect;
use lifejar_protocol::{Command, DEFAULT_RATIO, Reseed};

use super::files;
use super::output::print_ack;

#[derive(clap::Subcommand)]
pub enum SingleCommand {
    /// Flip one cell
    #[command(allow_negative_numbers = true)]
    Toggle {
        /// The column, from 0 at the left
        x: i64,
        /// The row, from 0 at the top
        y: i64,
    },
    /// Let the jar run
    Start,
    /// Stop the jar
    Stop,
    /// Stop the jar and advance it
    Step {
        /// How many generations
        #[arg(default_value_t = 1, value_name = "N")]
        count: u32,
    },
    /// Stop the jar and kill every cell
    Clear,
    /// Replace the cells with a random soup
    Reseed {
        /// The side of a centred square [default: the whole jar]
        #[arg(long, value_name = "N")]
        size: Option<u32>,
        /// The share of live cells, from 0 to 1
        #[arg(long, value_name = "R", default_value_t = DEFAULT_RATIO, value_parser = finite)]
        ratio: f64,
        /// One seed always gives the same soup [default: random]
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
    },
    /// Add a pattern's live cells
    #[command(allow_negative_numbers = true)]
    Stamp {
        /// A pattern file, `-` for standard input, a name from the library, or an apgcode
        file: PathBuf,
        /// The column of the pattern's left side
        x: i64,
        /// The row of the pattern's top
        y: i64,
    },
}

pub async fn execute(single: SingleCommand, options: Options) -> anyhow::Result<()> {
    let command = match single {
        SingleCommand::Toggle { x, y } => Command::Toggle { x, y },
        SingleCommand::Start => Command::Start,
        SingleCommand::Stop => Command::Stop,
        SingleCommand::Step { count } => Command::Step { count },
        SingleCommand::Clear => Command::Clear,
        SingleCommand::Reseed { size, ratio, seed } => {
            let mut soup = Reseed::default();
            soup.size = size;
            soup.ratio = ratio;
            soup.seed = seed;
            Command::Reseed(soup)
        }
        SingleCommand::Stamp { file, x, y } => Command::stamp(files::for_message(&file)?, x, y),
    };
    // Nothing is drawn, so the smallest view will do.
    let mut client = Client::connect(options.view(Rect::new(0, 0, 1, 1))).await?;
    let answer = client.send(command).await;
    client.close().await;
    Ok(print_ack(answer?)?)
}

/// JSON has no NaN: it would travel as null, which means the default.
fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a number")
}

//! The commands that send one message and print its answer.

use std::path::PathBuf;

use lifejar_bot::{Client, Options};
use lifejar_engine::Rect;
use lifejar_protocol::{Command, DEFAULT_RATIO, Patch, Reseed};

use super::output::print_ack;
use super::settings::SettingFlags;
use super::{files, flags};

#[derive(clap::Subcommand)]
pub enum SingleCommand {
    /// Flip one cell
    #[command(allow_negative_numbers = true)]
    Toggle {
        /// The column, from 0 at the left
        x: i64,
        /// The row, from 0 at the top
        y: i64,
        #[command(flatten)]
        when: When,
    },
    /// Let the jar run
    Start,
    /// Stop the jar
    Stop(When),
    /// Stop the jar and advance it
    Step {
        /// How many generations
        #[arg(default_value_t = 1, value_name = "N")]
        count: u32,
    },
    /// Stop the jar and take it to a later generation, however far
    Jump {
        /// The generation to go to
        generation: u64,
    },
    /// Stop the jar and kill every cell
    Clear,
    /// Replace the cells with a random soup
    Reseed {
        /// The side of a centred square [default: the whole jar]
        #[arg(long, value_name = "N")]
        size: Option<u32>,
        /// The share of live cells, from 0 to 1
        #[arg(long, value_name = "R", default_value_t = DEFAULT_RATIO, value_parser = flags::finite)]
        ratio: f64,
        /// One seed always gives the same soup [default: random]
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
    },
    /// Change the jar's settings
    #[command(arg_required_else_help = true)]
    Configure(SettingFlags),
    /// Add a pattern's live cells
    #[command(allow_negative_numbers = true)]
    Stamp {
        /// A pattern file, `-` for standard input, a name from the library, or an apgcode
        file: PathBuf,
        /// The column of the pattern's left side
        x: i64,
        /// The row of the pattern's top
        y: i64,
        #[command(flatten)]
        when: When,
    },
    /// Make a rectangle equal to a pattern, or empty it
    #[command(allow_negative_numbers = true)]
    Patch {
        /// The column of the rectangle's left side
        x: i64,
        /// The row of its top
        y: i64,
        /// How many columns it has
        width: u32,
        /// How many rows it has
        height: u32,
        /// A pattern file, `-` for standard input, a name from the library, or an apgcode [default: no cells]
        file: Option<PathBuf>,
        #[command(flatten)]
        when: When,
    },
}

#[derive(Clone, Copy, clap::Args)]
pub struct When {
    /// Wait until the jar is at exactly this generation, up to a minute ahead
    #[arg(long, value_name = "GENERATION")]
    at: Option<u64>,
}

impl SingleCommand {
    fn at(&self) -> Option<u64> {
        use SingleCommand::{Patch, Stamp, Stop, Toggle};
        match self {
            Toggle { when, .. } | Stop(when) | Stamp { when, .. } | Patch { when, .. } => when.at,
            _ => None,
        }
    }
}

pub async fn execute(single: SingleCommand, options: Options) -> anyhow::Result<()> {
    let at = single.at();
    let command = match single {
        SingleCommand::Toggle { x, y, .. } => Command::Toggle { x, y },
        SingleCommand::Start => Command::Start,
        SingleCommand::Stop(_) => Command::Stop,
        SingleCommand::Step { count } => Command::Step { count },
        SingleCommand::Jump { generation } => Command::jump(generation),
        SingleCommand::Clear => Command::Clear,
        SingleCommand::Reseed { size, ratio, seed } => {
            let mut soup = Reseed::default();
            soup.size = size;
            soup.ratio = ratio;
            soup.seed = seed;
            Command::Reseed(soup)
        }
        SingleCommand::Configure(flags) => Command::Configure(flags.into()),
        SingleCommand::Stamp { file, x, y, .. } => Command::stamp(files::for_message(&file)?, x, y),
        SingleCommand::Patch { x, y, width, height, file, .. } => {
            let mut patch = Patch::new(x, y, width, height);
            patch.pattern = file.map(|file| files::for_message(&file)).transpose()?;
            Command::Patch(patch)
        }
    };
    // Nothing is drawn, so the smallest view will do.
    let mut client = Client::connect(options.view(Rect::new(0, 0, 1, 1))).await?;
    let answer = match at {
        Some(generation) => client.send(command.at(generation)).await,
        None => client.send(command).await,
    };
    client.close().await;
    Ok(print_ack(answer?)?)
}

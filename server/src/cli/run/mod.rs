//! `lifejar run`: evolves a pattern without a server.

mod bounded;
mod code_pages;
mod unbounded;

use std::io::{self, BufWriter, Write};
use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use lifejar_engine::evolution::Algorithm;
use lifejar_engine::format::{About, Format, Grid, PatternFile, Universe};
use lifejar_engine::{Edge, MAX_SIDE, Rule, Shape};
use serde::Serialize;
use serde_json::value::RawValue;

use super::flags::{Threads, one_of, parse_count};
use super::output::forgive_closed_pipe;
use super::pattern_file;
use super::progress::Progress;
use bounded::Bounded;
use unbounded::Unbounded;

const EXAMPLES: &str = "\
Examples:
  lifejar run acorn --generations 5206 --to summary
  lifejar run gun.rle --generations 1000 --width 200 --height 100 --edge dead > later.rle
  lifejar run gosper-glider-gun -g 2^60 --to mc > far.mc
  lifejar run r-pentomino -g 1200 --every 10 --to csv
  lifejar run old.lif --to cells
  echo 'bo$2bo$3o!' | lifejar run - --rule HighLife --generations 4";

const LEAST_MEMORY: ByteSize = ByteSize::mib(1);

/// Evolve a pattern without a server, or convert it to another format
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A pattern file in any format, `-` for standard input, a name from the library, or an apgcode
    file: PathBuf,
    /// How many generations to advance, such as 5206, 2^30 or 1e9
    #[arg(long, short, value_name = "N", default_value = "0", value_parser = parse_count)]
    generations: u64,
    /// Columns of a bounded grid [default: the file's, else unbounded]
    #[arg(long, value_name = "W", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SIDE)))]
    width: Option<u32>,
    /// Rows of a bounded grid [default: the file's, else unbounded]
    #[arg(long, value_name = "H", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SIDE)))]
    height: Option<u32>,
    /// What lies beyond a bounded grid [default: the file's, else torus]
    #[arg(long, value_parser = one_of::<Edge>(&["torus", "dead"]))]
    edge: Option<Edge>,
    /// A rule such as B36/S23, B2-a/S12, 345/2/4, HighLife or B3/S23:T30,20 [default: the file's, else B3/S23]
    #[arg(long, value_name = "R")]
    rule: Option<Universe>,
    /// Where the pattern's origin goes on a bounded grid [default: centred; a matrix top-left]
    #[arg(long, value_name = "X,Y", value_parser = parse_position, allow_hyphen_values = true)]
    at: Option<(i64, i64)>,
    /// What steps the cells; all give the same ones, and `auto` takes whichever is faster
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = algorithm_parser())]
    algorithm: Algorithm,
    /// The most memory to use, such as 500MB or 4GiB [default: 1GiB on the plane]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<ByteSize>,
    #[command(flatten)]
    threads: Threads,
    /// With `--to csv`: a row for every Kth generation, beside the first and the last
    #[arg(long, value_name = "K", value_parser = parse_interval)]
    every: Option<NonZeroU64>,
    /// What to print; `mc` is macrocell, `xrle` keeps comments, position and generation, `summary` is one line of JSON,
    /// and `csv` a table of populations
    #[arg(long, value_name = "FORMAT", default_value = "rle", ignore_case = true, value_parser = output_parser())]
    to: Output,
}

#[derive(Clone, Copy, PartialEq)]
enum Output {
    Cells(Format),
    ExtendedRle,
    Macrocell,
    Summary,
    Populations,
}

#[derive(Serialize)]
struct RunSummary {
    generation: u64,
    /// A number of any size.
    population: Box<RawValue>,
    rule: Rule,
    width: Option<u32>,
    height: Option<u32>,
    edge: Option<Edge>,
}

/// Where the cells of a run live.
trait Space {
    fn generation(&self) -> u64;

    fn algorithm(&self) -> Algorithm;

    /// Works for a moment, and never passes `generation`.
    fn work_towards(&mut self, generation: u64) -> anyhow::Result<()>;

    /// In decimal digits.
    fn population(&mut self) -> String;

    fn has_dying_cells(&self) -> bool;

    fn write(&self, format: Format, about: About) -> io::Result<()>;

    fn write_macrocell(&self, about: About) -> io::Result<()>;
}

fn output_parser() -> impl TypedValueParser<Value = Output> {
    let names = Format::ALL.iter().map(|format| format.name()).chain(["xrle", "mc", "summary", "csv"]);
    PossibleValuesParser::new(names).try_map(|name| match name.to_lowercase().as_str() {
        "xrle" => Ok(Output::ExtendedRle),
        "mc" => Ok(Output::Macrocell),
        "summary" => Ok(Output::Summary),
        "csv" => Ok(Output::Populations),
        format => format.parse().map(Output::Cells),
    })
}

fn algorithm_parser() -> impl TypedValueParser<Value = Algorithm> {
    PossibleValuesParser::new(["auto", "tiles", "hashlife"]).map(|name| match name.to_lowercase().as_str() {
        "tiles" => Algorithm::Tiles,
        "hashlife" => Algorithm::HashLife,
        _ => Algorithm::Auto,
    })
}

fn parse_memory(text: &str) -> Result<ByteSize, String> {
    let size = text.parse().ok().filter(|&size| size >= LEAST_MEMORY);
    size.ok_or_else(|| format!("expected a size with its unit, such as 500MB or 4GiB, and at least {LEAST_MEMORY}"))
}

fn parse_interval(text: &str) -> Result<NonZeroU64, &'static str> {
    NonZeroU64::new(parse_count(text)?).ok_or("expected 1 or more")
}

fn parse_position(text: &str) -> Result<(i64, i64), &'static str> {
    let position = text.split_once(',').and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
    position.ok_or("expected a column and a row, such as 10,20")
}

pub fn execute(args: Args) -> anyhow::Result<()> {
    if args.every.is_some() && args.to != Output::Populations {
        clap::Error::raw(ErrorKind::ArgumentConflict, "--every needs --to csv\n").exit();
    }
    let file = pattern_file::read_folded(&args.file)?;
    let rule = args.rule.map(|universe| universe.rule).or(file.rule()).unwrap_or_default();
    let grid = args.grid(&file)?;
    ensure!(args.to != Output::Macrocell || rule.states() == 2, "macrocell is written only for rules with two states");
    if args.algorithm == Algorithm::HashLife && (grid.is_some() || rule.states() > 2) {
        eprintln!("lifejar: warning: HashLife runs rules with two states on the unbounded plane, so tiles run this");
    }
    let about = args.about(&file, rule);
    let mut space: Box<dyn Space> = match grid {
        Some(Grid { width, height, edge }) => {
            Box::new(Bounded::new(&args, file.unfold()?, Shape { width, height, edge, rule })?)
        }
        None => Box::new(Unbounded::new(&args, file, rule)?),
    };
    args.run(space.as_mut(), rule, grid, about).or_else(forgive_closed_pipe)
}

impl Args {
    /// Each flag wins over what the rule's suffix says.
    fn grid(&self, file: &PatternFile) -> anyhow::Result<Option<Grid>> {
        let named = self.rule.and_then(|universe| universe.grid).or(file.grid());
        let edge = self.edge.or(named.map(|grid| grid.edge)).unwrap_or_default();
        match (self.width.or(named.map(|grid| grid.width)), self.height.or(named.map(|grid| grid.height))) {
            (Some(width), Some(height)) => Ok(Some(Grid { width, height, edge })),
            (None, None) => {
                if self.edge.is_some() || self.at.is_some() {
                    eprintln!("lifejar: warning: --edge and --at have no effect without --width and --height");
                }
                Ok(None)
            }
            _ => bail!("a bounded grid needs both --width and --height"),
        }
    }

    fn about(&self, file: &PatternFile, rule: Rule) -> About {
        let mut about = About::new(rule).with_name(file.name().unwrap_or_default());
        if self.generations > 0 {
            about = about.with_generation(self.generations);
        }
        if matches!(self.to, Output::ExtendedRle | Output::Macrocell) { about.carrying_on(file) } else { about }
    }

    fn run(&self, space: &mut dyn Space, rule: Rule, grid: Option<Grid>, about: About) -> anyhow::Result<()> {
        self.advance(space)?;
        match self.to {
            Output::Cells(format) => {
                if let Some(warning) = format.warning_for_dying_cells().filter(|_| space.has_dying_cells()) {
                    eprintln!("lifejar: warning: {warning}");
                }
                space.write(format, about)?;
            }
            Output::ExtendedRle => space.write(Format::Rle, about)?,
            Output::Macrocell => space.write_macrocell(about)?,
            Output::Summary => {
                let summary = RunSummary {
                    generation: self.generations,
                    population: RawValue::from_string(space.population())?,
                    rule,
                    width: grid.map(|grid| grid.width),
                    height: grid.map(|grid| grid.height),
                    edge: grid.map(|grid| grid.edge),
                };
                writeln!(io::stdout(), "{}", serde_json::to_string(&summary)?)?;
            }
            Output::Populations => {}
        }
        Ok(())
    }

    /// Makes all the generations, and prints the table of populations on the way if that is asked for.
    fn advance(&self, space: &mut dyn Space) -> anyhow::Result<()> {
        let prints_rows = self.to == Output::Populations;
        let mut rows = BufWriter::new(io::stdout());
        let mut progress = Progress::new("generation", self.generations, prints_rows)?;
        if prints_rows {
            writeln!(rows, "generation,population\n0,{}", space.population())?;
        }
        while space.generation() < self.generations {
            let interval = self.every.map_or(u64::MAX, NonZeroU64::get);
            let stop = space.generation().saturating_add(interval).min(self.generations);
            while space.generation() < stop {
                if progress.reach(space.generation(), space.algorithm() == Algorithm::Tiles)? {
                    rows.flush()?;
                }
                space.work_towards(stop)?;
            }
            if prints_rows {
                writeln!(rows, "{stop},{}", space.population())?;
            }
        }
        Ok(rows.flush()?)
    }
}

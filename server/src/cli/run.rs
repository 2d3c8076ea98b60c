//! `lifejar run`: evolves a pattern without a server.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lifejar_engine::format::{self, About, Format, Grid, Pattern, Universe};
use lifejar_engine::{Bounds, Edge, MAX_SIDE, Plane, Rule, Shape, World};
use serde::Serialize;

use super::flags::one_of;
use super::pattern_file;

const EXAMPLES: &str = "\
Examples:
  lifejar run acorn --generations 5206 --to summary
  lifejar run gun.rle --generations 1000 --width 200 --height 100 --edge dead > later.rle
  lifejar run old.lif --to cells
  echo 'bo$2bo$3o!' | lifejar run - --rule HighLife --generations 4";

/// The most cells, dead ones included, that are held as a bitmap or spelled out in plaintext or a matrix.
const MAX_DENSE_CELLS: u64 = 1 << 30;

/// Evolve a pattern without a server, or convert it to another format
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A pattern file in any format, `-` for standard input, a name from the library, or an apgcode
    file: PathBuf,
    /// How many generations to advance
    #[arg(long, short, value_name = "N", default_value_t = 0)]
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
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// What to print; `summary` is one line of JSON
    #[arg(long, value_name = "FORMAT", default_value = "rle", ignore_case = true, value_parser = output_parser())]
    to: Output,
}

#[derive(Clone, Copy)]
enum Output {
    Cells(Format),
    RunSummary,
}

#[derive(Serialize)]
struct RunSummary {
    generation: u64,
    population: u64,
    rule: Rule,
    width: Option<u32>,
    height: Option<u32>,
    edge: Option<Edge>,
}

fn output_parser() -> impl TypedValueParser<Value = Output> {
    PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name()).chain(["summary"]))
        .map(|name| name.parse().map_or(Output::RunSummary, Output::Cells))
}

fn parse_position(text: &str) -> Result<(i64, i64), &'static str> {
    let position = text.split_once(',').and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
    position.ok_or("expected a column and a row, such as 10,20")
}

pub fn execute(args: Args) -> anyhow::Result<()> {
    let pattern = pattern_file::read(&args.file)?;
    let rule = args.rule.map(|universe| universe.rule).or(pattern.rule()).unwrap_or_default();
    let mut about = About::new(rule).with_name(pattern.name().unwrap_or_default());
    if args.generations > 0 {
        about = about.with_generation(args.generations);
    }
    let result = match args.grid(&pattern)? {
        Some(Grid { width, height, edge }) => run_bounded(&args, pattern, Shape { width, height, edge, rule }, about),
        None => run_unbounded(&args, pattern, rule, about),
    };
    result.or_else(super::output::forgive_closed_pipe)
}

impl Args {
    /// Each flag wins over what the rule's suffix says.
    fn grid(&self, pattern: &Pattern) -> anyhow::Result<Option<Grid>> {
        let named = self.rule.and_then(|universe| universe.grid).or(pattern.grid());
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

    fn threads(&self) -> usize {
        let cores = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        self.threads.unwrap_or(cores).get()
    }

    fn print_summary(&self, population: u64, rule: Rule, shape: Option<Shape>) -> anyhow::Result<()> {
        let width = shape.map(|s| s.width);
        let height = shape.map(|s| s.height);
        let edge = shape.map(|s| s.edge);
        let summary = RunSummary { generation: self.generations, population, rule, width, height, edge };
        Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&summary)?)?)
    }
}

fn run_bounded(args: &Args, pattern: Pattern, shape: Shape, about: About) -> anyhow::Result<()> {
    let mut world = World::new(shape)?;
    world.set_threads(args.threads());
    if let Some(warning) = pattern.check_position(shape.width, shape.height, args.at, true)? {
        eprintln!("lifejar: warning: {warning}");
    }
    world.paste(&pattern.place(shape.width, shape.height, args.at, true)?, 0, 0);
    world.paste_dying(&pattern.place_dying(shape.width, shape.height, args.at, true)?, 0, 0);
    drop(pattern);
    advance(args.generations, |_, count| {
        world.step(count);
        Ok(())
    })?;
    match args.to {
        Output::RunSummary => args.print_summary(world.population(), shape.rule, Some(shape)),
        Output::Cells(to) => {
            let (cells, dying) = (world.read(shape.rect()), world.read_dying(shape.rect()));
            if !dying.is_empty() {
                warn_of_dying_cells(to);
            }
            Ok(format::write_with_dying(&mut io::stdout(), to, &cells, &dying, &about.with_edge(shape.edge))?)
        }
    }
}

fn run_unbounded(args: &Args, pattern: Pattern, rule: Rule, about: About) -> anyhow::Result<()> {
    let mut plane = Plane::new(rule);
    plane.set_threads(args.threads());
    for (x, y, piece) in pattern.pieces() {
        plane.paste(&piece, x as i64, y as i64);
    }
    for (x, y, piece) in pattern.dying_pieces() {
        plane.paste_dying(&piece, x as i64, y as i64);
    }
    drop(pattern);
    advance(args.generations, |done, count| {
        plane.step(count).or_else(|outgrown| {
            bail!("{outgrown} at generation {}; --width and --height would bound it", done + outgrown.generations)
        })
    })?;
    match args.to {
        Output::RunSummary => args.print_summary(plane.population(), rule, None),
        Output::Cells(to) => write_plane(&plane, to, &about),
    }
}

/// Says so if a format does not keep them, and returns whether it did.
fn warn_of_dying_cells(to: Format) -> bool {
    to.warning_for_dying_cells().inspect(|warning| eprintln!("lifejar: warning: {warning}")).is_some()
}

fn write_plane(plane: &Plane, to: Format, about: &About) -> anyhow::Result<()> {
    if plane.dying_states().next().is_some() && !warn_of_dying_cells(to) {
        let cells = || plane.cells().map(|(x, y)| (x, y, 1)).chain(plane.dying_states());
        let pattern = Pattern::from_states(cells).context("cannot write the result")?;
        return Ok(format::write_pattern(&mut io::stdout(), to, &pattern, about)?);
    }
    let Bounds { x, y, width, height } = plane.live_box().unwrap_or(Bounds { x: 0, y: 0, width: 0, height: 0 });
    if width.next_multiple_of(64).saturating_mul(height) <= MAX_DENSE_CELLS {
        return Ok(format::write(&mut io::stdout(), to, &plane.read(x, y, width as u32, height as u32), about)?);
    }
    ensure!(
        matches!(to, Format::Rle | Format::Life106),
        "the result is {width}×{height}, too large to spell out cell by cell: use --to rle or --to life106"
    );
    let sparse = Pattern::from_cells(|| plane.cells()).context("cannot write the result")?;
    Ok(format::write_pattern(&mut io::stdout(), to, &sparse, about)?)
}

/// Calls `step(done, count)` until all generations are made. A run that lasts shows a progress bar on a terminal.
fn advance(generations: u64, mut step: impl FnMut(u64, u64) -> anyhow::Result<()>) -> anyhow::Result<()> {
    const QUIET_START: Duration = Duration::from_millis(500);
    const STEP_TIME: Duration = Duration::from_millis(100);
    let style = ProgressStyle::with_template("{wide_bar} generation {human_pos} of {human_len}, {eta} left")?;
    let bar = ProgressBar::with_draw_target(Some(generations), ProgressDrawTarget::hidden())
        .with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear);
    let mut done = 0;
    let mut count = 1;
    let mut shown = false;
    while done < generations {
        let began = Instant::now();
        count = count.min(generations - done);
        step(done, count)?;
        done += count;
        count = if began.elapsed() < STEP_TIME { count.saturating_mul(2) } else { count.div_ceil(2) };
        if !shown && bar.elapsed() > QUIET_START {
            bar.set_draw_target(ProgressDrawTarget::stderr());
            shown = true;
        }
        bar.set_position(done);
    }
    Ok(())
}

//! `lifejar soups`: identifies a range of seeded soups.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, ensure};
use lifejar_engine::analysis::{Identifier, Identity, Kind};
use lifejar_engine::format::{self, About, Format, Pattern, ReadError};
use lifejar_engine::{Bitmap, MAX_SIDE, Rule, library, soup};
use serde::Serialize;

use super::flags::{Threads, parse_count};
use super::identify::EffortLevel;
use super::output::forgive_closed_pipe;
use super::progress::Progress;

const EXAMPLES: &str = "\
Examples:
  lifejar soups --count 1000 > lifespans.csv
  lifejar soups --count 1e4 --to census
  lifejar soups --count 100 --seed 500 --size 32 --rule HighLife --to jsonl";

/// How many answers a thread may get ahead of a slow soup on another.
const MOST_AHEAD: usize = 1024;

/// Between two looks for Ctrl-C.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// Run random soups on the plane, and say what becomes of each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How many soups to run
    #[arg(long, value_name = "N", value_parser = parse_count)]
    count: u64,
    /// The seed of the first; each is the soup that `reseed` gives for its seed
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse_count)]
    seed: u64,
    /// The side of each soup
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SIDE)))]
    size: u32,
    /// The share of its cells that are alive
    #[arg(long, value_name = "R", default_value_t = 0.5, value_parser = parse_ratio)]
    ratio: f64,
    /// The rule to run them in
    #[arg(long, value_name = "R", default_value_t = Rule::LIFE)]
    rule: Rule,
    /// How hard to try each before answering `unknown`
    #[arg(long, value_enum, default_value_t = EffortLevel::Normal)]
    effort: EffortLevel,
    #[command(flatten)]
    threads: Threads,
    /// What to print
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t = Output::Csv, ignore_case = true)]
    to: Output,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Output {
    /// A row for each soup
    Csv,
    /// A line of JSON for each: its seed, its RLE and all that `identify --json` says
    Jsonl,
    /// A CSV row for each sort of object that they leave, commonest first
    Census,
}

#[derive(Serialize)]
struct JsonLine<'a> {
    seed: u64,
    rle: String,
    #[serde(flatten)]
    found: &'a Identity,
}

fn parse_ratio(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|ratio| (0.0..=1.0).contains(ratio)).ok_or("expected a number from 0 to 1")
}

pub fn execute(args: Args) -> anyhow::Result<()> {
    args.search(&mut BufWriter::new(io::stdout().lock())).or_else(forgive_closed_pipe)
}

impl Args {
    fn search(&self, out: &mut impl Write) -> anyhow::Result<()> {
        let end = self.seed.checked_add(self.count).context("--seed and --count together pass 2^64")?;
        ensure!(self.to != Output::Census || self.rule.states() == 2, "only rules with two states have a census");
        let (lanes, effort) = (self.threads.count(), self.effort.effort());
        thread::scope(|scope| {
            // Each thread takes every so many seeds, so reading them in turn restores the order.
            let start_lane = |lane: usize| {
                let (sender, receiver) = mpsc::sync_channel(MOST_AHEAD);
                let (mut seeds, effort) = ((self.seed..end).skip(lane).step_by(lanes), effort.clone());
                scope.spawn(move || {
                    let mut identifier = Identifier::new(self.rule, effort);
                    seeds.try_for_each(|seed| sender.send(self.identify(seed, &mut identifier)).ok())
                });
                receiver
            };
            let outcome = self.report(out, &Vec::from_iter((0..lanes).map(start_lane)));
            effort.cancel();
            outcome
        })
    }

    fn report(&self, out: &mut impl Write, lanes: &[Receiver<Result<Identity, ReadError>>]) -> anyhow::Result<()> {
        let mut progress = Progress::new("soup", self.count, self.to != Output::Census)?;
        let mut census = Census::default();
        if self.to == Output::Csv {
            writeln!(out, "seed,kind,population,lifespan,final_population,objects,period")?;
        }
        for (done, lane) in (0..self.count).zip(lanes.iter().cycle()) {
            let found = loop {
                if progress.reach(done, true)? {
                    out.flush()?;
                }
                match lane.recv_timeout(LONGEST_WAIT) {
                    Err(RecvTimeoutError::Timeout) => {}
                    received => break received??,
                }
            };
            match self.to {
                Output::Csv => write_row(out, self.seed + done, &found)?,
                Output::Jsonl => self.write_json(out, self.seed + done, &found)?,
                Output::Census => census.add(found),
            }
        }
        drop(progress);
        if self.to == Output::Census {
            census.write(out)?;
        }
        Ok(out.flush()?)
    }

    fn soup(&self, seed: u64) -> Bitmap {
        soup(self.size, self.size, self.ratio, seed)
    }

    fn identify(&self, seed: u64, identifier: &mut Identifier) -> Result<Identity, ReadError> {
        let cells = self.soup(seed);
        let pattern = Pattern::from_cells(|| cells.cells().map(|(x, y)| (x.into(), y.into())))?;
        Ok(identifier.identify(&pattern))
    }

    fn write_json(&self, out: &mut impl Write, seed: u64, found: &Identity) -> anyhow::Result<()> {
        let mut rle = Vec::new();
        format::write(&mut rle, Format::Rle, &self.soup(seed), &About::new(self.rule))?;
        let line = serde_json::to_string(&JsonLine { seed, rle: String::from_utf8(rle)?, found })?;
        Ok(writeln!(out, "{line}")?)
    }
}

fn write_row(out: &mut impl Write, seed: u64, found: &Identity) -> io::Result<()> {
    let objects = found.census.as_ref().map(|census| census.values().sum());
    write!(out, "{seed},{},{}", found.kind, found.population)?;
    for number in [found.lifespan, found.final_population, objects, found.period] {
        write!(out, ",{}", number.map(|number| number.to_string()).unwrap_or_default())?;
    }
    writeln!(out)
}

#[derive(Default)]
struct Census {
    counts: BTreeMap<String, u64>,
    /// The soups that grow for ever, or were not followed to their end.
    unsettled: u64,
}

impl Census {
    fn add(&mut self, found: Identity) {
        self.unsettled += u64::from(found.census.is_none() && found.apgcode.is_none() && found.kind != Kind::Dies);
        // A soup that repeats from the start is one object.
        for (code, count) in found.census.into_iter().flatten().chain(found.apgcode.map(|code| (code, 1))) {
            *self.counts.entry(code).or_default() += count;
        }
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        if self.unsettled > 0 {
            eprintln!("lifejar: warning: soups that do not settle are left out: {}", self.unsettled);
        }
        let mut rows: Vec<_> = self.counts.iter().collect();
        rows.sort_by_key(|&(_, count)| Reverse(count));
        writeln!(out, "apgcode,count,name")?;
        for (code, count) in rows {
            let name = library::name_of(code).map(|name| format!("\"{}\"", name.replace('"', "\"\"")));
            writeln!(out, "{code},{count},{}", name.unwrap_or_default())?;
        }
        Ok(())
    }
}

//! Long runs: HashLife beside Golly's and lifelib's, `auto` beside both algorithms, tight memory, and many soups.
//!
//! `cargo bench -p lifejar-tests --bench hashlife [-- SECTION...]`, where a section is `race`, `auto`, `memory` or
//! `soups`. It needs Golly with its patterns, `g++` and `pip install python-lifelib`. Times are of the processor.

mod auto;
mod memory;
#[path = "../support/programs.rs"]
mod programs;
mod race;
mod soups;

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use cpu_time::ProcessTime;
use lifejar_engine::evolution::{Algorithm, Evolution, Options};
use lifejar_engine::format::{Limits, PatternFile};

/// Each figure is the best of this many.
const ROUNDS: usize = 3;

/// Files from Golly's collection, each with the binary logarithm of its generations.
const PATTERNS: [(&str, u32); 6] = [
    ("gotts-dots.mc", 34),
    ("metapixel-galaxy.mc.gz", 20),
    ("broken-lines.mc", 20),
    ("mosquito5.mc", 24),
    ("catacryst.mc", 24),
    ("puzzle.mc", 20),
];

fn main() -> Result<()> {
    lifejar_tests::run_sections(&[
        ("race", race::race),
        ("auto", auto::auto),
        ("memory", memory::memory),
        ("soups", soups::soups),
    ])
}

struct Run {
    seconds: f64,
    population: String,
}

fn path_of(pattern: &str) -> PathBuf {
    let collection = env::var_os("GOLLY_PATTERNS").unwrap_or("/usr/share/golly/Patterns".into());
    PathBuf::from(collection).join("HashLife").join(pattern)
}

fn read(pattern: &str) -> Result<PatternFile> {
    let bytes = fs::read(path_of(pattern)).context("install Golly, or name its Patterns folder in GOLLY_PATTERNS")?;
    Ok(PatternFile::read(&bytes, &Limits::default())?)
}

/// Runs a file on one thread. `None` if that takes over `patience` seconds.
fn lifejar(file: &PatternFile, algorithm: Algorithm, generations: u64, patience: f64) -> Result<Option<Run>> {
    let (file, rule) = (file.clone(), file.rule().unwrap_or_default());
    let start = ProcessTime::now();
    let mut evolution = Evolution::new(file, rule, Options::default().with_algorithm(algorithm))?;
    while evolution.generation() < generations {
        if start.elapsed().as_secs_f64() > patience {
            return Ok(None);
        }
        evolution.work_towards(generations)?;
    }
    let population = evolution.population().to_string();
    Ok(Some(Run { seconds: start.elapsed().as_secs_f64(), population }))
}

//! Golly and lifelib, each timed by its own clock so that parsing is left out.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::Run;
use crate::programs::{compile_with_lifelib, output};

pub fn golly(algorithm: &str, rle: &Path, generations: u64) -> Result<Run> {
    let generations = generations.to_string();
    let arguments = ["-a", algorithm, "-b", "-m", &generations, "-i", &generations];
    let text = output(Command::new("bgolly").args(arguments).arg(rle), "install Golly (Debian: golly)")?;
    // The last four lines are `TIME 0`, `TIME pop N`, `TIME GENERATIONS` and `TIME pop N`.
    let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split(' ').collect()).collect();
    let run = || {
        let [start, end, count] = lines.last_chunk()?;
        let time = |line: &[&str]| line.first()?.parse::<f64>().ok();
        Some(Run { seconds: time(end)? - time(start)?, population: count.get(2)?.replace(',', "").parse().ok()? })
    };
    run().with_context(|| format!("bgolly printed something unexpected:\n{text}"))
}

/// A driver for lifelib, compiled for one rule and this very processor.
pub struct Lifelib(PathBuf);

impl Lifelib {
    pub fn build(rule: &str, folder: &Path) -> Result<Lifelib> {
        compile_with_lifelib(include_str!("lifelib.cpp"), rule, folder).map(Lifelib)
    }

    pub fn run(&self, rle: &Path, generations: u64) -> Result<Run> {
        let text = output(Command::new(&self.0).arg(rle).arg(generations.to_string()), "check lifelib's version")?;
        let (seconds, population) = text.trim().split_once(' ').context("lifelib's driver printed no result")?;
        Ok(Run { seconds: seconds.parse()?, population: population.parse()? })
    }
}

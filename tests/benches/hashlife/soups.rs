//! Many small soups with their census, on one thread, as `lifejar soups` runs them and in lifelib.

use std::fs::File;
use std::process::Command;

use anyhow::{Context, Result};
use cpu_time::ProcessTime;
use lifejar_engine::analysis::{Effort, Identifier};
use lifejar_engine::format::{self, About, Format, Pattern};
use lifejar_engine::{Rule, soup};

use crate::programs::{compile_with_lifelib, output};

const SOUPS: u64 = 10_000;

pub fn soups() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let lifelib = compile_with_lifelib(include_str!("soups.cpp"), "b3s23", folder.path())?;
    let soups: Vec<_> = (0..SOUPS).map(|seed| soup(16, 16, 0.5, seed)).collect();
    let path = folder.path().join("soups.rle");
    let mut file = File::create(&path)?;
    soups.iter().try_for_each(|cells| format::write(&mut file, Format::Rle, cells, &About::default()))?;
    let text = output(Command::new(lifelib).arg(path), "check lifelib's version")?;
    let (theirs, their_objects) = text.trim().split_once(' ').context("lifelib's driver printed no result")?;
    let theirs: f64 = theirs.parse()?;

    let start = ProcessTime::now();
    let mut identifier = Identifier::new(Rule::LIFE, Effort::default());
    let mut objects = 0;
    for cells in &soups {
        let pattern = Pattern::from_cells(|| cells.cells().map(|(x, y)| (x.into(), y.into())))?;
        objects += identifier.identify(&pattern).census.unwrap_or_default().values().sum::<u64>();
    }
    let ours = start.elapsed().as_secs_f64();
    println!("| {SOUPS} soups of 16×16 | time | objects |\n|---|---|---|");
    println!("| lifelib | {theirs:.2} s | {their_objects} |\n| lifejar | {ours:.2} s | {objects} |");
    Ok(())
}

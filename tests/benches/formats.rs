//! Reading and writing RLE: beside Golly, and at the size of the largest world.
//!
//! `cargo bench -p lifejar-tests --bench formats`. Needs `bgolly`, and Linux for the peak of memory.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use lifejar_engine::format::{self, About, Format, Limits};
use lifejar_engine::{Bitmap, Edge, MAX_SIDE, Plane, Rule, soup};

/// Each figure is the best of this many, which is the one least disturbed by other programs.
const ROUNDS: usize = 5;

/// A 35% soup of this side makes 17 MB of RLE.
const SIDE: u32 = 5000;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("soup.rle");
    println!("Best of {ROUNDS}.");
    race_golly(&file)?;
    round_trip_the_largest_world(&file)
}

/// Both sides go from a file on disk to a universe whose population is known.
fn race_golly(file: &Path) -> Result<()> {
    save(file, &soup(SIDE, SIDE, 0.35, 1), &About::default())?;
    let (ours, population) = best(|| {
        let mut plane = Plane::new(Rule::LIFE);
        for (x, y, piece) in format::read(&fs::read(file)?, &Limits::default())?.pieces() {
            plane.paste(&piece, x as i64, y as i64);
        }
        Ok(plane.population())
    })?;
    let (golly, printed) = best(|| {
        let output = Command::new("bgolly").args(["-a", "QuickLife", "-m", "0"]).arg(file).output();
        Ok(String::from_utf8(output.context("cannot run bgolly: install Golly (Debian: golly)")?.stdout)?)
    })?;
    ensure!(printed.replace(',', "").trim_end().ends_with(&format!(" {population}")), "bgolly says: {printed}");
    let size = megabytes(file)?;
    println!("{size:.1} MB of RLE: lifejar {ours:.3} s, Golly {golly:.3} s, {:.1} times as fast", golly / ours);
    Ok(())
}

fn round_trip_the_largest_world(file: &Path) -> Result<()> {
    let cells = soup(MAX_SIDE, MAX_SIDE, 0.35, 1);
    let (writing, ()) = best(|| save(file, &cells, &About::default().with_edge(Edge::Torus)))?;
    let (reading, same) = best(|| {
        let pattern = format::read(&fs::read(file)?, &Limits::new(1 << 30))?;
        Ok(pattern.place(MAX_SIDE, MAX_SIDE, None, true)? == cells)
    })?;
    ensure!(same, "the export did not read back as the same world");
    let peak = lifejar_tests::usage::peak_kib(std::process::id()) * 1024.0 / 1e6;
    println!(
        "{MAX_SIDE}² soup, {:.0} MB of RLE: written in {writing:.2} s, read back in {reading:.2} s; \
         peak memory {peak:.0} MB with the file and the original",
        megabytes(file)?
    );
    Ok(())
}

fn save(file: &Path, cells: &Bitmap, about: &About) -> Result<()> {
    Ok(format::write(&mut fs::File::create(file)?, Format::Rle, cells, about)?)
}

fn megabytes(file: &Path) -> Result<f64> {
    Ok(file.metadata()?.len() as f64 / 1e6)
}

/// The least time in seconds, and the result.
fn best<T>(mut work: impl FnMut() -> Result<T>) -> Result<(f64, T)> {
    let mut time = || {
        let start = Instant::now();
        work().map(|result| (start.elapsed().as_secs_f64(), result))
    };
    (1..ROUNDS).try_fold(time()?, |(least, _), _| time().map(|(seconds, result)| (seconds.min(least), result)))
}

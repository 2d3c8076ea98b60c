//! What it costs not to be told the better algorithm.

use anyhow::{Context, Result, ensure};
use lifejar_engine::evolution::{Algorithm, EvolutionError};
use lifejar_engine::format::{self, About, Format, Limits, PatternFile};
use lifejar_engine::soup;

use crate::{PATTERNS, ROUNDS, lifejar, read};

/// The rule, the soup's side and the number of generations.
const SOUPS: [(&str, u32, u64); 9] = [
    ("B3/S23", 64, 10_000),
    ("B3/S23", 256, 10_000),
    ("B3/S23", 1024, 1000),
    ("B3/S23", 1024, 10_000),
    ("B3/S23", 1024, 100_000),
    ("B3/S23", 1024, 1_000_000_000),
    ("B3/S23", 4096, 1000),
    ("B2/S", 64, 2000),
    ("B3/S2-i34q", 1024, 3000),
];

/// An algorithm that takes this many times as long as `auto` is not waited for.
const PATIENCE: f64 = 3.0;

pub fn auto() -> Result<()> {
    println!("| Pattern × generations | tiles | HashLife | auto | against the better |");
    println!("|---|---|---|---|---|");
    for (pattern, power) in PATTERNS {
        compare(&format!("{pattern} × 2^{power}"), &read(pattern)?, 1 << power)?;
    }
    for (rule, side, generations) in SOUPS {
        let mut rle = Vec::new();
        format::write(&mut rle, Format::Rle, &soup(side, side, 0.35, 1), &About::new(rule.parse()?))?;
        let file = PatternFile::read(&rle, &Limits::default())?;
        compare(&format!("{side}² soup in {rule} × {generations}"), &file, generations)?;
    }
    Ok(())
}

fn compare(name: &str, file: &PatternFile, generations: u64) -> Result<()> {
    let mut best = [f64::INFINITY; 3];
    for _ in 0..ROUNDS {
        let auto = lifejar(file, Algorithm::Auto, generations, f64::INFINITY)?.context("it gave up")?;
        best[2] = best[2].min(auto.seconds);
        for (best, algorithm) in best.iter_mut().zip([Algorithm::Tiles, Algorithm::HashLife]) {
            let run = match lifejar(file, algorithm, generations, PATIENCE * auto.seconds) {
                Err(error) if error.downcast_ref() == Some(&EvolutionError::OutOfMemory) => None,
                run => run?,
            };
            let Some(run) = run else { continue };
            ensure!(run.population == auto.population, "populations differ for {name}");
            *best = best.min(run.seconds);
        }
    }
    let [tiles, hashlife, auto] =
        best.map(|seconds| if seconds.is_finite() { format!("{:.1} ms", seconds * 1e3) } else { "far slower".into() });
    println!("| {name} | {tiles} | {hashlife} | {auto} | {:.2}× |", best[2] / best[0].min(best[1]));
    Ok(())
}

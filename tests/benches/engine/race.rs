//! The same soups in lifejar, lifelib and Golly.

use std::fs::File;

use anyhow::{Result, ensure};
use lifejar_engine::format::{self, About, Format};
use lifejar_engine::{Bitmap, Edge, MAX_SIDE, Rule, soup};

use crate::peers::{Lifelib, quicklife};
use crate::{ROUNDS, Run, seconds, square};

/// The soup's side and the number of generations.
const HEATS: [(u32, u64); 3] = [(1024, 1000), (4096, 200), (1024, 10_000)];

pub fn race() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (lifelib, rle) = (Lifelib::build(folder.path())?, folder.path().join("soup.rle"));
    println!(
        "| 35% soup × generations | QuickLife | lifelib | one thread | against lifelib | two threads | against one |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (side, generations) in HEATS {
        let cells = soup(side, side, 0.35, 1);
        format::write(&mut File::create(&rle)?, Format::Rle, &cells, &About::new(Rule::LIFE))?;
        let mut best = [f64::INFINITY; 4];
        // Taking turns spreads a noisy spell over all of them.
        for _ in 0..ROUNDS {
            let runs = [
                quicklife(&rle, generations)?,
                lifelib.run(&rle, generations)?,
                lifejar(&cells, generations, 1)?,
                lifejar(&cells, generations, 2)?,
            ];
            let populations = runs.map(|run| run.population);
            ensure!(populations == [populations[0]; 4], "populations differ: {populations:?}");
            best.iter_mut().zip(runs).for_each(|(best, run)| *best = best.min(run.seconds * 1e3));
        }
        let [golly, lifelib, one, two] = best;
        println!(
            "| {side}² × {generations} | {golly:.0} ms | {lifelib:.0} ms | {one:.1} ms | {:.2}× | {two:.1} ms | {:.2}× |",
            lifelib / one,
            one / two
        );
    }
    Ok(())
}

/// In the middle of the largest world, whose edge not even a spaceship reaches in time.
fn lifejar(cells: &Bitmap, generations: u64, threads: usize) -> Result<Run> {
    let mut world = square(MAX_SIDE, Edge::Dead, Rule::LIFE)?;
    let margin = i64::from(MAX_SIDE - cells.width()) / 2;
    world.set_threads(threads);
    world.paste(cells, margin, margin);
    let seconds = seconds(|| world.step_until_still(generations));
    Ok(Run { seconds, population: world.population() })
}

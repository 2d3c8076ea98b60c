//! The same soups in lifejar, lifelib and Golly.

use std::fs::File;

use anyhow::{Result, ensure};
use lifejar_engine::format::{self, About, Format};
use lifejar_engine::{Bitmap, Edge, MAX_SIDE, Rect, Rule, soup};

use crate::peers::{Lifelib, golly};
use crate::{ROUNDS, Run, seconds, square};

/// The soup's side and the number of generations.
const HEATS: [(u32, u64); 3] = [(1024, 1000), (4096, 200), (1024, 10_000)];

pub fn race() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (lifelib, rle) = (Lifelib::build("b3s23", folder.path())?, folder.path().join("soup.rle"));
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
                golly("QuickLife", &rle, generations)?,
                lifelib.run(&rle, generations)?,
                lifejar(Rule::LIFE, &cells, generations, 1)?,
                lifejar(Rule::LIFE, &cells, generations, 2)?,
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

/// Rules that are not Life-like, against Golly's algorithm for each and, in two states, against lifelib.
pub fn families() -> Result<()> {
    const SIDE: u32 = 1024;
    const GENERATIONS: u64 = 200;
    const RULES: [&str; 5] = ["tlife", "Just Friends", "LeapLife", "Einstein", "Star Wars"];
    let folder = tempfile::tempdir()?;
    let rle = folder.path().join("soup.rle");
    let cells = soup(SIDE, SIDE, 0.35, 1);
    println!("| {SIDE}² soup × {GENERATIONS} | Golly | lifelib | lifejar | against Golly | against lifelib |");
    println!("|---|---|---|---|---|---|");
    for name in RULES {
        let rule: Rule = name.parse()?;
        format::write(&mut File::create(&rle)?, Format::Rle, &cells, &About::new(rule))?;
        let spelled_for_lifelib = rule.to_string().to_lowercase().replace('/', "");
        let lifelib = (rule.states() == 2).then(|| Lifelib::build(&spelled_for_lifelib, folder.path())).transpose()?;
        let algorithm = if rule.states() == 2 { "QuickLife" } else { "Generations" };
        let mut best = [f64::INFINITY; 3];
        // Golly's Generations takes seconds for what lifejar does in milliseconds, so noise cannot matter there.
        for _ in 0..if lifelib.is_some() { ROUNDS } else { 1 } {
            let mut runs = vec![lifejar(rule, &cells, GENERATIONS, 1)?, golly(algorithm, &rle, GENERATIONS)?];
            runs.extend(lifelib.as_ref().map(|lifelib| lifelib.run(&rle, GENERATIONS)).transpose()?);
            ensure!(runs.iter().all(|run| run.population == runs[0].population), "populations differ in {name}");
            best.iter_mut().zip(runs).for_each(|(best, run)| *best = best.min(run.seconds * 1e3));
        }
        let [ours, golly, theirs] = best;
        let (lifelib, against) =
            lifelib.map(|_| (format!("{theirs:.0} ms"), format!("{:.1}×", theirs / ours))).unwrap_or_default();
        println!("| {name} | {golly:.0} ms | {lifelib} | {ours:.1} ms | {:.1}× | {against} |", golly / ours);
    }
    Ok(())
}

/// In the middle of the largest world, whose edge not even a spaceship reaches in time.
fn lifejar(rule: Rule, cells: &Bitmap, generations: u64, threads: usize) -> Result<Run> {
    let mut world = square(MAX_SIDE, Edge::Dead, rule)?;
    let margin = i64::from(MAX_SIDE - cells.width()) / 2;
    world.set_threads(threads);
    world.paste(cells, margin, margin);
    let seconds = seconds(|| world.step_until_still(generations));
    // Golly counts dying cells too.
    let reach = (generations as u32).min(margin as u32);
    let area =
        Rect::new(margin as u32 - reach, margin as u32 - reach, cells.width() + 2 * reach, cells.height() + 2 * reach);
    Ok(Run { seconds, population: world.population() + world.read_dying(area).cells().population() })
}

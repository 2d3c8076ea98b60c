//! The same patterns in the three HashLifes. Reading the file is left out.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use lifejar_engine::evolution::Algorithm;

use crate::programs::output;
use crate::{PATTERNS, ROUNDS, Run, lifejar, path_of, read};

const LIFELIB: &str = "
import sys, time, lifelib
pattern = lifelib.load_rules('b3s23').lifetree(n_layers=1, memory=2000).load(sys.argv[1])
start = time.process_time()
population = pattern[int(sys.argv[2])].population
print(time.process_time() - start, population)";

pub fn race() -> Result<()> {
    println!("| Pattern | Generations | Golly | lifelib | lifejar | against Golly | against lifelib |");
    println!("|---|---|---|---|---|---|---|");
    let mut products = [1.0; 2];
    for (pattern, power) in PATTERNS {
        let (file, generations) = (read(pattern)?, 1 << power);
        let mut best = [f64::INFINITY; 3];
        for _ in 0..ROUNDS {
            let ours = lifejar(&file, Algorithm::HashLife, generations, f64::INFINITY)?.context("it gave up")?;
            let runs = [golly(pattern, generations)?, lifelib(pattern, generations)?, ours];
            ensure!(runs.iter().all(|run| run.population == runs[0].population), "populations differ for {pattern}");
            best.iter_mut().zip(runs).for_each(|(best, run)| *best = best.min(run.seconds));
        }
        let [golly, lifelib, ours] = best;
        let [over_golly, over_lifelib] = [golly / ours, lifelib / ours];
        products = [products[0] * over_golly, products[1] * over_lifelib];
        println!(
            "| {pattern} | 2^{power} | {golly:.2} s | {lifelib:.2} s | {ours:.2} s | {over_golly:.1}× | {over_lifelib:.1}× |"
        );
    }
    let [over_golly, over_lifelib] = products.map(|product| product.powf(1.0 / PATTERNS.len() as f64));
    println!("| Geometric mean | | | | | {over_golly:.1}× | {over_lifelib:.1}× |");
    Ok(())
}

fn golly(pattern: &str, generations: u64) -> Result<Run> {
    let timed = |generations: u64| -> Result<(f64, String)> {
        let (end, step) = (generations.to_string(), generations.max(1).to_string());
        let arguments = ["-a", "HashLife", "-M", "2000", "-m", &end, "-i", &step];
        let before = seconds_of_children()?;
        let text = output(Command::new("bgolly").args(arguments).arg(path_of(pattern)), "install Golly")?;
        Ok((seconds_of_children()? - before, text))
    };
    let ((reading, _), (all, text)) = (timed(0)?, timed(generations)?);
    // The last line is `GENERATION: POPULATION`.
    let (_, population) = text.trim().rsplit_once(": ").with_context(|| format!("bgolly printed:\n{text}"))?;
    Ok(Run { seconds: all - reading, population: population.replace(',', "") })
}

/// The user and system time of the programs that this one has run.
fn seconds_of_children() -> Result<f64> {
    const TICKS_A_SECOND: f64 = 100.0;
    let stat = fs::read_to_string("/proc/self/stat").context("this needs Linux")?;
    let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ');
    Ok(fields.skip(13).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()? / TICKS_A_SECOND)
}

fn lifelib(pattern: &str, generations: u64) -> Result<Run> {
    let mut python = Command::new("python3");
    python.args(["-c", LIFELIB]).arg(path_of(pattern)).arg(generations.to_string());
    let text = output(&mut python, "pip install python-lifelib")?;
    let last = text.lines().last().and_then(|line| line.split_once(' '));
    let (seconds, population) = last.context("lifelib printed no result")?;
    Ok(Run { seconds: seconds.parse()?, population: population.into() })
}

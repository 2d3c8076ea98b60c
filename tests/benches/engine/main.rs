//! Stepping speed beside Golly and lifelib, and what the server asks of a world between steps.
//!
//! `cargo bench -p lifejar-tests --bench engine [-- SECTION...]`, where a section is `memory`, `race`,
//! `families`, `rules`, `colours` or `chores`. The races need `bgolly`, `g++` and `pip install python-lifelib`.

mod alone;
mod colours;
mod peers;
#[path = "../support/programs.rs"]
mod programs;
mod race;

use std::time::Instant;

use anyhow::Result;
use lifejar_engine::{Edge, Kernel, Rule, Shape, World};

/// Each figure is the best of this many, which is the one least disturbed by other programs.
const ROUNDS: usize = 7;

fn main() -> Result<()> {
    println!("Kernel: {}. Best of {ROUNDS}.", Kernel::default());
    // Memory comes first, because it reads the peak of the whole process.
    lifejar_tests::run_sections(&[
        ("memory", alone::memory),
        ("race", race::race),
        ("families", race::families),
        ("rules", alone::rules),
        ("colours", colours::colours),
        ("chores", alone::chores),
    ])
}

/// How long some generations took, and where they led.
#[derive(Clone, Copy)]
struct Run {
    seconds: f64,
    population: u64,
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    let elapsed = start.elapsed();
    drop(result);
    elapsed.as_secs_f64()
}

fn square(side: u32, edge: Edge, rule: Rule) -> Result<World> {
    Ok(World::new(Shape { width: side, height: side, edge, rule })?)
}

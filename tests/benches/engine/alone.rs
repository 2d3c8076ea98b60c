//! Figures that need no peer.

use std::hint::black_box;
use std::process;

use anyhow::Result;
use lifejar_engine::{Bitmap, Edge, Kernel, MAX_SIDE, Plane, Rect, Rule, World, soup};
use lifejar_tests::usage::{peak_kib, resident_kib};

use crate::{ROUNDS, seconds, square};

fn full_torus(side: u32, ratio: f64, rule: Rule) -> Result<World> {
    let mut world = square(side, Edge::Torus, rule)?;
    world.paste(&soup(side, side, ratio, 1), 0, 0);
    Ok(world)
}

pub fn memory() -> Result<()> {
    let before = resident_kib(process::id());
    let mut world = full_torus(MAX_SIDE, 0.35, Rule::LIFE)?;
    for _ in 0..4 {
        black_box((world.step_until_still(1), world.population(), world.checksum()));
    }
    let bits = |kib: f64| (kib - before) * 8192.0 / world.shape().area() as f64;
    println!(
        "A full {MAX_SIDE}² soup takes {:.2} bits a cell, and {:.2} while it is seeded.",
        bits(resident_kib(process::id())),
        bits(peak_kib(process::id()))
    );
    Ok(())
}

/// Soups so young that every tile is awake, so each rule computes the same number of cells.
pub fn rules() -> Result<()> {
    const SIDE: u32 = 1024;
    const GENERATIONS: u64 = 100;
    const RULES: [&str; 4] = ["B3/S23", "B36/S23", "B3678/S34678", "B1357/S1357"];
    println!("| Kernel | Rule | Cells a nanosecond | Cost against B3/S23 |\n|---|---|---|---|");
    for kernel in Kernel::available() {
        let mut times = [f64::INFINITY; RULES.len()];
        for _ in 0..ROUNDS {
            for (rule, time) in RULES.iter().zip(&mut times) {
                let mut world = full_torus(SIDE, 0.5, rule.parse()?)?;
                world.set_kernel(kernel);
                *time = time.min(seconds(|| world.step(GENERATIONS)));
            }
        }
        for (rule, time) in RULES.iter().zip(times) {
            let speed = (u64::from(SIDE * SIDE) * GENERATIONS) as f64 / time / 1e9;
            println!("| {kernel} | {rule} | {speed:.1} | {:.2}× |", time / times[0]);
        }
    }
    Ok(())
}

pub fn chores() -> Result<()> {
    println!("| Chore | Time |\n|---|---|");
    let glider = Bitmap::from_cells(3, 3, [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
    let tick = |world: &mut World| (world.step_until_still(1), world.population(), world.checksum());

    let mut world = square(MAX_SIDE, Edge::Torus, Rule::LIFE)?;
    world.paste(&glider, 0, 0);
    report("A glider in 16384²: a generation", 100_000, || world.step_until_still(1));
    report("The same, with population and checksum", 100_000, || tick(&mut world));

    // Every tile holds blocks, and none is in the way of a glider on the diagonal.
    let mut world = square(MAX_SIDE, Edge::Torus, Rule::LIFE)?;
    let (grid, block) = ((0..i64::from(MAX_SIDE)).step_by(32), soup(2, 2, 1.0, 0));
    grid.clone().for_each(|y| grid.clone().for_each(|x| world.paste(&block, x + 16, y)));
    world.paste(&glider, 0, 0);
    report("A glider among 262,144 blocks: a generation", 10_000, || world.step_until_still(1));
    report("The same, with population and checksum", 10_000, || tick(&mut world));

    let mut plane = Plane::new(Rule::LIFE);
    plane.paste(&glider, 0, 0);
    report("A glider on the plane: a generation and its population", 100_000, || (plane.step(1), plane.population()));

    let small = soup(128, 128, 0.35, 1);
    report("128² soup: make the world and paste", 1000, || {
        square(128, Edge::Torus, Rule::LIFE).map(|mut world| world.paste(&small, 0, 0))
    });
    for side in [1000, 1024] {
        let mut world = full_torus(side, 0.35, Rule::LIFE)?;
        report(&format!("{side}² soup: a generation"), 20, || world.step_until_still(1));
    }
    let mut world = full_torus(1024, 0.35, Rule::LIFE)?;
    report("The same, with population and checksum", 20, || tick(&mut world));
    report("1024² soup: read it all", 100, || world.read(Rect::new(0, 0, 1024, 1024)));
    report("1024² soup: clone", 100, || world.clone());
    report("1024² soup: density in 256² blocks", 10, || world.density(4));

    let (mut world, cells) = (square(MAX_SIDE, Edge::Torus, Rule::LIFE)?, soup(MAX_SIDE, MAX_SIDE, 0.35, 1));
    report("16384² soup: clear and paste", 1, || (world.clear(), world.paste(&cells, 0, 0)));
    report("16384² soup: a generation", 2, || world.step_until_still(1));
    report("16384² soup: read a 1024² view", 100, || world.read(Rect::new(4096, 4096, 1024, 1024)));
    report("16384² soup: read it all", 1, || world.read(world.shape().rect()));
    report("16384² soup: clone", 1, || world.clone());
    report("16384² soup: density in 256² blocks", 10, || world.density(64));
    Ok(())
}

fn report<T>(chore: &str, repeats: u32, mut work: impl FnMut() -> T) {
    let round = |_| seconds(|| (0..repeats).for_each(|_| drop(black_box(work()))));
    let time = (0..ROUNDS).map(round).fold(f64::INFINITY, f64::min) / f64::from(repeats);
    println!("| {chore} | {:.2?} |", std::time::Duration::from_secs_f64(time));
}

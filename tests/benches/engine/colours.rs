//! What colours add to the cost of a generation.

use std::hint::black_box;

use anyhow::{Result, ensure};
use lifejar_engine::{Colour, Colours, Edge, Kernel, Rule, World, soup};

use crate::{ROUNDS, seconds, square};

const SIDE: u32 = 1024;
/// So few that every tile stays awake, and a fine mixture stays fine.
const GENERATIONS: u32 = 50;
/// The most that eight colours may cost against none: for Life on the fastest kernel, with the tally and checksums.
const TARGET: f64 = 8.0;

pub fn colours() -> Result<()> {
    let coins = [2, 3, 4].map(|seed| soup(SIDE, SIDE, 0.5, seed));
    let layouts = [
        ("wild", Colours::default()),
        ("one colour", layout(|_, _| 0)),
        ("eight regions", layout(|x, y| y / (SIDE / 2) * 4 + x / (SIDE / 4))),
        ("eight, finely mixed", layout(|x, y| coins.iter().fold(0, |n, coin| 2 * n + u32::from(coin.get(x, y))))),
    ];
    let life = Kernel::available().map(|kernel| (kernel, Rule::LIFE));
    let other_rules = [(Kernel::default(), "B36/S23".parse()?), (Kernel::default(), "B1357/S1357".parse()?)];

    println!("| Kernel | Rule | {SIDE}² soup | A step | Against wild | With tally and checksums | Against wild |");
    println!("|---|---|---|---|---|---|---|");
    let mut worst = 0f64;
    for (kernel, rule) in life.chain(other_rules) {
        let mut costs = [[f64::INFINITY; 2]; 4];
        for _ in 0..ROUNDS {
            for ((_, colours), [bare, summed]) in layouts.iter().zip(&mut costs) {
                let mut world = square(SIDE, Edge::Torus, rule)?;
                world.set_kernel(kernel);
                world.paste(&soup(SIDE, SIDE, 0.35, 1), 0, 0);
                world.paint(colours, 0, 0);
                // The first two generations allocate the second layer's colours, and wake what the edits touched.
                world.step(2);
                *bare = bare.min(microseconds(world.clone(), |_| ()));
                *summed = summed.min(microseconds(world, |world| {
                    black_box((world.tally(), world.checksum(), world.colour_checksum()));
                }));
            }
        }
        let [wild_bare, wild_summed] = costs[0];
        for ((name, _), [bare, summed]) in layouts.iter().zip(costs) {
            let bare_ratio = bare / wild_bare;
            let summed_ratio = summed / wild_summed;
            println!(
                "| {kernel} | {rule} | {name} | {bare:.0} µs | {bare_ratio:.1}× | {summed:.0} µs | {summed_ratio:.1}× |"
            );
            if (kernel, rule) == (Kernel::default(), Rule::LIFE) {
                worst = worst.max(summed_ratio);
            }
        }
    }
    ensure!(worst <= TARGET, "colours cost {worst:.1}× a wild soup, and the target is {TARGET}×");
    Ok(())
}

/// Gives each cell one of the eight colours, by its number from 0.
fn layout(choose: impl Fn(u32, u32) -> u32) -> Colours {
    let palette = Vec::from_iter(Colour::playable());
    let cells = (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y)));
    Colours::from_cells(SIDE, SIDE, cells.map(|(x, y)| (x, y, palette[choose(x, y) as usize])))
}

/// The time of one generation, with whatever is asked of the world after it.
fn microseconds(mut world: World, ask: impl Fn(&mut World)) -> f64 {
    let total = seconds(|| {
        for _ in 0..GENERATIONS {
            world.step_until_still(1);
            ask(&mut world);
        }
    });
    total * 1e6 / f64::from(GENERATIONS)
}

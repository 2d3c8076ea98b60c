//! How often a few people who play together come upon an object that is not common.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use anyhow::{Context, Result};
use lifejar_engine::analysis::{Effort, census, common_objects};
use lifejar_engine::{Bitmap, Edge, Rule, Shape, World, library, soup};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SHAPE: Shape = Shape { width: 128, height: 128, edge: Edge::Torus, rule: Rule::LIFE };
const GENERATIONS_A_SECOND: u64 = 10;
const SECONDS: u32 = 30 * 60;
const SECONDS_BETWEEN_CENSUSES: u32 = 5;
const PLAYERS: u32 = 5;
const SPARKS: [&str; 5] = ["R-pentomino", "acorn", "B-heptomino", "pi-heptomino", "glider"];

pub fn run(games: u64) -> Result<()> {
    for rule in ["B36/S23", "B3678/S34678", "B2/S", "B3/S012345678", "B3/S23"] {
        let start = Instant::now();
        let common = common_objects(rule.parse()?, &Effort::quick());
        println!("{rule}: {} common objects in {:.2} s", common.len(), start.elapsed().as_secs_f64());
    }
    let common = common_objects(SHAPE.rule, &Effort::quick());
    println!("Common in Life: {}", common.iter().map(|apgcode| name(apgcode)).collect::<Vec<_>>().join(", "));
    let sparks = SPARKS.map(|name| library::find(name).map(library::Entry::cells));
    let sparks: Vec<Bitmap> = sparks.into_iter().collect::<Option<_>>().context("a spark is not in the library")?;

    let mut games_with = BTreeMap::<String, u64>::new();
    for pause in [5, 30] {
        let mut counts = Vec::new();
        for seed in 0..games {
            let seen = play(&sparks, pause, seed)?;
            counts.push(seen.difference(&common).count());
            for apgcode in seen.difference(&common) {
                *games_with.entry(apgcode.clone()).or_default() += 1;
            }
        }
        counts.sort_unstable();
        println!("Finds in half an hour, with a spark from each of {PLAYERS} players every {pause} s: {counts:?}");
    }
    let named: u64 = games_with.iter().filter(|(code, _)| library::name_of(code).is_some()).map(|(_, n)| n).sum();
    println!(
        "{named} of {} finds have a name. Games with each of the most frequent:",
        games_with.values().sum::<u64>()
    );
    let mut frequent: Vec<_> = games_with.iter().map(|(apgcode, games)| (games, name(apgcode))).collect();
    frequent.sort_by(|a, b| b.cmp(a));
    for (games, name) in frequent.iter().take(60) {
        println!("{games:4} {name}");
    }
    Ok(())
}

/// The apgcodes of all that the censuses of one game saw. Each player drops a spark every `pause` seconds on average.
fn play(sparks: &[Bitmap], pause: u32, seed: u64) -> Result<BTreeSet<String>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut world = World::new(SHAPE)?;
    world.paste(&soup(SHAPE.width, SHAPE.height, 0.35, rng.random()), 0, 0);
    let mut seen = BTreeSet::new();
    for second in 1..=SECONDS {
        for _ in 0..PLAYERS {
            if rng.random_ratio(1, pause)
                && let Some(spark) = sparks.choose(&mut rng)
            {
                world.paste(spark, rng.random_range(0..SHAPE.width).into(), rng.random_range(0..SHAPE.height).into());
            }
        }
        world.step(GENERATIONS_A_SECOND);
        if second % SECONDS_BETWEEN_CENSUSES == 0 {
            seen.extend(census(&world, &Effort::quick()).census.into_keys());
        }
    }
    Ok(seen)
}

fn name(apgcode: &str) -> &str {
    library::name_of(apgcode).unwrap_or(apgcode)
}

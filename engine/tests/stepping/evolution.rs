//! HashLife, the tiles and the naive stepper give the same cells, whatever the memory.

use std::cell::Cell;

use lifejar_engine::evolution::{Algorithm, Evolution, EvolutionError, JumpLimits, Options, jump};
use lifejar_engine::format::{self, About, Format, Limits, PatternFile};
use lifejar_engine::{Bitmap, Bounds, Edge, Plane, Rule, Shape, library, soup};
use proptest::prelude::*;
use proptest::sample::select;

use super::naive::Naive;
use super::strategies::{glider, pattern, rule, seeded, two_state_rule};

const ALGORITHMS: [Algorithm; 3] = [Algorithm::Tiles, Algorithm::HashLife, Algorithm::Auto];

fn file(text: impl AsRef<[u8]>) -> PatternFile {
    PatternFile::read(text.as_ref(), &Limits::default()).unwrap()
}

fn placed(cells: &Bitmap, x: i64, y: i64) -> PatternFile {
    let mut text = Vec::new();
    format::write(&mut text, Format::Rle, cells, &About::default().with_position(x, y)).unwrap();
    file(text)
}

fn known(name: &str) -> Bitmap {
    library::find(name).unwrap().cells()
}

fn using(algorithm: Algorithm) -> Options {
    Options::default().with_algorithm(algorithm)
}

fn advance(evolution: &mut Evolution, generation: u64) -> Result<(), EvolutionError> {
    while evolution.generation() < generation {
        evolution.work_towards(generation)?;
    }
    assert_eq!(evolution.generation(), generation);
    Ok(())
}

fn evolved(file: PatternFile, rule: Rule, options: Options, generation: u64) -> Evolution {
    let mut evolution = Evolution::new(file, rule, options).unwrap();
    advance(&mut evolution, generation).unwrap();
    evolution
}

/// The cells and their position.
fn extended_rle(evolution: &Evolution) -> String {
    let mut text = Vec::new();
    evolution.write(&mut text, Format::Rle, &About::default().carrying_on(&file("!"))).unwrap();
    String::from_utf8(text).unwrap()
}

fn through_macrocell(evolution: &Evolution, options: Options) -> Evolution {
    let mut text = Vec::new();
    evolution.write_macrocell(&mut text, &About::default()).unwrap();
    Evolution::new(file(text), Rule::LIFE, options).unwrap()
}

fn origin() -> impl Strategy<Value = i64> {
    prop_oneof![-150..150i64, -1i64 << 60..1 << 60]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_algorithm_agrees_with_the_naive_stepper(
        rule in prop_oneof![two_state_rule(), rule().prop_filter("two states", |rule| rule.states() == 2)],
        cells in pattern(70),
        (left, top) in (origin(), origin()),
        steps in prop::collection::vec(prop_oneof![0..40u64, Just(32), Just(64)], 1..=3),
        memory in select(&[40 << 10, 1 << 30][..]),
    ) {
        let margin = steps.iter().sum::<u64>() as u32 + 1;
        let shape = Shape { width: 70 + 2 * margin, height: 70 + 2 * margin, edge: Edge::Dead, rule };
        let mut naive = Naive::new(shape);
        naive.paste(&cells, margin.into(), margin.into());
        let mut evolutions = ALGORITHMS.map(|algorithm| {
            let memory = if algorithm == Algorithm::HashLife { memory * 2 } else { memory * 4 };
            Evolution::new(placed(&cells, left, top), rule, using(algorithm).with_memory(memory)).unwrap()
        });
        let mut generation = 0;
        for step in steps {
            generation += step;
            naive.step(step);
            let all = naive.read(shape.rect());
            let live = all.live_box().unwrap_or_default();
            let corner = |start: i64, at: u32| if all.is_empty() { 0 } else { start + i64::from(at) - i64::from(margin) };
            let about = About::default().carrying_on(&file("!")).with_position(corner(left, live.x), corner(top, live.y));
            let mut expected = Vec::new();
            format::write(&mut expected, Format::Rle, &all.crop(live), &about).unwrap();
            let expected = String::from_utf8(expected).unwrap();
            for (evolution, algorithm) in evolutions.iter_mut().zip(ALGORITHMS) {
                advance(evolution, generation).unwrap();
                assert_eq!(extended_rle(evolution), expected, "{algorithm:?}");
                assert_eq!(evolution.population().to_u128(), Some(all.population().into()));
                assert_eq!(extended_rle(&through_macrocell(evolution, using(algorithm))), expected, "{algorithm:?}");
            }
        }
    }

    /// Each of these would like several times its memory, so garbage is collected in the middle of steps.
    #[test]
    fn tight_memory_changes_no_cell(seed: u64, generations in 500..2500u64, kib in 60..120usize) {
        let start = || placed(&soup(100, 100, 0.35, seed), -7, 5);
        let tiles = evolved(start(), Rule::LIFE, using(Algorithm::Tiles), generations);
        let hashed = evolved(start(), Rule::LIFE, using(Algorithm::HashLife).with_memory(kib << 10), generations);
        assert_eq!(extended_rle(&hashed), extended_rle(&tiles));
    }
}

#[test]
fn too_little_memory_is_an_error_that_leaves_the_last_generation() {
    let seeds = "B2/S".parse().unwrap();
    let start = || placed(&soup(20, 20, 0.3, 3), 0, 0);
    for algorithm in ALGORITHMS {
        let mut tight = Evolution::new(start(), seeds, using(algorithm).with_memory(100 << 10)).unwrap();
        assert_eq!(advance(&mut tight, 1 << 20), Err(EvolutionError::OutOfMemory), "{algorithm:?}");
        assert!(tight.generation() > 50);
        let free = evolved(start(), seeds, using(Algorithm::Tiles), tight.generation());
        assert_eq!(extended_rle(&tight), extended_rle(&free));
    }
}

#[test]
fn a_run_in_the_very_least_memory_ends_one_way_or_the_other() {
    let mut outcomes = Vec::from_iter((1..=64).map(|kib| {
        let options = using(Algorithm::HashLife).with_memory(kib << 10);
        let mut evolution = Evolution::new(placed(&known("blinker"), 0, 0), Rule::LIFE, options)?;
        advance(&mut evolution, 1 << 12).map(|()| evolution.population().to_u128())
    }));
    outcomes.dedup();
    assert_eq!(outcomes, [Err(EvolutionError::OutOfMemory), Ok(Some(3))]);
}

#[test]
fn tiles_that_fill_their_memory_can_still_be_written_as_macrocell() {
    let options = using(Algorithm::Tiles).with_memory(4 << 20);
    let mut full = Evolution::new(placed(&soup(20, 20, 0.3, 3), 0, 0), "B2/S".parse().unwrap(), options).unwrap();
    assert_eq!(advance(&mut full, 1 << 20), Err(EvolutionError::OutOfMemory));
    assert_eq!(through_macrocell(&full, Options::default()).population(), full.population());
}

#[test]
fn auto_gives_chaos_back_to_the_tiles_and_keeps_hashlife_for_ash() {
    let turns = |side, end| {
        let start = || placed(&soup(side, side, 0.35, 1), 0, 0);
        let mut auto = Evolution::new(start(), Rule::LIFE, Options::default()).unwrap();
        let mut turns = vec![auto.algorithm()];
        while auto.generation() < end {
            auto.work_towards(end).unwrap();
            turns.push(auto.algorithm());
        }
        assert_eq!(extended_rle(&auto), extended_rle(&evolved(start(), Rule::LIFE, using(Algorithm::Tiles), end)));
        turns.dedup();
        turns
    };
    assert_eq!(turns(1024, 500), [Algorithm::Tiles]);
    assert_eq!(turns(1024, 10_000)[..3], [Algorithm::Tiles, Algorithm::HashLife, Algorithm::Tiles]);
    assert_eq!(turns(256, 100_000).last(), Some(&Algorithm::HashLife));
}

#[test]
fn a_glider_flies_beyond_64_bit_coordinates_and_macrocell_keeps_its_place() {
    let mut evolution = Evolution::new(placed(&glider(), 0, 0), Rule::LIFE, Options::default()).unwrap();
    for lap in 1..=3i128 {
        advance(&mut evolution, u64::MAX - 3).unwrap();
        evolution = through_macrocell(&evolution, Options::default());
        let at = lap * ((1 << 62) - 1);
        assert_eq!(
            extended_rle(&evolution),
            format!("#CXRLE Pos={at},{at} Gen=0\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n")
        );
    }
}

#[test]
fn a_population_past_128_bits_is_exact_and_only_macrocell_holds_it() {
    let filling = "B12345678/S012345678".parse().unwrap();
    let mut square = evolved(file("3o$3o$3o!"), filling, Options::default(), (1 << 63) - 1);
    // The square of 2^64 + 1.
    assert_eq!(square.population().to_string(), "340282366920938463500268095579187314689");
    assert_eq!(through_macrocell(&square, Options::default()).population(), square.population());
    for &format in Format::ALL {
        let mut text = Vec::new();
        let refusal = square.write(&mut text, format, &About::new(filling)).unwrap_err();
        assert!(refusal.to_string().contains("macrocell") && text.is_empty(), "{refusal}");
    }
}

const WIDE: Bounds = Bounds { x: -1_000_000, y: -1_000_000, width: 2_000_000, height: 2_000_000 };

#[test]
fn a_jump_gives_the_tiles_of_the_result_up_to_its_very_limits() {
    const GENERATIONS: u64 = 20_001;
    let mut plane = Plane::new(Rule::LIFE);
    let pieces = [(-70, 33, known("Gosper gun")), (500, -900, known("acorn"))];
    pieces.iter().for_each(|(x, y, cells)| plane.paste(cells, *x, *y));
    plane.step(GENERATIONS).unwrap();
    let jumped = |most_tiles, within| {
        jump(Rule::LIFE, pieces.clone(), GENERATIONS, &JumpLimits::new(1 << 26, most_tiles, within), || false)
    };
    let tiles = jumped(usize::MAX, WIDE).unwrap();
    assert!(tiles.is_sorted_by_key(|&(x, y, _)| (y, x)));
    for (x, y, cells) in &tiles {
        assert!(x % 64 == 0 && y % 32 == 0 && !cells.is_empty() && *cells == plane.read(*x, *y, 64, 32));
    }
    assert_eq!(tiles.iter().map(|(_, _, cells)| cells.population()).sum::<u64>(), plane.population());

    let live = plane.live_box().unwrap();
    assert_eq!(jumped(tiles.len(), live).as_ref(), Ok(&tiles));
    assert_eq!(jumped(tiles.len() - 1, live), Err(EvolutionError::TooManyTiles));
    assert_eq!(jumped(tiles.len(), Bounds { height: live.height - 1, ..live }), Err(EvolutionError::OutOfBounds));
}

#[test]
fn a_jump_stops_for_cancellation_and_size() {
    let far = |rule: &str, name, cancelled: &dyn Fn() -> bool| {
        let within = Bounds { x: -1 << 60, y: -1 << 60, width: 1 << 61, height: 1 << 61 };
        let limits = JumpLimits::new(1 << 28, 1000, within);
        jump(rule.parse().unwrap(), [(0, 0, known(name))], 1 << 50, &limits, cancelled).unwrap_err()
    };
    assert_eq!(far("Life", "Gosper gun", &|| false), EvolutionError::TooManyTiles);
    assert_eq!(far("345/2/4", "acorn", &|| false), EvolutionError::ManyStates);
    let asked = Cell::new(0);
    assert_eq!(far("Seeds", "acorn", &|| asked.replace(asked.get() + 1) == 20), EvolutionError::Cancelled);
}

use lifejar_engine::analysis::{Effort, Kind, identify};
use lifejar_engine::format::Pattern;
use lifejar_engine::{Plane, Rule, library, soup};
use serde_json::Value;

use super::{cancelled, counts, identity, pattern, plane};

/// The answers were found with bgolly; the apgcodes are Catagolue's.
#[test]
fn well_known_objects_get_the_well_known_answers() {
    for line in include_str!("objects.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let found = serde_json::to_value(identity(&[(case["rle"].as_str().unwrap(), 0, 0)])).unwrap();
        for (field, expected) in case.as_object().unwrap().iter().filter(|(field, _)| *field != "rle") {
            assert_eq!(&found[field], expected, "{field} of {}", case["name"]);
        }
    }
}

#[test]
fn phase_and_orientation_change_only_the_direction() {
    let quick = library::all().iter().filter(|entry| entry.period.is_some_and(|period| period < 140));
    for (entry, n) in quick.zip(0u64..) {
        let turn = |(x, y): (i64, i64)| {
            let (x, y) = if n & 1 == 0 { (x, y) } else { (y, x) };
            (if n & 2 == 0 { x } else { -x }, if n & 4 == 0 { y } else { -y })
        };
        let mut later = plane(entry.rule, &[(&entry.name, 0, 0)]);
        entry.pattern().dying_pieces().for_each(|(x, y, piece)| later.paste_dying(&piece, x as i64, y as i64));
        later.step(n * 7 + 1).unwrap();
        let states = || later.cells().map(|(x, y)| (x, y, 1)).chain(later.dying_states());
        let turned = || states().map(|(x, y, state)| (turn((x, y)), state)).map(|((x, y), state)| (x, y, state));
        let found = identify(&Pattern::from_states(turned).unwrap(), entry.rule, &Effort::default());
        assert_eq!(found.name, Some(entry.name.as_str()));
        assert_eq!((found.kind, found.period, &found.apgcode), (entry.kind, entry.period, &entry.apgcode));
        assert_eq!(found.dx.zip(found.dy), entry.dx.zip(entry.dy).map(turn), "{}", entry.name);
    }
}

#[test]
fn nothing_dies_at_once_and_a_predecessor_settles() {
    let empty = identity(&[]);
    assert_eq!((empty.kind, empty.lifespan, empty.final_population), (Kind::Dies, Some(0), Some(0)));
    let pre_block = identity(&[("2o$o!", 0, 0)]);
    assert_eq!((pre_block.kind, pre_block.lifespan, pre_block.period), (Kind::Settles, Some(1), None));
    assert_eq!(pre_block.census, Some(counts([("xs4_33", 1)])));
}

#[test]
fn a_glider_has_not_escaped_while_something_lies_ahead() {
    let missed = identity(&[("glider", 0, 0), ("block", 3_000, 2_980)]);
    assert_eq!((missed.kind, missed.lifespan, missed.final_population), (Kind::Settles, Some(0), Some(9)));
    let hit = identity(&[("glider", 0, 0), ("eater 1", 3_000, 3_000)]);
    assert!(hit.lifespan.unwrap() > 11_980, "{hit:?}");
}

#[test]
fn oscillators_with_no_common_beat_are_one_oscillator() {
    let names = ["worker bee", "Rich's p16", "twin bees shuttle", "fumarole", "tumbler"];
    let parts: Vec<_> = names.into_iter().zip(0..).map(|(name, n)| (name, n * 50, 0)).collect();
    let found = identity(&parts);
    assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(115_920)));
    assert_eq!(found.apgcode.unwrap(), "ov_p115920");
}

#[test]
fn a_wide_still_life_is_spelled_out_with_its_gaps() {
    assert_eq!(identity(&[("block", 0, 0), ("block", 43, 0)]).apgcode.unwrap(), "xs8_33yzw33");
}

#[test]
fn a_gun_whose_gliders_are_eaten_is_no_gun() {
    let eaten = (0..6).map(|lane| identity(&[("Gosper gun", 0, 0), ("eater 1", 410 + lane, 400)]));
    let kinds: Vec<_> = eaten.map(|found| (found.kind, found.census.is_some_and(|ash| ash.len() == 1))).collect();
    assert!(kinds.contains(&(Kind::Settles, true)), "{kinds:?}");
}

/// It grows as a gun does for thousands of generations, until its gliders catch a slower spaceship.
#[test]
fn a_sawtooth_is_no_gun() {
    // From the Life Lexicon.
    let sawtooth = "\
        53b2obo$53bob2o2$11b2o$11b2o3$14b2o28b2o7b2o5b2o$4b2o8b2o37b2o5b2o$5bo37bobo$4bo6b2o28bo14b2o$4b2o5b2o24b\
        2obob2o12b2o$38bob2o$39bo2$33b2o$33b2o2$29b2o5b2o$29b2o5b2o4$21b3o$21bo2bo$21bob2o4$20b2o12bo9bo$20bo2bo1\
        0bobo5b3o$2b4o15b3o10b2o5bo$2o4b2o33b2o$2o5bo$2b2obobo14b2o$7bo14b2o$3bo3bo26bo4bo$3bo4bo23b2o5bo$5b3o3bo\
        21b2o3bobo$5b2o4bo25b2ob2o$11b2o23bo5bo$13bo25bo$13b3o20b2o3b2o3$16bo21bo$15bob5o16bo$14b2o5bo15bo$14b2o3\
        bo2bo$22bo$16b2obo2bo16b2o$19bo2bo16b2o$20b2o$20b2o5bo4bo$25b2ob4ob2o$27bo4bo!";
    let start = pattern(&plane(Rule::LIFE, &[(sawtooth, 0, 0)]));
    assert_eq!(identify(&start, Rule::LIFE, &Effort::quick()).kind, Kind::Unknown);
}

#[test]
fn output_is_counted_per_period_of_the_whole() {
    let both = identity(&[("Gosper gun", 0, 0), ("period-22 gun", 0, 500)]);
    assert_eq!((both.kind, both.name, both.period), (Kind::Gun, None, Some(330)));
    assert_eq!(both.output, Some(counts([("xq4_153", 11 + 15)])));
}

#[test]
fn two_engines_that_part_ways_have_no_one_velocity() {
    let apart = plane(Rule::LIFE, &[("pufferfish", 0, 0), ("blinker puffer", -60, 60)]);
    assert_eq!(identify(&pattern(&apart), Rule::LIFE, &Effort::quick()).kind, Kind::Unknown);
}

/// Checks a lifespan without the analysis: the population must be periodic from there on, and not from just before.
#[test]
fn lifespans_agree_with_the_population_in_several_rules() {
    // Every period in these soups' ash divides this.
    const CYCLE: usize = 21_840;
    let (mut exact, mut soups) = (0, 0);
    for rule in ["B3/S23", "B36/S125", "B3678/S34678", "B38/S238"].map(|rule| rule.parse().unwrap()) {
        for seed in 0..10 {
            let mut plane = Plane::new(rule);
            plane.paste(&soup(16, 16, 0.5, seed), 0, 0);
            let found = identify(&pattern(&plane), rule, &Effort::default());
            let lifespan = found.lifespan.unwrap_or_else(|| panic!("seed {seed}: {found:?}")) as usize;
            let mut populations = vec![plane.population()];
            for _ in 0..lifespan + CYCLE + 500 {
                plane.step(1).unwrap();
                populations.push(plane.population());
            }
            assert_eq!(Some(populations[lifespan]), found.final_population);
            assert_eq!(populations[lifespan..][..500], populations[lifespan + CYCLE..][..500], "{rule}, seed {seed}");
            exact += usize::from(populations[lifespan - 1] != populations[lifespan - 1 + CYCLE]);
            soups += 1;
        }
    }
    // The last step of a reaction can leave the population as it was.
    assert!(exact * 4 > soups * 3, "{exact} of {soups}");
}

#[test]
fn a_gun_too_wide_to_follow_step_by_step_is_found_by_hashlife() {
    let wide = pattern(&plane(Rule::LIFE, &[("Gosper gun", 0, 0), ("Gosper gun", 6000, 0)]));
    let found = identify(&wide, Rule::LIFE, &Effort::quick());
    assert_eq!((found.kind, found.period, found.output), (Kind::Gun, Some(30), Some(counts([("xq4_153", 2)]))));
}

#[test]
fn what_fills_the_plane_in_good_order_is_a_breeder() {
    let filling: Rule = "B12345678/S012345678".parse().unwrap();
    let found = identify(&pattern(&plane(filling, &[("block", 0, 0)])), filling, &Effort::quick());
    assert_eq!((found.kind, found.period, found.generations), (Kind::Breeder, None, 1 << 20));
}

#[test]
fn an_explosion_is_unknown_and_says_how_far_it_was_followed() {
    let seeds: Rule = "B2/S".parse().unwrap();
    let found = identify(&pattern(&plane(seeds, &[("acorn", 0, 0)])), seeds, &Effort::quick());
    assert_eq!((found.kind, found.period, found.lifespan), (Kind::Unknown, None, None));
    assert!(found.generations > 100);
}

#[test]
fn a_cancelled_effort_does_no_work() {
    let found = identify(&pattern(&plane(Rule::LIFE, &[("rabbits", 0, 0)])), Rule::LIFE, &cancelled());
    assert_eq!((found.kind, found.generations), (Kind::Unknown, 0));
}

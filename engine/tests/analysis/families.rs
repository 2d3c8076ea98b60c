//! Rules that lack some of Life's symmetries, or have more, and rules with dying cells.

use lifejar_engine::analysis::{Effort, Identity, Kind, census, identify};
use lifejar_engine::format::{self, Limits, Pattern};
use lifejar_engine::{Edge, Rule, Shape, World, soup};
use proptest::prelude::*;

use super::bitmap;
use crate::stepping::strategies::{seeded, two_state_rule};

fn identity(rule: &str, body: &str) -> Identity {
    let pattern = format::read(format!("rule = {rule}\n{body}").as_bytes(), &Limits::default()).unwrap();
    identify(&pattern, pattern.rule().unwrap(), &Effort::quick())
}

#[test]
fn a_honeycomb_has_its_own_turns_and_flips() {
    // The three ways in which two cells can touch, and the diagonal along which they do not.
    let [across, down, diagonal, apart] = ["2o!", "o$o!", "o$bo!", "bo$o!"].map(|body| identity("B/S1H", body));
    assert_eq!(across.apgcode.as_deref(), Some("xs2_3"));
    assert_eq!((&down.apgcode, &diagonal.apgcode), (&across.apgcode, &across.apgcode));
    assert_eq!(apart.kind, Kind::Dies);
}

#[test]
fn a_rule_with_no_symmetry_keeps_orientations_apart() {
    // Every cell survives, but for one with a single live neighbour to its north-west and another to its north.
    let mut table = "B/S012345678".parse::<Rule>().unwrap().table();
    table[0b110_010_000 / 8] ^= 0x80;
    let rule = Rule::from_table(&table, 2).unwrap().to_string();
    let [across, down] = ["2o!", "o$o!"].map(|body| identity(&rule, body).apgcode.unwrap());
    assert_eq!([across, down], ["xs2_11", "xs2_3"]);
}

#[test]
fn a_generations_pattern_has_a_kind_period_and_displacement() {
    let facts = |rule, body| {
        let found = identity(rule, body);
        assert_eq!((&found.apgcode, &found.census), (&None, &None));
        (found.kind, found.period, found.dx.zip(found.dy), found.lifespan)
    };
    assert_eq!(facts("/2/3", "2A$2B!"), (Kind::Spaceship, Some(1), Some((0, -1)), None));
    assert_eq!(facts("345/2/4", "CBA$CBA!"), (Kind::Spaceship, Some(1), Some((1, 0)), None));
    assert_eq!(facts("345/2/4", ".A$3A$.A!"), (Kind::StillLife, Some(1), Some((0, 0)), None));
    // The same live cells come back at once, but the tail takes a generation to grow.
    assert_eq!(facts("345/2/4", "BA$BA!"), (Kind::Settles, None, None, Some(1)));
    assert_eq!(facts("/2/3", "AB!"), (Kind::Dies, None, None, Some(1)));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_object_of_a_census_does_alone_what_its_code_says(rule in two_state_rule(), seed: u64) {
        let mut jar = World::new(Shape { width: 48, height: 48, edge: Edge::Torus, rule }).unwrap();
        jar.paste(&soup(48, 48, 0.06, seed), 0, 0);
        jar.step(20);
        prop_assume!(jar.population() < 400);
        for kind in census(&jar, &Effort::quick()).kinds {
            let cells = bitmap(&kind.example.apgcode);
            let pattern = Pattern::from_cells(|| cells.cells().map(|(x, y)| (x.into(), y.into()))).unwrap();
            let alone = identify(&pattern, rule, &Effort::quick());
            prop_assert_eq!((alone.period, alone.apgcode), (Some(kind.example.period), Some(kind.example.apgcode)));
        }
    }
}

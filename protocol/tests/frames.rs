use lifejar_engine::{Bitmap, Edge, Rect, Rule, Shape, soup};
use lifejar_protocol::{
    Encoding, FrameError, Picture, Stamp, Update, encode_delta, encode_snapshot, pack_cells, unpack_cells,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::stage::{ENCODINGS, Stage, feed, shape};

fn life(side: u32) -> Shape {
    shape(side, side, Edge::Torus, "B3/S23")
}

fn any_scene() -> impl Strategy<Value = (Shape, Rect)> {
    let rule = prop_oneof![Just(Rule::LIFE), (0..256u16, 0..512u16).prop_map(|(b, s)| Rule::new(b << 1, s).unwrap())];
    let edge = prop_oneof![Just(Edge::Torus), Just(Edge::Dead)];
    (1..200u32, 1..60u32, edge, rule, any::<Option<[u8; 4]>>()).prop_map(|(width, height, edge, rule, part)| {
        let shape = Shape { width, height, edge, rule };
        let part = part.map(|part| part.map(u32::from)).map(|[x, y, w, h]| Rect::new(x % width, y % height, w, h));
        (shape, part.and_then(|part| part.intersection(shape.rect())).unwrap_or(shape.rect()))
    })
}

fn any_ratio() -> impl Strategy<Value = f64> {
    prop_oneof![Just(0.0), Just(1.0), 0.0..0.02, 0.0..1.0]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn packed_cells_come_back(width in 0..700u32, height in 0..40u32, ratio in any_ratio(), seed: u64) {
        let cells = soup(width, height, ratio, seed);
        prop_assert_eq!(unpack_cells(width, height, &pack_cells(&cells)), Ok(cells));
    }

    #[test]
    fn a_replica_follows_its_jar(
        (shape, view) in any_scene(),
        ratio in any_ratio(),
        moves in vec((vec(any::<(u32, u32)>(), 0..3), prop_oneof![9 => 0..4u64, 1 => 255..259u64]), 1..6),
    ) {
        for encoding in ENCODINGS {
            let mut stage = Stage::new(shape, view, ratio, 7);
            let mut replica = stage.join(encoding);
            for (toggles, generations) in &moves {
                let delta = stage.play(encoding, toggles, *generations);
                prop_assert_eq!(feed(&mut replica, encoding, &delta), Ok(Update::Delta));
                prop_assert_eq!(replica.picture(), Some(&stage.shown));
            }
        }
    }

    #[test]
    fn damage_never_changes_the_cells_unnoticed(
        (shape, view) in any_scene(),
        ratio in any_ratio(),
        damage in vec((any::<Index>(), any::<u8>()), 1..4),
    ) {
        for encoding in [Encoding::Packed, Encoding::Predicted] {
            let mut stage = Stage::new(shape, view, ratio, 7);
            let (replica, before) = (stage.join(encoding), stage.shown.clone());
            for mut frame in [stage.play(encoding, &[(1, 1)], 1), stage.snapshot(encoding)] {
                let cut = damage[0].0.index(frame.len());
                prop_assert!(replica.clone().apply_binary(&frame[..cut]).is_err());
                damage.iter().for_each(|(at, byte)| *at.get_mut(&mut frame) = *byte);
                let mut replica = replica.clone();
                match replica.apply_binary(&frame) {
                    Ok(Update::Snapshot | Update::Delta) => {
                        prop_assert!(replica.cells().cells().eq(stage.shown.cells.cells()));
                    }
                    _ => prop_assert_eq!(replica.picture(), Some(&before)),
                }
            }
        }
    }
}

/// The example in docs/frames.md.
#[test]
fn a_blinker_has_these_bytes() {
    let picture = |frame, cells: [(u32, u32); 3]| Picture {
        stamp: Stamp { frame, seq: 2, generation: 299 + frame, population: 3 },
        view: life(5).rect(),
        shape: life(5),
        cells: Bitmap::from_cells(5, 5, cells),
    };
    let (upright, flat) = (picture(1, [(2, 1), (2, 2), (2, 3)]), picture(2, [(1, 2), (2, 2), (3, 2)]));
    let delta = |encoding| encode_delta(encoding, &upright, &flat);
    let frames = [encode_snapshot(Encoding::Packed, &upright), delta(Encoding::Packed), delta(Encoding::Predicted)];
    let expected = [
        "01a590267e0102ac0203050500080c000005050003070404",
        "0255b739d80202ad020300000407030103",
        "0255b739d80202ad0203010000",
    ];
    assert_eq!(frames.map(hex::encode), expected);
    assert_eq!(
        String::from_utf8(delta(Encoding::Json)).unwrap(),
        r#"{"type":"delta","frame":2,"seq":2,"generation":301,"population":3,"born":[[1,2],[3,2]],"died":[[2,1],[2,3]]}"#
    );
}

#[test]
fn a_young_soup_costs_few_bytes() {
    let cost = |side, view, encoding| Stage::new(life(side), view, 0.35, 1).play(encoding, &[], 1).len();
    let whole = life(1024).rect();
    assert!(cost(1024, whole, Encoding::Predicted) < 20);
    assert!(cost(1024, whole, Encoding::Packed) < 1024 * 1024 / 7);
    assert!(cost(1280, Rect::new(128, 128, 1024, 1024), Encoding::Predicted) < 3000, "only the rim needs mending");
}

#[test]
fn after_a_fault_deltas_wait_for_a_snapshot() {
    for encoding in ENCODINGS {
        let mut stage = Stage::new(life(40), life(40).rect(), 0.35, 1);
        let mut replica = stage.join(encoding);
        let [_lost, second, third] = [(); 3].map(|()| stage.play(encoding, &[], 1));
        assert_eq!(feed(&mut replica, encoding, &second), Err(FrameError::Gap { had: 0, got: 2 }));
        assert_eq!(feed(&mut replica, encoding, &third), Ok(Update::Ignored));
        assert_eq!(feed(&mut replica, encoding, &stage.snapshot(encoding)), Ok(Update::Snapshot));
        assert_eq!(feed(&mut replica, encoding, &stage.play(encoding, &[], 1)), Ok(Update::Delta));
    }
}

#[test]
fn a_delta_for_other_cells_is_a_mismatch() {
    for encoding in ENCODINGS {
        let [mut jar, other] = [1, 2].map(|seed| Stage::new(life(40), life(40).rect(), 0.35, seed));
        assert_eq!(feed(&mut other.join(encoding), encoding, &jar.play(encoding, &[], 1)), Err(FrameError::Mismatch));
    }
}

#[test]
fn a_new_rule_comes_as_a_snapshot() {
    let before = Stage::new(life(9), life(9).rect(), 0.5, 1).shown;
    let after = Picture { shape: shape(9, 9, Edge::Torus, "B36/S23"), ..before.clone() };
    assert_eq!(encode_delta(Encoding::Predicted, &before, &after), encode_snapshot(Encoding::Predicted, &after));
}

#[test]
fn json_spells_the_farthest_cell() {
    let view = Rect::new(16_383, 16_383, 1, 1);
    let picture = Picture { stamp: Stamp::default(), view, shape: life(16_384), cells: soup(1, 1, 1.0, 0) };
    assert!(encode_snapshot(Encoding::Json, &picture).ends_with(br#""cells":[[16383,16383]]}"#));
}

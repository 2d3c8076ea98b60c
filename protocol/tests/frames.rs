use lifejar_engine::{Bitmap, Colour, Colours, Edge, Rect, Rule, Shape, soup};
use lifejar_protocol::{
    ColouredPicture, Encoding, FrameError, Picture, Replica, Stamp, Update, encode_delta, encode_snapshot, pack_cells,
    pack_colours, pack_dying, unpack_cells, unpack_colours, unpack_dying,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::jar::{ENCODINGS, WatchedJar, feed, shape};

fn life(side: u32) -> Shape {
    shape(side, side, Edge::Torus, "B3/S23")
}

fn any_scene() -> impl Strategy<Value = (Shape, Rect)> {
    let life_like = (0..256u16, 0..512u16).prop_map(|(b, s)| Rule::new(b << 1, s).unwrap());
    let any_table = (any::<[u8; 64]>(), prop_oneof![2..6u16, 2..=256u16]).prop_map(|(mut table, states)| {
        table[0] &= 0x7f;
        Rule::from_table(&table, states).unwrap()
    });
    let rule = prop_oneof![Just(Rule::LIFE), life_like, any_table];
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

/// Wild, or coloured in squares from single cells to the whole jar.
fn any_jar() -> impl Strategy<Value = WatchedJar> {
    let side = prop_oneof![Just(None), Just(Some(1)), (1..200u32).prop_map(Some)];
    (any_scene(), any_ratio(), side).prop_map(|((shape, view), ratio, side)| {
        let jar = WatchedJar::new(shape, view, ratio, 7);
        match side {
            Some(side) => jar.coloured(side),
            None => jar,
        }
    })
}

fn shown(replica: &Replica) -> ColouredPicture {
    ColouredPicture::new(replica.picture().unwrap().clone(), replica.colours().clone())
        .with_dying(replica.dying().clone())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn packed_cells_come_back(width in 0..700u32, height in 0..40u32, ratio in any_ratio(), seed: u64) {
        let cells = soup(width, height, ratio, seed);
        prop_assert_eq!(unpack_cells(width, height, &pack_cells(&cells)), Ok(cells));
    }

    #[test]
    fn packed_colours_come_back(jar in any_jar()) {
        let ColouredPicture { picture, colours, .. } = jar.shown;
        let bytes = pack_colours(&picture.cells, &colours);
        prop_assert_eq!(bytes.is_empty(), colours.is_wild());
        prop_assert_eq!(unpack_colours(&picture.cells, &bytes), Ok(colours));
    }

    #[test]
    fn packed_dying_cells_come_back(mut jar in any_jar(), generations in 0..40u64) {
        jar.play(Encoding::Packed, &[], generations);
        let ColouredPicture { picture: Picture { view, .. }, dying, .. } = jar.shown;
        prop_assert_eq!(unpack_dying(view.width, view.height, &pack_dying(&dying)), Ok(dying));
    }

    #[test]
    fn a_replica_follows_its_jar(
        jar in any_jar(),
        moves in vec((vec(any::<(u32, u32)>(), 0..3), prop_oneof![9 => 0..4u64, 1 => 255..259u64]), 1..6),
    ) {
        for encoding in ENCODINGS {
            let mut jar = jar.clone();
            let mut replica = jar.join(encoding);
            for (toggles, generations) in &moves {
                let delta = jar.play(encoding, toggles, *generations);
                prop_assert_eq!(feed(&mut replica, encoding, &delta), Ok(Update::Delta));
                prop_assert_eq!(&shown(&replica), &jar.shown);
 prop_assert_eq!(Stamp::of_frame(&delta), Some(jar.shown.picture.stamp));
            }
        }
    }

    #[test]
    fn damage_never_changes_the_cells_unnoticed(
        jar in any_jar(),
        damage in vec((any::<Index>(), any::<u8>()), 1..4),
    ) {
        for encoding in [Encoding::Packed, Encoding::Predicted] {
            let mut jar = jar.clone();
            let (replica, before) = (jar.join(encoding), jar.shown.clone());
            for mut frame in [jar.play(encoding, &[(1, 1)], 1), jar.snapshot(encoding)] {
                let cut = damage[0].0.index(frame.len());
                prop_assert!(replica.clone().apply_binary(&frame[..cut]).is_err());
                damage.iter().for_each(|(at, byte)| *at.get_mut(&mut frame) = *byte);
                let mut replica = replica.clone();
                match replica.apply_binary(&frame) {
                    Ok(Update::Snapshot | Update::Delta) => {
                        prop_assert!(replica.cells().cells().eq(jar.shown.picture.cells.cells()));
                        prop_assert!(replica.colours().cells().eq(jar.shown.colours.cells()));
                        prop_assert!(replica.dying().states().eq(jar.shown.dying.states()));
                    }
                    _ => prop_assert_eq!(&shown(&replica), &before),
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
    let cost = |side, view, encoding| WatchedJar::new(life(side), view, 0.35, 1).play(encoding, &[], 1).len();
    let whole = life(1024).rect();
    assert!(cost(1024, whole, Encoding::Predicted) < 20);
    assert!(cost(1024, whole, Encoding::Packed) < 1024 * 1024 / 7);
    assert!(cost(1280, Rect::new(128, 128, 1024, 1024), Encoding::Predicted) < 3000, "only the rim needs mending");
}

#[test]
fn after_a_fault_deltas_wait_for_a_snapshot() {
    for encoding in ENCODINGS {
        let mut jar = WatchedJar::new(life(40), life(40).rect(), 0.35, 1);
        let mut replica = jar.join(encoding);
        let [_lost, second, third] = [(); 3].map(|()| jar.play(encoding, &[], 1));
        assert_eq!(feed(&mut replica, encoding, &second), Err(FrameError::Gap { had: 0, got: 2 }));
        assert_eq!(feed(&mut replica, encoding, &third), Ok(Update::Ignored));
        assert_eq!(feed(&mut replica, encoding, &jar.snapshot(encoding)), Ok(Update::Snapshot));
        assert_eq!(feed(&mut replica, encoding, &jar.play(encoding, &[], 1)), Ok(Update::Delta));
    }
}

#[test]
fn a_delta_for_other_cells_is_a_mismatch() {
    for encoding in ENCODINGS {
        let [mut jar, other] = [1, 2].map(|seed| WatchedJar::new(life(40), life(40).rect(), 0.35, seed));
        assert_eq!(feed(&mut other.join(encoding), encoding, &jar.play(encoding, &[], 1)), Err(FrameError::Mismatch));
    }
}

#[test]
fn a_new_rule_comes_as_a_snapshot() {
    let before = WatchedJar::new(life(9), life(9).rect(), 0.5, 1).shown.picture;
    let after = Picture { shape: shape(9, 9, Edge::Torus, "B36/S23"), ..before.clone() };
    assert_eq!(encode_delta(Encoding::Predicted, &before, &after), encode_snapshot(Encoding::Predicted, &after));
}

#[test]
fn json_spells_the_farthest_cell() {
    let far = u32::MAX - 1;
    let (view, cells) = (Rect::new(far, far, 1, 1), soup(1, 1, 1.0, 0));
    let picture = Picture { stamp: Stamp::default(), view, shape: life(u32::MAX), cells };
    let frame =
        ColouredPicture::new(picture, Colours::from_cells(1, 1, [(0, 0, colour(8))])).encode_snapshot(Encoding::Json);
    assert!(frame.ends_with(br#""cells":[[4294967294,4294967294]],"colours":[[4294967294,4294967294,8]]}"#));
}

fn colour(number: u8) -> Colour {
    Colour::new(number).unwrap()
}

/// The example in docs/frames.md. Checkpoints store the same runs, so these bytes may never change.
#[test]
fn a_coloured_blinker_has_these_bytes() {
    let picture = |frame, cells: [(u32, u32, u8); 3]| {
        let stamp = Stamp { frame, seq: 2, generation: 299 + frame, population: 3 };
        let live = Bitmap::from_cells(5, 5, cells.map(|(x, y, _)| (x, y)));
        let colours = Colours::from_cells(5, 5, cells.map(|(x, y, number)| (x, y, colour(number))));
        ColouredPicture::new(Picture { stamp, view: life(5).rect(), shape: life(5), cells: live }, colours)
    };
    let upright = picture(1, [(2, 1, 5), (2, 2, 2), (2, 3, 5)]);
    let flat = picture(2, [(1, 2, 5), (2, 2, 2), (3, 2, 5)]);
    let delta = |encoding| flat.encode_delta(encoding, &upright);
    let frames = [upright.encode_snapshot(Encoding::Packed), delta(Encoding::Packed), delta(Encoding::Predicted)];
    let expected = [
        "03a590267e0102ac0203050500080c0000050500030704043ab0d0df00050205",
        "0455b739d80202ad020300000407030103b620673a00000015",
        "0455b739d80202ad0203010000b620673a0000",
    ];
    assert_eq!(frames.map(hex::encode), expected);
    assert!(delta(Encoding::Json).ends_with(br#""died":[[2,1],[2,3]],"colours":[[1,2,5],[3,2,5]]}"#));
}

#[test]
fn a_soup_in_eight_colours_is_still_predicted() {
    let mut jar = WatchedJar::new(life(1024), life(1024).rect(), 0.35, 1).coloured(1);
    // A jar that has been busy for years.
    jar.shown.picture.stamp = Stamp { frame: 1 << 30, seq: 1 << 25, generation: 1 << 33, population: 0 };
    let mut replica = jar.join(Encoding::Predicted);
    let delta = jar.play(Encoding::Predicted, &[], 1);
    assert!(delta.len() <= 32, "{} bytes", delta.len());
    assert_eq!(replica.apply_binary(&delta), Ok(Update::Delta));
    assert!(replica.tally().iter().all(|&count| count > 10_000), "{:?}", replica.tally());
    assert!(jar.play(Encoding::Predicted, &[(500, 500)], 1).len() < 80, "an edit is mended, not sent whole");
}

#[test]
fn colours_can_come_and_go_while_the_cells_step() {
    for encoding in ENCODINGS {
        for (coloured_before, coloured_after) in [(true, false), (false, true)] {
            let mut jar = WatchedJar::new(life(40), Rect::new(0, 0, 40, 40), 0.35, 1).coloured(3);
            let shown_if = |jar: &WatchedJar, coloured| {
                let colours = if coloured { &jar.shown.colours } else { Colours::WILD };
                ColouredPicture::new(jar.shown.picture.clone(), colours.clone())
            };
            let (mut replica, before) = (jar.join(encoding), shown_if(&jar, coloured_before));
            feed(&mut replica, encoding, &before.encode_snapshot(encoding)).unwrap();
            jar.play(encoding, &[], 1);
            let after = shown_if(&jar, coloured_after);
            assert_eq!(feed(&mut replica, encoding, &after.encode_delta(encoding, &before)), Ok(Update::Delta));
            assert_eq!(shown(&replica), after);
        }
    }
}

#[test]
fn a_replica_names_colours_by_jar_coordinates() {
    let jar = WatchedJar::new(life(300), Rect::new(128, 256, 20, 10), 1.0, 1).coloured(1);
    let replica = jar.join(Encoding::Json);
    let (x, y, colour) = jar.shown.colours.cells().last().unwrap();
    assert_eq!((replica.colour(128 + x, 256 + y), replica.colour(x, y)), (colour, Colour::WILD));
    assert_eq!(replica.tally().iter().sum::<u64>(), 200);
}

#[test]
fn a_rule_that_only_stands_in_is_never_run() {
    let jar = shape(40, 40, Edge::Torus, "B2-a/S12");
    let mut jar = WatchedJar::new(jar, jar.rect(), 0.3, 1);
    let as_life = |jar: &WatchedJar| {
        let picture = Picture { shape: life(40), ..jar.shown.picture.clone() };
        ColouredPicture::new(picture, Colours::default()).with_stand_in_rule()
    };
    let before = as_life(&jar);
    jar.play(Encoding::Packed, &[], 1);
    let after = as_life(&jar);
    assert_eq!(after.encode_delta(Encoding::Predicted, &before), after.encode_delta(Encoding::Packed, &before));
}

//! Inputs that favour the places where tiles meet.

use lifejar_engine::{Bitmap, Colour, Colours, Dying, Edge, Rule, Shape, soup};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..ProptestConfig::default() }
}

pub fn glider() -> Bitmap {
    Bitmap::from_cells(3, 3, [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
}

pub fn rule() -> impl Strategy<Value = Rule> {
    // Most random rules boil for ever. These settle, so their tiles fall asleep and wake again.
    let settling =
        select(&["B36/S23", "B3678/S34678", "B3/S012345678", "B5678/S45678", "B3/S12345", "B/S0", "B34/S4"][..]);
    prop_oneof![
        2 => Just(Rule::LIFE),
        1 => settling.prop_map(|text| text.parse().unwrap()),
        2 => (0..256u16, 0..512u16).prop_map(|(birth, survival)| Rule::new(birth << 1, survival).unwrap()),
        1 => select(&["tlife", "LeapLife", "B2-a/S12", "B2/S34H", "B3/S23V", "23/3/3", "Frogs", "Lines"][..])
            .prop_map(|text| text.parse().unwrap()),
        2 => two_state_rule(),
        2 => (two_state_rule(), prop_oneof![3..10u16, 3..=256u16, Just(256)])
            .prop_map(|(rule, states)| Rule::from_table(&rule.table(), states).unwrap()),
    ]
}

/// Any rule of any family with two states.
pub fn two_state_rule() -> impl Strategy<Value = Rule> {
    let counting = "B[1-8]{0,4}/S[0-8]{0,5}|B[1-6]{0,3}/S[0-6]{0,4}H|B[1-4]{0,2}/S[0-4]{0,3}V";
    let lettered = "([17]-?[ce]?|[26]-?[aceikn]{0,3}|[35]-?[aceijknqry]{0,5}|4-?[aceijknqrtwyz]{0,6}|8)";
    let map = "MAP[A-Za-f]([A-Za-z0-9+/]{85}|[A-Za-z0-9+/]{21}|[A-Za-z0-9+/]{5})";
    let spelling = |pattern: &str| prop::string::string_regex(pattern).unwrap();
    prop_oneof![spelling(counting), spelling(&format!("B{lettered}{{1,5}}/S0?{lettered}{{0,6}}")), spelling(map)]
        .prop_map(|text| text.parse().unwrap())
}

/// A third of the cells are dying, most of them in a low state.
pub fn embers(width: u32, height: u32, seed: u64) -> Dying {
    let cells = soup(width, height, 0.3, seed);
    let state = |x: u32, y: u32| 2 + (x * 7 + y * 13) % if x.is_multiple_of(4) { 254 } else { 3 };
    Dying::from_states(width, height, cells.cells().map(|(x, y)| (x, y, state(x, y) as u8)))
}

/// Anywhere up to `limit`, but often within two cells of a tile's edge.
pub fn position(limit: u32) -> impl Strategy<Value = u32> {
    prop_oneof![0..=limit, (0..=limit / 32, 0..5u32).prop_map(|(tiles, off)| (tiles * 32 + off).saturating_sub(2))]
}

pub fn shape(limit: u32) -> impl Strategy<Value = Shape> {
    let side = || position(limit).prop_map(|side| side.max(1));
    (side(), side(), select(&[Edge::Torus, Edge::Dead][..]), rule()).prop_map(|(width, height, edge, rule)| Shape {
        width,
        height,
        edge,
        rule,
    })
}

pub fn pattern(limit: u32) -> impl Strategy<Value = Bitmap> {
    let random = |limit| {
        (0..=limit, 0..=limit, select(&[0.02, 0.35, 0.35, 0.9, 1.0][..]), any::<u64>())
            .prop_map(|(width, height, ratio, seed)| soup(width, height, ratio, seed))
    };
    prop_oneof![Just(glider()), random(6), random(limit)]
}

/// Often wild or the first colour, so that there are tiles with no colour, with one and with many.
pub fn colour() -> impl Strategy<Value = Colour> {
    prop_oneof![Just(0), Just(1), 0..=8u8].prop_map(|number| Colour::new(number).unwrap())
}

/// Each cell has any colour or none, by chance.
pub fn confetti(width: u32, height: u32, seed: u64) -> Colours {
    let coins = [0, 1, 2, 3].map(|n| soup(width, height, 0.5, seed.wrapping_add(n)));
    let colour = |x, y| coins.iter().fold(0, |number, coin| number * 2 + u8::from(coin.get(x, y))) % 9;
    let cells = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    Colours::from_cells(width, height, cells.map(|(x, y)| (x, y, Colour::new(colour(x, y)).unwrap())))
}

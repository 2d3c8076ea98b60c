//! The unbounded plane agrees with a naive world whose edge is out of reach.

use lifejar_engine::{Bitmap, Bounds, Colour, Edge, Kernel, Plane, Rule, Shape, soup};
use proptest::prelude::*;
use proptest::sample::select;

use super::naive::Naive;
use super::strategies::{glider, pattern, position, rule, seeded};

const ROUNDS: usize = 4;
const MOST_GENERATIONS: u64 = 20;
const REACH: u32 = 70;
const MARGIN: u32 = ROUNDS as u32 * MOST_GENERATIONS as u32;
const SIDE: u32 = 2 * (MARGIN + REACH) + 2;

fn origin() -> impl Strategy<Value = i64> {
    prop_oneof![-300..300i64, any::<i64>(), (0..300i64).prop_map(|short| i64::MAX - short)]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_history_anywhere(
        rule in rule(),
        kernel in select(Kernel::available().collect::<Vec<_>>()),
        (left, top) in (origin(), origin()),
        rounds in prop::collection::vec((pattern(REACH), position(REACH), position(REACH), 0..=MOST_GENERATIONS), 1..=ROUNDS),
    ) {
        let shape = Shape { width: SIDE, height: SIDE, edge: Edge::Dead, rule };
        let (mut plane, mut naive) = (Plane::new(rule), Naive::new(shape));
        plane.set_kernel(kernel);
        let far = |(x, y): (u32, u32)| (left.wrapping_add(x.into()), top.wrapping_add(y.into()));
        for (cells, x, y, generations) in rounds {
            let (x, y) = (x + MARGIN, y + MARGIN);
            let (far_x, far_y) = far((x, y));
            plane.paste(&cells, far_x, far_y);
            naive.paste(&cells, x.into(), y.into());
            let alive = !plane.get(far_x, far_y);
            plane.set(far_x, far_y, alive);
            naive.set(x.into(), y.into(), alive.then_some(Colour::WILD));
            plane.step(generations).unwrap();
            naive.step(generations);

            let (mut found, mut expected) = (Vec::from_iter(plane.cells()), Vec::from_iter(naive.cells().map(far)));
            found.sort_unstable();
            expected.sort_unstable();
            assert_eq!(found, expected);
            assert_eq!(plane.population(), expected.len() as u64);
            assert_eq!(plane.read(left, top, SIDE, SIDE), naive.read(shape.rect()));
            assert_eq!(plane.live_box(), bounds(&expected));
        }
    }
}

fn bounds(cells: &[(i64, i64)]) -> Option<Bounds> {
    let span = |axis: fn(&(i64, i64)) -> i64| {
        let (least, most) = (cells.iter().map(axis).min()?, cells.iter().map(axis).max()?);
        Some((least, most.abs_diff(least).saturating_add(1)))
    };
    let ((x, width), (y, height)) = (span(|cell| cell.0)?, span(|cell| cell.1)?);
    Some(Bounds { x, y, width, height })
}

#[test]
fn the_r_pentomino_settles_at_generation_1103_with_116_cells() {
    let mut plane = Plane::new(Rule::LIFE);
    plane.paste(&Bitmap::from_cells(3, 3, [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]), 0, 0);
    plane.step(1102).unwrap();
    assert_ne!(plane.population(), 116);
    for _ in 0..5000 {
        plane.step(1).unwrap();
        assert_eq!(plane.population(), 116);
    }
}

#[test]
fn a_glider_leaves_no_memory_behind() {
    let mut plane = Plane::new(Rule::LIFE);
    plane.set_memory_limit(32 << 10);
    plane.paste(&glider(), 0, 0);
    plane.step(400_000).unwrap();
    assert_eq!(plane.live_box(), Some(Bounds { x: 100_000, y: 100_000, width: 3, height: 3 }));
}

#[test]
fn an_outgrown_plane_holds_its_last_generation_and_can_go_on() {
    let mut free = Plane::new("B2/S".parse().unwrap());
    free.paste(&soup(20, 20, 0.3, 3), 0, 0);
    let mut tight = free.clone();
    tight.set_memory_limit(100 << 10);
    let outgrown = tight.step(1000).unwrap_err();
    assert!(tight.is_outgrown() && (100..1000).contains(&outgrown.generations), "{outgrown:?}");
    assert_eq!(tight.step(1).unwrap_err().generations, 0);

    free.step(outgrown.generations).unwrap();
    let all = |plane: &Plane| plane.read(-1100, -1100, 2200, 2200);
    assert_eq!(all(&tight), all(&free));
    tight.set_memory_limit(usize::MAX);
    tight.step(50).and(free.step(50)).unwrap();
    assert_eq!(all(&tight), all(&free));
}

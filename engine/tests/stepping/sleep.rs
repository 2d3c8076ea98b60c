//! Tiles fall asleep, and wake when they must.

use lifejar_engine::{Bitmap, Edge, Rect, Rule, Shape, World, soup};

use super::strategies::glider;
use super::world::Rivals;

const SHAPE: Shape = Shape { width: 192, height: 96, edge: Edge::Torus, rule: Rule::LIFE };

fn block() -> Bitmap {
    soup(2, 2, 1.0, 0)
}

fn blinker() -> Bitmap {
    soup(3, 1, 1.0, 0)
}

#[test]
fn a_sleeping_world_takes_any_number_of_generations_at_once() {
    let mut world = World::new(SHAPE).unwrap();
    world.paste(&blinker(), 63, 32);
    assert_eq!(world.step_until_still(u64::MAX), u64::MAX);
    assert_eq!(world.read(Rect::new(64, 31, 1, 3)).population(), 3);
    world.step(u64::MAX);
    assert_eq!(world.read(Rect::new(63, 32, 3, 1)), blinker());
}

#[test]
fn one_sleeping_blinker_keeps_the_world_from_being_still() {
    let mut world = World::new(SHAPE).unwrap();
    world.paste(&block(), 100, 50);
    world.paste(&blinker(), 10, 10);
    world.paste(&blinker(), 150, 80);
    assert_eq!(world.step_until_still(10), 10);
    world.set(11, 10, false);
    assert_eq!(world.step_until_still(10), 10);
    world.set(151, 80, false);
    assert_eq!(world.step_until_still(10), 1);
    assert_eq!((world.step_until_still(10), world.population()), (0, 4));
}

/// The tile below the blinker is empty in every other generation, and only the blinker is left to change.
#[test]
fn a_sleeping_blinker_survives_the_sweeping_of_a_gliders_trail() {
    for delay in 10..12 {
        let mut world = World::new(Shape { width: 4096, height: 4096, ..SHAPE }).unwrap();
        world.paste(&blinker(), 1000, 31);
        world.step(delay);
        world.paste(&glider(), 0, 0);
        assert_eq!(world.step_until_still(12_000), 12_000);
        glider().cells().for_each(|(x, y)| world.set(3000 + x, 3000 + y, false));
        for _ in 0..4 {
            assert_eq!((world.step_until_still(1), world.population()), (1, 3));
        }
    }
}

/// The generation after such an edit equals the one before it, which looks like a reason to sleep.
#[test]
fn a_cell_that_dies_at_once_stays_dead() {
    let mut rivals = Rivals::new(SHAPE);
    for (x, y) in [(20, 20), (63, 31), (64, 32), (0, 0)] {
        rivals.toggle(x, y);
        for _ in 0..4 {
            rivals.step_until_still(1);
            rivals.assert_equal();
        }
    }
}

#[test]
fn a_glider_wakes_what_it_meets_across_any_edge_or_corner() {
    for (flip_x, flip_y) in [(false, false), (true, false), (false, true), (true, true)] {
        let flip = |at: u32, flipped| if flipped { 22 - at } else { at };
        for target in [block(), blinker()] {
            let mut crash = Bitmap::new(23, 23);
            crash.paste(&glider(), 2, 2);
            crash.paste(&target, 10, 11);
            let crash = Bitmap::from_cells(23, 23, crash.cells().map(|(x, y)| (flip(x, flip_x), flip(y, flip_y))));
            for offset in 0..49 {
                let mut rivals = Rivals::new(SHAPE);
                rivals.paste(&crash, 50 + offset % 7, 18 + offset / 7);
                rivals.step_until_still(50);
                rivals.assert_equal();
            }
        }
    }
}

#[test]
fn ash_can_be_poked_for_thousands_of_generations() {
    for edge in [Edge::Torus, Edge::Dead] {
        let mut rivals = Rivals::new(Shape { width: 523, height: 301, edge, rule: Rule::LIFE });
        for round in 0..60 {
            rivals.paste(&soup(8, 8, 0.4, round), round as i64 * 97 % 523, round as i64 * 61 % 301);
            rivals.step_until_still(50 + round % 3);
            rivals.assert_equal();
        }
    }
}

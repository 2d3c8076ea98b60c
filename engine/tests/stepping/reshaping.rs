//! A world copies itself into another shape.

use lifejar_engine::{Colour, Dying, Edge, Rect, Shape, World, soup};

#[test]
fn the_centre_keeps_its_life_colours_and_dying_cells_and_nothing_wraps() {
    let shape = Shape { width: 200, height: 100, edge: Edge::Torus, rule: "Star Wars".parse().unwrap() };
    let mut world = World::new(shape).unwrap();
    world.paste_coloured(&soup(200, 100, 0.3, 1), 0, 0, Colour::playable().next().unwrap());
    world.step(2);
    let contents = |world: &World, rect| (world.read(rect), world.read_colours(rect), world.read_dying(rect));
    let kept = contents(&world, Rect::new(65, 0, 70, 100));
    assert!(!kept.1.is_wild() && kept.2 != *Dying::NONE);

    let mut narrow = world.reshaped(Shape { width: 70, height: 140, ..shape }).unwrap();
    assert_eq!(contents(&narrow, Rect::new(0, 20, 70, 100)), kept);
    assert_eq!(narrow.population(), kept.0.population());
    assert!(world.reshaped(Shape { width: 0, ..shape }).is_err());
}

//! A world whose edge is a plane does what one with a far dead edge does, wherever its cells lie.

use lifejar_engine::analysis::{Effort, Mood, census, vitals};
use lifejar_engine::format::{self, About, Format, Limits, Pattern};
use lifejar_engine::{Bitmap, Colour, Edge, PLANE_ORIGIN, PLANE_SIDE, Rect, Rule, Shape, World, library};
use proptest::prelude::*;

use super::strategies::{glider, pattern, rule, seeded};

const SIDE: u32 = 200;
const ORIGIN: i64 = PLANE_ORIGIN as i64;

fn plane(rule: Rule) -> World {
    World::new(Shape::plane(rule)).unwrap()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn it_steps_measures_and_is_written_as_a_walled_world_is(
        rule in rule(),
        cells in pattern(70),
        (left, top) in (0..PLANE_SIDE - SIDE, 0..PLANE_SIDE - SIDE),
        generations in 0..50_u64,
    ) {
        let (mut endless, mut walled) = (plane(rule), World::new(Shape { width: SIDE, height: SIDE, edge: Edge::Dead, rule }).unwrap());
        let colour = Colour::new(3).unwrap();
        endless.paste_coloured(&cells, i64::from(left) + 60, i64::from(top) + 60, colour);
        walled.paste_coloured(&cells, 60, 60, colour);
        endless.step(generations);
        walled.step(generations);

        let (there, here) = (Rect::new(left, top, SIDE, SIDE), walled.shape().rect());
        assert_eq!((endless.read(there), endless.read_dying(there)), (walled.read(here), walled.read_dying(here)));
        assert_eq!(endless.tally(), walled.tally());
        let live = walled.read(here).live_box();
        assert_eq!(endless.live_box(), live.map(|live| Rect { x: left + live.x, y: top + live.y, ..live }));
        let in_regions: u64 = endless.regions().iter().map(|&region| endless.read(region).population()).sum();
        assert_eq!(in_regions, endless.population());

        let (pattern, (x, y)) = Pattern::of_plane(&endless).unwrap();
        let mut file = Vec::new();
        format::write_pattern(&mut file, Format::Rle, &pattern, &About::new(rule).with_position(x, y)).unwrap();
        let read = format::read(&file, &Limits::default()).unwrap();
        let mut loaded = plane(rule);
        read.add_to_plane(&mut loaded, None, true).unwrap();
        assert_eq!((loaded.read(there), loaded.read_dying(there)), (walled.read(here), walled.read_dying(here)));
        assert_eq!([read.area_on_plane(None, true).unwrap(), loaded.occupied_area()], [endless.occupied_area(); 2]);
    }
}

#[test]
fn cells_at_opposite_corners_are_written_and_read_back() {
    let mut world = plane(Rule::LIFE);
    world.set(0, 0, true);
    world.set(PLANE_SIDE - 1, PLANE_SIDE - 1, true);
    let (pattern, (x, y)) = Pattern::of_plane(&world).unwrap();
    let mut file = Vec::new();
    format::write_pattern(&mut file, Format::Rle, &pattern, &About::default().with_position(x, y)).unwrap();
    assert!(file.starts_with(b"#CXRLE Pos=-1000000000,-1000000000\n"));
    let mut loaded = plane(Rule::LIFE);
    format::read(&file, &Limits::default()).unwrap().add_to_plane(&mut loaded, None, true).unwrap();
    assert_eq!((loaded.live_box(), loaded.population()), (Some(world.shape().rect()), 2));
}

#[test]
fn erased_ground_is_given_back_and_nothing_else() {
    let mut world = plane(Rule::LIFE);
    world.paste_coloured(&glider(), ORIGIN, ORIGIN, Colour::new(2).unwrap());
    for alive in [true, false] {
        (0..5000).for_each(|n| world.set(n * 100, 7, alive));
    }
    world.shrink_to_fit();
    assert!(format!("{world:?}").contains("count: 1,"), "{world:?}");
    world.step(4);
    assert_eq!((world.read(Rect::new(PLANE_ORIGIN + 1, PLANE_ORIGIN + 1, 3, 3)), world.tally()[2]), (glider(), 5));
}

#[test]
fn its_census_and_vital_signs_reach_however_far() {
    let mut world = plane(Rule::LIFE);
    world.paste(&glider(), 5_000, 1_900_000_000);
    world.paste(&Bitmap::from_cells(3, 1, [(0, 0), (1, 0), (2, 0)]), ORIGIN + 127, ORIGIN);
    let counted = census(&world, &Effort::quick());
    let places: Vec<_> = counted.objects.iter().map(|object| (object.name.unwrap(), object.place.x)).collect();
    assert_eq!((places, counted.complete), (vec![("blinker", PLANE_ORIGIN + 127), ("glider", 5_000)], true));
    let signs = vitals(&world, 1000, &Effort::quick());
    assert_eq!((signs.mood, signs.births, signs.deaths), (Mood::Dozing, 4, 4));

    world.paste(&library::find("gosper-glider-gun").unwrap().cells(), ORIGIN, ORIGIN + 1_000_000);
    assert!(!vitals(&world, 1000, &Effort::quick()).stale);
}

//! Bounded worlds agree with the naive stepper, whatever is done to them.

use lifejar_engine::{Bitmap, Colour, Colours, Edge, Kernel, MAX_SIDE, Rect, Rule, Shape, World, soup};
use proptest::prelude::*;

use super::naive::Naive;
use super::strategies::{colour, confetti, embers, glider, pattern, position, seeded, shape};

#[derive(Clone, Debug)]
enum Action {
    Toggle(u32, u32, Colour),
    Paste(Bitmap, i64, i64, Colour),
    Erase(Bitmap, i64, i64),
    Paint(Colours, i64, i64),
    PasteDying(Rect, u64),
    MakeWild,
    Step(u64),
    StepUntilStill(u64),
    Clear,
    Fork,
    Look(Rect, u32),
}

fn action(limit: u32) -> impl Strategy<Value = Action> {
    let (at, generations) = (move || position(limit), || prop_oneof![0..4u64, 0..60u64]);
    let offset = move || at().prop_map(|at| i64::from(at) - 64);
    let colours = (at(), at(), any::<u64>()).prop_map(|(width, height, seed)| confetti(width, height, seed));
    let scale = prop_oneof![1..70u32, Just(64), Just(128), Just(u32::MAX)];
    prop_oneof![
        8 => (at(), at(), colour()).prop_map(|(x, y, colour)| Action::Toggle(x, y, colour)),
        8 => (pattern(limit), offset(), offset(), colour()).prop_map(|(cells, x, y, colour)| Action::Paste(cells, x, y, colour)),
        2 => (pattern(limit), offset(), offset()).prop_map(|(cells, x, y)| Action::Erase(cells, x, y)),
        2 => (colours, offset(), offset()).prop_map(|(colours, x, y)| Action::Paint(colours, x, y)),
        2 => (at(), at(), at(), at(), any::<u64>()).prop_map(|(x, y, w, h, seed)| Action::PasteDying(Rect::new(x, y, w, h), seed)),
        1 => Just(Action::MakeWild),
        8 => generations().prop_map(Action::Step),
        8 => generations().prop_map(Action::StepUntilStill),
        1 => Just(Action::Clear),
        1 => Just(Action::Fork),
        8 => (at(), at(), at(), at(), scale).prop_map(|(x, y, w, h, scale)| Action::Look(Rect::new(x, y, w, h), scale)),
    ]
}

/// One world for each kernel, and the naive one that they must all equal.
pub struct Rivals {
    pub naive: Naive,
    pub worlds: Vec<World>,
}

impl Rivals {
    pub fn new(shape: Shape) -> Rivals {
        let with = |kernel| {
            let mut world = World::new(shape).unwrap();
            world.set_kernel(kernel);
            world
        };
        Rivals { naive: Naive::new(shape), worlds: Kernel::available().map(with).collect() }
    }

    pub fn paste(&mut self, cells: &Bitmap, x: i64, y: i64) {
        self.naive.paste(cells, x, y);
        self.worlds.iter_mut().for_each(|world| world.paste(cells, x, y));
    }

    pub fn paste_coloured(&mut self, cells: &Bitmap, x: i64, y: i64, colour: Colour) {
        self.naive.set_all(cells, x, y, Some(colour));
        self.worlds.iter_mut().for_each(|world| world.paste_coloured(cells, x, y, colour));
    }

    pub fn paint(&mut self, colours: &Colours, x: i64, y: i64) {
        self.naive.paint(colours, x, y);
        self.worlds.iter_mut().for_each(|world| world.paint(colours, x, y));
    }

    pub fn toggle(&mut self, x: u32, y: u32) {
        self.toggle_coloured(x, y, Colour::WILD);
    }

    fn toggle_coloured(&mut self, x: u32, y: u32, colour: Colour) {
        let alive = !self.worlds[0].get(x, y);
        if self.worlds[0].shape().rect().contains(x, y) {
            self.naive.set(x.into(), y.into(), alive.then_some(colour));
        }
        for world in &mut self.worlds {
            if alive && !colour.is_wild() {
                world.set_coloured(x, y, colour)
            } else {
                world.set(x, y, alive)
            }
            assert_eq!(world.colour(x, y), if world.get(x, y) { colour } else { Colour::WILD });
        }
    }

    pub fn step_until_still(&mut self, generations: u64) {
        let changed = self.naive.step(generations);
        self.worlds.iter_mut().for_each(|world| assert_eq!(world.step_until_still(generations), changed, "{world:?}"));
    }

    pub fn assert_equal(&mut self) {
        let all = self.worlds[0].shape().rect();
        let (cells, colours, tally) = (self.naive.read(all), self.naive.read_colours(all), self.naive.tally());
        let dying = self.naive.read_dying(all);
        assert_eq!(colours.tally(&cells), tally);
        for world in &mut self.worlds {
            assert_eq!(world.read(all), cells, "{world:?}");
            assert_eq!((world.population(), world.checksum()), (cells.population(), cells.checksum(0, 0)), "{world:?}");
            assert_eq!(world.read_dying(all), dying, "{world:?}");
            assert_eq!(world.read_colours(all), colours, "{world:?}");
            assert_eq!((world.tally(), world.colour_checksum()), (tally, colours.checksum()), "{world:?}");
        }
    }

    fn apply(&mut self, action: &Action) {
        let Shape { width, height, .. } = self.worlds[0].shape();
        match *action {
            // One past each side, where edits must be ignored.
            Action::Toggle(x, y, colour) => self.toggle_coloured(x % (width + 1), y % (height + 1), colour),
            Action::Paste(ref cells, x, y, colour) => self.paste_coloured(cells, x, y, colour),
            Action::Erase(ref cells, x, y) => {
                self.naive.set_all(cells, x, y, None);
                self.worlds.iter_mut().for_each(|world| world.erase(cells, x, y));
            }
            Action::Paint(ref colours, x, y) => self.paint(colours, x, y),
            Action::PasteDying(rect, seed) => {
                let dying = embers(rect.width.min(width), rect.height.min(height), seed);
                let (x, y) = (i64::from(rect.x) - 64, i64::from(rect.y) - 64);
                self.naive.paste_dying(&dying, x, y);
                self.worlds.iter_mut().for_each(|world| world.paste_dying(&dying, x, y));
            }
            Action::MakeWild => {
                self.naive.make_wild();
                self.worlds.iter_mut().for_each(World::make_wild);
            }
            Action::Step(generations) => {
                self.naive.step(generations);
                self.worlds.iter_mut().for_each(|world| world.step(generations));
            }
            Action::StepUntilStill(generations) => self.step_until_still(generations),
            Action::Clear => {
                self.naive = Naive::new(self.worlds[0].shape());
                self.worlds.iter_mut().for_each(World::clear);
            }
            Action::Fork => self.worlds = self.worlds.clone(),
            Action::Look(rect, scale) => {
                self.assert_equal();
                for world in &mut self.worlds {
                    assert_eq!(world.read(rect), self.naive.read(rect));
                    assert_eq!(world.read_dying(rect), self.naive.read_dying(rect));
                    assert_eq!(world.density(scale), self.naive.density(scale));
                    assert_eq!(world.read_colours(rect), self.naive.read_colours(rect));
                    assert_eq!(
                        world.commonest_colours(world.shape().rect(), scale),
                        self.naive.commonest_colours(scale)
                    );
                }
            }
        }
    }
}

fn play(shape: Shape, actions: &[Action]) {
    let mut rivals = Rivals::new(shape);
    actions.iter().for_each(|action| rivals.apply(action));
    rivals.assert_equal();
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn any_history_of_a_small_world(shape in shape(200), actions in prop::collection::vec(action(200), 1..30)) {
        play(shape, &actions);
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    /// Large enough that empty tiles are swept away and the rest renumbered.
    #[test]
    fn any_history_of_a_large_world(shape in shape(900), actions in prop::collection::vec(action(900), 1..30)) {
        play(shape, &actions);
    }
}

#[test]
fn every_tiny_size_with_both_edges() {
    for (width, height) in (1..=6).flat_map(|width| (1..=6).map(move |height| (width, height))) {
        for edge in [Edge::Torus, Edge::Dead] {
            for rule in ["B3/S23", "B1357/S02468", "B2468/S1358", "B1e2-a/S12", "B13/S02H", "12/13/5"] {
                let mut rivals = Rivals::new(Shape { width, height, edge, rule: rule.parse().unwrap() });
                rivals.paste(&soup(width, height, 0.6, 1), 0, 0);
                rivals.paint(&confetti(width, height, 1), 0, 0);
                for _ in 0..8 {
                    rivals.step_until_still(1);
                    rivals.assert_equal();
                }
            }
        }
    }
}

/// A tile skips the vote unless a second colour touches it. Here one does, at just one edge or corner.
#[test]
fn a_second_colour_is_noticed_on_every_side_of_a_tile() {
    let [ground, spot] = [3, 6].map(|number| Colour::new(number).unwrap());
    let shape = Shape { width: 192, height: 96, edge: Edge::Torus, rule: Rule::LIFE };
    // Squares of three cells a side, in and around the middle tile.
    let spots = [61, 90, 128].into_iter().flat_map(|x| [29, 45, 64].map(|y| Rect::new(x, y, 3, 3)));
    for square in spots {
        let colour_at = |x, y| if square.contains(x, y) { spot } else { ground };
        let cells = (0..shape.height).flat_map(|y| (0..shape.width).map(move |x| (x, y, colour_at(x, y))));
        let colours = Colours::from_cells(shape.width, shape.height, cells);
        for seed in 0..20 {
            let mut rivals = Rivals::new(shape);
            rivals.paste(&soup(shape.width, shape.height, 0.35, seed), 0, 0);
            rivals.paint(&colours, 0, 0);
            rivals.step_until_still(3);
            rivals.assert_equal();
        }
    }
}

/// Every other test here is only as wide as this list.
#[test]
#[cfg(target_arch = "x86_64")]
fn every_kernel_that_the_processor_has_is_offered() {
    let wanted = [
        ("portable", true),
        ("AVX2", is_x86_feature_detected!("avx2")),
        ("AVX-512", is_x86_feature_detected!("avx512vl")),
    ];
    let wanted: Vec<_> = wanted.into_iter().filter_map(|(name, present)| present.then_some(name)).collect();
    assert_eq!(Vec::from_iter(Kernel::available().map(|kernel| kernel.to_string())), wanted);
    assert_eq!(wanted.last(), Some(&Kernel::default().to_string().as_str()));
    println!("kernels under test: {wanted:?}");
}

#[test]
fn threads_change_nothing() {
    for (edge, rule, threads) in
        [(Edge::Torus, "B3/S23", 2), (Edge::Dead, "B36/S125", 3), (Edge::Torus, "12/2-a/6", 64)]
    {
        let mut rivals = Rivals::new(Shape { width: 3001, height: 2803, edge, rule: rule.parse().unwrap() });
        rivals.worlds.iter_mut().for_each(|world| world.set_threads(threads));
        // About 4,000 tiles, enough for three threads.
        rivals.paste(&soup(2940, 2750, 0.2, 5), 0, 0);
        rivals.step_until_still(1);
        rivals.toggle(1500, 1400);
        rivals.paint(&confetti(200, 2803, 1), 1400, 0);
        rivals.step_until_still(5);
        rivals.assert_equal();
    }
}

#[test]
fn every_thread_can_grow_the_living_area() {
    let grown = |threads| {
        let mut world =
            World::new(Shape { width: 4000, height: 4000, edge: Edge::Dead, rule: "B2/S".parse().unwrap() }).unwrap();
        world.set_threads(threads);
        world.paste(&soup(3000, 3000, 0.2, 9), 500, 500);
        world.step(150);
        world.read(world.shape().rect())
    };
    let alone = grown(1);
    assert!(alone.live_box().unwrap().width > 3200);
    for threads in [2, 3, 64] {
        assert_eq!(grown(threads), alone, "{threads} threads");
    }
}

#[test]
fn a_glider_circles_the_largest_torus() {
    let mut world =
        World::new(Shape { width: MAX_SIDE, height: MAX_SIDE, edge: Edge::Torus, rule: Rule::LIFE }).unwrap();
    world.paste(&glider(), -1, -1);
    let (start, lap) = (world.checksum(), 4 * u64::from(MAX_SIDE));
    assert_eq!(world.step_until_still(lap - 4), lap - 4);
    assert_ne!(world.checksum(), start);
    world.step(4);
    assert_eq!((world.population(), world.checksum()), (5, start));
}

#[test]
fn extreme_coordinates_are_harmless() {
    for (edge, population) in [(Edge::Dead, 0), (Edge::Torus, 10)] {
        let mut world = World::new(Shape { width: 100, height: 100, edge, rule: Rule::LIFE }).unwrap();
        world.paste(&glider(), i64::MAX, i64::MIN);
        world.paste(&glider(), i64::MIN, i64::MAX);
        world.set(u32::MAX, u32::MAX, true);
        assert_eq!(world.population(), population);
        assert!(world.read(Rect::new(u32::MAX, u32::MAX, 70, 70)).is_empty());
    }
}

#[test]
fn impossible_sizes_are_refused() {
    for (width, height) in [(0, 1), (1, 0), (MAX_SIDE + 1, 1), (1, u32::MAX)] {
        let error = World::new(Shape { width, height, edge: Edge::Dead, rule: Rule::LIFE }).unwrap_err();
        assert!(error.to_string().contains(&format!("{width}×{height}")));
    }
}

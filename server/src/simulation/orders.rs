//! Orders at random, some of which must be refused.

use lifejar_engine::format::Limits;
use lifejar_engine::{Colour, Edge, PLANE_ORIGIN, PLANE_SIDE, Rule, Shape};
use lifejar_protocol::{Moment, OnStill, Policy, Settings};
use rand::prelude::*;

use crate::jar::{Jar, LoadOrder, Order, ParsedFile, PatchOrder, Sender, SenderId};
use crate::task::Timing;

pub type Cell = (i64, i64);

/// An order, with what the model needs to know of it in plain form.
pub struct RandomOrder {
    pub order: Order,
    pub sender: Sender,
    pub timing: Timing,
    /// For an order with a file: the live cells, and the grid and rule that the file names.
    pub pattern: Vec<Cell>,
    pub size: Cell,
    pub grid: Option<Shape>,
}

impl RandomOrder {
    pub fn keepers(order: Order) -> RandomOrder {
        RandomOrder {
            order,
            sender: Sender::SERVER,
            timing: Timing::default(),
            pattern: Vec::new(),
            size: (0, 0),
            grid: None,
        }
    }

    pub fn restore(from: Moment, rng: &mut impl Rng) -> RandomOrder {
        RandomOrder { sender: sender(rng), ..RandomOrder::keepers(Order::Restore { from, past: None }) }
    }

    /// To a generation near this one, and now and then before it.
    pub fn jump(now: u64, rng: &mut impl Rng) -> RandomOrder {
        let generation = (now + rng.random_range(0..150)).saturating_sub(10);
        RandomOrder { sender: sender(rng), ..RandomOrder::keepers(Order::Jump { generation, landing: None }) }
    }

    /// Now and then from a connection that has timed an order. Then it may be timed itself, for near this generation.
    pub fn perhaps_timed(self, jar: &Jar, rng: &mut impl Rng) -> RandomOrder {
        if rng.random_bool(if jar.is_running() { 0.4 } else { 0.9 }) {
            return self;
        }
        let now = jar.moment().generation;
        let may_be_timed = self.order.edited_cells().is_some() || matches!(self.order, Order::Stop);
        let at = may_be_timed.then(|| (now + rng.random_range(0..12)).saturating_sub(1));
        RandomOrder { timing: Timing { at, line: Some(rng.random_range(0..2)) }, ..self }
    }

    pub fn replaces_cells(&self) -> bool {
        use Order::{Clear, Jump, Load, Reseed, Restore};
        matches!(self.order, Clear | Reseed { .. } | Load(_) | Restore { .. } | Jump { .. })
    }

    pub fn restored_moment(&self) -> Option<Moment> {
        if let Order::Restore { from, .. } = self.order { Some(from) } else { None }
    }

    pub fn draw<R: Rng>(jar: Shape, rng: &mut R) -> RandomOrder {
        let cell = |rng: &mut R| (coordinate(jar.width, rng), coordinate(jar.height, rng));
        let (x, y) = cell(rng);
        let mut drawn = RandomOrder { sender: sender(rng), ..RandomOrder::keepers(Order::Start) };
        drawn.order = match rng.random_range(0..100) {
            0..17 => Order::Toggle { x, y },
            17..27 => {
                Order::Set { cells: (0..rng.random_range(0..9)).map(|_| cell(rng)).collect(), alive: rng.random() }
            }
            27..42 => Order::Stamp { pattern_file: drawn.matrix(rng), x, y },
            42..49 => {
                let pattern_file = rng.random_ratio(2, 3).then(|| drawn.matrix(rng));
                let width = rng.random_range(1..10);
                let height = rng.random_range(1..10);
                Order::Patch(Box::new(PatchOrder { x, y, width, height, pattern_file }))
            }
            49..68 => Order::Start,
            68..71 => Order::Stop,
            71..75 => Order::Step { count: rng.random_range(1..12) },
            75..76 => Order::Clear,
            76..83 => {
                let size = maybe(rng, |rng| rng.random_range(1..40));
                Order::Reseed { size, ratio: rng.random_range(0.1..0.5), seed: rng.random_range(0..1 << 53) }
            }
            83..86 => {
                let at = maybe(rng, |_| (x.max(0), y.max(0)));
                Order::Load(Box::new(LoadOrder::new(drawn.matrix(rng), at, rng.random(), true)))
            }
            86..88 => Order::Load(Box::new(LoadOrder::new(drawn.whole_world(rng), None, false, true))),
            _ => Order::Configure(settings(rng)),
        };
        drawn
    }

    fn matrix(&mut self, rng: &mut impl Rng) -> ParsedFile {
        let rows = self.scatter(rng.random_range(1..7), rng.random_range(1..7), rng);
        read(format!("{rows:?}"))
    }

    /// As a jar's own export.
    fn whole_world(&mut self, rng: &mut impl Rng) -> ParsedFile {
        let Shape { width, height, edge, rule } = *self.grid.insert(shape(rng));
        let spell = |row: &Vec<u8>| row.iter().map(|&cell| if cell == 1 { 'o' } else { 'b' }).collect::<String>();
        let rows: Vec<_> = self.scatter(width, height, rng).iter().map(spell).collect();
        let topology = if edge == Edge::Torus { 'T' } else { 'P' };
        read(format!("x = {width}, y = {height}, rule = {rule}:{topology}{width},{height}\n{}!", rows.join("$\n")))
    }

    fn scatter(&mut self, width: u32, height: u32, rng: &mut impl Rng) -> Vec<Vec<u8>> {
        self.size = (width.into(), height.into());
        let mut cell = |x: u32, y: u32| {
            let alive = rng.random_ratio(2, 5);
            self.pattern.extend(alive.then_some((x.into(), y.into())));
            u8::from(alive)
        };
        (0..height).map(|y| (0..width).map(|x| cell(x, y)).collect()).collect()
    }
}

/// Mostly small, so that the model is quick. A view can be less than the jar only along a side of over 128.
pub fn shape(rng: &mut impl Rng) -> Shape {
    let (across, down) = match rng.random_range(0..200) {
        0 => (129..140, 129..140),
        1..30 => (129..300, 1..8),
        30..60 => (1..8, 129..300),
        60..80 => (60..70, 1..12),
        _ => (1..24, 1..24),
    };
    let rule = match rng.random_range(0..8) {
        1 | 2 => {
            let table = std::array::from_fn(|byte| rng.random::<u8>() & rng.random::<u8>() >> u8::from(byte == 0));
            Rule::from_table(&table, rng.random_range(2..7)).unwrap()
        }
        0 => Rule::new(rng.random::<u16>() & 0b1_1111_1110, rng.random::<u16>() & 0b1_1111_1111).unwrap(),
        _ => Rule::LIFE,
    };
    let edge = if rng.random() { Edge::Torus } else { Edge::Dead };
    Shape { width: rng.random_range(across), height: rng.random_range(down), edge, rule }
}

fn settings(rng: &mut impl Rng) -> Settings {
    let shape = shape(rng);
    let mut settings = Settings::default();
    (settings.width, settings.height) = maybe(rng, |_| (shape.width, shape.height)).unzip();
    settings.edge = maybe(rng, |_| shape.edge);
    if rng.random_ratio(1, 12) {
        settings.edge = Some(Edge::Plane);
        (settings.width, settings.height) = rng.random_ratio(1, 8).then_some((9, 9)).unzip();
    }
    settings.rule = maybe(rng, |_| shape.rule);
    settings.rate = maybe(rng, |rng| *[0.5, 10.0, 10.0, 30.0, 30.0, 61.0, 200.0].choose(rng).unwrap());
    settings.on_still = maybe(rng, |rng| *[OnStill::Stop, OnStill::Stop, OnStill::Continue].choose(rng).unwrap());
    settings.policy = maybe(rng, |rng| *[Policy::Open, Policy::Draw, Policy::Watch].choose(rng).unwrap());
    settings.coloured = rng.random_ratio(1, 4).then(|| rng.random_ratio(4, 5));
    settings.allowance = maybe(rng, |rng| *[0, 3, 3, 8].choose(rng).unwrap());
    settings
}

/// The name tells its order from all others.
fn sender(rng: &mut impl Rng) -> Sender {
    Sender {
        id: SenderId::Device(rng.random_range(0..2)),
        name: Some(rng.random::<u32>().to_string()),
        colour: Colour::new(rng.random_range(0..=8)).unwrap(),
        keeper: rng.random_ratio(2, 3),
        most_cells: u64::MAX,
    }
}

/// Often on an edge, and now and then just outside. On a plane, near its origin.
fn coordinate(side: u32, rng: &mut impl Rng) -> i64 {
    if side == PLANE_SIDE {
        return i64::from(PLANE_ORIGIN) + rng.random_range(-80..80);
    }
    let side = i64::from(side);
    match rng.random_range(0..40) {
        0 => -1,
        1 => side,
        2..5 => 0,
        5..8 => side - 1,
        _ => rng.random_range(0..side),
    }
}

fn maybe<T, R: Rng>(rng: &mut R, draw: impl FnOnce(&mut R) -> T) -> Option<T> {
    rng.random_ratio(2, 5).then(|| draw(rng))
}

fn read(file: String) -> ParsedFile {
    ParsedFile::read(file.into(), &Limits::default()).unwrap()
}

//! Commands at random, some of which must be refused.

use lifejar_engine::format::Limits;
use lifejar_engine::{Edge, Rule, Shape};
use lifejar_protocol::{OnStill, Policy, Settings};
use rand::prelude::*;

use super::Dice;
use super::model::{Cell, Model};
use crate::jar::{LoadOrder, Order, PatternFile};

/// An order, with what the model needs to know of it in plain form.
pub struct Wish {
    pub order: Order,
    pub keeper: bool,
    /// For `stamp` and `load`: the live cells, and the grid and rule that the file names.
    pub pattern: Vec<Cell>,
    pub grid: Option<Shape>,
    /// For `restore`.
    pub past: Option<Model>,
}

impl Wish {
    pub fn keepers(order: Order) -> Wish {
        Wish { order, keeper: true, pattern: Vec::new(), grid: None, past: None }
    }

    pub fn draw(now: &Model, dice: &mut Dice) -> Wish {
        let cell = |dice: &mut Dice| (coordinate(now.shape.width, dice), coordinate(now.shape.height, dice));
        let (x, y) = cell(dice);
        let mut wish = Wish::keepers(Order::Start);
        wish.keeper = dice.random_ratio(3, 4);
        wish.order = match dice.random_range(0..100) {
            0..22 => Order::Toggle { x, y },
            22..32 => {
                Order::Set { cells: (0..dice.random_range(0..9)).map(|_| cell(dice)).collect(), alive: dice.random() }
            }
            32..47 => Order::Stamp { pattern_file: wish.matrix(dice), x, y },
            47..67 => Order::Start,
            67..70 => Order::Stop,
            70..74 => Order::Step { count: dice.random_range(1..12) },
            74..75 => Order::Clear,
            75..83 => {
                let size = maybe(dice, |dice| dice.random_range(1..40));
                Order::Reseed { size, ratio: dice.random_range(0.1..0.5), seed: dice.random_range(0..1 << 53) }
            }
            83..86 => {
                let at = maybe(dice, |_| (x.max(0), y.max(0)));
                Order::Load(Box::new(LoadOrder::new(wish.matrix(dice), at, dice.random(), true)))
            }
            86..88 => Order::Load(Box::new(LoadOrder::new(wish.whole_world(dice), None, false, true))),
            _ => Order::Configure(settings(dice)),
        };
        wish
    }

    fn matrix(&mut self, dice: &mut Dice) -> PatternFile {
        let rows = self.scatter(dice.random_range(1..7), dice.random_range(1..7), dice);
        read(format!("{rows:?}"))
    }

    /// As a jar's own export.
    fn whole_world(&mut self, dice: &mut Dice) -> PatternFile {
        let Shape { width, height, edge, rule } = *self.grid.insert(shape(dice));
        let spell = |row: &Vec<u8>| row.iter().map(|&cell| if cell == 1 { 'o' } else { 'b' }).collect::<String>();
        let rows: Vec<_> = self.scatter(width, height, dice).iter().map(spell).collect();
        let topology = if edge == Edge::Torus { 'T' } else { 'P' };
        read(format!("x = {width}, y = {height}, rule = {rule}:{topology}{width},{height}\n{}!", rows.join("$\n")))
    }

    fn scatter(&mut self, width: u32, height: u32, dice: &mut Dice) -> Vec<Vec<u8>> {
        let mut cell = |x: u32, y: u32| {
            let alive = dice.random_ratio(2, 5);
            self.pattern.extend(alive.then_some((x.into(), y.into())));
            u8::from(alive)
        };
        (0..height).map(|y| (0..width).map(|x| cell(x, y)).collect()).collect()
    }
}

/// Mostly small, so that the model is quick. A view can be less than the jar only along a side of over 128.
pub fn shape(dice: &mut Dice) -> Shape {
    let (across, down) = match dice.random_range(0..200) {
        0 => (129..140, 129..140),
        1..30 => (129..300, 1..8),
        30..60 => (1..8, 129..300),
        60..80 => (60..70, 1..12),
        _ => (1..24, 1..24),
    };
    let rule = match dice.random_range(0..4) {
        0 => Rule::new(dice.random::<u16>() & 0b1_1111_1110, dice.random::<u16>() & 0b1_1111_1111).unwrap(),
        _ => Rule::LIFE,
    };
    let edge = if dice.random() { Edge::Torus } else { Edge::Dead };
    Shape { width: dice.random_range(across), height: dice.random_range(down), edge, rule }
}

fn settings(dice: &mut Dice) -> Settings {
    let shape = shape(dice);
    let mut settings = Settings::default();
    (settings.width, settings.height) = maybe(dice, |_| (shape.width, shape.height)).unzip();
    settings.edge = maybe(dice, |_| shape.edge);
    settings.rule = maybe(dice, |_| shape.rule);
    settings.rate = maybe(dice, |dice| *[0.5, 10.0, 10.0, 30.0, 30.0, 61.0, 200.0].choose(dice).unwrap());
    settings.on_still = maybe(dice, |dice| *[OnStill::Stop, OnStill::Stop, OnStill::Continue].choose(dice).unwrap());
    settings.policy = maybe(dice, |dice| *[Policy::Open, Policy::Draw, Policy::Watch].choose(dice).unwrap());
    settings
}

/// Often on an edge, and now and then just outside.
fn coordinate(side: u32, dice: &mut Dice) -> i64 {
    let side = i64::from(side);
    match dice.random_range(0..40) {
        0 => -1,
        1 => side,
        2..5 => 0,
        5..8 => side - 1,
        _ => dice.random_range(0..side),
    }
}

fn maybe<T>(dice: &mut Dice, draw: impl FnOnce(&mut Dice) -> T) -> Option<T> {
    dice.random_ratio(2, 5).then(|| draw(dice))
}

fn read(file: String) -> PatternFile {
    PatternFile::read(file.into(), &Limits::default()).unwrap()
}

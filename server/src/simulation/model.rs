//! What a jar should do, written the plain way. Of the engine it uses only `soup`, which defines what a seed means.

use std::rc::Rc;

use lifejar_engine::{Edge, Rect, Shape};
use lifejar_protocol::{Action, ErrorCode, Moment, OnStill, Policy, StopReason};

use super::wishes::Wish;
use crate::jar::{Jar, Order, Tuning};

pub type Cell = (i64, i64);

#[derive(Clone)]
pub struct Model {
    pub shape: Shape,
    pub moment: Moment,
    pub tuning: Tuning,
    pub running: bool,
    /// What the timeline should say led to this state.
    pub cause: Option<Action>,
    /// It stopped by itself, and nobody has told it to stop since.
    rested: bool,
    /// It stopped by itself, and no cell has changed since.
    untouched: bool,
    /// Row by row.
    alive: Rc<Vec<Cell>>,
}

impl Model {
    /// Stopped and empty.
    pub fn new(shape: Shape) -> Model {
        let (moment, tuning, running, cause, rested, untouched, alive) = Default::default();
        Model { shape, moment, tuning, running, cause, rested, untouched, alive }
    }

    pub fn population(&self) -> u64 {
        self.alive.len() as u64
    }

    pub fn looks_like(&self, other: &Model) -> bool {
        self.shape == other.shape && self.alive == other.alive
    }

    #[track_caller]
    pub fn check_view(&self, view: Rect, cells: impl Iterator<Item = (u32, u32)>) {
        let expected = self.alive.iter().map(|&(x, y)| (x as u32, y as u32)).filter(|&(x, y)| view.contains(x, y));
        assert!(cells.eq(expected), "the cells of {view:?} are wrong at {:?}", self.moment);
    }

    #[track_caller]
    pub fn check_cells(&self, jar: &Jar) {
        assert_eq!((jar.moment(), jar.shape()), (self.moment, self.shape));
        self.check_view(self.shape.rect(), jar.cells().cells());
    }

    #[track_caller]
    pub fn check_jar(&self, jar: &mut Jar) {
        self.check_cells(jar);
        let reason = match (self.untouched, self.alive.is_empty()) {
            (false, _) => StopReason::User,
            (true, false) => StopReason::Still,
            (true, true) => StopReason::Extinct,
        };
        let status = jar.status();
        assert_eq!((status.reason, status.rested), ((!self.running).then_some(reason), self.rested));
        assert_eq!((jar.tuning(), jar.population()), (self.tuning, self.population()));
    }

    /// A running jar after its next turn.
    pub fn tick(&self) -> Model {
        let mut next = Model { cause: None, ..self.clone() };
        next.step();
        if next.alive != self.alive || self.tuning.on_still != OnStill::Stop {
            return next;
        }
        let cause = Some(if self.alive.is_empty() { Action::Extinct } else { Action::Still });
        Model { running: false, rested: true, untouched: true, cause, ..self.clone() }
    }

    /// The jar after a command, unless that must be refused.
    pub fn obey(&self, wish: &Wish) -> Result<Model, ErrorCode> {
        let is_drawing = matches!(wish.order, Order::Toggle { .. } | Order::Set { .. } | Order::Stamp { .. });
        let may = match self.tuning.policy {
            Policy::Open => !matches!(wish.order, Order::Configure(settings) if settings.policy.is_some()),
            Policy::Draw => is_drawing || self.rested && matches!(wish.order, Order::Start),
            _ => false,
        };
        if !may && !wish.keeper {
            return Err(ErrorCode::Forbidden);
        }
        let mut next = Model { cause: Some(wish.order.action()), ..self.clone() };
        next.moment.seq += 1;
        next.edit(wish)?;
        next.untouched &= next.alive == self.alive;
        match wish.order {
            Order::Start => (next.running, next.rested, next.untouched) = (true, false, false),
            Order::Clear => (next.running, next.rested, next.untouched) = (false, false, false),
            Order::Stop | Order::Step { .. } => (next.running, next.rested) = (false, false),
            _ => {}
        }
        Ok(next)
    }

    fn edit(&mut self, Wish { order, pattern, grid, past, .. }: &Wish) -> Result<(), ErrorCode> {
        let old = self.alive.to_vec();
        let (width, height) = self.size();
        let moved = |cells: &[Cell], (dx, dy): Cell| cells.iter().map(|(x, y)| (x + dx, y + dy)).collect::<Vec<_>>();
        match *order {
            Order::Toggle { x, y } if old.contains(&(x, y)) => {
                self.fill(old.into_iter().filter(|&cell| cell != (x, y)))
            }
            Order::Toggle { x, y } => self.add(&[(x, y)])?,
            Order::Set { ref cells, alive } => {
                self.add(cells)?;
                if !alive {
                    self.fill(old.into_iter().filter(|cell| !cells.contains(cell)));
                }
            }
            Order::Stamp { x, y, .. } if !self.holds((x, y)) => return Err(ErrorCode::OutOfBounds),
            Order::Stamp { x, y, .. } if self.shape.edge == Edge::Dead => self.add(&moved(pattern, (x, y)))?,
            Order::Stamp { x, y, .. } => {
                let span = |along: fn(&Cell) -> i64| {
                    pattern.iter().map(along).max().unwrap_or(0) - pattern.iter().map(along).min().unwrap_or(0)
                };
                if span(|cell| cell.0) >= width || span(|cell| cell.1) >= height {
                    return Err(ErrorCode::TooLarge);
                }
                self.add(
                    &pattern.iter().map(|cell| ((x + cell.0) % width, (y + cell.1) % height)).collect::<Vec<_>>(),
                )?;
            }
            Order::Start | Order::Stop => {}
            Order::Step { count } => (0..count).for_each(|_| self.step()),
            Order::Clear => self.begin_again(Vec::new()),
            Order::Reseed { size, ratio, seed } => {
                let side = |most: u32| size.unwrap_or(most).min(most);
                let (across, down) = (side(self.shape.width), side(self.shape.height));
                let soup = lifejar_engine::soup(across, down, ratio, seed);
                let soup: Vec<Cell> = soup.cells().map(|(x, y)| (x.into(), y.into())).collect();
                self.begin_again(moved(&soup, (width / 2 - i64::from(across / 2), height / 2 - i64::from(down / 2))));
            }
            Order::Load(ref load) => {
                let cells = moved(pattern, load.at.unwrap_or_default());
                self.shape = grid.unwrap_or(self.shape);
                for &(x, y) in cells.iter().filter(|_| load.grow) {
                    self.shape.width = self.shape.width.max(x as u32 + 1);
                    self.shape.height = self.shape.height.max(y as u32 + 1);
                }
                if !cells.iter().all(|&cell| self.holds(cell)) {
                    return Err(ErrorCode::TooLarge);
                }
                self.begin_again(cells);
            }
            Order::Configure(new) => {
                let shape = &mut self.shape;
                let tuning = &mut self.tuning;
                (shape.width, shape.height) = (new.width.unwrap_or(shape.width), new.height.unwrap_or(shape.height));
                shape.edge = new.edge.unwrap_or(shape.edge);
                shape.rule = new.rule.unwrap_or(shape.rule);
                tuning.rate = new.rate.unwrap_or(tuning.rate);
                tuning.policy = new.policy.unwrap_or(tuning.policy);
                tuning.on_still = new.on_still.unwrap_or(tuning.on_still);
                self.fill(moved(&old, (self.size().0 / 2 - width / 2, self.size().1 / 2 - height / 2)));
            }
            Order::Restore { .. } => {
                let past = past.as_ref().unwrap();
                self.shape = past.shape;
                self.alive = past.alive.clone();
                self.moment.generation = past.moment.generation;
            }
        }
        Ok(())
    }

    fn step(&mut self) {
        let (width, height) = self.size();
        let Shape { edge, rule, .. } = self.shape;
        // For each cell, twice its live neighbours, plus one if it is alive itself.
        let mut tally = vec![0_u8; (width * height) as usize];
        for &(x, y) in self.alive.iter() {
            for offset in 0..9 {
                let (x, y) = (x + offset % 3 - 1, y + offset / 3 - 1);
                if edge == Edge::Torus || self.holds((x, y)) {
                    let index = (y + height) % height * width + (x + width) % width;
                    tally[index as usize] += if offset == 4 { 1 } else { 2 };
                }
            }
        }
        let lives = |tally: u8| [rule.birth(), rule.survival()][usize::from(tally % 2)] >> (tally / 2) & 1 == 1;
        let alive = (0..).zip(tally).filter(|&(_, tally)| lives(tally));
        self.alive = Rc::new(alive.map(|(index, _)| (index % width, index / width)).collect());
        self.moment.generation += 1;
    }

    fn add(&mut self, cells: &[Cell]) -> Result<(), ErrorCode> {
        self.fill([&self.alive, cells].concat());
        if cells.iter().all(|&cell| self.holds(cell)) { Ok(()) } else { Err(ErrorCode::OutOfBounds) }
    }

    fn begin_again(&mut self, cells: Vec<Cell>) {
        self.fill(cells);
        self.moment.generation = 0;
    }

    /// Makes just these cells alive, as far as they are inside.
    fn fill(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let mut alive: Vec<_> = cells.into_iter().filter(|&cell| self.holds(cell)).collect();
        alive.sort_by_key(|&(x, y)| (y, x));
        alive.dedup();
        self.alive = Rc::new(alive);
    }

    fn size(&self) -> (i64, i64) {
        (self.shape.width.into(), self.shape.height.into())
    }

    fn holds(&self, (x, y): Cell) -> bool {
        x >= 0 && y >= 0 && x < self.size().0 && y < self.size().1
    }
}

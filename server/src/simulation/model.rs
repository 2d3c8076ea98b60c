//! What a jar should do, written the plain way. Of the engine it uses only `soup`, which defines what a seed means,
//! and the table of a rule.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use lifejar_engine::{Colours, Dying, Edge, MAX_SIDE, Rect, Shape};
use lifejar_protocol::{Action, ErrorCode, Moment, OnStill, Policy, StopReason};

use super::orders::{Cell, RandomOrder};
use crate::jar::{Jar, Order, PatchOrder, Tuning};

/// Small, so that planes outgrow it often.
pub const MOST_AREA: u64 = 12 * 64 * 32;

#[derive(Clone)]
pub struct Model {
    pub shape: Shape,
    pub moment: Moment,
    pub tuning: Tuning,
    pub running: bool,
    /// What the timeline should say led to this state.
    pub cause: Option<Action>,
    /// That was an edit which killed over 100 cells, or over half.
    pub is_mass_erase: bool,
    /// The `seq` since which the cells have only been edited or run. No delta may lead across it.
    pub replaced_at: u64,
    /// It stopped by itself, and nobody has told it to stop since.
    rested: bool,
    /// It stopped by itself, and no cell has changed since.
    untouched: bool,
    is_outgrown: bool,
    /// Row by row.
    alive: Rc<Vec<Cell>>,
    /// Of the live cells that are not wild.
    colours: Rc<BTreeMap<Cell, u8>>,
    /// The states of the dying cells.
    dying: Rc<BTreeMap<Cell, u8>>,
}

impl Model {
    /// Stopped and empty.
    pub fn new(shape: Shape) -> Model {
        Model {
            shape,
            moment: Moment::default(),
            tuning: Tuning::default(),
            running: false,
            cause: None,
            is_mass_erase: false,
            replaced_at: 0,
            rested: false,
            untouched: false,
            is_outgrown: false,
            alive: Rc::default(),
            colours: Rc::default(),
            dying: Rc::default(),
        }
    }

    pub fn population(&self) -> u64 {
        self.alive.len() as u64
    }

    /// What limits go by.
    pub fn area(&self) -> u64 {
        if !self.shape.is_plane() {
            return self.shape.area();
        }
        let tiles = self.alive.iter().chain(self.dying.keys()).map(|(x, y)| (x / 64, y / 32));
        tiles.collect::<BTreeSet<_>>().len() as u64 * 64 * 32
    }

    fn is_past_limits(&self) -> bool {
        let is_on_rim = |&(x, y): &Cell| !self.holds((x - 1, y - 1)) || !self.holds((x + 1, y + 1));
        self.shape.is_plane() && (self.area() > MOST_AREA || self.alive.iter().any(is_on_rim))
    }

    /// A running plane after it has stopped at its limit.
    pub fn outgrown(&self) -> Model {
        assert!(self.is_past_limits(), "it has room left");
        Model { running: false, is_outgrown: true, cause: Some(Action::Outgrown), ..self.clone() }
    }

    pub fn looks_like(&self, other: &Model) -> bool {
        self.shape == other.shape
            && self.alive == other.alive
            && self.colours == other.colours
            && self.dying == other.dying
    }

    #[track_caller]
    pub fn check_view(&self, view: Rect, cells: impl Iterator<Item = (u32, u32)>) {
        let expected = self.alive.iter().map(|&(x, y)| (x as u32, y as u32)).filter(|&(x, y)| view.contains(x, y));
        assert!(cells.eq(expected), "the cells of {view:?} are wrong at {:?}", self.moment);
    }

    /// `colours` are those of the view, from its top-left.
    #[track_caller]
    pub fn check_colours(&self, view: Rect, colours: &Colours) {
        let found = colours.cells().map(|(x, y, colour)| (((view.x + x).into(), (view.y + y).into()), colour.number()));
        let mut expected = BTreeMap::clone(&self.colours);
        expected.retain(|&(x, y), _| view.contains(x as u32, y as u32));
        assert_eq!(found.collect::<BTreeMap<_, _>>(), expected, "the colours of {view:?} at {:?}", self.moment);
    }

    /// Likewise.
    #[track_caller]
    pub fn check_dying(&self, view: Rect, dying: &Dying) {
        let found = dying.states().map(|(x, y, state)| (((view.x + x).into(), (view.y + y).into()), state));
        let mut expected = BTreeMap::clone(&self.dying);
        expected.retain(|&(x, y), _| view.contains(x as u32, y as u32));
        assert_eq!(found.collect::<BTreeMap<_, _>>(), expected, "the dying cells of {view:?} at {:?}", self.moment);
    }

    #[track_caller]
    pub fn check_cells(&self, jar: &Jar) {
        assert_eq!((jar.moment(), jar.shape()), (self.moment, self.shape));
        let world = jar.world();
        assert_eq!(world.clone().population(), self.population());
        for region in world.regions() {
            self.check_view(region, world.read(region).cells().map(|(x, y)| (region.x + x, region.y + y)));
            self.check_colours(region, &world.read_colours(region));
            self.check_dying(region, &world.read_dying(region));
        }
        assert_eq!(jar.area(), self.area());
    }

    #[track_caller]
    pub fn check_jar(&self, jar: &mut Jar) {
        self.check_cells(jar);
        let reason = match (self.untouched, self.alive.is_empty()) {
            _ if self.is_outgrown => StopReason::Outgrown,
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
        assert!(!self.is_past_limits(), "a plane runs on past its limits");
        let mut next = Model { cause: None, ..self.clone() };
        next.step();
        if next.alive != self.alive || next.dying != self.dying || self.tuning.on_still != OnStill::Stop {
            return next;
        }
        let cause = Some(if self.alive.is_empty() { Action::Extinct } else { Action::Still });
        Model { running: false, rested: true, untouched: true, cause, ..self.clone() }
    }

    /// Whether an order counts against its sender's allowance.
    pub fn is_rationed(&self, given: &RandomOrder) -> bool {
        self.tuning.allowance > 0 && !given.sender.keeper && price(given).is_some()
    }

    /// The jar after a command, unless that must be refused. `past` is the state that a `restore` asks for.
    pub fn obey(&self, given: &RandomOrder, past: Option<&Model>) -> Result<Model, ErrorCode> {
        let may = match (self.tuning.policy, &given.order) {
            (Policy::Open, Order::Configure(new)) => (new.policy, new.coloured, new.allowance) == (None, None, None),
            (Policy::Open, _) => true,
            (Policy::Draw, Order::Start) => self.rested,
            (Policy::Draw, _) => price(given).is_some(),
            _ => false,
        };
        if !may && !given.sender.keeper {
            return Err(ErrorCode::Forbidden);
        }
        if self.is_rationed(given) && price(given) > Some(self.tuning.allowance as usize) {
            return Err(ErrorCode::TooLarge);
        }
        let mut next = Model { cause: Some(given.order.action()), is_outgrown: false, ..self.clone() };
        next.moment.seq += 1;
        next.edit(given, past)?;
        if given.replaces_cells() {
            next.replaced_at = next.moment.seq;
        }
        if next.shape.is_plane() != self.shape.is_plane() && !given.sender.keeper {
            return Err(ErrorCode::Forbidden);
        }
        let killed = self.alive.iter().filter(|&&cell| !next.is_alive(cell)).count();
        next.is_mass_erase = price(given).is_some() && (killed > 100 || killed * 2 > self.alive.len());
        if !next.tuning.coloured {
            next.colours = Rc::default();
        }
        next.untouched &= next.alive == self.alive;
        if matches!(given.order, Order::Start | Order::Clear | Order::Stop | Order::Step { .. } | Order::Jump { .. }) {
            next.running = matches!(given.order, Order::Start);
            next.rested = false;
            next.untouched &= !matches!(given.order, Order::Start | Order::Clear | Order::Jump { .. });
        }
        Ok(next)
    }

    fn edit(&mut self, given: &RandomOrder, past: Option<&Model>) -> Result<(), ErrorCode> {
        let RandomOrder { order, sender, pattern, grid, .. } = given;
        let colour = sender.colour.number();
        let old = self.alive.to_vec();
        let (width, height) = self.size();
        match *order {
            Order::Toggle { x, y } if old.contains(&(x, y)) => {
                self.fill(old.into_iter().filter(|&cell| cell != (x, y)))
            }
            Order::Toggle { x, y } => self.add(&[(x, y)], colour)?,
            Order::Set { ref cells, alive } => {
                self.add(cells, colour)?;
                if !alive {
                    self.fill(old.into_iter().filter(|cell| !cells.contains(cell)));
                }
            }
            Order::Stamp { x, y, .. } if !self.holds((x, y)) => return Err(ErrorCode::OutOfBounds),
            Order::Stamp { x, y, .. } if self.shape.edge != Edge::Torus => self.add(&moved(pattern, (x, y)), colour)?,
            Order::Stamp { x, y, .. } => {
                let span = |along: fn(&Cell) -> i64| {
                    pattern.iter().map(along).max().unwrap_or(0) - pattern.iter().map(along).min().unwrap_or(0)
                };
                if span(|cell| cell.0) >= width || span(|cell| cell.1) >= height {
                    return Err(ErrorCode::TooLarge);
                }
                self.add(&self.wrapped(moved(pattern, (x, y))), colour)?;
            }
            Order::Patch(ref patch) => self.patch(patch, pattern, colour)?,
            Order::Start | Order::Stop => {}
            Order::Step { count } => (0..count).for_each(|_| self.step()),
            Order::Clear => self.begin_again(Vec::new()),
            Order::Reseed { size, ratio, seed } => {
                let side = |most: u32| size.unwrap_or(if most > MAX_SIDE { 128 } else { most }).min(most);
                let (across, down) = (side(self.shape.width), side(self.shape.height));
                let soup = lifejar_engine::soup(across, down, ratio, seed);
                let soup: Vec<Cell> = soup.cells().map(|(x, y)| (x.into(), y.into())).collect();
                self.begin_again(moved(&soup, (width / 2 - i64::from(across / 2), height / 2 - i64::from(down / 2))));
            }
            Order::Jump { generation, .. } => {
                let generations = generation.checked_sub(self.moment.generation).ok_or(ErrorCode::TooLate)?;
                (0..generations).for_each(|_| self.step());
            }
            Order::Load(ref load) if self.shape.is_plane() => {
                let (across, down) = given.size;
                self.shape.rule = grid.map_or(self.shape.rule, |grid| grid.rule);
                self.begin_again(moved(pattern, load.at.unwrap_or((width / 2 - across / 2, height / 2 - down / 2))));
            }
            Order::Load(ref load) => {
                let cells = moved(pattern, load.at.unwrap_or_default());
                self.shape = grid.unwrap_or(self.shape);
                for &(x, y) in cells.iter().filter(|_| load.grow) {
                    self.shape.width = self.shape.width.max(MAX_SIDE.min(x as u32 + 1));
                    self.shape.height = self.shape.height.max(MAX_SIDE.min(y as u32 + 1));
                }
                if !cells.iter().all(|&cell| self.holds(cell)) {
                    return Err(ErrorCode::TooLarge);
                }
                self.begin_again(cells);
            }
            Order::Configure(new) => {
                let shape = &mut self.shape;
                let tuning = &mut self.tuning;
                if new.edge.unwrap_or(shape.edge) != Edge::Plane && shape.is_plane() {
                    (shape.width, shape.height) = (128, 128);
                } else if new.edge.unwrap_or(shape.edge) == Edge::Plane {
                    if new.width.is_some() {
                        return Err(ErrorCode::BadMessage);
                    }
                    *shape = Shape::plane(shape.rule);
                }
                shape.width = new.width.unwrap_or(shape.width);
                shape.height = new.height.unwrap_or(shape.height);
                shape.edge = new.edge.unwrap_or(shape.edge);
                shape.rule = new.rule.unwrap_or(shape.rule);
                tuning.rate = new.rate.unwrap_or(tuning.rate);
                tuning.policy = new.policy.unwrap_or(tuning.policy);
                tuning.on_still = new.on_still.unwrap_or(tuning.on_still);
                tuning.coloured = new.coloured.unwrap_or(tuning.coloured);
                tuning.allowance = new.allowance.unwrap_or(tuning.allowance);
                let (dx, dy) = (self.size().0 / 2 - width / 2, self.size().1 / 2 - height / 2);
                self.colours =
                    Rc::new(self.colours.iter().map(|((x, y), &colour)| ((x + dx, y + dy), colour)).collect());
                self.dying = Rc::new(self.dying.iter().map(|((x, y), &state)| ((x + dx, y + dy), state)).collect());
                self.fill(moved(&old, (dx, dy)));
            }
            Order::Restore { .. } => {
                let past = past.ok_or(ErrorCode::NotFound)?;
                self.shape = past.shape;
                self.alive = past.alive.clone();
                self.colours = past.colours.clone();
                self.dying = past.dying.clone();
                self.moment.generation = past.moment.generation;
            }
            Order::Sow { .. } | Order::Keep(_) => unreachable!("only the server gives {order:?}"),
        }
        Ok(())
    }

    fn patch(&mut self, patch: &PatchOrder, pattern: &[Cell], colour: u8) -> Result<(), ErrorCode> {
        let corner = (patch.x, patch.y);
        let (across, down) = (i64::from(patch.width), i64::from(patch.height));
        let rectangle: Vec<Cell> = (0..across * down).map(|index| (index % across, index / across)).collect();
        if !self.holds(corner) {
            return Err(ErrorCode::OutOfBounds);
        } else if !self.holds((across - 1, down - 1)) {
            return Err(ErrorCode::TooLarge);
        } else if self.shape.edge != Edge::Torus && !self.holds((patch.x + across - 1, patch.y + down - 1)) {
            return Err(ErrorCode::OutOfBounds);
        } else if !pattern.iter().all(|cell| rectangle.contains(cell)) {
            return Err(ErrorCode::TooLarge);
        }
        let covered = self.wrapped(moved(&rectangle, corner));
        Rc::make_mut(&mut self.dying).retain(|cell, _| !covered.contains(cell));
        let wanted = self.wrapped(moved(pattern, corner));
        self.fill(self.alive.clone().iter().copied().filter(|cell| wanted.contains(cell) || !covered.contains(cell)));
        self.add(&wanted, colour)
    }

    fn step(&mut self) {
        let (width, height) = self.size();
        let Shape { edge, rule, .. } = self.shape;
        // Each live cell is one binary digit of the 3×3 around each cell that it touches, the north-west one the highest.
        let mut digits: Vec<(i64, i64, usize)> = Vec::new();
        for &(x, y) in self.alive.iter() {
            for offset in 0..9 {
                let (x, y) = (x + offset % 3 - 1, y + offset / 3 - 1);
                if edge == Edge::Torus || self.holds((x, y)) {
                    digits.push(((y + height) % height, (x + width) % width, 1 << offset));
                }
            }
        }
        digits.sort_unstable();
        let table = rule.table();
        let blocks = digits.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1));
        let living = blocks.filter(|digits| {
            let block = digits.iter().fold(0, |block, digit| block | digit.2);
            table[block / 8] << (block % 8) >= 0x80
        });
        let alive = living.map(|digits| (digits[0].1, digits[0].0));
        let alive: Vec<Cell> = alive.filter(|cell| !self.dying.contains_key(cell)).collect();
        if !self.colours.is_empty() {
            self.colours = Rc::new(alive.iter().filter_map(|&cell| Some((cell, self.next_colour(cell)?))).collect());
        }
        let died = self
            .alive
            .iter()
            .filter(|&&(x, y)| alive.binary_search_by_key(&(y, x), |&(x, y)| (y, x)).is_err())
            .map(|&cell| (cell, 1));
        let fading = self.dying.iter().map(|(&cell, &state)| (cell, state)).chain(died);
        let fading = fading.filter(|&(_, state)| u16::from(state) + 1 < rule.states());
        self.dying = Rc::new(fading.map(|(cell, state)| (cell, state + 1)).collect());
        self.alive = Rc::new(alive);
        self.moment.generation += 1;
    }

    /// For a cell that lives in the next generation. `None` is wild.
    fn next_colour(&self, cell: Cell) -> Option<u8> {
        if self.is_alive(cell) {
            return self.colours.get(&cell).copied();
        }
        let around = moved(&[(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)], cell);
        let votes: Vec<u8> = self.wrapped(around).iter().filter_map(|cell| self.colours.get(cell)).copied().collect();
        let votes_for = |colour: u8| votes.iter().filter(|&&vote| vote == colour).count();
        votes.iter().copied().find(|&one| votes.iter().all(|&other| other == one || votes_for(other) < votes_for(one)))
    }

    fn is_alive(&self, (x, y): Cell) -> bool {
        self.alive.binary_search_by_key(&(y, x), |&(x, y)| (y, x)).is_ok()
    }

    fn wrapped(&self, cells: Vec<Cell>) -> Vec<Cell> {
        let (width, height) = self.size();
        let wrap = |(x, y): Cell| (x.rem_euclid(width), y.rem_euclid(height));
        if self.shape.edge == Edge::Torus { cells.into_iter().map(wrap).collect() } else { cells }
    }

    fn add(&mut self, cells: &[Cell], colour: u8) -> Result<(), ErrorCode> {
        let newborn: Vec<Cell> = cells.iter().copied().filter(|&cell| colour > 0 && !self.is_alive(cell)).collect();
        Rc::make_mut(&mut self.colours).extend(newborn.into_iter().map(|cell| (cell, colour)));
        self.fill([&self.alive, cells].concat());
        if cells.iter().all(|&cell| self.holds(cell)) { Ok(()) } else { Err(ErrorCode::OutOfBounds) }
    }

    fn begin_again(&mut self, cells: Vec<Cell>) {
        self.colours = Rc::default();
        self.dying = Rc::default();
        self.fill(cells);
        self.moment.generation = 0;
    }

    /// Makes just these cells alive, as far as they are inside.
    fn fill(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let mut alive: Vec<_> = cells.into_iter().filter(|&cell| self.holds(cell)).collect();
        alive.sort_by_key(|&(x, y)| (y, x));
        alive.dedup();
        self.alive = Rc::new(alive);
        self.colours = Rc::new(
            self.colours
                .iter()
                .map(|(&cell, &colour)| (cell, colour))
                .filter(|&(cell, _)| self.is_alive(cell))
                .collect(),
        );
        let is_possible =
            |cell, state| self.holds(cell) && !self.is_alive(cell) && u16::from(state) < self.shape.rule.states();
        let dying =
            self.dying.iter().map(|(&cell, &state)| (cell, state)).filter(|&(cell, state)| is_possible(cell, state));
        self.dying = Rc::new(dying.collect());
    }

    fn size(&self) -> (i64, i64) {
        (self.shape.width.into(), self.shape.height.into())
    }

    fn holds(&self, (x, y): Cell) -> bool {
        x >= 0 && y >= 0 && x < self.size().0 && y < self.size().1
    }
}

fn moved(cells: &[Cell], (dx, dy): Cell) -> Vec<Cell> {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

/// What an edit takes from an allowance.
fn price(given: &RandomOrder) -> Option<usize> {
    match &given.order {
        Order::Toggle { .. } => Some(1),
        Order::Set { cells, .. } => Some(cells.len()),
        Order::Stamp { .. } => Some(given.pattern.len()),
        Order::Patch(patch) => Some((patch.width * patch.height) as usize),
        _ => None,
    }
}

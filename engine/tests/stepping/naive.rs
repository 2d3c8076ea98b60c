//! Life by its definition, one cell at a time. It shares no logic with the engine.

use lifejar_engine::{Bitmap, Colour, Colours, Dying, Edge, Rect, Shape};

const AROUND: [(i64, i64); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

#[derive(Clone, PartialEq)]
pub struct Naive {
    shape: Shape,
    cells: Vec<bool>,
    colours: Vec<Colour>,
    /// The state of each dying cell, and 0 for the rest.
    dying: Vec<u8>,
}

impl Naive {
    pub fn new(shape: Shape) -> Naive {
        let area = shape.area() as usize;
        Naive { shape, cells: vec![false; area], colours: vec![Colour::WILD; area], dying: vec![0; area] }
    }

    fn index(&self, x: i64, y: i64) -> Option<usize> {
        let along = |at: i64, side: u32| match self.shape.edge {
            _ if (0..side.into()).contains(&at) => Some(at as usize),
            Edge::Torus => Some(at.rem_euclid(side.into()) as usize),
            _ => None,
        };
        Some(along(y, self.shape.height)? * self.shape.width as usize + along(x, self.shape.width)?)
    }

    /// Brings a cell to life in a colour, or kills it with none. Wraps on a torus.
    pub fn set(&mut self, x: i64, y: i64, colour: Option<Colour>) {
        if let Some(index) = self.index(x, y) {
            self.dying[index] = 0;
        }
        if let Some(index) = self.index(x, y).filter(|&index| self.cells[index] != colour.is_some()) {
            self.cells[index] = colour.is_some();
            self.colours[index] = colour.unwrap_or_default();
        }
    }

    pub fn set_all(&mut self, cells: &Bitmap, x: i64, y: i64, colour: Option<Colour>) {
        cells.cells().for_each(|(dx, dy)| self.set(x + i64::from(dx), y + i64::from(dy), colour));
    }

    pub fn paste(&mut self, cells: &Bitmap, x: i64, y: i64) {
        self.set_all(cells, x, y, Some(Colour::WILD));
    }

    /// The cells must be no larger than the world.
    pub fn paste_dying(&mut self, dying: &Dying, left: i64, top: i64) {
        let Shape { width, height, rule, .. } = self.shape;
        assert!(dying.states().all(|(x, y, _)| x < width && y < height));
        for (dx, dy, state) in dying.states().filter(|&(_, _, state)| u16::from(state) < rule.states()) {
            if let Some(index) = self.index(left + i64::from(dx), top + i64::from(dy)).filter(|&it| !self.cells[it]) {
                self.dying[index] = state;
            }
        }
    }

    pub fn read_dying(&self, rect: Rect) -> Dying {
        let width = self.shape.width;
        let all = self.dying.iter().zip(0..).map(|(&state, index)| (index % width, index / width, state));
        let inside = all.filter(|&(x, y, state)| state > 0 && rect.contains(x, y));
        Dying::from_states(rect.width, rect.height, inside.map(|(x, y, state)| (x - rect.x, y - rect.y, state)))
    }

    pub fn paint(&mut self, colours: &Colours, left: i64, top: i64) {
        for (dx, dy, colour) in colours.cells() {
            let (x, y) = (left + i64::from(dx), top + i64::from(dy));
            let inside = (0..self.shape.width.into()).contains(&x) && (0..self.shape.height.into()).contains(&y);
            if let Some(index) = self.index(x, y).filter(|&index| inside && self.cells[index]) {
                self.colours[index] = colour;
            }
        }
    }

    pub fn make_wild(&mut self) {
        self.colours.fill(Colour::WILD);
    }

    pub fn colour(&self, x: u32, y: u32) -> Colour {
        self.colours[(y * self.shape.width + x) as usize]
    }

    pub fn read_colours(&self, rect: Rect) -> Colours {
        let inside = self.cells().filter(|&(x, y)| rect.contains(x, y));
        Colours::from_cells(rect.width, rect.height, inside.map(|(x, y)| (x - rect.x, y - rect.y, self.colour(x, y))))
    }

    pub fn tally(&self) -> [u64; Colour::COUNT] {
        let mut tally = [0; Colour::COUNT];
        self.cells().for_each(|(x, y)| tally[self.colour(x, y).index()] += 1);
        tally
    }

    pub fn commonest_colours(&self, scale: u32) -> Vec<Colour> {
        let columns = self.shape.width.div_ceil(scale);
        let mut blocks = vec![[0; Colour::COUNT]; (columns * self.shape.height.div_ceil(scale)) as usize];
        for (x, y) in self.cells() {
            blocks[(y / scale * columns + x / scale) as usize][self.colour(x, y).index()] += 1;
        }
        let commonest = |counts: [i32; Colour::COUNT]| {
            let present = Colour::playable().filter(|colour| counts[colour.index()] > 0);
            present.min_by_key(|colour| -counts[colour.index()]).unwrap_or_default()
        };
        blocks.into_iter().map(commonest).collect()
    }

    pub fn cells(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        let width = self.shape.width;
        self.cells.iter().zip(0..).filter(|&(&alive, _)| alive).map(move |(_, index)| (index % width, index / width))
    }

    pub fn read(&self, rect: Rect) -> Bitmap {
        let inside = self.cells().filter(|&(x, y)| rect.contains(x, y));
        Bitmap::from_cells(rect.width, rect.height, inside.map(|(x, y)| (x - rect.x, y - rect.y)))
    }

    pub fn density(&self, scale: u32) -> Vec<u32> {
        let columns = self.shape.width.div_ceil(scale);
        let mut counts = vec![0; (columns * self.shape.height.div_ceil(scale)) as usize];
        self.cells().for_each(|(x, y)| counts[(y / scale * columns + x / scale) as usize] += 1);
        counts
    }

    /// Advances `generations`, and returns how many of them changed a cell.
    pub fn step(&mut self, generations: u64) -> u64 {
        let (table, states) = (self.shape.rule.table(), self.shape.rule.states());
        for done in 0..generations {
            // Each cell's 3×3 block as a binary number, with the north-west cell highest.
            let mut blocks = vec![0usize; self.cells.len()];
            for (x, y) in self.cells() {
                for (dx, dy) in AROUND.into_iter().chain([(0, 0)]) {
                    if let Some(index) = self.index(i64::from(x) - dx, i64::from(y) - dy) {
                        blocks[index] |= 256 >> (3 * (dy + 1) + dx + 1);
                    }
                }
            }
            let lives = |(block, &dying): (usize, &u8)| dying == 0 && table[block / 8] >> (7 - block % 8) & 1 == 1;
            let next: Vec<bool> = blocks.into_iter().zip(&self.dying).map(lives).collect();
            let older = |index: usize| match u16::from(self.dying[index]).max(self.cells[index].into()) {
                state if state == 0 || next[index] || state + 1 == states => 0,
                state => state as u8 + 1,
            };
            let dying: Vec<u8> = (0..next.len()).map(older).collect();
            if next == self.cells && dying == self.dying {
                return done;
            }
            let colour = |index: usize| match (self.cells[index], next[index]) {
                (_, false) => Colour::WILD,
                (true, true) => self.colours[index],
                (false, true) => self.vote(index),
            };
            if self.colours.iter().any(|colour| !colour.is_wild()) {
                self.colours = (0..next.len()).map(colour).collect();
            }
            self.cells = next;
            self.dying = dying;
        }
        generations
    }

    fn vote(&self, index: usize) -> Colour {
        let (x, y) = (index as i64 % i64::from(self.shape.width), index as i64 / i64::from(self.shape.width));
        let mut votes = [0; Colour::COUNT];
        for voter in AROUND.into_iter().filter_map(|(dx, dy)| self.index(x + dx, y + dy)) {
            votes[self.colours[voter].index()] += 1;
        }
        let most = *votes[1..].iter().max().unwrap();
        let mut leaders = Colour::playable().filter(|colour| votes[colour.index()] == most);
        match (leaders.next(), leaders.next()) {
            (Some(only), None) => only,
            _ => Colour::WILD,
        }
    }
}

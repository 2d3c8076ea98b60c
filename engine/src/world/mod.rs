//! A world with a size and an edge.

mod copy;
mod survey;

use crate::tiles::{CellEdit, StepOptions, Tiles, Topology, Until};
use crate::{Bitmap, Colour, Colours, Dying, Edge, Kernel, Rect, Shape, SizeError};

/// A world of cells that can be edited, stepped and read.
///
/// Memory and the cost of a clone follow the area that has life in it, and the cost of a step the area that changes.
///
/// A live cell may have a [`Colour`]. A survivor keeps its own. A newborn takes the commonest among the eight cells
/// around it, where wild cells have no vote; with a tie, or no vote, it is wild.
///
/// In a Generations rule a cell may also be [`Dying`]. An edit that names it makes it alive or dead at once.
#[derive(Clone, Debug)]
pub struct World {
    shape: Shape,
    tiles: Tiles,
}

impl World {
    /// An empty world.
    pub fn new(shape: Shape) -> Result<World, SizeError> {
        shape.check()?;
        Ok(World::empty(shape, StepOptions::default()))
    }

    fn empty(shape: Shape, options: StepOptions) -> World {
        World { shape, tiles: Tiles::new(Topology::bounded(shape), shape.rule, options) }
    }

    /// Its size, edge and rule.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Whether a cell is alive. Those outside are dead.
    pub fn get(&self, x: u32, y: u32) -> bool {
        self.tiles.get(x.into(), y.into())
    }

    /// The colour of a cell. Dead cells, and those outside, are wild.
    pub fn colour(&self, x: u32, y: u32) -> Colour {
        self.tiles.colour(x.into(), y.into())
    }

    /// Sets a cell. Those outside are ignored. One that comes to life is wild.
    pub fn set(&mut self, x: u32, y: u32, alive: bool) {
        self.edit_cell(x, y, if alive { CellEdit::Add(Colour::WILD) } else { CellEdit::Kill });
    }

    /// Brings a cell to life in a colour. One that is alive keeps its own, and those outside are ignored.
    pub fn set_coloured(&mut self, x: u32, y: u32, colour: Colour) {
        self.edit_cell(x, y, CellEdit::Add(colour));
    }

    fn edit_cell(&mut self, x: u32, y: u32, edit: CellEdit) {
        if self.shape.rect().contains(x, y) {
            self.tiles.edit_cell(x.into(), y.into(), edit);
        }
    }

    /// Kills every cell.
    pub fn clear(&mut self) {
        *self = World::empty(self.shape, self.tiles.options);
    }

    /// Adds live cells, wrapping on a torus and clipping at a dead edge. Those that come to life are wild.
    pub fn paste(&mut self, cells: &Bitmap, x: i64, y: i64) {
        self.paste_coloured(cells, x, y, Colour::WILD);
    }

    /// As [`paste`](Self::paste), but the cells that come to life take a colour. Those that are alive keep their own.
    pub fn paste_coloured(&mut self, cells: &Bitmap, x: i64, y: i64, colour: Colour) {
        self.edit_cells(cells, x, y, CellEdit::Add(colour));
    }

    /// Kills the cells that [`paste`](Self::paste) would add.
    pub fn erase(&mut self, cells: &Bitmap, x: i64, y: i64) {
        self.edit_cells(cells, x, y, CellEdit::Kill);
    }

    fn edit_cells(&mut self, cells: &Bitmap, x: i64, y: i64, edit: CellEdit) {
        let Shape { width, height, edge, .. } = self.shape;
        if edge == Edge::Torus && (cells.width() > width || cells.height() > height) {
            return self.edit_cells(&wind(cells, width, height), x, y, edit);
        }
        for (left, top) in self.copies_at(x, y) {
            self.tiles.edit_cells(cells, left, top, edit);
        }
    }

    /// Gives cells that are not alive the states that lie over them, wrapping on a torus and clipping at a dead edge.
    ///
    /// States that the rule lacks are dropped, as is whatever would wrap more than once.
    pub fn paste_dying(&mut self, dying: &Dying, x: i64, y: i64) {
        for (left, top) in self.copies_at(x, y) {
            self.tiles.paste_dying(dying, left, top);
        }
    }

    /// Where to put copies of something so that it lies at `x`, `y`. On a torus, what overhangs one side is the part
    /// of a second copy that reaches in from the other.
    fn copies_at(&self, x: i64, y: i64) -> Vec<(i64, i64)> {
        let (width, height) = (i64::from(self.shape.width), i64::from(self.shape.height));
        match self.shape.edge {
            Edge::Dead | Edge::Plane => vec![(x, y)],
            Edge::Torus => {
                let (x, y) = (x.rem_euclid(width), y.rem_euclid(height));
                vec![(x, y), (x - width, y), (x, y - height), (x - width, y - height)]
            }
        }
    }

    /// Lays colours over the world with their top-left at `x`, `y`, and gives each live cell the one over it. Under a
    /// wild one a cell keeps its own. Colours never wrap: those outside are dropped.
    pub fn paint(&mut self, colours: &Colours, x: i64, y: i64) {
        self.tiles.paint(colours, x, y);
    }

    /// Takes the colour from every cell.
    pub fn make_wild(&mut self) {
        self.tiles.make_wild();
    }

    /// A copy of a rectangle. Whatever part of it lies outside is dead.
    pub fn read(&self, rect: Rect) -> Bitmap {
        self.tiles.read(rect.x.into(), rect.y.into(), rect.width, rect.height)
    }

    /// The colours of a rectangle.
    pub fn read_colours(&self, rect: Rect) -> Colours {
        self.tiles.read_colours(rect.x.into(), rect.y.into(), rect.width, rect.height)
    }

    /// The dying cells of a rectangle.
    pub fn read_dying(&self, rect: Rect) -> Dying {
        self.tiles.read_dying(rect.x.into(), rect.y.into(), rect.width, rect.height)
    }

    /// Advances `generations`.
    pub fn step(&mut self, generations: u64) {
        self.tiles.step(generations, Until::Done);
    }

    /// Advances up to `generations`, and returns how many of them changed the world.
    pub fn step_until_still(&mut self, generations: u64) -> u64 {
        self.tiles.step(generations, Until::Still)
    }

    /// The number of live cells. Only what was awake since the last call is counted again.
    pub fn population(&mut self) -> u64 {
        self.tiles.population()
    }

    /// The [checksum](Bitmap::checksum) of the whole world. Only what was awake since the last call is summed again.
    pub fn checksum(&mut self) -> u32 {
        self.tiles.checksum()
    }

    /// How many live cells have each colour, wild first. Only what was awake since the last call is counted again.
    pub fn tally(&mut self) -> [u64; Colour::COUNT] {
        let counts = self.tiles.colour_counts();
        let mut tally = [self.population() - counts.iter().sum::<u64>(); Colour::COUNT];
        tally[1..].copy_from_slice(&counts);
        tally
    }

    /// The [checksum](Colours::checksum) of all the colours. Only what was awake since the last call is summed again.
    pub fn colour_checksum(&mut self) -> u32 {
        self.tiles.colour_checksum()
    }

    /// Sets the most threads that a step may use. The default is one, and small or quiet worlds never use more.
    pub fn set_threads(&mut self, threads: usize) {
        self.tiles.options.threads = threads;
    }

    /// Steps with another instruction set than the fastest, to compare them.
    pub fn set_kernel(&mut self, kernel: Kernel) {
        self.tiles.options.kernel = kernel;
    }
}

/// Winds a bitmap round a torus, so that it is no larger. One axis at a time keeps the work linear in its size.
fn wind(cells: &Bitmap, width: u32, height: u32) -> Bitmap {
    let mut band = Bitmap::new(cells.width(), cells.height().min(height));
    for y in (0..cells.height()).step_by(height as usize) {
        band.paste(cells, 0, -i64::from(y));
    }
    let mut wound = Bitmap::new(band.width().min(width), band.height());
    for x in (0..band.width()).step_by(width as usize) {
        wound.paste(&band, -i64::from(x), 0);
    }
    wound
}

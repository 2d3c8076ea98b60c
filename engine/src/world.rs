//! A bounded world.

use std::iter;
use std::ops::Range;

use crate::kernel::Tile;
use crate::tiles::{Settings, Stop, Tiles, Topology};
use crate::{Bitmap, Edge, Kernel, Rect, Shape, SizeError};

/// A bounded world of cells that can be edited, stepped and read.
///
/// Memory and the cost of a clone follow the area that has life in it, and the cost of a step the area that changes.
#[derive(Clone, Debug)]
pub struct World {
    shape: Shape,
    tiles: Tiles,
}

impl World {
    /// An empty world.
    pub fn new(shape: Shape) -> Result<World, SizeError> {
        shape.check()?;
        Ok(World::empty(shape, Settings::default()))
    }

    fn empty(shape: Shape, settings: Settings) -> World {
        World { shape, tiles: Tiles::new(Topology::bounded(shape), shape.rule, settings) }
    }

    /// Its size, edge and rule.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Whether a cell is alive. Those outside are dead.
    pub fn get(&self, x: u32, y: u32) -> bool {
        self.tiles.get(x.into(), y.into())
    }

    /// Sets a cell. Those outside are ignored.
    pub fn set(&mut self, x: u32, y: u32, alive: bool) {
        if self.shape.rect().contains(x, y) {
            self.tiles.set(x.into(), y.into(), alive);
        }
    }

    /// Kills every cell.
    pub fn clear(&mut self) {
        *self = World::empty(self.shape, self.tiles.settings);
    }

    /// Adds live cells, wrapping on a torus and clipping at a dead edge.
    pub fn paste(&mut self, cells: &Bitmap, x: i64, y: i64) {
        let Shape { width, height, edge, .. } = self.shape;
        if edge == Edge::Dead {
            return self.tiles.paste(cells, x, y);
        }
        if cells.width() > width || cells.height() > height {
            return self.paste(&wind(cells, width, height), x, y);
        }
        let starts = |at: i64, side: u32| [0, side].map(|back| at.rem_euclid(side.into()) - i64::from(back));
        for y in starts(y, height) {
            for x in starts(x, width) {
                self.tiles.paste(cells, x, y);
            }
        }
    }

    /// A copy of a rectangle. Whatever part of it lies outside is dead.
    pub fn read(&self, rect: Rect) -> Bitmap {
        self.tiles.read(rect.x.into(), rect.y.into(), rect.width, rect.height)
    }

    /// Advances `generations`.
    pub fn step(&mut self, generations: u64) {
        self.tiles.step(generations, Stop::Never);
    }

    /// Advances up to `generations`, and returns how many of them changed the world.
    pub fn step_until_still(&mut self, generations: u64) -> u64 {
        self.tiles.step(generations, Stop::WhenStill)
    }

    /// The number of live cells. Only what was awake since the last call is counted again.
    pub fn population(&mut self) -> u64 {
        self.tiles.population()
    }

    /// The [checksum](Bitmap::checksum) of the whole world. Only what was awake since the last call is summed again.
    pub fn checksum(&mut self) -> u32 {
        self.tiles.checksum()
    }

    /// Sets the most threads that a step may use. The default is one, and small or quiet worlds never use more.
    pub fn set_threads(&mut self, threads: usize) {
        self.tiles.settings.threads = threads;
    }

    /// Steps with another instruction set than the fastest, to compare them.
    pub fn set_kernel(&mut self, kernel: Kernel) {
        self.tiles.settings.kernel = kernel;
    }

    /// Live cells in each `scale`×`scale` block, row-major. A scale of 0 counts as 1.
    pub fn density(&mut self, scale: u32) -> Vec<u32> {
        let Shape { width, height, .. } = self.shape;
        let scale = scale.max(1);
        let stride = width.div_ceil(scale) as usize;
        let mut counts = vec![0; stride * height.div_ceil(scale) as usize];
        if scale.is_multiple_of(Tile::WIDTH) {
            for (place, population) in self.tiles.populations() {
                counts[(place.y as u32 / scale) as usize * stride + (place.x as u32 / scale) as usize] += population;
            }
            return counts;
        }
        self.tiles.settings.kernel.vectorize(
            #[inline(always)]
            || {
                for (place, tile) in self.tiles.iter() {
                    let rows = tile.rows();
                    for (y, band) in blocks(place.y as u32, Tile::HEIGHT, height, scale) {
                        for (x, columns) in blocks(place.x as u32, Tile::WIDTH, width, scale) {
                            let mask = u64::MAX >> (64 - columns.len()) << columns.start;
                            for row in &rows[band.clone()] {
                                counts[y * stride + x] += (row & mask).count_ones();
                            }
                        }
                    }
                }
            },
        );
        counts
    }
}

/// The blocks that a tile meets along one axis: each one's number, and the tile's cells that lie in it.
#[inline(always)]
fn blocks(start: u32, length: u32, side: u32, scale: u32) -> impl Iterator<Item = (usize, Range<usize>)> {
    let length = length.min(side - start);
    let first = 0..length.min(scale - start % scale);
    let next =
        move |last: &Range<u32>| (last.end < length).then(|| last.end..length.min(last.end.saturating_add(scale)));
    ((start / scale) as usize..)
        .zip(iter::successors(Some(first), next).map(|cells| cells.start as usize..cells.end as usize))
}

/// Winds a bitmap round a torus, so that it is no larger. One axis at a time keeps the work linear in its size.
fn wind(cells: &Bitmap, width: u32, height: u32) -> Bitmap {
    let mut band = Bitmap::new(cells.width(), cells.height().min(height));
    (0..cells.height()).step_by(height as usize).for_each(|y| band.paste(cells, 0, -i64::from(y)));
    let mut wound = Bitmap::new(band.width().min(width), band.height());
    (0..band.width()).step_by(width as usize).for_each(|x| wound.paste(&band, -i64::from(x), 0));
    wound
}

//! An unbounded world.

use crate::bitmap::set_bits;
use crate::kernel::Tile;
use crate::tiles::{self, CellEdit, Place, StepOptions, Tiles, Topology, Until};
use crate::{Bitmap, Colour, Dying, Kernel, Rule};

/// An unbounded world of cells. Coordinates wrap round at the ends of `i64`.
///
/// Memory follows the cells that are alive and time follows those that change, however far apart they are.
#[derive(Clone, Debug)]
pub struct Plane {
    rule: Rule,
    tiles: Tiles,
}

/// A rectangle on a [`Plane`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// The leftmost column.
    pub x: i64,
    /// The top row.
    pub y: i64,
    /// The number of columns.
    pub width: u64,
    /// The number of rows.
    pub height: u64,
}

/// A pattern needs more memory than its [`Plane`] may take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the pattern outgrew the memory limit of {} MiB", limit.div_ceil(1 << 20))]
#[non_exhaustive]
pub struct Outgrown {
    /// How many of the generations asked for were made. The plane holds the last of them.
    pub generations: u64,
    /// The limit, in bytes.
    pub limit: usize,
}

impl Plane {
    /// An empty plane that may take 1 GiB.
    pub fn new(rule: Rule) -> Plane {
        let options = StepOptions { memory_limit: 1 << 30, ..StepOptions::default() };
        Plane { rule, tiles: Tiles::new(Topology::UNBOUNDED, rule, options) }
    }

    /// How each generation follows from the last.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Sets roughly how many bytes the cells may take before a step is refused.
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.tiles.options.memory_limit = bytes;
    }

    /// Whether the cells take more than the limit. Edits are never refused, so ask while loading untrusted cells.
    pub fn is_outgrown(&self) -> bool {
        self.tiles.is_outgrown()
    }

    /// Sets the most threads that a step may use. The default is one, and small patterns never use more.
    pub fn set_threads(&mut self, threads: usize) {
        self.tiles.options.threads = threads;
    }

    /// Steps with another instruction set than the fastest, to compare them.
    pub fn set_kernel(&mut self, kernel: Kernel) {
        self.tiles.options.kernel = kernel;
    }

    /// Whether a cell is alive.
    pub fn get(&self, x: i64, y: i64) -> bool {
        self.tiles.get(x, y)
    }

    /// Sets a cell.
    pub fn set(&mut self, x: i64, y: i64, alive: bool) {
        self.tiles.edit_cell(x, y, if alive { CellEdit::Add(Colour::WILD) } else { CellEdit::Kill });
    }

    /// Adds the live cells of a bitmap, with its top-left at `x`, `y`.
    pub fn paste(&mut self, cells: &Bitmap, x: i64, y: i64) {
        self.tiles.edit_cells(cells, x, y, CellEdit::Add(Colour::WILD));
    }

    /// A copy of the rectangle whose top-left is `x`, `y`.
    pub fn read(&self, x: i64, y: i64, width: u32, height: u32) -> Bitmap {
        self.tiles.read(x, y, width, height)
    }

    /// Gives cells that are not alive the states that lie over them. States that the rule lacks are dropped.
    pub fn paste_dying(&mut self, dying: &Dying, x: i64, y: i64) {
        self.tiles.paste_dying(dying, x, y);
    }

    /// Each dying cell with its state, in no particular order.
    pub fn dying_states(&self) -> impl Iterator<Item = (i64, i64, u8)> + '_ {
        self.tiles.dying_states()
    }

    /// Advances `generations`, or as many as fit in the memory limit.
    pub fn step(&mut self, generations: u64) -> Result<(), Outgrown> {
        let made = self.tiles.step(generations, Until::Done);
        if made == generations {
            Ok(())
        } else {
            Err(Outgrown { generations: made, limit: self.tiles.options.memory_limit })
        }
    }

    /// The number of live cells.
    pub fn population(&mut self) -> u64 {
        self.tiles.population()
    }

    /// The smallest rectangle that holds every live cell.
    pub fn live_box(&self) -> Option<Bounds> {
        self.tiles.live_box()
    }

    /// The live cells, in no particular order.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64)> + '_ {
        self.tiles.iter().filter(|(_, tile)| !tile.is_empty()).flat_map(|(place, tile)| {
            set_bits(tile.live_rows().into()).flat_map(move |row| {
                set_bits(tile.row(row)).map(move |column| (place.x + i64::from(column), place.y + i64::from(row)))
            })
        })
    }
}

/// What it takes to trade cells with HashLife and the analysis, and to weigh the work of stepping.
impl Plane {
    pub(crate) const TILE_BYTES: usize = tiles::TILE_BYTES;

    pub(crate) fn bytes(&self) -> usize {
        self.tiles.bytes()
    }

    /// All that steps have done, in units of roughly a nanosecond.
    pub(crate) fn work(&self) -> u64 {
        self.tiles.work
    }

    pub(crate) fn reserve_to_limit(&mut self) {
        self.tiles.reserve_to_limit();
    }

    pub(crate) fn add_tile(&mut self, place: Place, cells: &Tile) {
        self.tiles.add_cells(place, cells);
    }

    /// The tiles with life, in no particular order.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = (Place, Tile)> {
        self.tiles.iter().filter(|(_, tile)| !tile.is_empty()).map(|(place, tile)| (place, *tile))
    }

    /// The same in reading order.
    pub(crate) fn tiles_in_order(&self) -> impl Iterator<Item = (Place, Tile)> {
        self.sorted_tiles().into_iter().map(|(place, tile)| (place, *tile))
    }

    /// Visits the live cells in reading order, which is much faster than sorting them.
    pub(crate) fn for_each_cell(&self, mut visit: impl FnMut(i64, i64)) {
        for band in self.sorted_tiles().chunk_by(|a, b| a.0.y == b.0.y) {
            let rows = band.iter().fold(0, |rows, (_, tile)| rows | tile.live_rows());
            for row in set_bits(rows.into()) {
                for (place, tile) in band {
                    set_bits(tile.row(row))
                        .for_each(|column| visit(place.x + i64::from(column), place.y + i64::from(row)));
                }
            }
        }
    }

    fn sorted_tiles(&self) -> Vec<(Place, &Tile)> {
        let mut tiles: Vec<_> = self.tiles.iter().filter(|(_, tile)| !tile.is_empty()).collect();
        tiles.sort_unstable_by_key(|(place, _)| (place.y, place.x));
        tiles
    }
}

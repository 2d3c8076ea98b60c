//! A whole run as one call from cells to cells, within limits that a stranger's pattern cannot pass.

use super::{Cells, Evolution, EvolutionError, Options};
use crate::hashlife::Extent;
use crate::kernel::Tile;
use crate::{Bitmap, Bounds, Rule};

/// What a [`jump`] may take and give.
#[derive(Clone, Copy, Debug)]
pub struct JumpLimits {
    memory: usize,
    most_tiles: usize,
    within: Bounds,
}

impl JumpLimits {
    /// It may take `memory` bytes. Its result may have life in `most_tiles` tiles of 64×32 cells, and must lie `within`
    /// some bounds.
    pub fn new(memory: usize, most_tiles: usize, within: Bounds) -> JumpLimits {
        JumpLimits { memory, most_tiles, within }
    }
}

/// Advances cells on the unbounded plane, in a rule with two states, by whichever algorithm is faster.
///
/// It takes bitmaps, each with the place of its top-left, and gives one for each tile with life, in reading order.
/// A result that passes the limits is refused before it is unfolded. `cancelled` is asked before each
/// [slice of work](Evolution::work_towards).
pub fn jump(
    rule: Rule,
    pieces: impl IntoIterator<Item = (i64, i64, Bitmap)>,
    generations: u64,
    limits: &JumpLimits,
    cancelled: impl Fn() -> bool,
) -> Result<Vec<(i64, i64, Bitmap)>, EvolutionError> {
    if rule.states() > 2 {
        return Err(EvolutionError::ManyStates);
    }
    let options = Options::default().with_memory(limits.memory);
    let mut plane = options.empty_plane(rule);
    for (x, y, piece) in pieces {
        plane.paste(&piece, x, y);
        if plane.is_outgrown() {
            return Err(EvolutionError::OutOfMemory);
        }
    }
    let mut evolution = Evolution::of_plane(plane, options);
    while evolution.generation < generations {
        if cancelled() {
            return Err(EvolutionError::Cancelled);
        }
        evolution.work_towards(generations)?;
    }
    if evolution.extent().is_some_and(|extent| !Extent::from(limits.within).contains(&extent)) {
        return Err(EvolutionError::OutOfBounds);
    }
    let fits = match &evolution.cells {
        Cells::Tiles(plane) => plane.tiles().nth(limits.most_tiles).is_none(),
        Cells::Tree(tree) => tree.tile_count(limits.most_tiles).is_some(),
    };
    if !fits {
        return Err(EvolutionError::TooManyTiles);
    }
    let pieces = evolution.tiles().map(|tile| {
        let mut cells = Bitmap::new(Tile::WIDTH, Tile::HEIGHT);
        cells.words_mut().copy_from_slice(&tile.cells.rows());
        (tile.x as i64, tile.y as i64, cells)
    });
    Ok(pieces.collect())
}

//! One generation of every tile.

use super::colours::ColourLayer;
use super::mesh::{VOID, compact};
use super::sum::TileSum;
use super::wake::GROUP;
use crate::kernel::{Tile, TileColours};

/// The live cells, the sums over them, and whatever else some cells have beside their life.
#[derive(Clone)]
pub(super) struct Layer {
    pub(super) tiles: Vec<Tile>,
    pub(super) population: TileSum<1>,
    pub(super) checksum: TileSum<1>,
    /// Boxed, because layers are swapped in every generation.
    pub(super) colours: Box<ColourLayer>,
}

impl Layer {
    /// Holds only the void.
    pub(super) fn new() -> Layer {
        Layer {
            tiles: vec![Tile::EMPTY],
            population: TileSum::default(),
            checksum: TileSum::default(),
            colours: Box::default(),
        }
    }

    pub(super) fn add_tile(&mut self) {
        self.tiles.push(Tile::EMPTY);
        if self.colours.is_in_use() {
            self.colours.tiles.push(TileColours::Wild);
        }
    }

    /// Notes that a tile may have changed.
    pub(super) fn touch(&mut self, tile: usize) {
        self.touch_group(tile / GROUP, 1 << (tile % GROUP));
    }

    /// The same for some tiles of a group.
    #[inline(always)]
    pub(super) fn touch_group(&mut self, group: usize, tiles: u64) {
        self.population.dirty.insert_group(group, tiles);
        self.checksum.dirty.insert_group(group, tiles);
        self.colours.touch_group(group, tiles);
    }

    /// Keeps the tiles at ascending positions. All must be measured again.
    pub(super) fn retain(&mut self, kept: &[usize]) {
        compact(&mut self.tiles, kept);
        self.population = TileSum::default();
        self.checksum = TileSum::default();
        self.colours.retain(kept);
        for tile in VOID + 1..kept.len() {
            self.touch(tile);
        }
    }
}

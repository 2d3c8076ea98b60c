//! One generation of every tile.

use super::colours::ColourLayer;
use super::dying::AgeLayer;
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
    pub(super) ages: AgeLayer,
}

impl Layer {
    /// Holds only the void.
    pub(super) fn new(age_digits: usize) -> Layer {
        Layer {
            tiles: vec![Tile::EMPTY],
            population: TileSum::default(),
            checksum: TileSum::default(),
            colours: Box::default(),
            ages: AgeLayer::new(age_digits),
        }
    }

    pub(super) fn add_tile(&mut self) {
        self.tiles.push(Tile::EMPTY);
        self.ages.add_tile();
        if self.colours.is_in_use() {
            self.colours.tiles.push(TileColours::Wild);
        }
    }

    /// Whether a tile has neither live nor dying cells.
    pub(super) fn is_empty_at(&self, tile: usize) -> bool {
        self.tiles[tile].is_empty() && self.ages.of(tile).iter().all(Tile::is_empty)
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
        self.ages.retain(kept);
        for tile in VOID + 1..kept.len() {
            self.touch(tile);
        }
    }
}

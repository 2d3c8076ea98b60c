//! Moves the cells from one algorithm to the other. Both hold them meanwhile, so they share the memory.

use super::{Cells, Evolution, EvolutionError, FIRST_STRIDE, Options};
use crate::hashlife::{Extent, Full, Tree};
use crate::tiles::Place;
use crate::{Plane, Rule};

/// Where tiles may start, so that no run takes them round the ends of `i64`.
const REACH_OF_TILES: Extent = Extent { left: -1 << 62, top: -1 << 62, right: 1 << 62, bottom: 1 << 62 };

impl Options {
    /// What may be taken beside so many bytes, for a moment.
    fn room_beside(&self, bytes: usize) -> usize {
        self.memory.saturating_sub(bytes).max(self.memory / 5)
    }

    fn tiles_beside(&self, tree: &Tree) -> usize {
        self.room_beside(tree.store.bytes()) / Plane::TILE_BYTES
    }

    pub(super) fn empty_plane(&self, rule: Rule) -> Plane {
        let mut plane = Plane::new(rule);
        plane.set_threads(self.threads);
        plane.set_memory_limit(self.memory);
        plane.reserve_to_limit();
        plane
    }

    pub(super) fn unfold(&self, tree: &Tree, rule: Rule, most_tiles: usize) -> Result<Plane, EvolutionError> {
        tree.tile_count(most_tiles.min(self.tiles_beside(tree))).ok_or(EvolutionError::OutOfMemory)?;
        if tree.extent().is_some_and(|extent| !REACH_OF_TILES.contains(&extent)) {
            return Err(EvolutionError::OutOfBounds);
        }
        let mut plane = self.empty_plane(rule);
        for tile in tree.tiles() {
            plane.add_tile(Place { x: tile.x as i64, y: tile.y as i64 }, &tile.cells);
        }
        Ok(plane)
    }
}

impl Evolution {
    pub(super) fn consider_hashlife(&mut self, left: u64) {
        let Cells::Tiles(plane) = &self.cells else { return };
        let bytes = plane.bytes();
        if bytes <= self.options.memory / 2 && self.choice.starts_trial(bytes / Plane::TILE_BYTES, left) {
            // Room is left for the tiles to come back to.
            if self.switch_to_tree(bytes + bytes / 4).is_err() {
                self.choice.end_trial();
            }
        }
    }

    pub(super) fn consider_tiles(&mut self, left: u64) {
        // Tiles that are new are awake for two generations, whether or not they change.
        const SETTLING: u64 = 2;
        const MEASURED: u64 = 2;
        let (Cells::Tree(tree), Some(most_tiles)) = (&mut self.cells, self.choice.starts_review(left)) else { return };
        let room = self.options.tiles_beside(tree);
        if room <= most_tiles && tree.tile_count(room).is_none() {
            // They have outgrown the room that was left for them, so the tree may as well have it.
            return tree.store.spare(0);
        }
        let Ok(mut sample) = self.options.unfold(tree, self.rule, most_tiles) else { return };
        sample.set_memory_limit(room * Plane::TILE_BYTES);
        let Ok(before) = sample.step(SETTLING).map(|()| sample.work()) else { return };
        let Ok(after) = sample.step(MEASURED).map(|()| sample.work()) else { return };
        drop(sample);
        self.choice.note_tile_rate(after - before, MEASURED);
        if self.choice.is_trial_lost(left) && self.switch_to_tiles().is_ok() {
            self.choice.end_trial();
        }
    }

    /// The algorithm at work is out of memory, so the other takes over for good, if it may and can.
    pub(super) fn fall_back(&mut self) -> Result<(), EvolutionError> {
        let has_switched = std::mem::take(&mut self.choice.is_open)
            && match self.cells {
                Cells::Tiles(_) => self.switch_to_tree(0).is_ok(),
                Cells::Tree(_) => self.switch_to_tiles().is_ok(),
            };
        if has_switched { Ok(()) } else { Err(EvolutionError::OutOfMemory) }
    }

    /// The tree leaves the `spared` bytes of the memory alone.
    fn switch_to_tree(&mut self, spared: usize) -> Result<(), Full> {
        if let Cells::Tiles(plane) = &self.cells {
            let at_first = self.options.room_beside(plane.bytes());
            let mut tree = Tree::of_tiles(plane.tiles(), &self.rule, self.options.memory, at_first)?;
            tree.store.spare(spared);
            self.cells = Cells::Tree(tree.into());
            self.longest_stride = FIRST_STRIDE;
        }
        Ok(())
    }

    pub(super) fn switch_to_tiles(&mut self) -> Result<(), EvolutionError> {
        if let Cells::Tree(tree) = &self.cells {
            self.cells = Cells::Tiles(self.options.unfold(tree, self.rule, usize::MAX)?.into());
            self.longest_run = 1;
        }
        Ok(())
    }
}

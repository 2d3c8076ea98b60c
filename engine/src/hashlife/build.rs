//! Folds tiles into a tree.

use std::cmp::Ordering;

use super::{EMPTY, Full, Id, LEAF_LEVEL, Store, Tree};
use crate::Rule;
use crate::kernel::{Leaf, Tile};
use crate::tiles::Place;

/// A node of this level holds every place.
const PLANE_LEVEL: u8 = i64::BITS as u8;

/// The leaves of a tile, and its place counted from the top-left of that node.
struct Pair {
    x: u64,
    y: u64,
    leaves: [Id; 2],
}

impl Pair {
    /// Which quarter of a node of this level it lies in.
    fn quarter(&self, level: u8) -> u64 {
        2 * (self.y >> (level - 1) & 1) + (self.x >> (level - 1) & 1)
    }

    /// The order in which a walk of the tree meets them.
    fn compare(&self, other: &Pair) -> Ordering {
        let in_rows = (self.y ^ other.y).leading_zeros() <= (self.x ^ other.x).leading_zeros();
        if in_rows { self.y.cmp(&other.y) } else { self.x.cmp(&other.x) }
    }
}

impl Tree {
    /// The tree of some tiles, in any order but each place once.
    ///
    /// It may grow to take `memory`, but only `at_first` while the tiles are read, since they take memory too.
    pub(crate) fn of_tiles(
        tiles: impl Iterator<Item = (Place, Tile)>,
        rule: &Rule,
        memory: usize,
        at_first: usize,
    ) -> Result<Tree, Full> {
        let mut store = Store::new(memory)?;
        let mut pairs = Vec::new();
        for (place, tile) in tiles.filter(|(_, tile)| !tile.is_empty()) {
            let [west, east] = Leaf::halves(&tile);
            let leaves = [store.join_cells(&west)?, store.join_cells(&east)?];
            pairs.push(Pair { x: place.x.abs_diff(i64::MIN), y: place.y.abs_diff(i64::MIN), leaves });
            if store.bytes() + size_of_val(pairs.as_slice()) > at_first {
                return Err(Full);
            }
        }
        pairs.sort_unstable_by(Pair::compare);
        let root = store.fold(&pairs, PLANE_LEVEL)?;
        Tree::new(store, root, PLANE_LEVEL, rule)
    }
}

impl Store {
    fn fold(&mut self, mut pairs: &[Pair], level: u8) -> Result<Id, Full> {
        if pairs.is_empty() {
            return Ok(EMPTY);
        }
        let mut children = [EMPTY; 4];
        if level == LEAF_LEVEL + 1 {
            for pair in pairs {
                children[pair.quarter(level) as usize..][..2].copy_from_slice(&pair.leaves);
            }
        } else {
            for (quarter, child) in (0..).zip(&mut children) {
                let (within, rest) = pairs.split_at(pairs.partition_point(|pair| pair.quarter(level) == quarter));
                *child = self.fold(within, level - 1)?;
                pairs = rest;
            }
        }
        self.join(level, children)
    }
}

//! Lists the tiles of a tree, a row of them at a time.

use std::iter;

use super::{EMPTY, Id, LEAF_LEVEL, Tree};
use crate::kernel::{Leaf, Tile};

/// A tile and its top-left, which may lie beyond the reach of a [`Plane`](crate::Plane).
pub(crate) struct PlacedTile {
    pub x: i128,
    pub y: i128,
    pub cells: Tile,
}

/// The nodes with life that stand side by side, each with its `x`.
struct Band {
    level: u8,
    y: i128,
    nodes: Vec<(i128, Id)>,
}

impl Tree {
    /// The tiles with life, in reading order. Only one row of nodes is held for each level.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = PlacedTile> {
        let corner = -1 << (self.level - 1);
        let mut waiting = vec![Band { level: self.level, y: corner, nodes: vec![(corner, self.root)] }];
        let bands = iter::from_fn(move || {
            loop {
                let band = waiting.pop()?;
                if band.level == LEAF_LEVEL + 1 {
                    return Some(band);
                }
                waiting
                    .extend([1, 0].map(|row| self.half_of(&band, row)).into_iter().filter(|it| !it.nodes.is_empty()));
            }
        });
        bands.flat_map(move |Band { y, nodes, .. }| {
            let count = nodes.len();
            (0..2 * count).filter_map(move |index| {
                let (row, (x, node)) = (index / count, nodes[index % count]);
                let leaves = self.store.children(node);
                let [west, east] = [leaves[2 * row], leaves[2 * row + 1]];
                ([west, east] != [EMPTY; 2]).then(|| PlacedTile {
                    x,
                    y: y + row as i128 * i128::from(Tile::HEIGHT),
                    cells: Leaf::side_by_side(&self.store.leaf(west), &self.store.leaf(east)),
                })
            })
        })
    }

    /// The upper (0) or lower (1) half of a band.
    fn half_of(&self, band: &Band, row: usize) -> Band {
        let half = 1 << (band.level - 1);
        let halves = band.nodes.iter().flat_map(|&(x, node)| {
            let children = self.store.children(node);
            [(x, children[2 * row]), (x + half, children[2 * row + 1])]
        });
        let nodes = halves.filter(|&(_, node)| node != EMPTY).collect();
        Band { level: band.level - 1, y: band.y + row as i128 * half, nodes }
    }

    /// How many tiles have life, unless that is more than `most`. It takes no longer than counting so many.
    pub(crate) fn tile_count(&self, most: usize) -> Option<usize> {
        self.tiles_left(self.root, self.level, most).map(|left| most - left)
    }

    fn tiles_left(&self, node: Id, level: u8, left: usize) -> Option<usize> {
        let children = self.store.children(node);
        if level == LEAF_LEVEL + 1 {
            return left.checked_sub(children.chunks(2).filter(|&pair| pair != [EMPTY; 2]).count());
        }
        let mut living = children.into_iter().filter(|&child| child != EMPTY);
        living.try_fold(left, |left, child| self.tiles_left(child, level - 1, left))
    }
}

//! The population and extent of a tree, found without unfolding it.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use num_bigint::BigUint;

use super::{EMPTY, Id, LEAF_LEVEL, Store, Tree};
use crate::kernel::Leaf;

/// The outermost columns and rows that have life.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub left: i128,
    pub top: i128,
    pub right: i128,
    pub bottom: i128,
}

impl Extent {
    pub(crate) fn width(&self) -> u128 {
        self.right.abs_diff(self.left) + 1
    }

    pub(crate) fn height(&self) -> u128 {
        self.bottom.abs_diff(self.top) + 1
    }

    pub(crate) fn contains(&self, other: &Extent) -> bool {
        self.left <= other.left && self.top <= other.top && other.right <= self.right && other.bottom <= self.bottom
    }
}

impl From<crate::Bounds> for Extent {
    fn from(bounds: crate::Bounds) -> Extent {
        let (left, top) = (i128::from(bounds.x), i128::from(bounds.y));
        Extent { left, top, right: left + i128::from(bounds.width) - 1, bottom: top + i128::from(bounds.height) - 1 }
    }
}

impl Tree {
    pub(crate) fn population(&mut self) -> BigUint {
        self.store.population(self.root, &mut HashMap::default()).into()
    }

    pub(crate) fn extent(&self) -> Option<Extent> {
        let rows = |leaf: &Leaf| (0..Leaf::SIDE).fold(0, |rows, y| rows | u32::from(leaf.row(y) != 0) << y);
        let half = 1 << (self.level - 1);
        (self.root != EMPTY).then(|| Extent {
            left: self.gap([0, 2], [1, 3], |leaf| leaf.shadow().trailing_zeros()) - half,
            top: self.gap([0, 1], [2, 3], |leaf| rows(leaf).trailing_zeros()) - half,
            right: half - 1 - self.gap([1, 3], [0, 2], |leaf| leaf.shadow().leading_zeros()),
            bottom: half - 1 - self.gap([2, 3], [0, 1], |leaf| rows(leaf).leading_zeros()),
        })
    }

    /// How far the life is from the side of the root on which the `near` children lie.
    fn gap(&self, near: [usize; 2], far: [usize; 2], gap_in_leaf: impl Fn(&Leaf) -> u32) -> i128 {
        let living = |nodes: &[Id], side: [usize; 2]| {
            let children = nodes.iter().flat_map(|&node| side.map(|quarter| self.store.children(node)[quarter]));
            let mut children: Vec<Id> = children.filter(|&child| child != EMPTY).collect();
            children.sort_unstable();
            children.dedup();
            children
        };
        let mut gap = 0;
        let mut outermost = vec![self.root];
        for level in (LEAF_LEVEL..self.level).rev() {
            let nearest = living(&outermost, near);
            outermost = if nearest.is_empty() {
                gap += 1 << level;
                living(&outermost, far)
            } else {
                nearest
            };
        }
        gap + i128::from(outermost.iter().map(|&leaf| gap_in_leaf(&self.store.leaf(leaf))).min().unwrap_or(0))
    }
}

/// Nearly every node's population fits in the node.
enum Count {
    Small(u32),
    Large(BigUint),
}

impl From<Count> for BigUint {
    fn from(count: Count) -> BigUint {
        match count {
            Count::Small(count) => count.into(),
            Count::Large(count) => count,
        }
    }
}

impl Store {
    fn population(&mut self, id: Id, large: &mut HashMap<Id, BigUint, RandomState>) -> Count {
        let node = self.nodes[id as usize];
        if node.population > 0 || id == EMPTY {
            return Count::Small(node.population);
        }
        if let Some(count) = large.get(&id) {
            return Count::Large(count.clone());
        }
        let count = if node.level == LEAF_LEVEL {
            Count::Small(self.leaf(id).population())
        } else {
            node.children.into_iter().fold(Count::Small(0), |sum, child| match (sum, self.population(child, large)) {
                (Count::Small(sum), Count::Small(more)) if more <= u32::MAX - sum => Count::Small(sum + more),
                (sum, more) => Count::Large(BigUint::from(sum) + BigUint::from(more)),
            })
        };
        match &count {
            Count::Small(count) => self.nodes[id as usize].population = *count,
            Count::Large(count) => drop(large.insert(id, count.clone())),
        }
        count
    }
}

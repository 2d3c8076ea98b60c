//! Gosper's HashLife: the plane as a quadtree in which equal squares are one node, and each node remembers its future.
//!
//! A node of *level* `n` is 2ⁿ cells wide. Its *result* is its middle half, up to 2ⁿ⁻² generations on, which nothing
//! outside it can affect. A step's *stride* is the binary logarithm of its generations.

mod build;
mod collect;
mod measure;
mod node;
mod pages;
mod step;
mod store;
mod unfold;

pub(crate) use measure::Extent;
pub(crate) use node::{EMPTY, Id, LEAF_LEVEL};
pub(crate) use store::{Full, Store};
pub(crate) use unfold::PlacedTile;

use crate::Rule;
use crate::kernel::LeafStepper;

/// The quarters of a root are never leaves, so that tiles lie whole within them.
pub(crate) const LOWEST_ROOT: u8 = LEAF_LEVEL + 2;

/// The cells of a plane in a rule with two states. The root is centred on 0, 0.
pub(crate) struct Tree {
    pub(crate) store: Store,
    pub(crate) root: Id,
    pub(crate) level: u8,
    /// All that steps have done, in units of roughly a nanosecond.
    pub(crate) work: u64,
    leaves: LeafStepper,
    /// The nodes that a step was working on when the store filled up.
    unfinished: Vec<Id>,
    /// For each level, the count of work at which its unfinished result was begun, so that its cost spans pauses.
    begun: [Option<u64>; 256],
}

impl Tree {
    /// The tree of a node of at least [`LOWEST_ROOT`].
    pub(crate) fn new(mut store: Store, root: Id, level: u8, rule: &Rule) -> Result<Tree, Full> {
        let (root, level) = store.trimmed(root, level)?;
        Ok(Tree {
            store,
            root,
            level,
            work: 0,
            leaves: LeafStepper::new(rule),
            unfinished: Vec::new(),
            begun: [None; 256],
        })
    }
}

impl Store {
    /// The four grandchildren around a node's centre.
    fn inner_grandchildren(&self, node: Id) -> [Id; 4] {
        let [nw, ne, sw, se] = self.grandchildren(node);
        [nw[3], ne[2], sw[1], se[0]]
    }

    /// Whether all of a node's life is in its middle half.
    fn has_margin(&self, node: Id) -> bool {
        let is_bare = |(quarter, parts): (usize, &[Id; 4])| (0..4).all(|n| n == 3 - quarter || parts[n] == EMPTY);
        self.grandchildren(node).iter().enumerate().all(is_bare)
    }

    /// The smallest root with the same cells, and its level.
    fn trimmed(&mut self, mut root: Id, mut level: u8) -> Result<(Id, u8), Full> {
        while level > LOWEST_ROOT && self.has_margin(root) {
            level -= 1;
            root = self.join(level, self.inner_grandchildren(root))?;
        }
        Ok((root, level))
    }

    /// The node of the next level that has this one in its middle.
    fn with_margin(&mut self, node: Id, level: u8) -> Result<Id, Full> {
        let [nw, ne, sw, se] = self.children(node);
        let quarters = [
            [EMPTY, EMPTY, EMPTY, nw],
            [EMPTY, EMPTY, ne, EMPTY],
            [EMPTY, sw, EMPTY, EMPTY],
            [se, EMPTY, EMPTY, EMPTY],
        ];
        let quarters = self.join_each(level, quarters)?;
        self.join(level + 1, quarters)
    }
}

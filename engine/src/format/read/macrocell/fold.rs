//! Hands a file's tree to HashLife, node for node.

use super::{LEAF_LEVEL, QuadNode, QuadTree};
use crate::Rule;
use crate::hashlife::{self, EMPTY, Full, LOWEST_ROOT, Store, Tree};
use crate::kernel::Leaf;

impl QuadTree {
    pub(super) fn can_fold(&self) -> bool {
        self.root().level >= LOWEST_ROOT
    }

    pub(crate) fn fold(&self, rule: &Rule, memory: usize) -> Result<Tree, Full> {
        let mut store = Store::new(memory)?;
        let mut ids = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            ids.push(match node.level {
                ..hashlife::LEAF_LEVEL => EMPTY,
                hashlife::LEAF_LEVEL => {
                    let mut leaf = Leaf::EMPTY;
                    self.draw_on(&mut leaf, node, 0, 0);
                    store.join_cells(&leaf)?
                }
                level => store.join(level, node.children.map(|index| ids[index as usize]))?,
            });
        }
        Tree::new(store, ids.pop().unwrap_or(EMPTY), self.root().level, rule)
    }

    fn draw_on(&self, leaf: &mut Leaf, node: &QuadNode, left: i64, top: i64) {
        if node.level <= LEAF_LEVEL {
            for (y, row) in (top as u32..).zip(node.cells.to_le_bytes()) {
                *leaf.row_mut(y) |= u32::from(row) << left;
            }
        } else {
            for (child, (x, y)) in node.quarters() {
                self.draw_on(leaf, &self.nodes[child], left + x, top + y);
            }
        }
    }
}

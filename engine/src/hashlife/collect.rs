//! Garbage collection: marks the nodes to keep, and slides them together in their order.

use super::store::LEAF_SLOTS;
use super::{EMPTY, Full, Id, LEAF_LEVEL, Store};
use crate::bitmap::set_bits;

/// A bit for each slot that is kept.
struct Marks {
    words: Vec<u64>,
    count: usize,
}

impl Marks {
    fn contains(&self, id: Id) -> bool {
        self.words[id as usize / 64] >> (id % 64) & 1 == 1
    }

    fn insert(&mut self, first: Id, slots: usize) {
        for slot in first as usize..first as usize + slots {
            self.words[slot / 64] |= 1 << (slot % 64);
        }
        self.count += slots;
    }

    fn slots(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(at, &word)| set_bits(word).map(move |bit| at * 64 + bit as usize))
    }

    /// Where each kept slot goes: after those that are kept before it.
    fn renumbering(&self) -> impl Fn(Id) -> Id {
        let running = |total: &mut u32, word: &u64| Some(std::mem::replace(total, *total + word.count_ones()));
        let before: Vec<u32> = self.words.iter().scan(0, running).collect();
        move |id| before[id as usize / 64] + (self.words[id as usize / 64] & !(u64::MAX << (id % 64))).count_ones()
    }
}

impl Store {
    /// Keeps the root, the unfinished nodes with their results, and up to half a store of results that have been of use.
    ///
    /// Fails, with the root still whole, if that leaves too little room to work in.
    pub(super) fn collect(&mut self, root: &mut Id, unfinished: &[Id]) -> Result<(), Full> {
        let mut marks = Marks { words: vec![0; self.used.div_ceil(64)], count: 0 };
        marks.insert(EMPTY, LEAF_SLOTS);
        self.mark(*root, &mut marks);
        for &node in unfinished {
            self.mark_with_result(node, &mut marks);
        }
        let mut id = LEAF_SLOTS;
        while id < self.used && marks.count < self.used / 2 {
            if self.nodes[id].reused == 1 {
                self.mark_with_result(id as Id, &mut marks);
            }
            id += self.nodes[id].slots();
        }
        let has_room = marks.count < self.used - self.used / 8;
        *root = self.compact(&marks, *root);
        if has_room { Ok(()) } else { Err(Full) }
    }

    fn mark_with_result(&self, id: Id, marks: &mut Marks) {
        self.mark(id, marks);
        self.mark(self.nodes[id as usize].result, marks);
    }

    fn mark(&self, id: Id, marks: &mut Marks) {
        if marks.contains(id) {
            return;
        }
        let node = &self.nodes[id as usize];
        marks.insert(id, node.slots());
        if node.level > LEAF_LEVEL {
            for child in node.children {
                self.mark(child, marks);
            }
        }
    }

    /// Returns the root's new number.
    fn compact(&mut self, marks: &Marks, root: Id) -> Id {
        let renumbered = marks.renumbering();
        let nodes = &mut *self.nodes;
        let mut next_node = LEAF_SLOTS;
        for (to, from) in marks.slots().enumerate() {
            nodes[to] = nodes[from];
            if to < next_node {
                continue;
            }
            let node = &mut nodes[to];
            next_node += node.slots();
            if node.level > LEAF_LEVEL {
                node.children = node.children.map(&renumbered);
                node.reused = 0;
                (node.result, node.result_tag) =
                    if marks.contains(node.result) { (renumbered(node.result), node.result_tag) } else { (EMPTY, 0) };
            }
        }
        self.truncate(marks.count);
        renumbered(root)
    }
}

//! Garbage collection: marks the nodes to keep, and slides them together in their order.

use super::node::{LEAF_SLOTS, Node, pack, packed_slots};
use super::{EMPTY, Full, Id, LEAF_LEVEL, Store};

/// Of the room that the pattern leaves, one part in this many is freed. The rest holds results.
const FREED_SHARE: usize = 5;

/// With less room than this, in slots, what is freed might not hold the next node.
const LEAST_ROOM: usize = 32 * FREED_SHARE;

/// Results are sorted into so many ranks.
const RANKS: usize = 512;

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

    /// The first kept slot from this one on.
    fn next(&self, from: usize) -> Option<usize> {
        let rest = self.words.get(from / 64)? >> (from % 64);
        if rest != 0 {
            return Some(from + rest.trailing_zeros() as usize);
        }
        let (at, word) = self.words.iter().enumerate().skip(from / 64 + 1).find(|&(_, &word)| word != 0)?;
        Some(at * 64 + word.trailing_zeros() as usize)
    }

    /// Where each kept slot goes: after those that are kept before it.
    fn renumbering(&self) -> impl Fn(Id) -> Id {
        let running = |total: &mut u32, word: &u64| Some(std::mem::replace(total, *total + word.count_ones()));
        let before: Vec<u32> = self.words.iter().scan(0, running).collect();
        move |id| before[id as usize / 64] + (self.words[id as usize / 64] & !(u64::MAX << (id % 64))).count_ones()
    }
}

impl Node {
    /// How much its result is worth keeping: the logarithm, in quarters, of uses × cost^1.25 ÷ the time since the last use.
    ///
    /// By age alone, a machine with a long period would lose each result just before it comes round again. The cost
    /// counts for more than its share, since a result that is found again has fewer others to draw on than it first had.
    fn rank(&self, now: u32) -> usize {
        let in_quarters = |count: u32| {
            let count = (u64::from(count) + 1) << 2;
            let whole = count.ilog2() - 2;
            4 * whole as usize + (count >> whole & 3) as usize
        };
        let idle = in_quarters(now.wrapping_sub(self.memo.last_use));
        (RANKS / 2 + in_quarters(self.uses.into()) + 5 * usize::from(self.cost) - idle).min(RANKS - 1)
    }
}

impl Store {
    /// Keeps the root, the unfinished nodes with their results, and the other results of the highest ranks.
    ///
    /// Fails, with the root still whole, if that leaves too little room to work in.
    pub(super) fn collect(&mut self, root: &mut Id, unfinished: &[Id], now: u32) -> Result<(), Full> {
        let mut marks = Marks { words: vec![0; self.used.div_ceil(64)], count: 0 };
        marks.insert(EMPTY, LEAF_SLOTS);
        self.mark(*root, usize::MAX, &mut marks);
        for &node in unfinished {
            self.mark_with_result(node, usize::MAX, &mut marks);
        }
        let room = self.used - marks.count;
        let has_room = room > LEAST_ROOM.max(self.used / 8);
        let most = self.used - room / FREED_SHARE;
        for mut id in self.list_by_rank(now).into_iter().rev() {
            while id != EMPTY && marks.count < most {
                self.mark_with_result(id, most, &mut marks);
                id = self.table[id as usize];
            }
        }
        *root = self.compact(&marks, *root);
        if has_room { Ok(()) } else { Err(Full) }
    }

    /// The first of each rank's nodes with results. The table, which is about to be rebuilt, links each to the next.
    fn list_by_rank(&mut self, now: u32) -> [Id; RANKS] {
        let mut firsts = [EMPTY; RANKS];
        let mut id = LEAF_SLOTS;
        while id < self.used {
            let node = &self.nodes[id];
            if node.result_tag > 0 {
                self.table[id] = std::mem::replace(&mut firsts[node.rank(now)], id as Id);
            }
            id += node.slots();
        }
        firsts
    }

    fn mark_with_result(&self, id: Id, most: usize, marks: &mut Marks) {
        if self.mark(id, most, marks) {
            self.mark(self.nodes[id as usize].memo.result, most, marks);
        }
    }

    /// Marks a node after all that is in it, and returns true, unless the `most` slots are marked first.
    #[inline(always)]
    fn mark(&self, id: Id, most: usize, marks: &mut Marks) -> bool {
        marks.contains(id) || self.mark_new(id, most, marks)
    }

    fn mark_new(&self, id: Id, most: usize, marks: &mut Marks) -> bool {
        let node = &self.nodes[id as usize];
        let is_leaf = node.level == LEAF_LEVEL;
        let fits = (is_leaf || node.children.iter().all(|&child| self.mark(child, most, marks))) && marks.count < most;
        if fits {
            marks.insert(id, if is_leaf { packed_slots(&self.nodes[id as usize..]) } else { 1 });
        }
        fits
    }

    /// Returns the root's new number.
    fn compact(&mut self, marks: &Marks, root: Id) -> Id {
        let renumbered = marks.renumbering();
        let nodes = &mut *self.nodes;
        let (mut next, mut to) = (LEAF_SLOTS, LEAF_SLOTS);
        while let Some(from) = marks.next(next) {
            let node = &mut nodes[from];
            if node.level == LEAF_LEVEL {
                pack(&mut nodes[from..]);
            } else {
                node.children = node.children.map(&renumbered);
                let result = node.memo.result;
                (node.memo.result, node.result_tag) =
                    if marks.contains(result) { (renumbered(result), node.result_tag) } else { (EMPTY, 0) };
            }
            let slots = nodes[from].slots();
            for slot in 0..slots {
                nodes[to + slot] = nodes[from + slot];
            }
            (next, to) = (from + slots, to + slots);
        }
        self.truncate(marks.count);
        renumbered(root)
    }
}

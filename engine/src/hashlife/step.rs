//! The recursion that finds a node's result.
//!
//! It never waits for anything. To pause or to collect garbage it unwinds, and is later started again from the root,
//! where the results that it has found lead it straight back.

use super::node::{Memo, ticks};
use super::{EMPTY, Full, Id, LEAF_LEVEL, Tree};

/// The work of a result, beside that of the results which it needs and of its leaves' gates.
const NODE_WORK: u64 = 180;

/// The work of a collection, for each slot.
const COLLECTION_WORK: u64 = 30;

/// Why the recursion unwound.
enum Halt {
    Full,
    Paused,
}

impl From<Full> for Halt {
    fn from(Full: Full) -> Halt {
        Halt::Full
    }
}

/// One go at a step.
#[derive(Clone, Copy)]
struct Attempt {
    stride: u8,
    /// The count of work at which it pauses.
    until: u64,
}

impl Attempt {
    /// What a node's `result_tag` must be at a level. Low nodes go as far as they can, whatever the step.
    #[inline(always)]
    fn tag(self, level: u8) -> u8 {
        self.stride.min(level - 2) + 1
    }
}

impl Tree {
    /// Advances 2^`stride` generations and returns true, or pauses after about so much `work`, with the cells as they were.
    pub(crate) fn step(&mut self, stride: u8, work: u64) -> Result<bool, Full> {
        let attempt = Attempt { stride, until: self.work.saturating_add(work) };
        loop {
            self.unfinished.clear();
            match self.step_root(attempt) {
                Ok(()) => return Ok(true),
                Err(Halt::Paused) => return Ok(false),
                Err(Halt::Full) => {
                    let now = ticks(self.work);
                    self.work += COLLECTION_WORK * self.store.used as u64;
                    self.store.collect(&mut self.root, &self.unfinished, now)?;
                }
            }
        }
    }

    fn step_root(&mut self, attempt: Attempt) -> Result<(), Halt> {
        let (mut root, mut level) = (self.root, self.level);
        // With this margin, life cannot leave the root in the time. With one more, the root is the result.
        while level < attempt.stride + 2 || !self.store.has_margin(root) {
            root = self.store.with_margin(root, level)?;
            self.unfinished.push(root);
            level += 1;
        }
        let outer = self.store.with_margin(root, level)?;
        self.unfinished.push(outer);
        let [result] = self.results([outer], level + 1, attempt)?;
        (self.root, self.level) = self.store.trimmed(result, level)?;
        Ok(())
    }

    #[inline(always)]
    fn results<const N: usize>(&mut self, nodes: [Id; N], level: u8, attempt: Attempt) -> Result<[Id; N], Halt> {
        let tag = attempt.tag(level);
        let mut results = [EMPTY; N];
        for (result, id) in results.iter_mut().zip(nodes).filter(|&(_, id)| id != EMPTY) {
            let node = &mut self.store.nodes[id as usize];
            if node.result_tag == tag {
                node.uses = node.uses.saturating_add(1);
                node.memo.last_use = ticks(self.work);
                *result = node.memo.result;
            } else {
                *result = self.compute(id, level, attempt).inspect_err(|_| self.unfinished.extend(nodes))?;
            }
        }
        Ok(results)
    }

    fn compute(&mut self, id: Id, level: u8, attempt: Attempt) -> Result<Id, Halt> {
        if self.work > attempt.until {
            return Err(Halt::Paused);
        }
        let before = *self.begun[usize::from(level)].get_or_insert(self.work);
        self.work += NODE_WORK;
        let result_tag = attempt.tag(level);
        let result = if level == LEAF_LEVEL + 1 {
            self.step_leaves(self.store.children(id), 1 << (result_tag - 1))?
        } else {
            self.step_branches(id, level, attempt)?
        };
        self.begun[usize::from(level)] = None;
        let node = &mut self.store.nodes[id as usize];
        node.result_tag = result_tag;
        node.cost = (self.work - before).ilog2() as u8;
        node.memo = Memo { result, last_use: ticks(self.work) };
        Ok(result)
    }

    fn step_leaves(&mut self, leaves: [Id; 4], generations: u32) -> Result<Id, Full> {
        self.work += u64::from(generations) * self.leaves.work();
        let cells = |quarter: usize| self.store.leaf(leaves[quarter]);
        let cells = self.leaves.middle_after([&cells(0), &cells(1), &cells(2), &cells(3)], generations);
        self.store.join_cells(&cells)
    }

    /// A node has nine overlapping squares of half its width. Their middles make four more, whose results make its own.
    #[inline(always)]
    fn step_branches(&mut self, id: Id, level: u8, attempt: Attempt) -> Result<Id, Halt> {
        let [nw, ne, sw, se] = self.store.grandchildren(id);
        let north = [nw[1], ne[0], nw[3], ne[2]];
        let west = [nw[2], nw[3], sw[0], sw[1]];
        let centre = [nw[3], ne[2], sw[1], se[0]];
        let east = [ne[2], ne[3], se[0], se[1]];
        let south = [sw[1], se[0], sw[3], se[2]];
        if attempt.stride < level - 2 {
            // The second half of the way is all that the step wants.
            let middles = self.middles([nw, north, ne, west, centre, east, sw, south, se], level - 1)?;
            return self.finish(middles, level, attempt);
        }
        let [nw, ne, sw, se] = self.store.children(id);
        let [north, west, centre, east, south] = self.store.join_each(level - 1, [north, west, centre, east, south])?;
        let nine = [nw, north, ne, west, centre, east, sw, south, se];
        let middles = self.results(nine, level - 1, attempt)?;
        self.finish(middles, level, attempt).inspect_err(|_| self.unfinished.extend(nine))
    }

    #[inline(always)]
    fn finish(&mut self, middles: [Id; 9], level: u8, attempt: Attempt) -> Result<Id, Halt> {
        let square = |corner: usize| [middles[corner], middles[corner + 1], middles[corner + 3], middles[corner + 4]];
        let four = self.store.join_each(level - 1, [square(0), square(1), square(3), square(4)])?;
        let quarters = self.results(four, level - 1, attempt)?;
        Ok(self.store.join(level - 1, quarters).inspect_err(|_| self.unfinished.extend(four))?)
    }

    /// The middle halves, as they are now, of squares of a level that are given by their quarters.
    #[inline(never)]
    fn middles(&mut self, squares: [[Id; 4]; 9], level: u8) -> Result<[Id; 9], Full> {
        let mut middles = [EMPTY; 9];
        for (middle, quarters) in middles.iter_mut().zip(squares).filter(|(_, quarters)| *quarters != [EMPTY; 4]) {
            *middle = if level == LEAF_LEVEL + 1 {
                self.step_leaves(quarters, 0)?
            } else {
                let [nw, ne, sw, se] = quarters.map(|quarter| self.store.children(quarter));
                self.store.join(level - 1, [nw[3], ne[2], sw[1], se[0]])?
            };
        }
        Ok(middles)
    }
}

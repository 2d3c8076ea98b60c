//! Golly's macrocell format: a quadtree, one node a line, in which equal parts are written once.
//!
//! A few lines can describe more cells than any memory holds, so the tree is read as it is. It can then go to HashLife
//! ([`fold`]), or be measured and, if it is small enough, drawn ([`unfold`]).

mod fold;
mod unfold;

use super::lines::{Line, Lines, after_word};
use super::states::States;
use crate::format::canvas::Canvas;
use crate::format::limits::parse_size;
use crate::format::{Limits, Pattern, ReadError, cause};

/// A leaf is 8×8 cells.
const LEAF_LEVEL: u8 = 3;

/// How large a tree may be.
#[derive(Clone, Copy)]
pub(in crate::format) struct TreeLimits {
    deepest_level: u8,
    most_nodes: usize,
}

impl TreeLimits {
    /// A side of 2⁶² cells leaves room in 64-bit coordinates, and the nodes and their measures take 80 MB.
    pub const TO_UNFOLD: TreeLimits = TreeLimits { deepest_level: 62, most_nodes: 1 << 20 };
    /// HashLife has 128-bit coordinates. The nodes take 512 MiB.
    pub const TO_KEEP_FOLDED: TreeLimits = TreeLimits { deepest_level: 120, most_nodes: 1 << 24 };

    fn check(self, level: u64, nodes: usize) -> Result<(), ReadError> {
        if level > self.deepest_level.into() {
            Err(ReadError::new(cause::TOO_DEEP).with("limit", self.deepest_level))
        } else if nodes > self.most_nodes {
            Err(ReadError::new(cause::TOO_MANY_NODES).with("limit", self.most_nodes))
        } else {
            Ok(())
        }
    }
}

pub(super) fn is_header(line: &str) -> bool {
    after_word(line, "[M2]").is_some()
}

pub(super) fn is_leaf(line: &str) -> bool {
    line.bytes().all(|byte| matches!(byte, b'.' | b'*' | b'$'))
}

/// The cells, unless they are left in `folded`: those of a Generations rule never are, nor those of a tiny tree.
pub(super) fn read(
    text: Lines,
    states: States,
    limits: &Limits,
    tree_limits: TreeLimits,
    folded: &mut Option<QuadTree>,
) -> Result<Pattern, ReadError> {
    let tree = QuadTree::parse(text, states, tree_limits, |state| state > 0)?;
    let States::Generations(count) = states else {
        if !tree.can_fold() {
            return tree.unfold(limits);
        }
        *folded = Some(tree);
        return Ok(Pattern::default());
    };
    let Some(frame) = tree.frame(limits)? else { return Ok(Pattern::default()) };
    // A tree holds one bit of each cell, so the live cells and each digit of the ages are trees of their own.
    drop(tree);
    let mut canvas = Canvas::new(limits);
    QuadTree::parse(text, states, tree_limits, |state| state == 1)?
        .draw(frame, &mut |x, y, cells| canvas.add_cells(x, y, cells))?;
    for age in (0..=(count - 2).ilog2()).map(|digit| 1 << digit) {
        let tree = QuadTree::parse(text, states, tree_limits, |state| state.saturating_sub(1) & age != 0)?;
        tree.draw(frame, &mut |x, y, cells| canvas.add_dying(x, y, cells, age))?;
    }
    Ok(frame.finish(canvas))
}

#[derive(Clone, Copy, Debug, Default)]
struct QuadNode {
    /// It is 2^level cells wide.
    level: u8,
    /// Up to the level of a leaf: a byte for each row.
    cells: u64,
    /// Above the level of a leaf: north-west, north-east, south-west, south-east.
    children: [u32; 4],
    has_life: bool,
    used: bool,
}

impl QuadNode {
    fn leaf(level: u8, cells: u64) -> QuadNode {
        QuadNode { level, cells, has_life: cells != 0, ..QuadNode::default() }
    }

    /// Each child with its offset.
    fn quarters(&self) -> impl Iterator<Item = (usize, (i64, i64))> {
        let half = 1 << (self.level - 1);
        self.children.into_iter().map(|index| index as usize).zip([(0, 0), (half, 0), (0, half), (half, half)])
    }
}

fn parse_leaf(line: Line) -> Result<u64, ReadError> {
    let mut cells = 0;
    let mut x = 0;
    let mut y = 0;
    for byte in line.text.bytes() {
        match byte {
            b'$' if y < 8 => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => {
                cells |= u64::from(byte == b'*') << (y * 8 + x);
                x += 1;
            }
            _ => return Err(line.error(cause::MACROCELL_LEAF)),
        }
    }
    Ok(cells)
}

/// The cells of a file that are in some chosen states. Children come before their parents, and the root last.
#[derive(Clone, Debug)]
pub(crate) struct QuadTree {
    nodes: Vec<QuadNode>,
}

impl QuadTree {
    fn parse(
        text: Lines,
        states: States,
        limits: TreeLimits,
        is_chosen: impl Fn(u8) -> bool,
    ) -> Result<QuadTree, ReadError> {
        // Node 0 is empty space of any size.
        let mut tree = QuadTree { nodes: vec![QuadNode { used: true, ..QuadNode::default() }] };
        let bit_of = |state| states.meaning(state).map(|state| u64::from(is_chosen(state)));
        for line in text.content() {
            limits.check(0, tree.nodes.len())?;
            let node = if line.text.starts_with(['.', '*', '$']) {
                QuadNode::leaf(LEAF_LEVEL, parse_leaf(line)? * bit_of(1)?)
            } else {
                tree.parse_branch(line, limits, bit_of)?
            };
            tree.nodes.push(node);
        }
        match tree.nodes[..tree.nodes.len() - 1].iter().position(|node| !node.used) {
            Some(orphan) => Err(ReadError::new(cause::MACROCELL_UNUSED).with("node", orphan)),
            None => Ok(tree),
        }
    }

    fn root(&self) -> &QuadNode {
        &self.nodes[self.nodes.len() - 1]
    }

    fn parse_branch(
        &mut self,
        line: Line,
        limits: TreeLimits,
        bit_of: impl Fn(u64) -> Result<u64, ReadError>,
    ) -> Result<QuadNode, ReadError> {
        let numbers: Option<Vec<u64>> = line.text.split_ascii_whitespace().take(6).map(parse_size).collect();
        let Some(&[level @ 1..=u64::MAX, nw, ne, sw, se]) = numbers.as_deref() else {
            return Err(line.error(cause::MACROCELL_NODE).quoting(line.text));
        };
        limits.check(level, 0).map_err(|error| error.on_line(line.number))?;
        let level = level as u8;
        let children = [nw, ne, sw, se];
        // Golly's multistate algorithms write no leaves, but nodes of level 1 that hold four states.
        if level == 1 {
            let [nw, ne, sw, se] = children.map(|state| bit_of(state).map_err(|error| error.on_line(line.number)));
            return Ok(QuadNode::leaf(1, nw? | ne? << 1 | sw? << 8 | se? << 9));
        }
        for index in children.into_iter().filter(|&index| index != 0) {
            match usize::try_from(index).ok().and_then(|index| self.nodes.get_mut(index)) {
                None => return Err(line.error(cause::MACROCELL_UNDEFINED).with("node", index)),
                Some(child) if child.level + 1 == level => child.used = true,
                Some(_) => return Err(line.error(cause::MACROCELL_SIZE).with("node", index)),
            }
        }
        Ok(self.join(level, children.map(|index| index as u32)))
    }

    fn join(&self, level: u8, children: [u32; 4]) -> QuadNode {
        let has_life = children.iter().any(|&index| self.nodes[index as usize].has_life);
        let node = QuadNode { level, children, has_life, ..QuadNode::default() };
        if level > LEAF_LEVEL {
            return node;
        }
        let cells = node.quarters().fold(0, |cells, (child, (x, y))| cells | self.nodes[child].cells << (y * 8 + x));
        QuadNode::leaf(level, cells)
    }
}

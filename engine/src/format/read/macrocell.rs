//! Golly's macrocell format: a quadtree, one node a line, in which equal parts are written once.
//!
//! A few lines can describe more cells than any memory holds, so each node is measured as it is read, and the tree is
//! unfolded only once its size is known.

use super::lines::{Line, Lines, after_word};
use super::states::States;
use crate::format::canvas::Canvas;
use crate::format::limits::parse_size;
use crate::format::{Limits, Pattern, ReadError, cause};

/// A leaf is 8×8 cells.
const LEAF_LEVEL: u8 = 3;

/// A node of this level is 2⁶² cells wide, which leaves room in 64-bit coordinates.
const DEEPEST_LEVEL: u64 = 62;

/// The most lines that a file may have, which holds their memory to 80 MB.
const MOST_NODES: usize = 1 << 20;

/// The most nodes that the unfolded tree may have. That of the largest world has 5.6 million.
const MOST_UNFOLDED: u32 = 8_000_000;

pub(super) fn is_header(line: &str) -> bool {
    after_word(line, "[M2]").is_some()
}

pub(super) fn is_leaf(line: &str) -> bool {
    line.bytes().all(|byte| matches!(byte, b'.' | b'*' | b'$'))
}

pub(super) fn read(text: Lines, states: States, limits: &Limits) -> Result<Pattern, ReadError> {
    let tree = QuadTree::parse(text, states, |state| state > 0)?;
    let QuadNode { level, bounds: [left, top, right, bottom], unfolded, .. } = *tree.root();
    if unfolded == 0 {
        return Ok(Pattern::default());
    }
    limits.check_size(right.abs_diff(left) + 1, bottom.abs_diff(top) + 1)?;
    if unfolded > MOST_UNFOLDED {
        return Err(ReadError::new(cause::TOO_MANY_UNFOLDED).with("limit", MOST_UNFOLDED));
    }
    let mut canvas = Canvas::new(limits);
    if let States::Generations(count) = states {
        // A tree holds one bit of each cell, so the live cells and each digit of the ages are trees of their own.
        drop(tree);
        QuadTree::parse(text, states, |state| state == 1)?
            .draw(left, top, &mut |x, y, cells| canvas.add_cells(x, y, cells))?;
        for age in (0..=(count - 2).ilog2()).map(|digit| 1 << digit) {
            let tree = QuadTree::parse(text, states, |state| state.saturating_sub(1) & age != 0)?;
            tree.draw(left, top, &mut |x, y, cells| canvas.add_dying(x, y, cells, age))?;
        }
    } else {
        tree.draw(left, top, &mut |x, y, cells| canvas.add_cells(x, y, cells))?;
    }
    // Golly centres the root, and one row lower than symmetry would have it.
    let half = 1 << (level - 1);
    Ok(Pattern { position: Some((left - half, top - half + 1)), ..canvas.finish(0, 0) })
}

#[derive(Clone, Copy, Default)]
struct QuadNode {
    /// It is 2^level cells wide.
    level: u8,
    /// Up to the level of a leaf: a byte for each row.
    cells: u64,
    /// Above the level of a leaf: north-west, north-east, south-west, south-east.
    children: [u32; 4],
    /// Left, top, right and bottom of the live cells, inclusive. Meaningless if `unfolded` is 0.
    bounds: [i64; 4],
    /// How many nodes with live cells it unfolds to.
    unfolded: u32,
    used: bool,
}

impl QuadNode {
    fn leaf(level: u8, cells: u64) -> QuadNode {
        let Some(last) = cells.checked_ilog2() else { return QuadNode { level, ..QuadNode::default() } };
        let columns = cells.to_le_bytes().into_iter().fold(0, |all, row| all | row);
        let bounds = [columns.trailing_zeros(), cells.trailing_zeros() / 8, columns.ilog2(), last / 8].map(i64::from);
        QuadNode { level, cells, bounds, unfolded: 1, ..QuadNode::default() }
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

/// The cells of a file that are in some chosen states.
struct QuadTree {
    nodes: Vec<QuadNode>,
}

impl QuadTree {
    fn parse(text: Lines, states: States, is_chosen: impl Fn(u8) -> bool) -> Result<QuadTree, ReadError> {
        // Node 0 is empty space of any size.
        let mut tree = QuadTree { nodes: vec![QuadNode { used: true, ..QuadNode::default() }] };
        let bit_of = |state| states.meaning(state).map(|state| u64::from(is_chosen(state)));
        for line in text.content() {
            if tree.nodes.len() > MOST_NODES {
                return Err(ReadError::new(cause::TOO_MANY_NODES).with("limit", MOST_NODES));
            }
            let node = if line.text.starts_with(['.', '*', '$']) {
                QuadNode::leaf(LEAF_LEVEL, parse_leaf(line)? * bit_of(1)?)
            } else {
                tree.parse_branch(line, bit_of)?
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
        bit_of: impl Fn(u64) -> Result<u64, ReadError>,
    ) -> Result<QuadNode, ReadError> {
        let numbers: Option<Vec<u64>> = line.text.split_ascii_whitespace().take(6).map(parse_size).collect();
        let Some(&[level @ 1..=u64::MAX, nw, ne, sw, se]) = numbers.as_deref() else {
            return Err(line.error(cause::MACROCELL_NODE).quoting(line.text));
        };
        if level > DEEPEST_LEVEL {
            return Err(line.error(cause::TOO_DEEP).with("limit", DEEPEST_LEVEL));
        }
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
        let half = 1 << (level - 1);
        let quarters = children.iter().zip([(0, 0), (half, 0), (0, half), (half, half)]);
        let quarters = quarters.map(|(&index, at)| (&self.nodes[index as usize], at));
        if level <= LEAF_LEVEL {
            return QuadNode::leaf(
                level,
                quarters.fold(0, |cells, (child, (x, y))| cells | child.cells << (y * 8 + x)),
            );
        }
        let mut node = QuadNode { level, children, bounds: [i64::MAX, i64::MAX, 0, 0], ..QuadNode::default() };
        for (child, (x, y)) in quarters.filter(|(child, _)| child.unfolded > 0) {
            let ([left, top, right, bottom], inner) = (node.bounds, child.bounds);
            node.bounds =
                [left.min(inner[0] + x), top.min(inner[1] + y), right.max(inner[2] + x), bottom.max(inner[3] + y)];
            node.unfolded = node.unfolded.max(1).saturating_add(child.unfolded);
        }
        node
    }

    /// Passes on the rows of its cells, counted from `left`, `top`.
    fn draw(
        &self,
        left: i64,
        top: i64,
        add: &mut impl FnMut(u64, u64, u64) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        self.draw_band(&[(-left, self.nodes.len() as u32 - 1)], self.root().level, -top, add)
    }

    /// Draws nodes that stand side by side, each with its `x`. Whole bands at a time put the cells in row-major order.
    fn draw_band(
        &self,
        band: &[(i64, u32)],
        level: u8,
        y: i64,
        add: &mut impl FnMut(u64, u64, u64) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        if level <= LEAF_LEVEL {
            return (0..8).try_for_each(|row| {
                band.iter().try_for_each(|&(x, index)| {
                    let cells = self.nodes[index as usize].cells >> (row * 8) & 0xff;
                    add(x.max(0) as u64, (y + row) as u64, cells >> (-x).max(0))
                })
            });
        }
        let half = 1 << (level - 1);
        for (first_child, y) in [(0, y), (2, y + half)] {
            let halves = band.iter().flat_map(|&(x, index)| {
                let children = self.nodes[index as usize].children;
                [(x, children[first_child]), (x + half, children[first_child + 1])]
            });
            let halves: Vec<_> = halves.filter(|&(_, index)| self.nodes[index as usize].unfolded > 0).collect();
            if !halves.is_empty() {
                self.draw_band(&halves, level - 1, y, add)?;
            }
        }
        Ok(())
    }
}

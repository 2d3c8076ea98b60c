//! Draws the cells of a tree, once it is known how many they are.

use super::{LEAF_LEVEL, QuadNode, QuadTree, TreeLimits};
use crate::format::canvas::Canvas;
use crate::format::{Limits, MACROCELL_CENTRE, Pattern, ReadError, cause};

/// The most nodes that the unfolded tree may have. That of the largest world has 5.6 million.
const MOST_UNFOLDED: u32 = 8_000_000;

/// Where the top-left of the cells lies in a root.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    level: u8,
    left: i64,
    top: i64,
}

impl Frame {
    pub(super) fn finish(self, canvas: Canvas) -> Pattern {
        let (half, (x, y)) = (1 << (self.level - 1), MACROCELL_CENTRE);
        Pattern { position: Some((self.left - half + x, self.top - half + y)), ..canvas.finish(0, 0) }
    }
}

#[derive(Clone, Copy, Default)]
struct Measure {
    /// Left, top, right and bottom of the live cells, inclusive. Meaningless if `unfolded` is 0.
    bounds: [i64; 4],
    /// How many nodes with live cells it unfolds to.
    unfolded: u32,
}

impl Measure {
    /// `earlier` are those of the nodes before it.
    fn of(node: &QuadNode, earlier: &[Measure]) -> Measure {
        if node.level <= LEAF_LEVEL {
            let Some(last) = node.cells.checked_ilog2() else { return Measure::default() };
            let columns = node.cells.to_le_bytes().into_iter().fold(0, |all, row| all | row);
            let bounds = [columns.trailing_zeros(), node.cells.trailing_zeros() / 8, columns.ilog2(), last / 8];
            return Measure { bounds: bounds.map(i64::from), unfolded: 1 };
        }
        let mut whole = Measure { bounds: [i64::MAX, i64::MAX, 0, 0], unfolded: 0 };
        for (child, (x, y)) in node.quarters().filter(|&(child, _)| earlier[child].unfolded > 0) {
            let ([left, top, right, bottom], inner) = (whole.bounds, earlier[child].bounds);
            whole.bounds =
                [left.min(inner[0] + x), top.min(inner[1] + y), right.max(inner[2] + x), bottom.max(inner[3] + y)];
            whole.unfolded = whole.unfolded.max(1).saturating_add(earlier[child].unfolded);
        }
        whole
    }
}

impl QuadTree {
    pub(in crate::format) fn unfold(&self, limits: &Limits) -> Result<Pattern, ReadError> {
        let Some(frame) = self.frame(limits)? else { return Ok(Pattern::default()) };
        let mut canvas = Canvas::new(limits);
        self.draw(frame, &mut |x, y, cells| canvas.add_cells(x, y, cells))?;
        Ok(frame.finish(canvas))
    }

    /// `None` if it has no cells. Fails if they are too many to draw.
    pub(super) fn frame(&self, limits: &Limits) -> Result<Option<Frame>, ReadError> {
        let level = self.root().level;
        TreeLimits::TO_UNFOLD.check(level.into(), self.nodes.len() - 1)?;
        let mut measures = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            measures.push(Measure::of(node, &measures));
        }
        let Some(Measure { bounds: [left, top, right, bottom], unfolded: unfolded @ 1.. }) = measures.pop() else {
            return Ok(None);
        };
        limits.check_size(right.abs_diff(left) + 1, bottom.abs_diff(top) + 1)?;
        if unfolded > MOST_UNFOLDED {
            return Err(ReadError::new(cause::TOO_MANY_UNFOLDED).with("limit", MOST_UNFOLDED));
        }
        Ok(Some(Frame { level, left, top }))
    }

    /// Passes on the rows of its cells, counted from the frame's top-left.
    pub(super) fn draw(
        &self,
        Frame { level, left, top }: Frame,
        add: &mut impl FnMut(u64, u64, u64) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        self.draw_band(&[(-left, self.nodes.len() as u32 - 1)], level, -top, add)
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
            let halves: Vec<_> = halves.filter(|&(_, index)| self.nodes[index as usize].has_life).collect();
            if !halves.is_empty() {
                self.draw_band(&halves, level - 1, y, add)?;
            }
        }
        Ok(())
    }
}

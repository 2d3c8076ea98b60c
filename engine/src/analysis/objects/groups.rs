//! Which cells can affect each other in the generations ahead.

use super::disjoint_sets::DisjointSets;
use crate::analysis::cells::{CellList, Point};

/// Live cells this far apart still share a neighbour.
const REACH: i64 = 2;

/// What the cells live on.
#[derive(Clone, Copy)]
pub(in crate::analysis) enum Space {
    Plane,
    /// With its width and height.
    Torus(Point),
    /// With its width and height.
    Walled(Point),
}

impl Space {
    pub(super) fn wrap(self, cell: Point) -> Point {
        let Space::Torus(size) = self else { return cell };
        Point { x: cell.x.rem_euclid(size.x), y: cell.y.rem_euclid(size.y) }
    }

    /// Puts together again what the seams of a torus have cut. `None` for what goes all the way round.
    pub(super) fn unwrap(self, cells: CellList) -> Option<CellList> {
        let Space::Torus(size) = self else { return Some(cells) };
        let span = cells.size();
        if span.x * 2 <= size.x && span.y * 2 <= size.y {
            return Some(cells);
        }
        let left = after_widest_gap(cells.iter().map(|cell| cell.x), size.x)?;
        let top = after_widest_gap(cells.iter().map(|cell| cell.y), size.y)?;
        let lift = |at: i64, from: i64, side: i64| if at < from { at + side } else { at };
        Some(cells.iter().map(|cell| (lift(cell.x, left, size.x), lift(cell.y, top, size.y))).collect())
    }
}

/// The first occupied position after the longest empty stretch of a circle.
fn after_widest_gap(positions: impl Iterator<Item = i64>, side: i64) -> Option<i64> {
    let mut occupied = vec![false; side as usize];
    for position in positions {
        occupied[position as usize] = true;
    }
    let positions: Vec<i64> = (0..side).filter(|&position| occupied[position as usize]).collect();
    let previous = [positions.last()? - side].into_iter().chain(positions.iter().copied());
    let (gap, after) = positions.iter().zip(previous).map(|(&at, before)| (at - before, at)).max()?;
    (gap > 1).then_some(after)
}

/// Part of a row in which no gap is wide enough to keep cells apart.
struct RowPart {
    first: Point,
    last_x: i64,
}

impl RowPart {
    fn is_before(&self, y: i64, x: i64) -> bool {
        (self.first.y, self.last_x) < (y, x)
    }
}

/// Every cell that is alive at some time in a span of generations.
pub(in crate::analysis) struct Trail(Vec<RowPart>);

impl Trail {
    /// Takes cells in reading order.
    pub fn new(cells: impl Iterator<Item = Point>) -> Trail {
        let mut parts = Vec::<RowPart>::new();
        for cell in cells {
            match parts.last_mut() {
                Some(part) if part.first.y == cell.y && cell.x - part.last_x <= REACH => part.last_x = cell.x,
                _ => parts.push(RowPart { first: cell, last_x: cell.x }),
            }
        }
        Trail(parts)
    }

    /// Sorts `cells`, which lie on this trail, by its connected parts. Returns their indices, ascending in each group.
    pub fn groups(&self, cells: &CellList, space: Space) -> Vec<Vec<usize>> {
        let (labels, count) = self.connect(space).labels();
        let mut groups = vec![Vec::new(); count];
        let mut part = 0;
        for (index, &cell) in cells.iter().enumerate() {
            while self.0.get(part + 1).is_some_and(|next| next.first <= cell) {
                part += 1;
            }
            groups[labels[part]].push(index);
        }
        groups.retain(|group| !group.is_empty());
        groups
    }

    fn connect(&self, space: Space) -> DisjointSets {
        let mut sets = DisjointSets::new(self.0.len());
        // For each row in reach below a part, the first part that is not wholly before it. These only ever move on.
        let mut cursors = [0; REACH as usize];
        for (index, part) in self.0.iter().enumerate() {
            let (left, right) = (part.first.x - REACH, part.last_x + REACH);
            for (cursor, y) in cursors.iter_mut().zip(part.first.y + 1..) {
                *cursor += self.0[*cursor..].iter().take_while(|other| other.is_before(y, left)).count();
                for other in self.reaching(*cursor, y, right) {
                    sets.join(index, other);
                }
            }
            if let Space::Torus(size) = space {
                self.join_across_seams(index, size, &mut sets);
            }
        }
        sets
    }

    fn join_across_seams(&self, index: usize, size: Point, sets: &mut DisjointSets) {
        let part = &self.0[index];
        let (left, right) = (part.first.x - REACH, part.last_x + REACH);
        for y in part.first.y..=part.first.y + REACH {
            let crossings = [(y >= size.y, 0), (left < 0, size.x), (right >= size.x, -size.x)];
            for (_, shift) in crossings.into_iter().filter(|&(crosses, _)| crosses) {
                let start = self.0.partition_point(|other| other.is_before(y % size.y, left + shift));
                for other in self.reaching(start, y % size.y, right + shift) {
                    sets.join(index, other);
                }
            }
        }
    }

    /// The parts from `start` on that begin no later than `right` in row `y`.
    fn reaching(&self, start: usize, y: i64, right: i64) -> impl Iterator<Item = usize> {
        (start..self.0.len()).take_while(move |&index| self.0[index].first <= Point { x: right, y })
    }
}

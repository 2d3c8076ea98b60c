//! Cells as sorted lists, which suit sparse ash better than bitmaps do.

use std::ops::{Add, Deref, Mul, Sub};

use crate::rule::Symmetry;
use crate::{Bitmap, Plane, Rule};

/// A position or a shift. Cells sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Point {
    pub y: i64,
    pub x: i64,
}

impl Point {
    pub const ZERO: Point = Point { x: 0, y: 0 };
}

impl<T: Into<i64>> From<(T, T)> for Point {
    fn from((x, y): (T, T)) -> Point {
        Point { x: x.into(), y: y.into() }
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        Point { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<i64> for Point {
    type Output = Point;

    fn mul(self, times: i64) -> Point {
        Point { x: self.x * times, y: self.y * times }
    }
}

/// A set of cells, in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct CellList(Vec<Point>);

impl CellList {
    pub fn of(plane: &Plane) -> CellList {
        let mut cells = Vec::new();
        plane.for_each_cell(|x, y| cells.push(Point { x, y }));
        CellList(cells)
    }

    /// The top-left and bottom-right of the bounding box.
    pub fn corners(&self) -> (Point, Point) {
        let (Some(first), Some(last)) = (self.first(), self.last()) else { return (Point::ZERO, Point::ZERO) };
        let (left, right) = self.iter().fold((first.x, first.x), |(min, max), cell| (min.min(cell.x), max.max(cell.x)));
        (Point { x: left, y: first.y }, Point { x: right, y: last.y })
    }

    /// The width and height of the bounding box.
    pub fn size(&self) -> Point {
        let (min, max) = self.corners();
        max - min + Point { x: 1, y: 1 }
    }

    pub fn diameter(&self) -> u64 {
        let size = self.size();
        size.x.max(size.y) as u64
    }

    pub fn shifted(mut self, by: Point) -> CellList {
        for cell in &mut self.0 {
            *cell = *cell + by;
        }
        self
    }

    /// The same shape with its bounding box at 0,0.
    pub fn normalised(self) -> CellList {
        let corner = self.corners().0;
        self.shifted(Point::ZERO - corner)
    }

    /// Each turn and flip that makes no difference in a rule, normalised.
    pub fn orientations<'a>(&'a self, symmetries: &'a [Symmetry]) -> impl Iterator<Item = CellList> + 'a {
        let moved = |symmetry: &Symmetry| self.iter().map(|cell| symmetry.apply((cell.x, cell.y))).collect();
        symmetries.iter().map(moved).map(CellList::normalised)
    }

    /// The shift that turns these cells into `other`, if one does.
    pub fn shift_to(&self, other: &CellList) -> Option<Point> {
        let shift = *other.first()? - *self.first()?;
        self.iter().map(|&cell| cell + shift).eq(other.iter().copied()).then_some(shift)
    }

    pub fn index_of(&self, cell: Point) -> Option<usize> {
        self.binary_search(&cell).ok()
    }

    /// The cells that are in one set and not in the other.
    pub fn xor(&self, other: &CellList) -> CellList {
        let mut both = [&self[..], &other[..]].concat();
        both.sort();
        CellList(both.chunk_by(|a, b| a == b).filter(|same| same.len() == 1).map(|same| same[0]).collect())
    }

    pub fn to_plane(&self, rule: Rule) -> Plane {
        let mut plane = Plane::new(rule);
        for cell in self.iter() {
            plane.set(cell.x, cell.y, true);
        }
        plane
    }

    /// The bounding box as a bitmap.
    pub fn to_bitmap(&self) -> Bitmap {
        let corner = self.corners().0;
        let size = self.size();
        let local = self.iter().map(|&cell| cell - corner).map(|cell| (cell.x as u32, cell.y as u32));
        Bitmap::from_cells(size.x as u32, size.y as u32, local)
    }
}

impl Deref for CellList {
    type Target = [Point];

    fn deref(&self) -> &[Point] {
        &self.0
    }
}

impl<T: Into<Point>> FromIterator<T> for CellList {
    fn from_iter<I: IntoIterator<Item = T>>(cells: I) -> CellList {
        let mut cells: Vec<Point> = cells.into_iter().map(Into::into).collect();
        cells.sort_unstable();
        cells.dedup();
        CellList(cells)
    }
}

//! Snapshots and deltas as bytes. Packed and predicted frames differ only in whether a delta has steps.

use lifejar_engine::{Bitmap, Edge, MAX_SIDE, Rect, Rule, Shape};

use super::bytes::{Reader, put_varint};
use super::predict::Change;
use super::{FrameError, Picture, Stamp, pack_cells, unpack_cells};

pub const SNAPSHOT: u8 = 1;
pub const DELTA: u8 = 2;

/// More than any widened view, and what a snapshot can make a client allocate: 4 MiB.
const MAX_VIEW_CELLS: u64 = 1 << 25;

pub fn snapshot(picture: &Picture) -> Vec<u8> {
    let Picture { view, shape, .. } = picture;
    let edge = u32::from(shape.edge != Edge::Torus);
    let jar = [shape.width, shape.height, edge, shape.rule.birth().into(), shape.rule.survival().into()];
    let numbers = jar.into_iter().chain([view.x, view.y, view.width, view.height]);
    frame(SNAPSHOT, picture, numbers.map(u64::from), &picture.cells)
}

pub fn delta(after: &Picture, change: &Change) -> Vec<u8> {
    frame(DELTA, after, [change.steps], &change.flips)
}

fn frame(kind: u8, result: &Picture, numbers: impl IntoIterator<Item = u64>, cells: &Bitmap) -> Vec<u8> {
    let Stamp { frame, seq, generation, population } = result.stamp;
    let mut out = vec![kind];
    out.extend(result.cells.checksum(0, 0).to_le_bytes());
    [frame, seq, generation, population].into_iter().chain(numbers).for_each(|number| put_varint(&mut out, number));
    out.extend(pack_cells(cells));
    out
}

/// What every binary frame starts with, after its kind.
pub struct Header<'a> {
    pub stamp: Stamp,
    checksum: u32,
    rest: Reader<'a>,
}

impl<'a> Header<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Header<'a>, FrameError> {
        let mut rest = Reader(bytes);
        let checksum = u32::from_le_bytes(rest.array()?);
        let (frame, seq, generation, population) = (rest.varint()?, rest.varint()?, rest.varint()?, rest.varint()?);
        Ok(Header { stamp: Stamp { frame, seq, generation, population }, checksum, rest })
    }

    /// Reads on as a snapshot.
    pub fn snapshot(mut self) -> Result<Picture, FrameError> {
        let rest = &mut self.rest;
        let (width, height) = (rest.varint()?, rest.varint()?);
        let edge =
            *[Edge::Torus, Edge::Dead].get(rest.varint::<usize>()?).ok_or(FrameError::Damaged("an unknown edge"))?;
        let rule = Rule::new(rest.varint()?, rest.varint()?).map_err(|_| FrameError::Damaged("an impossible rule"))?;
        let shape = Shape { width, height, edge, rule };
        let view = Rect::new(rest.varint()?, rest.varint()?, rest.varint()?, rest.varint()?);
        check_view(view, shape)?;
        let cells = unpack_cells(view.width, view.height, rest.0)?;
        self.verify(view, shape, cells)
    }

    /// Reads on as a delta, and returns the picture that it leads to.
    pub fn delta(mut self, before: &Picture) -> Result<Picture, FrameError> {
        let steps = self.rest.varint()?;
        let flips = unpack_cells(before.view.width, before.view.height, self.rest.0)?;
        self.verify(before.view, before.shape, Change { steps, flips }.apply(before)?)
    }

    fn verify(self, view: Rect, shape: Shape, cells: Bitmap) -> Result<Picture, FrameError> {
        let sound = cells.checksum(0, 0) == self.checksum;
        sound.then_some(Picture { stamp: self.stamp, view, shape, cells }).ok_or(FrameError::Mismatch)
    }
}

/// Refuses a view that no server would send, before memory is taken for it.
pub fn check_view(view: Rect, shape: Shape) -> Result<(), FrameError> {
    let inside = shape.width.max(shape.height) <= MAX_SIDE && view.intersection(shape.rect()) == Some(view);
    if inside && view.area() <= MAX_VIEW_CELLS { Ok(()) } else { Err(FrameError::Damaged("an impossible view")) }
}

//! Snapshots and deltas as bytes. Packed and predicted frames differ only in whether a delta has steps.
//!
//! A frame that leads to a wild picture is one of protocol 1. Any other is the same with its colours at the end.

use lifejar_engine::{Bitmap, Colours, Edge, Rect, Rule, Shape};

use super::bytes::{Reader, put_varint};
use super::cells::read_cells;
use super::picture::{PictureRef, check_view};
use super::predict::{Transition, guess, intersection};
use super::{ColouredPicture, FrameError, Picture, Stamp, pack_cells, pack_colours, unpack_colours};

const SNAPSHOT: u8 = 1;
const DELTA: u8 = 2;
const COLOURED_SNAPSHOT: u8 = 3;
const COLOURED_DELTA: u8 = 4;

/// In the order of their numbers.
const EDGES: [Edge; 2] = [Edge::Torus, Edge::Dead];

pub fn snapshot(PictureRef { picture, colours }: PictureRef) -> Vec<u8> {
    let Picture { view, shape, cells, .. } = picture;
    let edge = EDGES.iter().position(|&edge| edge == shape.edge).unwrap_or(EDGES.len()) as u32;
    let jar = [shape.width, shape.height, edge, shape.rule.birth().into(), shape.rule.survival().into()];
    let mut out = header(if colours.is_wild() { SNAPSHOT } else { COLOURED_SNAPSHOT }, picture);
    for number in jar.into_iter().chain([view.x, view.y, view.width, view.height]) {
        put_varint(&mut out, number.into());
    }
    out.extend(pack_cells(cells));
    if !colours.is_wild() {
        out.extend(colours.checksum().to_le_bytes());
        out.extend(pack_colours(cells, colours));
    }
    out
}

pub fn delta(PictureRef { picture, colours }: PictureRef, transition: &Transition) -> Vec<u8> {
    let mut out = header(if colours.is_wild() { DELTA } else { COLOURED_DELTA }, picture);
    put_varint(&mut out, transition.steps);
    out.extend(pack_cells(&transition.flips));
    if !colours.is_wild() {
        out.extend(colours.checksum().to_le_bytes());
        out.extend(pack_cells(&transition.recoloured));
        out.extend(pack_colours(&intersection(&transition.mended(), &picture.cells), colours));
    }
    out
}

fn header(kind: u8, result: &Picture) -> Vec<u8> {
    let Stamp { frame, seq, generation, population } = result.stamp;
    let mut out = vec![kind];
    out.extend(result.cells.checksum(0, 0).to_le_bytes());
    for number in [frame, seq, generation, population] {
        put_varint(&mut out, number);
    }
    out
}

/// A frame of a known kind that has been read as far as its stamp.
pub struct BinaryFrame<'a> {
    kind: u8,
    checksum: u32,
    pub stamp: Stamp,
    rest: Reader<'a>,
}

impl<'a> BinaryFrame<'a> {
    /// `None` for a kind from a later release.
    pub fn open(bytes: &'a [u8]) -> Result<Option<BinaryFrame<'a>>, FrameError> {
        let (&kind, rest) = bytes.split_first().ok_or(FrameError::Damaged("it is empty"))?;
        if !matches!(kind, SNAPSHOT | DELTA | COLOURED_SNAPSHOT | COLOURED_DELTA) {
            return Ok(None);
        }
        let mut rest = Reader(rest);
        let checksum = u32::from_le_bytes(rest.array()?);
        let stamp = Stamp {
            frame: rest.varint()?,
            seq: rest.varint()?,
            generation: rest.varint()?,
            population: rest.varint()?,
        };
        Ok(Some(BinaryFrame { kind, checksum, stamp, rest }))
    }

    pub fn is_snapshot(&self) -> bool {
        matches!(self.kind, SNAPSHOT | COLOURED_SNAPSHOT)
    }

    /// Reads on as a snapshot, and says whether its cells can be stepped.
    ///
    /// They cannot under an edge or a rule from a later release, for which the picture has a stand-in.
    pub fn snapshot(mut self) -> Result<(ColouredPicture, bool), FrameError> {
        let rest = &mut self.rest;
        let width = rest.varint()?;
        let height = rest.varint()?;
        let edge = known_edge(rest.varint()?);
        let rule = known_rule(rest.varint()?, rest.varint()?);
        let shape = Shape { width, height, edge: edge.unwrap_or(Edge::Dead), rule: rule.unwrap_or(Rule::LIFE) };
        let view = Rect::new(rest.varint()?, rest.varint()?, rest.varint()?, rest.varint()?);
        check_view(view, shape)?;
        let cells = read_cells(view.width, view.height, rest)?;
        let colours = if self.kind == COLOURED_SNAPSHOT {
            let checksum = rest.array()?;
            verified(unpack_colours(&cells, rest.0)?, checksum)?
        } else {
            rest.end()?;
            Colours::default()
        };
        Ok((self.finish(view, shape, cells, colours)?, edge.is_some() && rule.is_some()))
    }

    /// Reads on as a delta, and returns the picture that it leads to.
    pub fn delta(mut self, before: &ColouredPicture, can_step: bool) -> Result<ColouredPicture, FrameError> {
        let Picture { view, shape, .. } = before.picture;
        let rest = &mut self.rest;
        let steps = rest.varint()?;
        if steps > 0 && !can_step {
            return Err(FrameError::Mismatch);
        }
        let flips = read_cells(view.width, view.height, rest)?;
        if self.kind == DELTA {
            rest.end()?;
            let (mut cells, _) = guess(PictureRef::wild(&before.picture), steps)?;
            cells.xor(&flips);
            return self.finish(view, shape, cells, Colours::default());
        }

        let checksum = rest.array()?;
        let recoloured = read_cells(view.width, view.height, rest)?;
        let (mut cells, guessed) = guess(before.borrowed(), steps)?;
        cells.xor(&flips);
        let mended = Transition { steps, flips, recoloured }.mended();
        let sent = unpack_colours(&intersection(&mended, &cells), rest.0)?;
        let colours = if mended.is_empty() { guessed.into_owned() } else { guessed.overlaid(&mended, &sent) };
        self.finish(view, shape, cells, verified(colours, checksum)?)
    }

    fn finish(self, view: Rect, shape: Shape, cells: Bitmap, colours: Colours) -> Result<ColouredPicture, FrameError> {
        if cells.checksum(0, 0) != self.checksum {
            return Err(FrameError::Mismatch);
        }
        Ok(ColouredPicture::new(Picture { stamp: self.stamp, view, shape, cells }, colours))
    }
}

fn verified(colours: Colours, checksum: [u8; 4]) -> Result<Colours, FrameError> {
    if colours.checksum() == u32::from_le_bytes(checksum) { Ok(colours) } else { Err(FrameError::Mismatch) }
}

fn known_edge(number: u64) -> Option<Edge> {
    EDGES.get(usize::try_from(number).ok()?).copied()
}

fn known_rule(birth: u64, survival: u64) -> Option<Rule> {
    Rule::new(birth.try_into().ok()?, survival.try_into().ok()?).ok()
}

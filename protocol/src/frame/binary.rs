//! Snapshots and deltas as bytes. Packed and predicted frames differ only in whether a delta has steps.
//!
//! A frame that leads to a wild picture in a Life-like rule is one of protocol 1. Any other is the same with more parts.

use lifejar_engine::{Colours, Dying, Edge, Rect, Rule, Shape};

use super::bytes::{Reader, put_varint};
use super::cells::read_cells;
use super::picture::{PictureRef, check_view};
use super::predict::{Guess, Transition, guess, intersection};
use super::{ColouredPicture, FrameError, Picture, Stamp, dying, pack_cells, pack_colours, unpack_colours};

const SNAPSHOT: u8 = 1;
const DELTA: u8 = 2;
const COLOURED_SNAPSHOT: u8 = 3;
const COLOURED_DELTA: u8 = 4;

/// In the order of their numbers.
const EDGES: [Edge; 3] = [Edge::Torus, Edge::Dead, Edge::Plane];

/// In place of the mask of births, it says that a number of states and a table follow. No rule has B0 alone.
const TABLE: u64 = 1;

pub fn snapshot(PictureRef { picture, colours, dying, .. }: PictureRef) -> Vec<u8> {
    let Picture { view, shape, cells, .. } = picture;
    let edge = EDGES.iter().position(|&edge| edge == shape.edge).unwrap_or(EDGES.len()) as u32;
    let mut out = header(if colours.is_wild() { SNAPSHOT } else { COLOURED_SNAPSHOT }, picture);
    for number in [shape.width, shape.height, edge] {
        put_varint(&mut out, number.into());
    }
    put_rule(&mut out, shape.rule);
    for number in [view.x, view.y, view.width, view.height] {
        put_varint(&mut out, number.into());
    }
    out.extend(pack_cells(cells));
    dying::put_part(&mut out, shape.rule, dying, dying.planes());
    if !colours.is_wild() {
        out.extend(colours.checksum().to_le_bytes());
        out.extend(pack_colours(cells, colours));
    }
    out
}

pub fn delta(PictureRef { picture, colours, dying, .. }: PictureRef, transition: &Transition) -> Vec<u8> {
    let mut out = header(if colours.is_wild() { DELTA } else { COLOURED_DELTA }, picture);
    put_varint(&mut out, transition.steps);
    out.extend(pack_cells(&transition.flips));
    dying::put_part(&mut out, picture.shape.rule, dying, &transition.age_flips);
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
        let rule = read_rule(rest)?;
        let shape = Shape { width, height, edge: edge.unwrap_or(Edge::Dead), rule: rule.unwrap_or(Rule::LIFE) };
        let view = Rect::new(rest.varint()?, rest.varint()?, rest.varint()?, rest.varint()?);
        check_view(view, shape)?;
        let cells = read_cells(view.width, view.height, rest)?;
        let picture = Picture { stamp: self.stamp, view, shape, cells };
        let dying = dying::read_part(rest, Dying::NONE, &picture)?;
        let colours = if self.kind == COLOURED_SNAPSHOT {
            let checksum = rest.array()?;
            verified(unpack_colours(&picture.cells, rest.0)?, checksum)?
        } else {
            rest.end()?;
            Colours::default()
        };
        Ok((self.finish(picture, colours, dying)?, edge.is_some() && rule.is_some()))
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
        let start = if self.kind == DELTA {
            PictureRef { colours: Colours::WILD, ..before.borrowed() }
        } else {
            before.borrowed()
        };
        let Guess { mut cells, colours: guessed, dying } = guess(start, steps)?;
        cells.xor(&flips);
        let picture = Picture { stamp: self.stamp, view, shape, cells };
        let dying = dying::read_part(rest, &dying, &picture)?;
        if self.kind == DELTA {
            rest.end()?;
            return self.finish(picture, Colours::default(), dying);
        }

        let checksum = rest.array()?;
        let recoloured = read_cells(view.width, view.height, rest)?;
        let mended = Transition { flips, recoloured, ..Transition::default() }.mended();
        let sent = unpack_colours(&intersection(&mended, &picture.cells), rest.0)?;
        let colours = if mended.is_empty() { guessed.into_owned() } else { guessed.overlaid(&mended, &sent) };
        self.finish(picture, verified(colours, checksum)?, dying)
    }

    fn finish(self, picture: Picture, colours: Colours, dying: Dying) -> Result<ColouredPicture, FrameError> {
        if picture.cells.checksum(0, 0) != self.checksum {
            return Err(FrameError::Mismatch);
        }
        Ok(ColouredPicture::new(picture, colours).with_dying(dying))
    }
}

fn verified(colours: Colours, checksum: [u8; 4]) -> Result<Colours, FrameError> {
    if colours.checksum() == u32::from_le_bytes(checksum) { Ok(colours) } else { Err(FrameError::Mismatch) }
}

fn known_edge(number: u64) -> Option<Edge> {
    EDGES.get(usize::try_from(number).ok()?).copied()
}

fn put_rule(out: &mut Vec<u8>, rule: Rule) {
    if rule.is_life_like() {
        put_varint(out, rule.birth().into());
        put_varint(out, rule.survival().into());
    } else {
        put_varint(out, TABLE);
        put_varint(out, rule.states().into());
        out.extend(rule.table());
    }
}

/// `None` for a rule from a later release.
fn read_rule(reader: &mut Reader) -> Result<Option<Rule>, FrameError> {
    let (first, second): (u64, u64) = (reader.varint()?, reader.varint()?);
    let table = if first == TABLE { Some(reader.array()?) } else { None };
    let (Ok(first), Ok(second)) = (first.try_into(), second.try_into()) else { return Ok(None) };
    Ok(table.map_or(Rule::new(first, second), |table| Rule::from_table(&table, second)).ok())
}

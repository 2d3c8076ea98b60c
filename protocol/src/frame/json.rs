//! Snapshots and deltas as JSON. They list up to a million cells, so they are written straight from the bitmaps.

use lifejar_engine::{Bitmap, Colour, Colours, Dying, Rect, Shape};

use super::cells::set_bits;
use super::picture::{PictureRef, check_view};
use super::{ColouredPicture, FrameError, Picture, Stamp, dying};
use crate::{Delta, ServerMessage, Snapshot};

pub fn snapshot(PictureRef { picture, colours, dying, .. }: PictureRef) -> Vec<u8> {
    let Rect { x, y, width, height } = picture.view;
    let numerals = Numerals::new(picture.view);
    let mut out = opening("snapshot", picture.stamp);
    out.extend(format!(r#","view":{{"x":{x},"y":{y},"width":{width},"height":{height}}}"#).bytes());
    numerals.put_cells(&mut out, "cells", picture.cells.words().iter().copied());
    numerals.put_colours(&mut out, &picture.cells, Colours::WILD, colours);
    numerals.put_dying(&mut out, Dying::NONE, dying);
    out.push(b'}');
    out
}

pub fn delta(before: PictureRef, after: PictureRef) -> Vec<u8> {
    let pairs = || before.picture.cells.words().iter().zip(after.picture.cells.words());
    let numerals = Numerals::new(after.picture.view);
    let mut out = opening("delta", after.picture.stamp);
    numerals.put_cells(&mut out, "born", pairs().map(|(before, after)| after & !before));
    numerals.put_cells(&mut out, "died", pairs().map(|(before, after)| before & !after));
    numerals.put_colours(&mut out, &after.picture.cells, before.colours, after.colours);
    numerals.put_dying(&mut out, before.dying, after.dying);
    out.push(b'}');
    out
}

/// Serde copies a tagged message into a tree to find its type. Deltas are spared that where the type comes first.
pub fn read_message(text: &str) -> serde_json::Result<ServerMessage> {
    if text.starts_with(r#"{"type":"delta","#) {
        serde_json::from_str(text).map(ServerMessage::Delta)
    } else {
        serde_json::from_str(text)
    }
}

pub fn read_snapshot(snapshot: &Snapshot, shape: Shape) -> Result<ColouredPicture, FrameError> {
    let Snapshot { stamp, view, .. } = *snapshot;
    check_view(view, shape)?;
    let mut picture = Picture { stamp, view, shape, cells: Bitmap::new(view.width, view.height) };
    flip(&mut picture, &snapshot.cells, true)?;
    let colours = read_colours(&picture, &snapshot.colours)?;
    let dying = read_dying(&picture, Dying::NONE, &snapshot.dying)?;
    Ok(ColouredPicture::new(picture, colours).with_dying(dying))
}

pub fn read_delta(delta: &Delta, before: &ColouredPicture) -> Result<ColouredPicture, FrameError> {
    let mut picture = Picture { stamp: delta.stamp, ..before.picture.clone() };
    flip(&mut picture, &delta.born, true)?;
    flip(&mut picture, &delta.died, false)?;
    let mut colours = read_colours(&picture, &delta.colours)?;
    if !before.colours.is_wild() {
        let view = picture.view;
        let changed = delta.colours.iter().map(|&(x, y, _)| (x, y)).chain(delta.died.iter().copied());
        let changed = Bitmap::from_cells(view.width, view.height, changed.map(|(x, y)| (x - view.x, y - view.y)));
        colours = before.colours.overlaid(&changed, &colours);
    }
    let dying = read_dying(&picture, &before.dying, &delta.dying)?;
    Ok(ColouredPicture::new(picture, colours).with_dying(dying))
}

/// Under a rule from a later release, whose stand-in has two states, the list is passed over.
fn read_dying(picture: &Picture, before: &Dying, list: &[(u32, u32, u8)]) -> Result<Dying, FrameError> {
    let view = picture.view;
    if picture.shape.rule.states() == 2 {
        return Ok(Dying::default());
    }
    if !list.iter().all(|&(x, y, state)| view.contains(x, y) && state != 1) {
        return Err(FrameError::Mismatch);
    }
    let list = list.iter().map(|&(x, y, state)| (x - view.x, y - view.y, state));
    dying::checked(Dying::from_states(view.width, view.height, before.states().chain(list)), picture)
}

/// Only live cells may be listed.
fn read_colours(Picture { view, cells, .. }: &Picture, list: &[(u32, u32, Colour)]) -> Result<Colours, FrameError> {
    if !list.iter().all(|&(x, y, _)| view.contains(x, y) && cells.get(x - view.x, y - view.y)) {
        return Err(FrameError::Mismatch);
    }
    let list = list.iter().map(|&(x, y, colour)| (x - view.x, y - view.y, colour));
    Ok(Colours::from_cells(view.width, view.height, list))
}

fn flip(Picture { view, cells, .. }: &mut Picture, list: &[(u32, u32)], alive: bool) -> Result<(), FrameError> {
    for &(x, y) in list {
        if !view.contains(x, y) || cells.get(x - view.x, y - view.y) == alive {
            return Err(FrameError::Mismatch);
        }
        cells.set(x - view.x, y - view.y, alive);
    }
    Ok(())
}

fn opening(kind: &str, Stamp { frame, seq, generation, population }: Stamp) -> Vec<u8> {
    format!(r#"{{"type":"{kind}","frame":{frame},"seq":{seq},"generation":{generation},"population":{population}"#)
        .into_bytes()
}

/// A view's coordinates in decimal, each worked out once however many cells share it.
struct Numerals {
    /// `[x,` for each column.
    columns: Vec<ShortText>,
    /// `y],` for each row.
    rows: Vec<ShortText>,
}

impl Numerals {
    fn new(view: Rect) -> Numerals {
        Numerals {
            columns: (view.x..).take(view.width as usize).map(|x| ShortText::new("[", x, ",")).collect(),
            rows: (view.y..).take(view.height as usize).map(|y| ShortText::new("", y, "],")).collect(),
        }
    }

    /// Appends `,"name":[[x,y],…]` for the set bits of a bitmap's words.
    fn put_cells(&self, out: &mut Vec<u8>, name: &str, mut words: impl Iterator<Item = u64>) {
        out.extend(format!(r#","{name}":["#).bytes());
        for row in &self.rows {
            for (columns, word) in self.columns.chunks(64).zip(&mut words) {
                for bit in set_bits(word) {
                    columns[bit as usize].put(out);
                    row.put(out);
                }
            }
        }
        close_list(out);
    }

    /// Appends `,"colours":[[x,y,colour],…]` for the live cells whose colour has changed, if any has.
    fn put_colours(&self, out: &mut Vec<u8>, cells: &Bitmap, before: &Colours, after: &Colours) {
        if before.is_wild() && after.is_wild() {
            return;
        }
        self.put_numbered(out, "colours", &after.differences(before, cells), |x, y| after.get(x, y).number());
    }

    /// Appends `,"dying":[[x,y,state],…]` for the cells whose dying state has changed, if any has.
    fn put_dying(&self, out: &mut Vec<u8>, before: &Dying, after: &Dying) {
        let changed = dying::differences(before, after).into_iter().reduce(|mut changed, plane| {
            changed.paste(&plane, 0, 0);
            changed
        });
        self.put_numbered(out, "dying", &changed.unwrap_or_default(), |x, y| after.get(x, y));
    }

    fn put_numbered(&self, out: &mut Vec<u8>, name: &str, cells: &Bitmap, number: impl Fn(u32, u32) -> u8) {
        if cells.is_empty() {
            return;
        }
        out.extend(format!(r#","{name}":["#).bytes());
        for (x, y) in cells.cells() {
            self.columns[x as usize].put(out);
            self.rows[y as usize].put(out);
            out.truncate(out.len() - "],".len());
            ShortText::new(",", number(x, y).into(), "],").put(out);
        }
        close_list(out);
    }
}

fn close_list(out: &mut Vec<u8>) {
    out.pop_if(|last| *last == b',');
    out.push(b']');
}

/// Text in a fixed size, which copies in one move. Ten digits and their punctuation fit.
#[derive(Clone, Copy)]
struct ShortText {
    bytes: [u8; 16],
    length: usize,
}

impl ShortText {
    #[inline]
    fn new(prefix: &str, number: u32, suffix: &str) -> ShortText {
        let mut text = ShortText { bytes: [0; 16], length: 0 };
        for part in [prefix, itoa::Buffer::new().format(number), suffix] {
            text.bytes[text.length..][..part.len()].copy_from_slice(part.as_bytes());
            text.length += part.len();
        }
        text
    }

    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.length;
        out.extend_from_slice(&self.bytes);
        out.truncate(end);
    }
}

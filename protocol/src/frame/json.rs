//! Snapshots and deltas as JSON. They list up to a million cells, so they are written straight from the bitmaps.

use lifejar_engine::{Bitmap, Rect, Shape};

use super::binary::check_view;
use super::cells::set_bits;
use super::{FrameError, Picture, Stamp};
use crate::{Delta, ServerMessage, Snapshot};

pub fn snapshot(picture: &Picture) -> Vec<u8> {
    let Rect { x, y, width, height } = picture.view;
    let mut out = opening("snapshot", picture.stamp);
    out.extend(format!(r#","view":{{"x":{x},"y":{y},"width":{width},"height":{height}}}"#).bytes());
    Numerals::new(picture.view).put_cells(&mut out, "cells", picture.cells.words().iter().copied());
    out.push(b'}');
    out
}

pub fn delta(before: &Picture, after: &Picture) -> Vec<u8> {
    let pairs = || before.cells.words().iter().zip(after.cells.words());
    let numerals = Numerals::new(after.view);
    let mut out = opening("delta", after.stamp);
    numerals.put_cells(&mut out, "born", pairs().map(|(before, after)| after & !before));
    numerals.put_cells(&mut out, "died", pairs().map(|(before, after)| before & !after));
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

pub fn read_snapshot(Snapshot { stamp, view, cells }: Snapshot, shape: Shape) -> Result<Picture, FrameError> {
    check_view(view, shape)?;
    let mut picture = Picture { stamp, view, shape, cells: Bitmap::new(view.width, view.height) };
    flip(&mut picture, &cells, true)?;
    Ok(picture)
}

pub fn read_delta(delta: &Delta, before: &Picture) -> Result<Picture, FrameError> {
    let mut picture = Picture { stamp: delta.stamp, ..before.clone() };
    flip(&mut picture, &delta.born, true)?;
    flip(&mut picture, &delta.died, false)?;
    Ok(picture)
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
    columns: Vec<Piece>,
    /// `y],` for each row.
    rows: Vec<Piece>,
}

/// Short text in a fixed size, which copies as one word.
#[derive(Clone, Copy)]
struct Piece {
    bytes: [u8; 8],
    length: usize,
}

impl Numerals {
    fn new(view: Rect) -> Numerals {
        Numerals {
            columns: (view.x..).take(view.width as usize).map(|x| Piece::new(b"[", x, b",")).collect(),
            rows: (view.y..).take(view.height as usize).map(|y| Piece::new(b"", y, b"],")).collect(),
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
        out.pop_if(|last| *last == b',');
        out.push(b']');
    }
}

impl Piece {
    /// A coordinate has up to five digits.
    fn new(prefix: &[u8], number: u32, suffix: &[u8]) -> Piece {
        let places = (0..=number.max(1).ilog10()).rev();
        let digits = places.map(|place| b'0' + (number / 10u32.pow(place) % 10) as u8);
        let mut piece = Piece { bytes: [0; 8], length: 0 };
        for (slot, byte) in
            piece.bytes.iter_mut().zip(prefix.iter().copied().chain(digits).chain(suffix.iter().copied()))
        {
            *slot = byte;
            piece.length += 1;
        }
        piece
    }

    #[inline]
    fn put(self, out: &mut Vec<u8>) {
        let end = out.len() + self.length;
        out.extend_from_slice(&self.bytes);
        out.truncate(end);
    }
}

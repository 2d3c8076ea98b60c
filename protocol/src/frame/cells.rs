//! A set of cells as bytes: gaps between few cells, nested masks for many.
//!
//! Stored checkpoints use this too, so whatever it has written must stay readable.

use std::iter;

use lifejar_engine::{Bitmap, MAX_SIDE};

use super::FrameError;
use super::bytes::{Reader, put_varint};

const GAPS: u8 = 0;
const MASKS: u8 = 1;
const OUTSIDE: FrameError = FrameError::Damaged("a cell lies outside");

/// Eight rows of 64 cells, or the eight 8×8 blocks that they hold.
type Strip = [u64; 8];

/// The cells in the shorter of two codings. The size is not included.
pub fn pack_cells(cells: &Bitmap) -> Vec<u8> {
    let population = cells.population();
    if population == 0 {
        return gaps(cells, 0);
    }
    let masks = masks(cells);
    // A gap takes at least a byte.
    let gaps = (population < masks.len() as u64).then(|| gaps(cells, population));
    gaps.filter(|gaps| gaps.len() < masks.len()).unwrap_or(masks)
}

/// The inverse of [`pack_cells`]. It takes no more memory than a bitmap of the given size.
pub fn unpack_cells(width: u32, height: u32, bytes: &[u8]) -> Result<Bitmap, FrameError> {
    let mut reader = Reader(bytes);
    let cells = read_cells(width, height, &mut reader)?;
    reader.end()?;
    Ok(cells)
}

/// The same, where more may follow.
pub(super) fn read_cells(width: u32, height: u32, reader: &mut Reader) -> Result<Bitmap, FrameError> {
    if width.max(height) > MAX_SIDE {
        return Err(FrameError::Damaged("an impossible size"));
    }
    match reader.byte()? {
        GAPS => read_gaps(width, height, reader),
        MASKS => read_masks(width, height, reader),
        _ => Err(FrameError::Damaged("an unknown coding of cells")),
    }
}

/// The number of live cells, then the number of dead cells before each, in row-major order.
fn gaps(cells: &Bitmap, population: u64) -> Vec<u8> {
    let mut out = vec![GAPS];
    put_varint(&mut out, population);
    let mut next = 0;
    cells.cells().for_each(|(x, y)| {
        let index = u64::from(y) * u64::from(cells.width()) + u64::from(x);
        put_varint(&mut out, index - next);
        next = index + 1;
    });
    out
}

fn read_gaps(width: u32, height: u32, reader: &mut Reader) -> Result<Bitmap, FrameError> {
    let mut cells = Bitmap::new(width, height);
    let mut next = 0u32;
    for _ in 0..reader.varint::<u32>()? {
        let index = next.checked_add(reader.varint()?).filter(|&index| index < width * height).ok_or(OUTSIDE)?;
        cells.set(index % width, index / width, true);
        next = index + 1;
    }
    Ok(cells)
}

/// For each eight strips a mask of those in use; for each of those, of its blocks; for each of those, of its rows.
fn masks(cells: &Bitmap) -> Vec<u8> {
    let words = cells.words();
    let stride = cells.width().div_ceil(64) as usize;
    let mut out = vec![MASKS];
    let mut group = 0;
    for (index, first) in strip_starts(cells.width(), cells.height()).enumerate() {
        if index % 8 == 0 {
            group = out.len();
            out.push(0);
        }
        let rows: Strip = std::array::from_fn(|row| words.get(first + row * stride).copied().unwrap_or(0));
        let blocks_in_use = bytes_in_use(rows.iter().fold(0, |all, row| all | row));
        if blocks_in_use != 0 {
            out[group] |= 1 << (index % 8);
            put_strip(&mut out, blocks_in_use, transpose(rows));
        }
    }
    out
}

/// Writes every byte and steps past only those in use, because a branch on cells is a coin toss.
fn put_strip(out: &mut Vec<u8>, blocks_in_use: u8, blocks: Strip) {
    let mut bytes = [blocks_in_use; 128];
    let mut length = 1;
    for block in blocks {
        for byte in iter::once(bytes_in_use(block)).chain(block.to_le_bytes()) {
            bytes[length % 128] = byte;
            length += usize::from(byte != 0);
        }
    }
    out.extend_from_slice(&bytes[..length]);
}

fn read_masks(width: u32, height: u32, reader: &mut Reader) -> Result<Bitmap, FrameError> {
    let stride = width.div_ceil(64) as usize;
    let mut words = vec![0; stride * height as usize];
    let mut group = 0;
    for (index, first) in strip_starts(width, height).enumerate() {
        if index % 8 == 0 {
            group = reader.byte()?;
        }
        if group & 1 == 1 {
            for (row, word) in read_strip(reader)?.into_iter().enumerate().filter(|&(_, word)| word != 0) {
                *words.get_mut(first + row * stride).ok_or(OUTSIDE)? = word;
            }
        }
        group >>= 1;
    }
    Bitmap::from_words(width, height, words).filter(|_| group == 0).ok_or(OUTSIDE)
}

fn read_strip(reader: &mut Reader) -> Result<Strip, FrameError> {
    let mut rows = Strip::default();
    for block in set_bits(reader.byte()?.into()) {
        for row in set_bits(reader.byte()?.into()) {
            rows[row as usize] |= u64::from(reader.byte()?) << (block * 8);
        }
    }
    Ok(rows)
}

/// The index of each strip's first word, in row-major order.
fn strip_starts(width: u32, height: u32) -> impl Iterator<Item = usize> {
    let stride = width.div_ceil(64) as usize;
    (0..height as usize).step_by(8).flat_map(move |y| y * stride..(y + 1) * stride)
}

/// Swaps byte `i` of word `j` with byte `j` of word `i`, which turns rows into blocks.
fn transpose(mut strip: Strip) -> Strip {
    for (distance, mask) in [(4, 0x0000_0000_FFFF_FFFF), (2, 0x0000_FFFF_0000_FFFF), (1, 0x00FF_00FF_00FF_00FF)] {
        for upper in (0..8).filter(|row| row & distance == 0) {
            let swapped = (strip[upper] >> (distance * 8) ^ strip[upper + distance]) & mask;
            strip[upper] ^= swapped << (distance * 8);
            strip[upper + distance] ^= swapped;
        }
    }
    strip
}

/// Bit `n` is set if byte `n` is not zero.
fn bytes_in_use(word: u64) -> u8 {
    const LOW_BITS: u64 = 0x7F7F_7F7F_7F7F_7F7F;
    let top_bits = (((word & LOW_BITS) + LOW_BITS) | word) & !LOW_BITS;
    (top_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
}

/// The positions of a word's set bits, from the lowest.
#[inline]
pub(super) fn set_bits(word: u64) -> impl Iterator<Item = u32> {
    iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(u64::trailing_zeros)
}

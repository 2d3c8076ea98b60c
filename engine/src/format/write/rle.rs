//! The body of an RLE file.

use std::io::{self, Write};
use std::iter;

use crate::bitmap::set_bits;
use crate::format::pattern::Word;

/// The format asks for lines of at most this many characters.
const LINE_LENGTH: usize = 70;

/// Room for the longest run: ten digits and two letters.
const RUN_ROOM: usize = 12;

pub(super) fn write_body(out: &mut impl Write, words: impl Iterator<Item = Word>) -> io::Result<()> {
    let mut line = LineWriter { out, text: [0; LINE_LENGTH + RUN_ROOM], length: 0 };
    // The latest run of live cells is held back, since the next word may lengthen it.
    let mut row = 0;
    let mut start = 0;
    let mut end = 0;
    for Word { x, y, mut cells } in words {
        if y != row {
            line.push(end - start, b'o')?;
            line.push(y - row, b'$')?;
            (row, start, end) = (y, 0, 0);
        }
        while cells != 0 {
            let first = cells.trailing_zeros();
            if x + first != end {
                line.push(end - start, b'o')?;
                line.push(x + first - end, b'b')?;
                start = x + first;
            }
            // The carry ripples through the lowest run of ones, and clears it.
            let carried = cells.wrapping_add(1 << first);
            end = x + carried.trailing_zeros();
            cells &= carried;
        }
    }
    line.push(end - start, b'o')?;
    line.push(1, b'!')?;
    line.wrap(line.length)
}

/// With `.` for dead, and `A` to `X`, `pA` to `pX` and so on for the states from 1.
pub(super) fn write_multistate_body(
    out: &mut impl Write,
    words: impl Iterator<Item = Word>,
    dying: impl Iterator<Item = (u32, u32, u8)>,
) -> io::Result<()> {
    let mut alive = words.flat_map(|word| set_bits(word.cells).map(move |bit| (word.x + bit, word.y, 1))).peekable();
    let mut dying = dying.peekable();
    let in_order = iter::from_fn(|| {
        let is_first = |&(x, y, _): &(u32, u32, u8)| dying.peek().is_none_or(|next| (y, x) <= (next.1, next.0));
        alive.next_if(is_first).or_else(|| dying.next())
    });
    let mut cells = in_order.peekable();
    let mut line = LineWriter { out, text: [0; LINE_LENGTH + RUN_ROOM], length: 0 };
    let (mut column, mut row) = (0, 0);
    while let Some((x, y, state)) = cells.next() {
        if y != row {
            line.push(y - row, b'$')?;
            (column, row) = (0, y);
        }
        // A cell that is given as both alive and dying is alive.
        let Some(gap) = x.checked_sub(column) else { continue };
        line.push(gap, b'.')?;
        column = x + 1;
        while cells.next_if_eq(&(column, y, state)).is_some() {
            column += 1;
        }
        let (page, letter) = ((state - 1) / 24, b'A' + (state - 1) % 24);
        if page == 0 { line.push(column - x, letter)? } else { line.push_letters(column - x, [b'o' + page, letter])? }
    }
    line.push(1, b'!')?;
    line.wrap(line.length)
}

struct LineWriter<W> {
    out: W,
    text: [u8; LINE_LENGTH + RUN_ROOM],
    length: usize,
}

impl<W: Write> LineWriter<W> {
    #[inline(always)]
    fn push(&mut self, count: u32, letter: u8) -> io::Result<()> {
        self.push_letters(count, [letter])
    }

    #[inline(always)]
    fn push_letters<const N: usize>(&mut self, count: u32, letters: [u8; N]) -> io::Result<()> {
        let before = self.length;
        match count {
            0 => return Ok(()),
            // Whether a run in a soup is longer than 1 cannot be predicted, so this has no branch.
            1..=9 => {
                self.text[before] = b'0' + count as u8;
                self.length += usize::from(count > 1);
            }
            _ => {
                write!(&mut self.text[before..], "{count}")?;
                self.length += count.ilog10() as usize + 1;
            }
        }
        self.text[self.length..][..N].copy_from_slice(&letters);
        self.length += N;
        if self.length > LINE_LENGTH { self.wrap(before) } else { Ok(()) }
    }

    /// Writes the text up to `end` as a line, and keeps the rest.
    fn wrap(&mut self, end: usize) -> io::Result<()> {
        self.out.write_all(&self.text[..end])?;
        self.text.copy_within(end..self.length, 0);
        self.length -= end;
        self.out.write_all(b"\n")
    }
}

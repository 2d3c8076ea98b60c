//! Run-length encoding: `bo$2bo$3o!`.

use std::collections::BTreeMap;
use std::hint::select_unpredictable;

use super::lines::{Line, Lines};
use super::metadata::Metadata;
use super::rle_header::{self, StatedSize};
use super::states::{self, States};
use crate::MAX_SIDE;
use crate::format::canvas::Canvas;
use crate::format::limits::LONGEST_SIDE;
use crate::format::{Limits, Pattern, ReadError, Warning, cause, warning};

/// The pattern, and the text after its closing `!`.
pub(super) fn read<'a>(
    text: Lines<'a>,
    metadata: &mut Metadata,
    limits: &Limits,
) -> Result<(Pattern, Lines<'a>), ReadError> {
    let (header, body) = rle_header::read(text, metadata)?;
    let universe = metadata.universe.clone().transpose()?;
    let mut parser = BodyParser::new(metadata.states, limits);
    let mut last_line = None;
    let mut ending = None;
    for (here, line) in body.bookmarked().filter(|(_, line)| !line.text.trim_ascii_start().starts_with('#')) {
        last_line = Some(line);
        if let Some(length) = parser.read_line(line).map_err(|error| error.on_line(line.number))? {
            ending = Some(here.after(length));
            break;
        }
    }
    if let Some(line) = last_line {
        parser.check_end(header, ending.is_some()).map_err(|error| error.on_line(line.number))?;
    }
    if ending.is_none() {
        metadata.warn(Warning::new(warning::RLE_NOT_CLOSED));
    }
    let mut pattern = Pattern { universe, ..parser.finish(header)? };
    if let (Some(width @ 1..), Some(height @ 1..), Some(live)) = (header.width, header.height, pattern.live_box)
        && let (right, bottom) = (live.x + live.width, live.y + live.height)
        && (u64::from(right) > width || u64::from(bottom) > height)
    {
        let stated = Warning::new(warning::RLE_LARGER).with("stated_width", width).with("stated_height", height);
        metadata.warn(stated.with("width", right).with("height", bottom));
    }
    pattern.states_position = metadata.position.is_some();
    pattern.position = metadata.position.or_else(|| default_position(&pattern, header));
    Ok((pattern, ending.unwrap_or(Lines::new(""))))
}

/// Where Golly puts a pattern with no `#CXRLE Pos` on a bounded grid, unless that would leave cells outside.
fn default_position(pattern: &Pattern, header: StatedSize) -> Option<(i64, i64)> {
    let grid = pattern.grid()?;
    let (grid_width, grid_height) = (u64::from(grid.width), u64::from(grid.height));
    let (width, height) = match header.width.zip(header.height) {
        None => (0, 0),
        Some(size) if (1..=grid_width).contains(&size.0) && (1..=grid_height).contains(&size.1) => size,
        Some(_) => (grid_width, grid_height),
    };
    Some((-(width as i64 / 2), -(height as i64 / 2))).filter(|&position| pattern.fits_own_grid(position))
}

/// Draws the runs as they are read.
struct BodyParser {
    canvas: Canvas,
    /// The cells that are not yet on the canvas; the lowest bit is at `x`.
    cells: u64,
    x: u64,
    y: u64,
    /// How far right of `x` the next run starts. Less than 64.
    offset: u64,
    /// The digits read since the last letter; 0 if there are none.
    count: u64,
    /// The size so far, blanks included.
    size: (u64, u64),
    states: States,
    capitals: Capitals,
}

/// Capitals are states of their own in a multistate file, but `BO$2BO$3O!` is only a glider in the wrong case.
#[derive(Default)]
struct Capitals {
    /// The line in which each of `.`, `A`, `B`, `O`, `X` and `Y` was first seen.
    seen: BTreeMap<char, usize>,
}

impl Capitals {
    fn check(&self, has_live_cells: bool) -> Result<(), ReadError> {
        let states = match (self.seen.contains_key(&'A'), self.seen.contains_key(&'.')) {
            (true, _) => "BOXY",
            (false, dots) if dots || !has_live_cells => "BXY",
            _ => "",
        };
        match self.seen.iter().find(|(letter, _)| states.contains(**letter)) {
            Some((letter, &line)) => Err(multistate(&letter.to_string()).on_line(line)),
            None => Ok(()),
        }
    }
}

impl BodyParser {
    fn new(states: States, limits: &Limits) -> BodyParser {
        BodyParser {
            canvas: Canvas::new(limits),
            cells: 0,
            x: 0,
            y: 0,
            offset: 0,
            count: 0,
            size: (0, 0),
            states,
            capitals: Capitals::default(),
        }
    }

    /// Returns how much of the line was used, if the pattern ends in it.
    fn read_line(&mut self, line: Line) -> Result<Option<usize>, ReadError> {
        let mut at = 0;
        loop {
            at += self.read_short_runs(&line.text.as_bytes()[at..]);
            match line.text.as_bytes().get(at) {
                None => return Ok(None),
                Some(b'!') => return Ok(Some(at + 1)),
                Some(_) => at += self.read_state_or_symbol(Line { text: &line.text[at..], ..line })?,
            }
        }
    }

    /// The fast path: takes digits, `b` and `o` while they stay within one word, and returns how many it took.
    ///
    /// Which of the three comes next in a soup cannot be predicted, so they share one path with no branch.
    fn read_short_runs(&mut self, bytes: &[u8]) -> usize {
        let mut cells = self.cells;
        let mut offset = self.offset;
        let mut count = self.count;
        let mut taken = 0;
        for &byte in bytes {
            let digit = u64::from(byte.wrapping_sub(b'0'));
            let is_digit = digit < 10;
            let longer = count * 10 + digit;
            let run = select_unpredictable(is_digit, 0, count.max(1));
            let is_letter = (byte == b'b') | (byte == b'o');
            // A count of 0 wraps round to fail the same test as one that is too long.
            let reach = select_unpredictable(is_letter, offset + run, u64::MAX);
            if select_unpredictable(is_digit, longer.wrapping_sub(1), reach) >= 64 {
                break;
            }
            cells |= ((u64::from(byte == b'o') << run) - u64::from(byte == b'o')) << offset;
            offset += run;
            count = select_unpredictable(is_digit, longer, 0);
            taken += 1;
        }
        (self.cells, self.offset, self.count) = (cells, offset, count);
        taken
    }

    /// Takes the letters of one state in a multistate rule, or else one character. Returns how many bytes that was.
    fn read_state_or_symbol(&mut self, rest: Line) -> Result<usize, ReadError> {
        let (state, length) = match *rest.text.as_bytes() {
            _ if self.states == States::Two => return self.read_symbol(rest).map(|()| 1),
            [b'.', ..] => (0, 1),
            [capital @ b'A'..=b'X', ..] => (states::lettered(0, capital), 1),
            [page @ b'p'..=b'y', capital @ b'A'..=b'X', ..] => (states::lettered(page - b'o', capital), 2),
            [b'Y', ..] => return Err(stray(rest.text)),
            _ => return self.read_symbol(rest).map(|()| 1),
        };
        self.run(self.states.meaning(state)?).map(|()| length)
    }

    /// Takes the first character of `rest`, whatever it is.
    fn read_symbol(&mut self, rest: Line) -> Result<(), ReadError> {
        match *rest.text.as_bytes() {
            [b'0', ..] if self.count == 0 => Err(ReadError::new(cause::RLE_ZERO_COUNT)),
            [digit @ b'0'..=b'9', ..] => {
                self.count = self.count * 10 + u64::from(digit - b'0');
                if self.count > LONGEST_SIDE {
                    return Err(ReadError::new(cause::TOO_LONG_RUN).with("limit", LONGEST_SIDE));
                }
                Ok(())
            }
            [b'p'..=b'y', b'A'..=b'X', ..] => Err(multistate(&rest.text[..2])),
            [b'b', ..] => self.run(0),
            [b'o' | b'x'..=b'z', ..] => self.run(1),
            [letter @ (b'.' | b'A' | b'B' | b'O' | b'X' | b'Y'), ..] => {
                self.capitals.seen.entry(letter.into()).or_insert(rest.number);
                self.run(u8::from(!matches!(letter, b'.' | b'B')))
            }
            [b'C'..=b'W', next, ..] if next.is_ascii_lowercase() && !b"bo".contains(&next) => Err(stray(rest.text)),
            [b'C'..=b'W', ..] => Err(multistate(&rest.text[..1])),
            [b'$', ..] => {
                self.end_row()?;
                self.y += std::mem::take(&mut self.count).max(1);
                self.size.1 = self.y;
                Ok(())
            }
            [blank, ..] if blank.is_ascii_whitespace() => Ok(()),
            _ => Err(stray(rest.text)),
        }
    }

    fn run(&mut self, state: u8) -> Result<(), ReadError> {
        let length = std::mem::take(&mut self.count).max(1);
        let start = self.x + self.offset;
        self.canvas.add_cells(self.x, self.y, std::mem::take(&mut self.cells))?;
        self.canvas.add_run(start, self.y, length, state)?;
        self.offset = (start + length) % 64;
        self.x = start + length - self.offset;
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), ReadError> {
        self.canvas.add_cells(self.x, self.y, std::mem::take(&mut self.cells))?;
        let width = self.x + self.offset;
        self.size = (self.size.0.max(width), self.y + u64::from(width > 0));
        (self.x, self.offset) = (0, 0);
        Ok(())
    }

    /// Refuses a body that was evidently cut short. A count just before the `!` does no harm.
    fn check_end(&self, header: StatedSize, closed: bool) -> Result<(), ReadError> {
        if self.count != 0 && !closed {
            return Err(ReadError::new(cause::RLE_COUNT_ALONE).with("count", self.count));
        }
        match header.height {
            Some(height) if !closed && self.y + 1 < height => {
                Err(ReadError::new(cause::RLE_TRUNCATED).with("row", self.y + 1).with("height", height))
            }
            _ => Ok(()),
        }
    }

    fn finish(mut self, header: StatedSize) -> Result<Pattern, ReadError> {
        self.end_row()?;
        // A size that no world could have is more likely a slip than a margin.
        let stated = |side: Option<u64>| side.filter(|&side| side <= MAX_SIDE.into()).unwrap_or(0);
        let pattern = self.canvas.finish(self.size.0.max(stated(header.width)), self.size.1.max(stated(header.height)));
        self.capitals.check(pattern.live_box.is_some())?;
        Ok(pattern)
    }
}

fn multistate(letters: &str) -> ReadError {
    ReadError::new(cause::STATE).quoting(letters)
}

fn stray(rest: &str) -> ReadError {
    ReadError::new(cause::RLE_CHARACTER).quoting(rest)
}

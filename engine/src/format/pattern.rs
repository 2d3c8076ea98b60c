//! What a file holds.

use std::collections::BTreeMap;

use super::dying_words::DyingWord;
use super::{Grid, Limits, ReadError, Universe, Warning};
use crate::bitmap::set_bits;
use crate::dying::AGE_DIGITS;
use crate::kernel::Tile;
use crate::tiles::Place;
use crate::{Bitmap, Dying, MAX_SIDE, Rect, Rule};

/// The 64 cells of row `y` from `x` rightwards, laid out as in a [`Bitmap`](crate::Bitmap). `x` is a multiple of 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Word {
    pub y: u32,
    pub x: u32,
    pub cells: u64,
}

impl Word {
    pub fn place(&self) -> (u32, u32) {
        (self.y, self.x)
    }
}

/// The cells of a file, and what it says about them.
///
/// Coordinates count from the pattern's *origin*: its first row and column, blanks included, in the formats that have
/// rows (RLE, plaintext, matrix, spreadsheet), and the top-left of its live cells in the others.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    /// In row-major order, and none of them empty.
    pub(super) words: Vec<Word>,
    /// Likewise.
    pub(super) dying: Vec<DyingWord>,
    pub(super) width: u64,
    pub(super) height: u64,
    pub(super) live_box: Option<Rect>,
    pub(super) universe: Option<Universe>,
    /// Where the file puts the origin, counted as in Golly from the centre of the grid.
    pub(super) position: Option<(i64, i64)>,
    /// Whether that is from a `#CXRLE` line.
    pub(super) states_position: bool,
    pub(super) is_matrix: bool,
    pub(super) name: Option<String>,
    pub(super) warnings: Vec<Warning>,
    /// The warnings as they display.
    pub(super) sentences: Vec<String>,
}

impl Pattern {
    /// The number of columns, blank ones included.
    pub fn width(&self) -> u64 {
        self.width
    }

    /// The number of rows, blank ones included.
    pub fn height(&self) -> u64 {
        self.height
    }

    /// The smallest rectangle that holds every live cell, and every dying one.
    pub fn live_box(&self) -> Option<Rect> {
        self.live_box
    }

    /// The rule, if the file names one.
    pub fn rule(&self) -> Option<Rule> {
        self.universe.map(|universe| universe.rule)
    }

    /// The bounded grid, if the file names one.
    pub fn grid(&self) -> Option<Grid> {
        self.universe?.grid
    }

    /// The name, if the file gives one: a single line of at most 200 characters.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// What the reader passed over or had to assume, in sentences for the user.
    pub fn warnings(&self) -> &[String] {
        &self.sentences
    }

    /// The same warnings, each with its cause and values.
    pub fn detailed_warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The number of live cells.
    pub fn population(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.cells.count_ones())).sum()
    }

    /// The live cells, in row-major order.
    pub fn live_cells(&self) -> impl Iterator<Item = (u64, u64)> + '_ {
        self.words.iter().flat_map(|word| set_bits(word.cells).map(|bit| ((word.x + bit).into(), word.y.into())))
    }

    /// The live cells as small bitmaps, each with the place of its top-left: the quick way to load any pattern.
    pub fn pieces(&self) -> impl Iterator<Item = (u64, u64, Bitmap)> + '_ {
        let strips = self.words.chunk_by(|left, right| (left.y, left.x + 64) == (right.y, right.x));
        strips.flat_map(|strip| strip.chunks(MAX_SIDE as usize / 64)).map(|strip| {
            let mut words = strip.iter().map(|word| word.cells);
            let cells = Bitmap::from_fn(strip.len() as u32 * 64, 1, || words.next().unwrap_or_default());
            (strip[0].x.into(), strip[0].y.into(), cells)
        })
    }

    /// Where the file puts the origin, if it says.
    pub(crate) fn position(&self) -> Option<(i64, i64)> {
        self.position
    }

    /// The live cells as tiles, with the origin at `left`, `top`.
    pub(crate) fn tiles(&self, left: i64, top: i64) -> impl Iterator<Item = (Place, Tile)> {
        let locate = move |word: &Word| Place::of_cell(left + i64::from(word.x), top + i64::from(word.y));
        self.words.chunk_by(move |above, below| locate(above).0.y == locate(below).0.y).flat_map(move |band| {
            let mut tiles = BTreeMap::new();
            for word in band {
                let (place, column, row) = locate(word);
                let shifted = u128::from(word.cells) << column;
                let parts = [(place.x, shifted as u64), (place.x + 64, (shifted >> 64) as u64)];
                for (x, cells) in parts.into_iter().filter(|&(_, cells)| cells != 0) {
                    *tiles.entry(x).or_insert_with(|| Box::new(Tile::EMPTY)).row_mut(row) |= cells;
                }
            }
            let y = locate(&band[0]).0.y;
            tiles.into_iter().map(move |(x, tile)| (Place { x, y }, *tile))
        })
    }

    /// Whether any cell is [dying](Dying), as only one in a Generations rule can be.
    pub fn has_dying_cells(&self) -> bool {
        !self.dying.is_empty()
    }

    /// Each dying cell with its state, in row-major order.
    pub fn dying_states(&self) -> impl Iterator<Item = (u64, u64, u8)> + '_ {
        self.dying.iter().flat_map(|word| word.states()).map(|(x, y, state)| (x.into(), y.into(), state))
    }

    /// As [`pieces`](Self::pieces), for the dying cells.
    pub fn dying_pieces(&self) -> impl Iterator<Item = (u64, u64, Dying)> + '_ {
        self.dying.iter().map(|word| (word.x.into(), word.y.into(), Dying::trimmed(word.planes())))
    }

    /// The live cells with the origin at 0, 0. Fails if a side is longer than [`MAX_SIDE`].
    pub fn to_bitmap(&self) -> Result<Bitmap, ReadError> {
        Limits::default().with_max_side(MAX_SIDE.into()).check_size(self.width, self.height)?;
        Ok(self.draw(self.width as u32, self.height as u32, 0, 0))
    }

    /// The live cells with the origin at `x`, `y`, which must put every one inside.
    pub(super) fn draw(&self, width: u32, height: u32, x: i64, y: i64) -> Bitmap {
        draw_words(self.words.iter().copied(), width, height, x, y)
    }

    /// The same for the dying cells.
    pub(super) fn draw_dying(&self, width: u32, height: u32, x: i64, y: i64) -> Dying {
        let words_of = |digit: usize| {
            let words = self.dying.iter().map(move |word| Word { y: word.y, x: word.x, cells: word.digits[digit] });
            words.filter(|word| word.cells != 0)
        };
        let digits = (0..AGE_DIGITS).rfind(|&digit| words_of(digit).next().is_some()).map_or(0, |last| last + 1);
        Dying::trimmed((0..digits).map(|digit| draw_words(words_of(digit), width, height, x, y)).collect())
    }
}

fn draw_words(source: impl Iterator<Item = Word>, width: u32, height: u32, x: i64, y: i64) -> Bitmap {
    let stride = width.div_ceil(64) as usize;
    let mut words = vec![0; stride * height as usize];
    for word in source {
        let skipped = word.cells.trailing_zeros();
        let x = (x + i64::from(word.x + skipped)) as usize;
        let y = (y + i64::from(word.y)) as usize;
        let index = y * stride + x / 64;
        let shifted = u128::from(word.cells >> skipped) << (x % 64);
        words[index] |= shifted as u64;
        if shifted >> 64 != 0 {
            words[index + 1] |= (shifted >> 64) as u64;
        }
    }
    Bitmap::from_words(width, height, words).unwrap_or_else(|| unreachable!("no cell lies past the width"))
}

/// A name as one short line of text, so that it can never be taken for a part of the file around it.
pub(super) fn tidy_name(name: &str) -> Option<String> {
    let words = name.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let line: String = words.flat_map(|word| [" ", word]).skip(1).flat_map(str::chars).take(200).collect();
    (!line.is_empty()).then(|| line.trim_end().to_owned())
}

//! A dense rectangle of cells: how patterns and views pass in and out of a world.

use std::{fmt, iter};

use crate::{Kernel, Rect, checksum};

/// A rectangle of cells, one bit each.
///
/// Every row is a whole number of `u64` words. Cell `x` is bit `x % 64` of word `x / 64`, and the bits past the width
/// are zero. A side may be 0.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Bitmap {
    width: u32,
    height: u32,
    words: Vec<u64>,
}

impl Bitmap {
    /// All cells dead.
    pub fn new(width: u32, height: u32) -> Bitmap {
        Bitmap { width, height, words: vec![0; word_count(width, height)] }
    }

    /// The given cells alive. Those outside are ignored.
    pub fn from_cells(width: u32, height: u32, cells: impl IntoIterator<Item = (u32, u32)>) -> Bitmap {
        let mut bitmap = Bitmap::new(width, height);
        for (x, y) in cells {
            bitmap.set(x, y, true);
        }
        bitmap
    }

    /// The inverse of [`words`](Self::words). `None` if their number is wrong or a bit past the width is set.
    pub fn from_words(width: u32, height: u32, words: Vec<u64>) -> Option<Bitmap> {
        let bitmap = Bitmap { width, height, words };
        let padding = !bitmap.last_word_mask();
        let sound = bitmap.words.len() == word_count(width, height)
            && bitmap.rows().all(|row| row.last().is_none_or(|last| last & padding == 0));
        sound.then_some(bitmap)
    }

    /// Takes words in row-major order, dropping the bits past the width.
    pub(crate) fn from_fn(width: u32, height: u32, word: impl FnMut() -> u64) -> Bitmap {
        let words = iter::repeat_with(word).take(word_count(width, height)).collect();
        let mut bitmap = Bitmap { width, height, words };
        let stride = bitmap.stride().max(1);
        let mask = bitmap.last_word_mask();
        for last in bitmap.words.iter_mut().skip(stride - 1).step_by(stride) {
            *last &= mask;
        }
        bitmap
    }

    /// The caller must leave the bits past the width zero.
    #[inline]
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Whether a cell is alive. Those outside are dead.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> bool {
        self.index(x, y).is_some_and(|index| self.words[index] >> (x % 64) & 1 == 1)
    }

    /// Sets a cell. Those outside are ignored.
    #[inline]
    pub fn set(&mut self, x: u32, y: u32, alive: bool) {
        if let Some(index) = self.index(x, y) {
            self.words[index] = self.words[index] & !(1 << (x % 64)) | u64::from(alive) << (x % 64);
        }
    }

    /// The words of one row; none for a row outside.
    #[inline]
    pub fn row(&self, y: u32) -> &[u64] {
        let start = y as usize * self.stride();
        self.words.get(start..start + self.stride()).unwrap_or_default()
    }

    /// The words of every row, from the top.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The number of live cells.
    pub fn population(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// Whether every cell is dead.
    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// The live cells, in row-major order.
    pub fn cells(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        self.rows().zip(0..).flat_map(|(row, y)| {
            row.iter()
                .zip(0u32..)
                .flat_map(move |(&word, column)| set_bits(word).map(move |bit| (column * 64 + bit, y)))
        })
    }

    /// The smallest rectangle that holds every live cell.
    pub fn live_box(&self) -> Option<Rect> {
        let top = self.words.iter().position(|&word| word != 0)? / self.stride();
        let bottom = self.words.iter().rposition(|&word| word != 0)? / self.stride();
        let mut shadow = vec![0; self.stride()];
        for row in self.rows().take(bottom + 1).skip(top) {
            iter::zip(&mut shadow, row).for_each(|(shadow, word)| *shadow |= word);
        }
        let first = shadow.iter().position(|&word| word != 0)?;
        let last = shadow.iter().rposition(|&word| word != 0)?;
        let left = first as u32 * 64 + shadow[first].trailing_zeros();
        let right = last as u32 * 64 + shadow[last].ilog2();
        Some(Rect::new(left, top as u32, right - left + 1, (bottom - top + 1) as u32))
    }

    /// A copy of a rectangle. Whatever part of it lies outside is dead.
    pub fn crop(&self, rect: Rect) -> Bitmap {
        let mut part = Bitmap::new(rect.width, rect.height);
        part.paste(self, -i64::from(rect.x), -i64::from(rect.y));
        part
    }

    /// Adds the live cells of `source`, with its top-left at `x`, `y`. Those that fall outside are dropped.
    pub fn paste(&mut self, source: &Bitmap, x: i64, y: i64) {
        let columns = overlap(x, source.width, self.width);
        let rows = overlap(y, source.height, self.height);
        if columns.is_empty() {
            return;
        }
        let stride = self.stride();
        let mask = self.last_word_mask();
        let words = columns.start as usize / 64..columns.end.div_ceil(64) as usize;
        let from = words.start as i64 * 64 - x;
        for row in rows {
            let source = source.row((i64::from(row) - y) as u32);
            let target = &mut self.words[row as usize * stride..][..stride];
            if from % 64 == 0 {
                iter::zip(&mut target[words.clone()], &source[from as usize / 64..]).for_each(|(to, word)| *to |= word);
            } else {
                iter::zip(&mut target[words.clone()], 0..).for_each(|(to, n)| *to |= word_at(source, from + n * 64));
            }
            target[stride - 1] &= mask;
        }
    }

    /// As [`paste`](Self::paste), for a source that is one word wide.
    pub(crate) fn paste_strip(&mut self, source: &[u64], x: i64, y: i64) {
        let columns = overlap(x, 64, self.width);
        let rows = overlap(y, source.len() as u32, self.height);
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        let stride = self.stride();
        let mask = self.last_word_mask();
        let source = &source[(i64::from(rows.start) - y) as usize..][..rows.len()];
        for word in columns.start as usize / 64..columns.end.div_ceil(64) as usize {
            let mask = if word == stride - 1 { mask } else { u64::MAX };
            let shift = x - word as i64 * 64;
            let up = shift.max(0);
            let down = (-shift).max(0);
            let first = rows.start as usize * stride + word;
            for (row, cells) in source.iter().enumerate() {
                self.words[first + row * stride] |= cells << up >> down & mask;
            }
        }
    }

    /// Flips every cell that is alive in `other`, with their top-left corners together.
    pub fn xor(&mut self, other: &Bitmap) {
        if (self.width, self.height) == (other.width, other.height) {
            iter::zip(&mut self.words, &other.words).for_each(|(word, other)| *word ^= other);
        } else {
            self.xor(&other.crop(Rect::new(0, 0, self.width, self.height)));
        }
    }

    /// The checksum of these cells in a world where their top-left is `x`, `y`. `x` must be a multiple of 32.
    pub fn checksum(&self, x: u32, y: u32) -> u32 {
        Kernel::default().vectorize(
            #[inline(always)]
            || {
                let mut sum = 0u32;
                for (number, row) in self.rows().enumerate() {
                    let y = y.wrapping_add(number as u32);
                    for (column, &word) in row.iter().enumerate() {
                        sum = sum.wrapping_add(checksum::of_word(word, x.wrapping_add(column as u32 * 64), y));
                    }
                }
                sum
            },
        )
    }

    fn rows(&self) -> impl Iterator<Item = &[u64]> {
        self.words.chunks_exact(self.stride().max(1))
    }

    #[inline]
    fn stride(&self) -> usize {
        self.width.div_ceil(64) as usize
    }

    fn last_word_mask(&self) -> u64 {
        u64::MAX >> (self.width.wrapping_neg() % 64)
    }

    #[inline]
    fn index(&self, x: u32, y: u32) -> Option<usize> {
        (x < self.width && y < self.height).then(|| y as usize * self.stride() + x as usize / 64)
    }
}

impl fmt::Debug for Bitmap {
    /// Draws the top-left corner, which for most patterns is all of it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bitmap {}×{}, {} alive", self.width, self.height, self.population())?;
        (0..self.height.min(40)).try_for_each(|y| {
            let row: String = (0..self.width.min(100)).map(|x| if self.get(x, y) { 'O' } else { '.' }).collect();
            write!(f, "\n{row}")
        })
    }
}

fn word_count(width: u32, height: u32) -> usize {
    width.div_ceil(64) as usize * height as usize
}

/// The part of `start..start + length` that lies in `0..limit`.
pub(crate) fn overlap(start: i64, length: u32, limit: u32) -> std::ops::Range<u32> {
    let clamp = |position: i64| position.clamp(0, limit.into()) as u32;
    clamp(start)..clamp(start.saturating_add(length.into()))
}

/// The 64 cells of a row from `x` rightwards. Those outside the row are dead.
#[inline]
pub(crate) fn word_at(row: &[u64], x: i64) -> u64 {
    let word =
        |index: i64| usize::try_from(index).ok().and_then(|index| row.get(index)).map_or(0, |&word| u128::from(word));
    ((word(x >> 6) | word((x >> 6) + 1) << 64) >> (x & 63)) as u64
}

/// The positions of a word's set bits, from the lowest.
#[inline]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit)
    })
}

//! Where readers put the cells that they find. Empty space costs nothing, and every addition is held to the limits.

use super::pattern::Word;
use super::{Limits, Pattern, ReadError, cause};
use crate::Rect;

/// A pattern in the making. Cells may come in any order, but row by row is cheapest.
pub(super) struct Canvas {
    limits: Limits,
    words: Vec<Word>,
    /// One past the last live column and row.
    reach: (u64, u64),
}

impl Canvas {
    pub fn new(limits: &Limits) -> Canvas {
        Canvas { limits: *limits, words: Vec::new(), reach: (0, 0) }
    }

    pub fn add_cell(&mut self, x: u64, y: u64) -> Result<(), ReadError> {
        self.add_cells(x, y, 1)
    }

    /// Adds the cells of a mask whose lowest bit is at `x`.
    #[inline]
    pub fn add_cells(&mut self, x: u64, y: u64, cells: u64) -> Result<(), ReadError> {
        let Some(last) = cells.checked_ilog2() else { return Ok(()) };
        self.grow(x.saturating_add(u64::from(last) + 1), y)?;
        let start = x - x % 64;
        let shifted = u128::from(cells) << (x % 64);
        self.push(Word { y: y as u32, x: start as u32, cells: shifted as u64 })?;
        self.push(Word { y: y as u32, x: start as u32 + 64, cells: (shifted >> 64) as u64 })
    }

    /// Adds `length` cells from `x` rightwards.
    pub fn add_run(&mut self, x: u64, y: u64, length: u64) -> Result<(), ReadError> {
        let end = x.saturating_add(length);
        self.grow(end, y)?;
        self.check_room((length / 64) as usize)?;
        for start in (x..end).step_by(64) {
            let cells = (end - start).min(64);
            self.add_cells(start, y, u64::MAX >> (64 - cells))?;
        }
        Ok(())
    }

    /// The pattern, which is at least `width`×`height`: blank margins count, as far as the limits allow.
    pub fn finish(mut self, width: u64, height: u64) -> Pattern {
        if !self.words.is_sorted_by_key(Word::place) {
            self.words.sort_unstable_by_key(Word::place);
            self.words.dedup_by(|next, kept| {
                let same = next.place() == kept.place();
                if same {
                    kept.cells |= next.cells;
                }
                same
            });
        }
        let padded = (width.max(self.reach.0), height.max(self.reach.1));
        let (width, height) = if self.limits.check_size(padded.0, padded.1).is_ok() { padded } else { self.reach };
        let left = self.words.iter().map(|word| word.x + word.cells.trailing_zeros()).min();
        let live_box = left.zip(self.words.first()).map(|(left, &Word { y: top, .. })| {
            Rect::new(left, top, self.reach.0 as u32 - left, self.reach.1 as u32 - top)
        });
        Pattern { words: self.words, width, height, live_box, ..Pattern::default() }
    }

    #[inline]
    fn grow(&mut self, width: u64, y: u64) -> Result<(), ReadError> {
        self.reach = (self.reach.0.max(width), self.reach.1.max(y.saturating_add(1)));
        self.limits.check_size(self.reach.0, self.reach.1)
    }

    #[inline]
    fn check_room(&self, words: usize) -> Result<(), ReadError> {
        if self.words.len() + words <= self.limits.max_words {
            return Ok(());
        }
        let megabytes = self.limits.max_words * size_of::<Word>() / 1_000_000;
        Err(ReadError::new(cause::TOO_MANY_CELLS).with("limit", megabytes))
    }

    #[inline]
    fn push(&mut self, word: Word) -> Result<(), ReadError> {
        match self.words.last_mut() {
            _ if word.cells == 0 => {}
            Some(last) if last.place() == word.place() => last.cells |= word.cells,
            _ => {
                self.check_room(1)?;
                self.words.push(word);
            }
        }
        Ok(())
    }
}

/// A pattern from cells anywhere on the plane, with its origin and position at their top-left.
///
/// `visit` is called twice, so that the size is known, and checked, before any cell is stored.
pub(super) fn from_coordinates(
    limits: &Limits,
    visit: impl Fn(&mut dyn FnMut(i64, i64) -> Result<(), ReadError>) -> Result<(), ReadError>,
) -> Result<Pattern, ReadError> {
    let (mut left, mut top, mut right, mut bottom) = (i64::MAX, i64::MAX, i64::MIN, i64::MIN);
    visit(&mut |x, y| {
        (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), bottom.max(y));
        limits.check_size(right.abs_diff(left).saturating_add(1), bottom.abs_diff(top).saturating_add(1))
    })?;
    let mut canvas = Canvas::new(limits);
    visit(&mut |x, y| canvas.add_cell(x.abs_diff(left), y.abs_diff(top)))?;
    Ok(Pattern { position: (left <= right).then_some((left, top)), ..canvas.finish(0, 0) })
}

impl Pattern {
    /// The pattern of some cells of the plane, in any order. `cells` is called twice, and must give the same ones.
    pub fn from_cells<I: Iterator<Item = (i64, i64)>>(cells: impl Fn() -> I) -> Result<Pattern, ReadError> {
        let limits = Limits { max_words: usize::MAX, ..Limits::default() };
        from_coordinates(&limits, |add| cells().try_for_each(|(x, y)| add(x, y)))
    }
}

//! Where readers put the cells that they find. Empty space costs nothing, and every addition is held to the limits.

use super::dying_words::DyingWord;
use super::pattern::Word;
use super::{Limits, Pattern, ReadError, cause};
use crate::Rect;

/// What a word of dying cells counts as, in words of live ones.
const DYING_WORD: usize = size_of::<DyingWord>().div_ceil(size_of::<Word>());

/// A pattern in the making. Cells may come in any order, but row by row is cheapest.
pub(super) struct Canvas {
    limits: Limits,
    words: Vec<Word>,
    dying: Vec<DyingWord>,
    /// One past the last column and row that hold a cell.
    reach: (u64, u64),
}

impl Canvas {
    pub fn new(limits: &Limits) -> Canvas {
        Canvas { limits: *limits, words: Vec::new(), dying: Vec::new(), reach: (0, 0) }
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

    /// Adds the binary digits of `age` to the cells of a mask whose lowest bit is at `x`.
    pub fn add_dying(&mut self, x: u64, y: u64, cells: u64, age: u8) -> Result<(), ReadError> {
        let Some(last) = cells.checked_ilog2() else { return Ok(()) };
        self.grow(x.saturating_add(u64::from(last) + 1), y)?;
        let start = (x - x % 64) as u32;
        let shifted = u128::from(cells) << (x % 64);
        for (x, cells) in [(start, shifted as u64), (start + 64, (shifted >> 64) as u64)] {
            let word = DyingWord::new(x, y as u32, cells, age);
            match self.dying.last_mut() {
                _ if cells == 0 => {}
                Some(last) if last.place() == word.place() => last.merge(&word),
                _ => {
                    self.check_room(DYING_WORD)?;
                    self.dying.push(word);
                }
            }
        }
        Ok(())
    }

    /// Adds `length` cells from `x` rightwards, in a state: 0 is dead, 1 alive, and any other dying.
    pub fn add_run(&mut self, x: u64, y: u64, length: u64, state: u8) -> Result<(), ReadError> {
        if state == 0 {
            return Ok(());
        }
        let end = x.saturating_add(length);
        self.grow(end, y)?;
        self.check_room((length / 64) as usize)?;
        for start in (x..end).step_by(64) {
            let cells = u64::MAX >> (64 - (end - start).min(64));
            if state == 1 { self.add_cells(start, y, cells)? } else { self.add_dying(start, y, cells, state - 1)? }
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
        self.dying.sort_by_key(DyingWord::place);
        self.dying.dedup_by(|next, kept| {
            let same = next.place() == kept.place();
            if same {
                kept.merge(next);
            }
            same
        });
        let padded = (width.max(self.reach.0), height.max(self.reach.1));
        let (width, height) = if self.limits.check_size(padded.0, padded.1).is_ok() { padded } else { self.reach };
        let dying = self.dying.iter().map(|word| Word { y: word.y, x: word.x, cells: word.cells() });
        let corners =
            self.words.iter().copied().chain(dying).map(|word| (word.x + word.cells.trailing_zeros(), word.y));
        let live_box = corners
            .reduce(|(left, top), (x, y)| (left.min(x), top.min(y)))
            .map(|(left, top)| Rect::new(left, top, self.reach.0 as u32 - left, self.reach.1 as u32 - top));
        Pattern { words: self.words, dying: self.dying, width, height, live_box, ..Pattern::default() }
    }

    #[inline]
    fn grow(&mut self, width: u64, y: u64) -> Result<(), ReadError> {
        self.reach = (self.reach.0.max(width), self.reach.1.max(y.saturating_add(1)));
        self.limits.check_size(self.reach.0, self.reach.1)
    }

    #[inline]
    fn check_room(&self, words: usize) -> Result<(), ReadError> {
        if self.words.len() + self.dying.len() * DYING_WORD + words <= self.limits.max_words {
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

/// A pattern from live cells anywhere on the plane, with its origin and position at their top-left.
///
/// `visit` is called twice, so that the size is known, and checked, before any cell is stored.
pub(super) fn from_coordinates(
    limits: &Limits,
    visit: impl Fn(&mut dyn FnMut(i64, i64) -> Result<(), ReadError>) -> Result<(), ReadError>,
) -> Result<Pattern, ReadError> {
    from_states(limits, |add| visit(&mut |x, y| add(x, y, 1)))
}

/// The same from cells that each have a state.
fn from_states(
    limits: &Limits,
    visit: impl Fn(&mut dyn FnMut(i64, i64, u8) -> Result<(), ReadError>) -> Result<(), ReadError>,
) -> Result<Pattern, ReadError> {
    let (mut left, mut top, mut right, mut bottom) = (i64::MAX, i64::MAX, i64::MIN, i64::MIN);
    visit(&mut |x, y, _| {
        (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), bottom.max(y));
        limits.check_size(right.abs_diff(left).saturating_add(1), bottom.abs_diff(top).saturating_add(1))
    })?;
    let mut canvas = Canvas::new(limits);
    visit(&mut |x, y, state| match state {
        1 => canvas.add_cell(x.abs_diff(left), y.abs_diff(top)),
        _ => canvas.add_run(x.abs_diff(left), y.abs_diff(top), 1, state),
    })?;
    Ok(Pattern { position: (left <= right).then_some((left, top)), ..canvas.finish(0, 0) })
}

impl Pattern {
    /// The pattern of some cells of the plane, in any order. `cells` is called twice, and must give the same ones.
    pub fn from_cells<I: Iterator<Item = (i64, i64)>>(cells: impl Fn() -> I) -> Result<Pattern, ReadError> {
        Pattern::from_states(|| cells().map(|(x, y)| (x, y, 1)))
    }

    /// The same for cells that each have a state: 1 if it is alive, and more if it is dying. None may come twice.
    pub fn from_states<I: Iterator<Item = (i64, i64, u8)>>(cells: impl Fn() -> I) -> Result<Pattern, ReadError> {
        let limits = Limits { max_words: usize::MAX, ..Limits::default() };
        from_states(&limits, |add| cells().try_for_each(|(x, y, state)| add(x, y, state)))
    }
}

//! Rows that are written as runs, each a count and a symbol, as in MCell and dblife.

use crate::format::canvas::Canvas;
use crate::format::limits::LONGEST_SIDE;
use crate::format::{Limits, Pattern, ReadError, cause};

/// Draws runs from left to right, row after row.
pub(super) struct Runs {
    canvas: Canvas,
    x: u64,
    y: u64,
    /// The digits read since the last symbol; 0 if there are none.
    count: u64,
}

impl Runs {
    pub fn new(limits: &Limits) -> Runs {
        Runs { canvas: Canvas::new(limits), x: 0, y: 0, count: 0 }
    }

    pub fn add_digit(&mut self, digit: u8) -> Result<(), ReadError> {
        self.count = self.count * 10 + u64::from(digit - b'0');
        if self.count > LONGEST_SIDE {
            return Err(ReadError::new(cause::TOO_LONG_RUN).with("limit", LONGEST_SIDE));
        }
        Ok(())
    }

    /// Adds as many cells as the count says: dead ones for state 0.
    pub fn add_cells(&mut self, state: u8) -> Result<(), ReadError> {
        let length = self.take_count();
        self.x += length;
        self.canvas.add_run(self.x - length, self.y, length, state)
    }

    /// Ends as many rows as the count says.
    pub fn end_rows(&mut self) {
        self.y += self.take_count();
        self.x = 0;
    }

    /// Refuses a count that no symbol follows.
    pub fn check_end(&self) -> Result<(), ReadError> {
        if self.count == 0 { Ok(()) } else { Err(ReadError::new(cause::RLE_COUNT_ALONE).with("count", self.count)) }
    }

    pub fn finish(self) -> Pattern {
        self.canvas.finish(0, 0)
    }

    fn take_count(&mut self) -> u64 {
        std::mem::take(&mut self.count).max(1)
    }
}

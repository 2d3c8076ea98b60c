//! What the reader passed over or had to assume.

use std::fmt;

use serde_json::{Map, Value};

use super::cause::{Cause, causes};
use super::message::{Message, excerpt};

causes! {
    TEXT_PASSED_OVER "text_passed_over" "the text on line {line} was passed over: `{text}`"
    FIRST_BLOCK_ONLY "first_block_only" "only the first block of code was read"
    FIRST_PATTERN_ONLY "first_pattern_only" "only the first pattern was read; line {line} has another"
    RLE_UNKNOWN_FIELD "rle_unknown_field" "the header's field `{text}` is not known, and was passed over"
    RLE_NOT_CLOSED "rle_not_closed" "there is no closing `!`, so the pattern may have been cut short"
    RLE_LARGER "rle_larger" "the header says {stated_width}×{stated_height}, but the cells take {width}×{height}"
    SPACES_DEAD "spaces_dead" "the spaces in the picture were read as dead cells"
    BLANK_LINE_DEAD "blank_line_dead" "line {line} is blank, and was read as a row of dead cells"
    BLANK_LINE_PASSED_OVER "blank_line_passed_over" "line {line} is blank, and was passed over"
    MARKS_DROPPED "marks_dropped" "this {family} pattern was read in {rule}: odd states are alive, and its marks are not kept"
    SCRIPT_NOT_RUN "script_not_run" "its LifeViewer script changes cells with `{text}`, and scripts are not run here"
    POSITION_IGNORED "position_ignored" "its `#CXRLE` position {x},{y} was ignored, and the pattern was centred"
    DYING_DROPPED "dying_dropped" "the format {format} has no dying cells, so they were left out: RLE keeps them"
}

/// Something in a file that was passed over or had to be assumed. It displays as a sentence for the user.
///
/// A program can word it in another language from its [`cause`](Self::cause) and [`values`](Self::values).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(Message);

impl Warning {
    /// Every word that [`cause`](Self::cause) gives. Later releases add more.
    pub const CAUSES: &[&str] = WORDS;

    pub(super) fn new(cause: Cause) -> Warning {
        Warning(Message::new(cause))
    }

    pub(super) fn with(mut self, name: &str, value: impl Into<Value>) -> Warning {
        self.0.add(name, value);
        self
    }

    /// Names the piece of the file that it is about.
    pub(super) fn quoting(self, text: &str) -> Warning {
        self.with("text", excerpt(text))
    }

    /// A word for the cause that never changes, such as `rle_not_closed`.
    pub fn cause(&self) -> &'static str {
        self.0.cause.word
    }

    /// The numbers and texts that the sentence has in it, by name.
    pub fn values(&self) -> Map<String, Value> {
        self.0.values.clone()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

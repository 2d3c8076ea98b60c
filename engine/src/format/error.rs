//! Why a file was refused.

use std::fmt;

use serde_json::{Map, Value};

use super::cause::{self, Cause};
use super::message::{Message, excerpt};
use crate::RuleError;

/// Why a file was refused. It displays as the line, where one is to blame, and the cause.
///
/// A program can word it in another language from its [`cause`](Self::cause) and [`values`](Self::values).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError(Box<Message>);

impl ReadError {
    /// Every word that [`cause`](Self::cause) gives, beside those of [`RuleError::CAUSES`]. Later releases add more.
    pub const CAUSES: &[&str] = cause::WORDS;

    #[cold]
    pub(super) fn new(cause: Cause) -> ReadError {
        ReadError(Box::new(Message::new(cause)))
    }

    #[cold]
    pub(super) fn of_rule(text: &str, error: &RuleError) -> ReadError {
        let cause = Cause { word: error.cause(), sentence: "rule `{text}`: {why}" };
        ReadError(Box::new(Message { cause, values: error.values() })).quoting(text).with("why", error.to_string())
    }

    /// Adds a value, unless it has one of that name.
    #[cold]
    pub(super) fn with(mut self, name: &str, value: impl Into<Value>) -> ReadError {
        self.0.add(name, value);
        self
    }

    /// Names the piece of the file that is to blame.
    pub(super) fn quoting(self, text: &str) -> ReadError {
        self.with("text", excerpt(text))
    }

    pub(super) fn with_size(self, width: u64, height: u64) -> ReadError {
        self.with("width", width).with("height", height)
    }

    pub(super) fn on_line(self, number: usize) -> ReadError {
        self.with("line", number)
    }

    /// Whether the file is past a limit, as opposed to damaged or unsupported.
    pub fn is_too_large(&self) -> bool {
        self.cause().starts_with("too_")
    }

    /// A word for the cause that never changes, such as `rle_character`.
    pub fn cause(&self) -> &'static str {
        self.0.cause.word
    }

    /// The numbers and texts that the message has in it, by name: `line`, `column`, `text`, `limit` and others.
    pub fn values(&self) -> Map<String, Value> {
        self.0.values.clone()
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(number) = self.0.values.get("line") {
            write!(f, "line {number}: ")?;
        }
        if self.is_too_large() {
            f.write_str("the pattern is too large: ")?;
        }
        self.0.fmt(f)
    }
}

impl std::error::Error for ReadError {}

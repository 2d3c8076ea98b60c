//! Why a file was refused.

use std::fmt;

/// Why a file was refused. It displays as the line, where one is to blame, and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    cause: String,
    line: Option<usize>,
    too_large: bool,
}

impl ReadError {
    #[cold]
    pub(super) fn new(cause: impl Into<String>) -> ReadError {
        ReadError(Box::new(Details { cause: cause.into(), line: None, too_large: false }))
    }

    #[cold]
    pub(super) fn too_large(why: impl fmt::Display) -> ReadError {
        let mut error = ReadError::new(format!("the pattern is too large: {why}"));
        error.0.too_large = true;
        error
    }

    pub(super) fn on_line(mut self, number: usize) -> ReadError {
        self.0.line.get_or_insert(number);
        self
    }

    /// Whether the file is past a limit, as opposed to damaged or unsupported.
    pub fn is_too_large(&self) -> bool {
        self.0.too_large
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(number) = self.0.line {
            write!(f, "line {number}: ")?;
        }
        f.write_str(&self.0.cause)
    }
}

impl std::error::Error for ReadError {}

/// A piece of a file, made short and harmless enough for a message.
pub(super) fn quote(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { '\u{FFFD}' } else { c });
    let start: String = chars.by_ref().take(40).collect();
    format!("`{start}{}`", if chars.next().is_some() { "…" } else { "" })
}

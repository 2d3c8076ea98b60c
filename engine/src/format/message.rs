//! A cause with its values: what both a refusal and a warning are made of.

use std::fmt;

use serde_json::{Map, Value};

use super::cause::Cause;

/// It displays as the cause's sentence, with the values filled in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Message {
    pub cause: Cause,
    pub values: Map<String, Value>,
}

impl Message {
    pub fn new(cause: Cause) -> Message {
        Message { cause, values: Map::new() }
    }

    /// Adds a value, unless it has one of that name.
    pub fn add(&mut self, name: &str, value: impl Into<Value>) {
        self.values.entry(name).or_insert(value.into());
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Words and names take turns between the braces.
        for (position, part) in self.cause.sentence.split(['{', '}']).enumerate() {
            match self.values.get(part).filter(|_| position % 2 == 1) {
                Some(Value::String(text)) => f.write_str(text)?,
                Some(number) => write!(f, "{number}")?,
                None => f.write_str(part)?,
            }
        }
        Ok(())
    }
}

/// A piece of a file, made short and harmless enough for a message.
pub(super) fn excerpt(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { '\u{FFFD}' } else { c });
    let start: String = chars.by_ref().take(40).collect();
    if chars.next().is_some() { start + "…" } else { start }
}

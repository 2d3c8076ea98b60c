//! Life 1.05: blocks of `.` and `*`, each at the position of its `#P` line.

use super::lines::{Line, Lines, after_word, is_comment, parse_pair};
use super::metadata::Metadata;
use super::plaintext;
use crate::format::canvas::from_coordinates;
use crate::format::{Limits, Pattern, ReadError, cause};

/// What follows `#P`, if the line starts a block.
pub(super) fn block_position(line: &str) -> Option<&str> {
    after_word(line, "#P").filter(|rest| !rest.starts_with(char::is_alphabetic)).map(str::trim_ascii)
}

pub(super) fn read(text: Lines, metadata: &mut Metadata, limits: &Limits) -> Result<Pattern, ReadError> {
    for comment in text.filter(|line| is_comment(line.text)) {
        metadata.read(comment)?;
    }
    from_coordinates(limits, |add| {
        let mut left = 0;
        let mut y = 0;
        // An empty row is a lone `.`; as in Golly, a blank line is no row.
        for line in text.map(Line::trim).filter(|line| !line.text.is_empty()) {
            if let Some(position) = block_position(line.text) {
                let position = if position.is_empty() { Some((0, 0)) } else { parse_pair(position) };
                (left, y) = position.ok_or_else(|| line.error(cause::BAD_POSITION).with("example", "#P -3 4"))?;
            } else if !is_comment(line.text) {
                let too_far = || ReadError::new(cause::TOO_FAR);
                for (at, c) in line.text.char_indices() {
                    match c {
                        '.' => {}
                        '*' | 'O' | 'o' => add(left.checked_add(at as i64).ok_or_else(too_far)?, y)?,
                        _ => return Err(plaintext::stray(Line { text: &line.text[at..], ..line })),
                    }
                }
                y = y.checked_add(1).ok_or_else(too_far)?;
            }
        }
        Ok(())
    })
}

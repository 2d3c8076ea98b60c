//! Life 1.06: a line of `x y` for each live cell.

use super::life105;
use super::lines::{Line, Lines, is_comment, parse_pair};
use super::metadata::Metadata;
use crate::format::canvas::from_coordinates;
use crate::format::limits::parse_size;
use crate::format::{Limits, Pattern, ReadError, cause};

pub(super) fn read(text: Lines, metadata: &mut Metadata, limits: &Limits) -> Result<Pattern, ReadError> {
    for line in text.map(Line::trim).filter(|line| is_comment(line.text)) {
        if life105::block_position(line.text).is_some() {
            return Err(line.error(cause::BLOCK_AFTER_COORDINATES));
        }
        metadata.read(line)?;
    }
    from_coordinates(limits, |add| {
        text.content().try_for_each(|line| {
            let (x, y) = parse_pair(line.text).ok_or_else(|| not_a_cell(line))?;
            add(x, y).map_err(|error| error.on_line(line.number))
        })
    })
}

fn not_a_cell(line: Line) -> ReadError {
    let is_huge = |word: &str| parse_size(word.trim_start_matches('-')).is_some_and(|n| i64::try_from(n).is_err());
    if line.text.split_ascii_whitespace().any(is_huge) {
        return line.error(cause::TOO_FAR);
    }
    line.error(cause::COORDINATES).quoting(line.text)
}

//! David Bell's dblife: a picture of `.` and `O` in which a count repeats a symbol, under a line such as `5k10h@!`.

use super::detect::LONGEST_PREAMBLE;
use super::lines::{Line, Lines, is_comment};
use super::metadata::Metadata;
use super::plaintext;
use super::runs::Runs;
use crate::format::{Limits, Pattern, ReadError};

/// Whether a line moves dblife's cursor to where the picture starts.
fn is_command(line: &str) -> bool {
    let moves = line.strip_suffix("@!");
    moves.is_some_and(|moves| moves.bytes().all(|byte| byte.is_ascii_digit() || b"hjkl".contains(&byte)))
}

/// Whether the first line is such a command, or the first of rows that have counts and yet are no RLE.
pub(super) fn starts_at(text: Lines, follows_comment: bool) -> bool {
    let rows = || text.content().take(LONGEST_PREAMBLE).map(|line| line.text);
    let is_row = |row: &str| row.bytes().all(|byte| byte.is_ascii_digit() || b".O".contains(&byte));
    let has_count = |row: &str| row.as_bytes().windows(2).any(|pair| matches!(pair, [b'2'..=b'9', _] | [b'1', b'0']));
    rows().next().is_some_and(is_command)
        || follows_comment && rows().all(is_row) && rows().any(has_count) && rows().any(|row| row.contains('O'))
}

pub(super) fn read(text: Lines, metadata: &mut Metadata, limits: &Limits) -> Result<Pattern, ReadError> {
    let mut runs = Runs::new(limits);
    for line in text.map(Line::trim).skip_while(|line| is_command(line.text)) {
        if is_comment(line.text) {
            metadata.read(line)?;
        } else {
            read_row(line, &mut runs).map_err(|error| error.on_line(line.number))?;
        }
    }
    Ok(runs.finish())
}

fn read_row(row: Line, runs: &mut Runs) -> Result<(), ReadError> {
    for (at, byte) in row.text.bytes().enumerate() {
        match byte {
            b'0'..=b'9' => runs.add_digit(byte)?,
            b'.' => runs.add_cells(0)?,
            b'O' | b'o' | b'*' => runs.add_cells(1)?,
            _ => return Err(plaintext::stray(Line { text: &row.text[at..], ..row })),
        }
    }
    runs.check_end()?;
    runs.end_rows();
    Ok(())
}

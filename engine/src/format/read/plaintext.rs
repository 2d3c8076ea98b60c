//! Plaintext, and pictures as people type them: `.O.` or `.*.`, ` # `, `010`, `. X .`.

use super::lines::{Line, Lines, is_comment};
use super::metadata::Metadata;
use crate::format::canvas::Canvas;
use crate::format::{Limits, Pattern, ReadError, Warning, cause, warning};

/// Whether a symbol stands for a live cell or a dead one, if for either.
pub(super) fn symbol(c: char) -> Option<bool> {
    match c {
        'O' | 'o' | '*' | 'X' | 'x' | '#' | '@' | '1' | '█' | '■' | '●' => Some(true),
        '.' | '-' | '_' | '0' | '·' | '□' => Some(false),
        _ => None,
    }
}

pub(super) fn is_row(line: &str) -> bool {
    line.chars().all(|c| c == ' ' || symbol(c).is_some())
}

/// Whether a line that starts like a comment could be a row drawn with `#`.
pub(super) fn is_hash_row(line: &str) -> bool {
    line.starts_with('#') && line.chars().all(|c| matches!(c, '#' | ' ') || symbol(c) == Some(false))
}

pub(super) fn read(text: Lines, metadata: &mut Metadata, limits: &Limits) -> Result<Pattern, ReadError> {
    // A line that starts with `#` is a row only in a picture that is drawn with them.
    let has_live_cells = text.content().any(|line| line.text.contains(|c| symbol(c) == Some(true)));
    let drawn_with_hashes = text.content().any(|line| line.text.contains('#'))
        || !has_live_cells && text.map(Line::trim).any(|line| is_hash_row(line.text));
    let is_row = |line: &Line| !is_comment(line.text) || drawn_with_hashes && line.trim().text.starts_with('#');
    for comment in text.filter(|line| !is_row(line)) {
        metadata.read(comment)?;
    }
    let rows = text.filter(is_row).map(|line| Line { text: line.text.trim_ascii_end(), ..line });
    let layout = Layout::of(rows.clone().filter(|row| !row.text.is_empty()))?;
    if let Layout::Dead { indentation } = layout
        && rows.clone().any(|row| row.text.get(indentation..).is_some_and(|cells| cells.contains(' ')))
    {
        metadata.warn(Warning::new(warning::SPACES_DEAD));
    }
    let mut canvas = Canvas::new(limits);
    let (mut width, mut height) = (0, 0);
    for (row, y) in rows.zip(0..).filter(|(row, _)| !row.text.is_empty()) {
        for (c, x) in layout.symbols(row).zip(0..) {
            if symbol(c) == Some(true) {
                canvas.add_cell(x, y).map_err(|error| error.on_line(row.number))?;
            }
            width = width.max(x + 1);
        }
        height = y + 1;
    }
    Ok(canvas.finish(width, height))
}

/// What the spaces in a picture mean.
#[derive(Clone, Copy)]
enum Layout {
    /// There is no other symbol for a dead cell, so they are dead cells, after an indentation common to all rows.
    Dead { indentation: usize },
    /// They only indent.
    Indentation,
    /// They also stand between the cells.
    Gaps,
}

impl Layout {
    /// Checks every symbol, and refuses a picture that could be read in two ways.
    fn of<'a>(rows: impl Iterator<Item = Line<'a>> + Clone) -> Result<Layout, ReadError> {
        let dead = dead_symbol(rows.clone())?;
        let indentation = |row: Line| row.text.len() - row.text.trim_ascii_start().len();
        let uneven = |row: Line| row.error(cause::PICTURE_SPACES);
        if dead.is_none() {
            let indentation = rows.clone().map(indentation).min().unwrap_or(0);
            let tabbed = rows.clone().find(|row| row.text[indentation..].contains('\t'));
            return tabbed.map_or(Ok(Layout::Dead { indentation }), |row| Err(uneven(row)));
        }
        // A selection often starts after the first row's indentation.
        let usual = match (rows.clone().next(), rows.clone().nth(1)) {
            (Some(first), Some(second)) if indentation(first) == 0 && first.text.len() != second.text.len() => {
                Some(indentation(second))
            }
            (first, _) => first.map(indentation),
        };
        let length = |row: Line| row.text.trim_ascii_start().chars().count();
        let first_length = rows.clone().next().map(length);
        let is_rectangle = rows.clone().all(|row| Some(length(row)) == first_length);
        if let Some(row) = rows.clone().skip(1).find(|&row| !is_rectangle && Some(indentation(row)) != usual) {
            return Err(uneven(row));
        }
        let has_gaps = |row: Line| row.trim().text.chars().enumerate().all(|(n, c)| (c == ' ') == (n % 2 == 1));
        match rows.clone().find(|row| row.trim().text.contains(' ')) {
            None => Ok(Layout::Indentation),
            Some(_) if rows.clone().all(has_gaps) => Ok(Layout::Gaps),
            Some(row) => Err(uneven(row)),
        }
    }

    fn symbols(self, row: Line<'_>) -> impl Iterator<Item = char> {
        match self {
            Layout::Dead { indentation } => row.text[indentation..].chars().step_by(1),
            Layout::Indentation => row.trim().text.chars().step_by(1),
            Layout::Gaps => row.trim().text.chars().step_by(2),
        }
    }
}

/// The one symbol that the picture has for a dead cell. With two, such as `.` and `0`, one might mean a live cell.
fn dead_symbol<'a>(rows: impl Iterator<Item = Line<'a>>) -> Result<Option<char>, ReadError> {
    let mut dead = None;
    for row in rows.map(Line::trim) {
        for (at, c) in row.text.char_indices().filter(|&(_, c)| c != ' ') {
            if symbol(c).is_none_or(|alive| !alive && *dead.get_or_insert(c) != c) {
                return Err(stray(Line { text: &row.text[at..], ..row }));
            }
        }
    }
    Ok(dead)
}

pub(super) fn stray(rest: Line) -> ReadError {
    rest.error(cause::PICTURE_CHARACTER).quoting(rest.text)
}

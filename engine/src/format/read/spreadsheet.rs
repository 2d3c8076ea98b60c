//! A grid of 0 and 1 saved from a spreadsheet, with commas, semicolons, tabs or spaces between the cells.

use super::lines::{Line, Lines, is_comment, parse_entry, parse_pair};
use super::metadata::Metadata;
use crate::format::canvas::Canvas;
use crate::format::{Limits, Pattern, ReadError, Warning, cause, warning};

/// In order of precedence: where semicolons separate, a comma is a decimal point.
const DELIMITERS: [char; 5] = [';', '\t', ',', '|', ' '];

/// Whether the first line is a row of a grid.
pub(super) fn starts_at(mut text: Lines) -> bool {
    let Some(first) = text.next() else { return false };
    match first.text.trim_ascii() {
        // A lone digit may also start a picture or a run count.
        "0" | "1" if !first.text.contains('\t') => {
            text.content().map(|line| line.text).find(|line| line.len() > 1).is_some_and(is_row)
        }
        // Between a title and the headings, an empty row is only spacing.
        _ if is_empty_row(first.text) => {
            let next = text.content().map(|line| line.text).find(|line| !is_empty_row(line));
            is_row(first.text) && next.is_none_or(|line| is_row(line) || !is_heading(line))
        }
        _ => is_row(first.text),
    }
}

fn is_empty_row(line: &str) -> bool {
    line.chars().all(|c| DELIMITERS.contains(&c) || c == '"')
}

/// Whether a line is numbers, or mostly so. The reader then names any that is not 0 or 1.
fn is_row(line: &str) -> bool {
    let Some(delimiter) = delimiter(line) else { return fields(line, ',').all(|field| parse_entry(field).is_some()) };
    let is_number = |field: &&str| field.is_empty() || field.parse::<f64>().is_ok() || parse_entry(field).is_some();
    let numbers = fields(line, delimiter).filter(is_number).count();
    let all = fields(line, delimiter).count();
    let has_cell = fields(line, delimiter).any(|field| parse_entry(field).is_some());
    numbers == all || delimiter != ' ' && has_cell && 2 * numbers >= all
}

/// Whether a line labels the columns, as in `A,B,C`, or gives their units, as in `(cm),[s],%`.
pub(super) fn is_heading(line: &str) -> bool {
    let is_label = |field: &str| {
        let word = field.trim_start_matches(['(', '[', '%', '°', '-', ']', ')']);
        word.is_empty() || word.starts_with(char::is_alphabetic)
    };
    delimiter(line).is_some_and(|delimiter| delimiter != ' ' && fields(line, delimiter).all(is_label))
        && !line.split(DELIMITERS).map(|field| field.trim_matches('"')).eq(["x", "y"])
}

pub(super) fn read(text: Lines, metadata: &mut Metadata, limits: &Limits) -> Result<Pattern, ReadError> {
    let rows = text.filter(|line| !is_comment(line.text));
    // A ragged row may have a single cell, and so no delimiter.
    let delimiter = rows.clone().find_map(|row| delimiter(row.text)).unwrap_or(',');
    refuse_possible_coordinates(text, delimiter)?;
    let is_blank = |row: &Line| row.text.trim_matches(' ').is_empty();
    let mut lengths = rows.clone().filter(|row| !is_blank(row)).map(|row| fields(row.text, delimiter).count());
    let is_rectangle = lengths.next().is_some_and(|first| lengths.all(|length| length == first));
    let has_zeros = rows.clone().any(|row| fields(row.text, delimiter).any(|field| parse_entry(field) == Some(false)));
    // Where every row spells out all its dead cells, a blank line is only spacing, and an empty field only padding.
    let blank_is_row = !(has_zeros && is_rectangle);
    if let Some(blank) = rows.clone().find(is_blank)
        && rows.clone().any(|row| row.number > blank.number && !is_blank(&row))
    {
        let fate = if blank_is_row { warning::BLANK_LINE_DEAD } else { warning::BLANK_LINE_PASSED_OVER };
        metadata.warn(Warning::new(fate).with("line", blank.number));
    }
    let mut canvas = Canvas::new(limits);
    let (mut width, mut height) = (0, 0);
    for (row, y) in rows.filter(|row| blank_is_row || !is_blank(row)).zip(0..).filter(|(row, _)| !is_blank(row)) {
        for (field, x) in fields(row.text, delimiter).zip(0..).filter(|(field, _)| !(has_zeros && field.is_empty())) {
            match parse_entry(field) {
                Some(true) => canvas.add_cell(x, y).map_err(|error| error.on_line(row.number))?,
                None if !field.is_empty() => return Err(bad_value(row, field, x)),
                _ => {}
            }
            (width, height) = (width.max(x + 1), y + 1);
        }
    }
    Ok(canvas.finish(width, height))
}

fn delimiter(line: &str) -> Option<char> {
    // Around the row, a tab is an empty cell only if nothing else separates the cells.
    let inner = line.trim_ascii();
    DELIMITERS.into_iter().find(|&c| inner.contains(c)).or_else(|| line.contains('\t').then_some('\t'))
}

fn fields(line: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let fields = line.split(delimiter).filter(move |field| delimiter != ' ' || !field.trim_ascii().is_empty());
    fields.map(|field| field.trim_ascii().trim_matches('"').trim_ascii())
}

/// `0 1` and `1 1` are two rows of a grid or two cells of Life 1.06. A repeated line settles it.
fn refuse_possible_coordinates(text: Lines, delimiter: char) -> Result<(), ReadError> {
    let pairs: Option<Vec<_>> = text.content().take(5).map(|line| parse_pair(line.text)).collect();
    match pairs {
        Some(pairs) if delimiter == ' ' && (1..pairs.len()).all(|n| !pairs[..n].contains(&pairs[n])) => {
            Err(ReadError::new(cause::SHEET_AMBIGUOUS))
        }
        _ => Ok(()),
    }
}

fn bad_value(row: Line, field: &str, x: u64) -> ReadError {
    let cause = if parse_pair(row.text).is_some() { cause::SHEET_COORDINATES } else { cause::SHEET_VALUE };
    row.error(cause).with("column", x + 1).quoting(field)
}

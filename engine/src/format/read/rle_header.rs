//! The header of an RLE file, `x = 3, y = 3, rule = B3/S23`, with its parts in any order, case and spacing.

use super::lines::{Line, Lines, after_word, split_while};
use super::matrix;
use super::metadata::Metadata;
use crate::format::limits::parse_size;
use crate::format::{ReadError, Warning, cause, warning};

const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];

/// The size that a header states. It is a hint: the cells have the last word.
#[derive(Clone, Copy, Default)]
pub(super) struct StatedSize {
    pub width: Option<u64>,
    pub height: Option<u64>,
}

/// Where a header starts in this line, which may be after some prose.
pub(super) fn find(line: &str) -> Option<usize> {
    let start = line.len() - line.trim_ascii_start().len();
    let is_field = |(key, _): (&str, &str)| is_known(key) && (key.len() > 1 || matrix::find(line).is_none());
    if split_key(&line[start..]).is_some_and(is_field) && line.contains('=') {
        return Some(start);
    }
    // Searching back from each `=` keeps this quick on a line of a million cells.
    line.match_indices('=').find_map(|(equals, _)| {
        let at = line[..equals].trim_ascii_end().strip_suffix(['x', 'X'])?.len();
        states_size(&line[at..]).then_some(at)
    })
}

/// Whether a field with a number is followed by `y =`.
fn states_size(text: &str) -> bool {
    let Some((_, value)) = split_key(text) else { return false };
    let (_, rest) = split_while(value, |c| c.is_ascii_digit());
    split_key(rest.trim_start_matches(SEPARATORS)).is_some_and(|(key, _)| key.eq_ignore_ascii_case("y"))
}

/// Whether the text, up to any `!`, holds nothing but counts and the letters of two-state RLE, and more than counts.
pub(super) fn starts_body(text: &str) -> bool {
    let body = text.split_inclusive('!').next().unwrap_or_default();
    body.bytes().all(|byte| byte.is_ascii_digit() || b"bo$!.AxyzBO \t".contains(&byte))
        && body.contains(['b', 'o', 'O', 'A', '$', '!'])
}

/// Reads the header, which may be missing or span several lines, and any comments. Returns the text from the first cell.
pub(super) fn read<'a>(text: Lines<'a>, metadata: &mut Metadata) -> Result<(StatedSize, Lines<'a>), ReadError> {
    let mut header = StatedSize::default();
    for (here, line) in text.bookmarked() {
        let mut rest = line.text.trim_start_matches(SEPARATORS);
        while let Some((key, value)) = split_key(rest) {
            rest = header.read_field(key, Line { text: value, ..line }, metadata)?.trim_start_matches(SEPARATORS);
        }
        if rest.starts_with('#') {
            metadata.read(Line { text: rest, ..line })?;
        } else if !rest.is_empty() {
            return Ok((header, here.after(line.text.len() - rest.len())));
        }
    }
    Ok((header, text.after(text.rest.len())))
}

impl StatedSize {
    /// Takes one value off the start of `line`, and returns the rest.
    fn read_field<'a>(&mut self, key: &str, line: Line<'a>, metadata: &mut Metadata) -> Result<&'a str, ReadError> {
        if after_word(key, "rule").is_some() {
            let (rule, rest) = line.text.split_at(rule_length(line.text));
            // In `:T64,485$bo!` the grid's height has run into the first count.
            let is_cut = rule.contains(':') && rule.ends_with(',') && rest.starts_with(|c: char| c.is_ascii_digit());
            let rule = rule.trim_matches(|c| SEPARATORS.contains(&c) || matches!(c, '"' | '\'' | '.'));
            if is_cut || rule.contains(['$', '!']) {
                return Err(line.error(cause::RLE_RULE_RUNS_ON));
            }
            if !rule.is_empty() {
                metadata.set_rule(Line { text: rule, ..line });
            }
            return Ok(rest);
        }
        let (value, rest) = split_while(line.text, |c| !SEPARATORS.contains(&c));
        if value.contains(['$', '!', '=', 'b', 'o']) && is_known(key) {
            return Err(line.error(cause::RLE_HEADER_NUMBER).with("key", key).quoting(value));
        }
        match key {
            "x" | "X" => self.width = parse_size(value),
            "y" | "Y" => self.height = parse_size(value),
            _ => metadata.warn(Warning::new(warning::RLE_UNKNOWN_FIELD).quoting(key)),
        }
        Ok(rest)
    }
}

fn is_known(key: &str) -> bool {
    ["x", "y", "rule"].iter().any(|known| key.eq_ignore_ascii_case(known))
}

/// Splits `key = rest`.
fn split_key(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = split_while(text, |c| c.is_ascii_alphabetic());
    if key.is_empty() {
        return None;
    }
    let rest = rest.trim_ascii_start();
    let value = rest.strip_prefix('=').or_else(|| rest.strip_prefix(':').filter(|_| is_known(key)))?;
    Some((key, value.trim_ascii_start()))
}

/// A rule may hold spaces and commas, so it runs until another field, a comment or the cells begin.
fn rule_length(text: &str) -> usize {
    let mut length = 0;
    for token in text.split_inclusive(SEPARATORS) {
        let is_cells = token.contains(['o', 'O', '$', '!']) && starts_body(token.trim_end_matches(SEPARATORS))
            || length > 0 && token.contains(['$', '!']);
        if is_cells || token.starts_with('#') || length > 0 && split_key(&text[length..]).is_some() {
            break;
        }
        length += token.len();
    }
    length
}

//! The header of an RLE file, `x = 3, y = 3, rule = B3/S23`, with its parts in any order, case and spacing.

use super::lines::{Line, Lines, after_word, parse_size, split_while};
use super::notes::Notes;
use super::{matrix, rle};
use crate::format::ReadError;
use crate::format::error::quote;

const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];

/// The size that a header states. It is a hint: the cells have the last word.
#[derive(Clone, Copy, Default)]
pub(super) struct Header {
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
    let is_size = |text: &str| {
        let (_, rest) = split_while(split_key(text)?.1, |c| c.is_ascii_digit());
        split_key(rest.trim_start_matches(SEPARATORS)).filter(|(key, _)| key.eq_ignore_ascii_case("y")).map(|_| ())
    };
    // Searching back from each `=` keeps this quick on a line of a million cells.
    line.match_indices('=').find_map(|(equals, _)| {
        let at = line[..equals].trim_ascii_end().strip_suffix(['x', 'X'])?.len();
        is_size(&line[at..]).map(|()| at)
    })
}

/// Reads the header, which may be missing or span several lines, and any comments. Returns the text from the first cell.
pub(super) fn read<'a>(text: Lines<'a>, notes: &mut Notes) -> Result<(Header, Lines<'a>), ReadError> {
    let mut header = Header::default();
    for (here, line) in text.bookmarked() {
        let mut rest = line.text.trim_start_matches(SEPARATORS);
        while let Some((key, value)) = split_key(rest) {
            rest = header.read_field(key, Line { text: value, ..line }, notes)?.trim_start_matches(SEPARATORS);
        }
        if rest.starts_with('#') {
            notes.read(Line { text: rest, ..line })?;
        } else if !rest.is_empty() {
            return Ok((header, here.after(line.text.len() - rest.len())));
        }
    }
    Ok((header, text.after(text.rest.len())))
}

impl Header {
    /// Takes one value off the start of `line`, and returns the rest.
    fn read_field<'a>(&mut self, key: &str, line: Line<'a>, notes: &mut Notes) -> Result<&'a str, ReadError> {
        if after_word(key, "rule").is_some() {
            let (rule, rest) = line.text.split_at(rule_length(line.text));
            // In `:T64,485$bo!` the grid's height has run into the first count.
            let is_cut = rule.contains(':') && rule.ends_with(',') && rest.starts_with(|c: char| c.is_ascii_digit());
            let rule = rule.trim_matches(|c| SEPARATORS.contains(&c) || matches!(c, '"' | '\'' | '.'));
            if is_cut || rule.contains(['$', '!']) {
                return Err(line.error("the rule and the cells have run together: put a line break between them"));
            }
            if !rule.is_empty() {
                notes.set_rule(Line { text: rule, ..line });
            }
            return Ok(rest);
        }
        let (value, rest) = split_while(line.text, |c| !SEPARATORS.contains(&c));
        if value.contains(['$', '!', '=', 'b', 'o']) && is_known(key) {
            return Err(line.error(format!("expected a number after `{key} =`, but found {}", quote(value))));
        }
        match key {
            "x" | "X" => self.width = parse_size(value),
            "y" | "Y" => self.height = parse_size(value),
            _ => notes.warn(format!("the header's field {} is not known, and was passed over", quote(key))),
        }
        Ok(rest)
    }
}

fn is_known(key: &str) -> bool {
    ["x", "y", "rule"].iter().any(|known| key.eq_ignore_ascii_case(known))
}

/// Splits `key = rest`.
fn split_key(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = Some(split_while(text, |c| c.is_ascii_alphabetic())).filter(|(key, _)| !key.is_empty())?;
    let rest = rest.trim_ascii_start();
    let value = rest.strip_prefix('=').or_else(|| rest.strip_prefix(':').filter(|_| is_known(key)))?;
    Some((key, value.trim_ascii_start()))
}

/// A rule may hold spaces and commas, so it runs until another field, a comment or the cells begin.
fn rule_length(text: &str) -> usize {
    let mut length = 0;
    for token in text.split_inclusive(SEPARATORS) {
        let is_cells = token.contains(['o', 'O', '$', '!']) && rle::starts_body(token.trim_end_matches(SEPARATORS));
        if is_cells || token.starts_with('#') || length > 0 && split_key(&text[length..]).is_some() {
            break;
        }
        length += token.len();
    }
    length
}

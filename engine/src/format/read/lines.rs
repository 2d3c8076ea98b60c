//! Numbered lines of text, and the small parsers that every format shares.

use crate::format::ReadError;
use crate::format::cause::Cause;

/// The lines of a part of a file, numbered as in the whole. A copy is a bookmark.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    pub rest: &'a str,
    /// The number of the line in which `rest` begins.
    pub number: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Lines<'a> {
        Lines { rest: text, number: 1 }
    }

    /// What follows the first `bytes`.
    pub fn after(self, bytes: usize) -> Lines<'a> {
        let (passed, rest) = self.rest.split_at(bytes);
        Lines { rest, number: self.number + passed.matches('\n').count() }
    }

    /// The first `bytes`.
    pub fn before(self, bytes: usize) -> Lines<'a> {
        Lines { rest: &self.rest[..bytes], ..self }
    }

    /// What follows the first line.
    pub fn after_line(mut self) -> Lines<'a> {
        self.next();
        self
    }

    /// Each line with a bookmark at its start.
    pub fn bookmarked(mut self) -> impl Iterator<Item = (Lines<'a>, Line<'a>)> {
        std::iter::from_fn(move || Some((self, self.next()?)))
    }

    /// The lines that are neither blank nor comments, trimmed.
    pub fn content(self) -> impl Iterator<Item = Line<'a>> {
        self.map(Line::trim).filter(|line| !line.text.is_empty() && !is_comment(line.text))
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let (text, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        let line = Line { text, number: self.number };
        *self = Lines { rest, number: self.number + 1 };
        Some(line)
    }
}

impl Line<'_> {
    pub fn trim(self) -> Self {
        Line { text: self.text.trim_ascii(), ..self }
    }

    pub fn error(self, cause: Cause) -> ReadError {
        ReadError::new(cause).on_line(self.number)
    }
}

pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_ascii_start();
    // A spreadsheet's row may start with an error such as `#REF!`, which must not pass unnoticed.
    let is_error = |(first, _): (&str, _)| first == "#N/A" || first.ends_with(['!', '?']) && !first.contains(' ');
    line.starts_with('!') || line.starts_with('#') && !line.split_once([',', ';', '\t']).is_some_and(is_error)
}

/// What follows `prefix`, in whatever case the text spells it.
pub(super) fn after_word<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

/// Where `word` first stands, in whatever case.
pub(super) fn find_word(text: &str, word: &str) -> Option<usize> {
    text.as_bytes().windows(word.len()).position(|window| window.eq_ignore_ascii_case(word.as_bytes()))
}

/// Splits after the characters that pass `test`.
pub(super) fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !test(c)).unwrap_or(text.len()))
}

/// Exactly two integers, with blanks or a comma between them.
pub(super) fn parse_pair(text: &str) -> Option<(i64, i64)> {
    let mut numbers = text.split([' ', '\t', ',']).filter(|number| !number.is_empty());
    let pair = (numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?);
    numbers.next().is_none().then_some(pair)
}

/// A cell of a matrix or spreadsheet: 0 or 1 however a program prints them, or a boolean.
pub(super) fn parse_entry(entry: &str) -> Option<bool> {
    match entry {
        "0" => Some(false),
        "1" => Some(true),
        _ if entry.eq_ignore_ascii_case("false") => Some(false),
        _ if entry.eq_ignore_ascii_case("true") => Some(true),
        _ => {
            let decimals = entry.strip_prefix(['0', '1']).filter(|rest| !rest.starts_with('0'))?;
            let exponent = decimals.strip_prefix(['.', ',']).unwrap_or(decimals).trim_start_matches('0');
            matches!(exponent, "" | "e+00" | "E+00").then_some(entry.starts_with('1'))
        }
    }
}

//! A JSON matrix, `[[0,1],[1,0]]`, also as Python, NumPy and JavaScript source spell it.
//!
//! A JSON parser would refuse those spellings: `True`, a trailing comma, no commas at all.

use super::lines::{Lines, parse_entry, split_while};
use crate::format::canvas::Canvas;
use crate::format::cause::Cause;
use crate::format::{Limits, Pattern, ReadError, cause};

/// Where a matrix, or other JSON that deserves a clear refusal, starts in this line. It may follow `grid = `.
pub(super) fn find(line: &str) -> Option<usize> {
    let start = line.bytes().take(80).position(|byte| matches!(byte, b'[' | b'{'))?;
    let before = line[..start].trim_ascii();
    let inside = line[start + 1..].trim_ascii_start();
    let (entry, _) = split_while(inside, is_entry_character);
    let is_json = inside.is_empty()
        || inside.starts_with(['[', ']', '"'])
        || parse_entry(entry).is_some() && !inside[entry.len()..].starts_with("] ");
    // `[[ ZOOM 8 ]]` is a LifeViewer script, and `[[Glider]]` a wiki's link.
    let (word, _) = split_while(inside.trim_start_matches(['[', ' ']), char::is_alphabetic);
    let is_markup =
        word.starts_with(char::is_uppercase) && parse_entry(word).is_none() && !matches!(word, "NaN" | "Infinity");
    (is_json && !is_markup && (before.is_empty() || before.ends_with(['=', '(']))).then_some(start)
}

pub(super) fn read(text: Lines, limits: &Limits) -> Result<Pattern, ReadError> {
    let mut parser = MatrixParser { rest: text.rest, canvas: Canvas::new(limits), width: 0, height: 0 };
    match parser.read_matrix() {
        Ok(()) => Ok(Pattern { is_matrix: true, ..parser.canvas.finish(parser.width, parser.height) }),
        Err(error) => Err(error.on_line(text.after(text.rest.len() - parser.rest.len()).number)),
    }
}

fn is_entry_character(c: char) -> bool {
    !matches!(c, ',' | '[' | ']') && !c.is_ascii_whitespace()
}

/// An entry that was written as a string, such as `"1"`.
fn unquoted(entry: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| entry.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(entry)
}

struct MatrixParser<'a> {
    rest: &'a str,
    canvas: Canvas,
    width: u64,
    height: u64,
}

impl MatrixParser<'_> {
    fn read_matrix(&mut self) -> Result<(), ReadError> {
        if !self.take('[') {
            return Err(ReadError::new(cause::MATRIX_OBJECT));
        }
        while !self.take(']') {
            if !self.take('[') {
                return Err(self.unexpected(cause::MATRIX_ROW));
            }
            self.read_row()?;
            self.take(',');
        }
        // What closes a statement or a call such as `array(…, dtype=uint8)` may follow, but no more cells.
        self.rest = self.rest.trim_start_matches([';', ')', ' ', '\t', '\n']);
        let is_type = self.rest.starts_with(", dtype=") && !self.rest.contains('[');
        if self.rest.is_empty() || is_type { Ok(()) } else { Err(self.unexpected(cause::MATRIX_MORE_TEXT)) }
    }

    fn read_row(&mut self) -> Result<(), ReadError> {
        let mut x = 0;
        while !self.take(']') {
            let (entry, rest) = split_while(self.rest, is_entry_character);
            match parse_entry(unquoted(entry)) {
                Some(true) => self.canvas.add_cell(x, self.height)?,
                Some(false) => {}
                None => return Err(self.unexpected(cause::MATRIX_ENTRY)),
            }
            self.rest = rest;
            x += 1;
            self.take(',');
        }
        self.width = self.width.max(x);
        self.height += 1;
        Ok(())
    }

    /// Passes over blanks, and then over `symbol` if it is there.
    fn take(&mut self, symbol: char) -> bool {
        self.rest = self.rest.trim_ascii_start();
        let Some(rest) = self.rest.strip_prefix(symbol) else { return false };
        self.rest = rest;
        true
    }

    fn unexpected(&self, cause: Cause) -> ReadError {
        let (entry, _) = split_while(self.rest, is_entry_character);
        match self.rest.lines().next() {
            None => ReadError::new(cause::MATRIX_TRUNCATED),
            Some(line) => ReadError::new(cause).quoting(if entry.is_empty() { line } else { entry }),
        }
    }
}

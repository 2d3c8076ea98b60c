//! Undoes what editors, terminals, web pages and mail do to the characters of a text.

use std::borrow::Cow;
use std::char::REPLACEMENT_CHARACTER;

use anstream::adapter::strip_str;

use super::plaintext;
use crate::format::{ReadError, cause};

const ESCAPE: char = '\x1b';

/// DOS ends a file with Ctrl-Z.
const END_OF_FILE: char = '\x1a';

/// The text with plain characters, and `\n` for every line end. A clean text is not copied.
///
/// Cells are written in ASCII, so dropping NULs is all that wide encodings need.
pub(super) fn clean(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(without_damaged_start(text).trim_end_matches(['\0', END_OF_FILE]));
    if !text.is_ascii() || text.contains('\r') || text.contains('\0') {
        text = Cow::Owned(plain_characters(&text));
    }
    if text.contains(ESCAPE) {
        // Line by line, so that a stray escape in a comment cannot swallow cells.
        let mut stripped = String::with_capacity(text.len());
        for line in text.lines() {
            stripped.extend(strip_str(line));
            stripped.push('\n');
        }
        text = Cow::Owned(stripped);
    }
    if text.contains('>') && text.lines().any(|line| without_reply_marks(line) != line) {
        text = Cow::Owned(text.split_inclusive('\n').map(without_reply_marks).collect());
    }
    text
}

/// What a parser says of binary data would only puzzle.
pub(super) fn blame_binary_data(text: &str, error: ReadError) -> ReadError {
    let is_binary = |byte: u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let control_characters = text.bytes().take(1024).filter(|&byte| is_binary(byte)).count();
    if control_characters > 2 && !error.is_too_large() {
        return ReadError::new(cause::BINARY);
    }
    error
}

/// At the start, U+FFFD is what is left of a byte-order mark, unless a picture has it for every dead cell.
fn without_damaged_start(text: &str) -> &str {
    let rest = text.trim_start_matches(['\0', REPLACEMENT_CHARACTER]);
    let is_in_picture = |c: char| c == REPLACEMENT_CHARACTER || c.is_whitespace() || plaintext::symbol(c) == Some(true);
    if text.chars().all(is_in_picture) && rest.contains(REPLACEMENT_CHARACTER) { text } else { rest }
}

fn plain_characters(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.bytes().position(|byte| matches!(byte, b'\0' | b'\r' | 0x80..)) {
        plain.push_str(&rest[..at]);
        let mut chars = rest[at..].chars();
        let odd = chars.next().unwrap_or_default();
        rest = chars.as_str();
        match odd {
            '\r' if goes_on_to_line_feed(rest) => {}
            '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => plain.push('\n'),
            // NULs, byte-order marks, soft hyphens, and marks of width, joining and direction.
            '\0' | '\u{FEFF}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}' => {}
            // A UTF-8 byte-order mark that was saved again as if it were Latin-1.
            'ï' if rest.starts_with("»¿") => rest = &rest["»¿".len()..],
            '…' => plain.push_str("..."),
            '−' => plain.push('-'),
            _ if odd.is_whitespace() || odd == REPLACEMENT_CHARACTER => plain.push(' '),
            _ => plain.push(odd),
        }
    }
    plain + rest
}

/// Whether a CR is part of CR LF, or of the CR CR LF that two conversions to Windows line ends make.
fn goes_on_to_line_feed(after_return: &str) -> bool {
    let mut next = after_return.bytes().filter(|&byte| byte != 0);
    match next.next() {
        Some(b'\r') => next.next() == Some(b'\n'),
        first => first == Some(b'\n'),
    }
}

/// Takes the `> ` of a quoted mail or Markdown block off a line.
fn without_reply_marks(mut line: &str) -> &str {
    while let Some(rest) = line.trim_start_matches(' ').strip_prefix('>') {
        line = rest.strip_prefix(' ').unwrap_or(rest);
    }
    line
}

//! Finds the pattern in a pasted message: inside a forum's, Markdown's or HTML's code fence, or after some prose.

use std::borrow::Cow;

use super::detect::{self, LONGEST_PREAMBLE};
use super::lines::{Lines, after_word, find_word, is_comment};
use super::metadata::Metadata;
use super::rle_header;
use crate::format::{ReadError, Warning, cause, warning};

/// A line of more bytes is no prose. Looking no further keeps the search linear.
const LONGEST_PARAGRAPH: usize = 4096;

/// The marks around a block of code.
struct Fence {
    opener: &'static str,
    /// The character that ends the opening tag, after any attributes.
    tag_end: Option<char>,
    closer: &'static str,
}

const FENCES: &[Fence] = &[
    Fence { opener: "[code", tag_end: Some(']'), closer: "[/code]" },
    Fence { opener: "<code", tag_end: Some('>'), closer: "</code>" },
    Fence { opener: "<pre", tag_end: Some('>'), closer: "</pre>" },
    Fence { opener: "```", tag_end: None, closer: "```" },
    Fence { opener: "~~~", tag_end: None, closer: "~~~" },
    Fence { opener: "`", tag_end: None, closer: "`" },
];

/// The fences that cannot be mistaken for punctuation.
fn long_fences() -> impl Iterator<Item = &'static Fence> {
    FENCES.iter().filter(|fence| fence.opener.len() > 1)
}

/// The part of the text that is inside its fence, or all of it.
pub(super) fn unfence<'a>(text: Lines<'a>, metadata: &mut Metadata) -> Result<Lines<'a>, ReadError> {
    refuse_markup(text)?;
    let mut rest = text;
    for _ in 0..LONGEST_PREAMBLE {
        let Some((here, line)) = rest.bookmarked().find(|(_, line)| !is_comment(line.text)) else { break };
        let head = &line.text[..line.text.floor_char_boundary(LONGEST_PARAGRAPH)];
        let block = CodeBlock::opening_in(here, head);
        if detect::is_unmistakable(&head[..block.map_or(head.len(), |block| block.start)]) {
            break;
        }
        match block {
            Some(block) if block.holds_pattern() => {
                if long_fences().any(|fence| find_word(block.after.rest, fence.opener).is_some()) {
                    metadata.warn(Warning::new(warning::FIRST_BLOCK_ONLY));
                }
                return Ok(block.innermost());
            }
            _ if head.len() < line.text.len() => break,
            Some(block) => rest = block.after,
            None => rest = here.after_line(),
        }
    }
    Ok(without_stray_closer(text))
}

#[derive(Clone, Copy)]
struct CodeBlock<'a> {
    /// Where it opens in its line.
    start: usize,
    inside: Lines<'a>,
    after: Lines<'a>,
}

impl<'a> CodeBlock<'a> {
    fn opening_in(here: Lines<'a>, line: &str) -> Option<CodeBlock<'a>> {
        let openings = FENCES.iter().filter_map(|fence| Some((find_word(line, fence.opener)?, fence)));
        let (start, &Fence { opener, tag_end, closer }) = openings.min_by_key(|(start, _)| *start)?;
        let tag = &line[start + opener.len()..];
        let tag_length = match tag_end {
            Some(end) => tag.find(end)? + 1,
            None if opener.len() > 1 && is_language(tag) => tag.len(),
            None => 0,
        };
        let open = here.after(start + opener.len() + tag_length);
        Some(match find_word(open.rest, closer) {
            Some(end) => CodeBlock { start, inside: open.before(end), after: open.after(end + closer.len()) },
            // A lone backtick is an apostrophe, but a fence whose end was not copied runs to the end.
            None if opener.len() == 1 => CodeBlock { start, inside: open.before(0), after: open },
            None => CodeBlock { start, inside: open, after: open.after(open.rest.len()) },
        })
    }

    /// Prose also sets rules and names as code.
    fn holds_pattern(self) -> bool {
        let text = self.innermost().rest.trim_ascii();
        text.contains('\n')
            || detect::is_unmistakable(text)
            || !text.is_empty() && self.after.rest.trim_ascii_start().is_empty()
    }

    /// Looks through `<pre><code>`.
    fn innermost(self) -> Lines<'a> {
        let first = self.inside.bookmarked().next();
        let nested =
            first.and_then(|(here, line)| CodeBlock::opening_in(here, line.text)).filter(|block| block.start == 0);
        nested.map_or(self.inside, |block| block.inside)
    }
}

/// Whether what follows a Markdown fence on its line names a language, as opposed to starting the pattern.
fn is_language(tag: &str) -> bool {
    let name = tag.trim_start_matches(['`', '~']).trim_ascii();
    name.is_empty()
        || name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '+'))
            && name.contains(|c: char| c.is_ascii_alphabetic() && !"boxyBOXY".contains(c))
}

/// Drops the end of a fence whose start was not copied.
fn without_stray_closer(text: Lines) -> Lines {
    let trimmed = text.rest.trim_ascii_end();
    let start_of = |closer: &str| {
        let start = trimmed.len().checked_sub(closer.len())?;
        after_word(trimmed.get(start..)?, closer).map(|_| start)
    };
    long_fences().find_map(|fence| start_of(fence.closer)).map_or(text, |end| text.before(end))
}

fn refuse_markup(text: Lines) -> Result<(), ReadError> {
    let start = text.rest.trim_ascii_start();
    let is = |tag: &&str| after_word(start, tag).is_some();
    let is_page = ["<!", "<?xml", "<html", "<head", "<body", "<meta", "<title", "<script", "<svg"].iter().any(is);
    if is_page || start.starts_with('<') && !["<pre", "<code"].iter().any(is) && rle_header::find(start).is_none() {
        return Err(ReadError::new(cause::WEB_PAGE));
    }
    Ok(())
}

/// Takes the quotes and escapes off a string that was copied from a program or a JSON message.
pub(super) fn unquote(text: &str) -> Cow<'_, str> {
    let quoted =
        |(open, close)| text.trim_ascii().strip_prefix(open)?.strip_suffix(close).filter(|s| !s.contains(close));
    let text = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')].into_iter().find_map(quoted).unwrap_or(text);
    if !text.trim_ascii().contains('\n') && text.contains("\\n") {
        return Cow::Owned(text.replace("\\r", "").replace("\\n", "\n").replace("\\/", "/"));
    }
    Cow::Borrowed(text)
}

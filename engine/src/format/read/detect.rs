//! Tells the format from the content: passes over comments and prose, and judges the first line of cells.

use super::lines::{Line, Lines, after_word, is_comment, parse_pair};
use super::metadata::{Announced, Metadata};
use super::{apgcode, dblife, life105, macrocell, matrix, mcell, plaintext, rle_header, spreadsheet};
use crate::format::{ReadError, Warning, cause, warning};

/// Only so many lines of text, comments aside, may come before a fence or a header.
pub(super) const LONGEST_PREAMBLE: usize = 200;

/// Which reader a text needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Empty,
    Rle,
    Plaintext,
    Life105,
    Life106,
    Macrocell,
    MCell,
    Dblife,
    Apgcode,
    Matrix,
    Spreadsheet,
}

/// The format, and the text from where its reader starts. The comments before that go into `metadata`.
pub(super) fn detect<'a>(text: Lines<'a>, metadata: &mut Metadata) -> Result<(Syntax, Lines<'a>), ReadError> {
    if let Some(rle) = find_collapsed_rle(text, metadata)? {
        return Ok((Syntax::Rle, rle));
    }
    let header = header_line(text);
    let mut preamble = Preamble::default();
    for (here, line) in text.bookmarked() {
        if mcell::is_header(line.text.trim_ascii()) {
            return Ok(preamble.into_start(Syntax::MCell, here, metadata));
        }
        if preamble.take_in(here, line, metadata)? {
            continue;
        }
        let trimmed = line.trim();
        if header.is_some_and(|number| line.number < number) {
            if rle_header::starts_body(trimmed.text) && trimmed.text.contains('$') {
                return Err(line.error(cause::RLE_CELLS_BEFORE_HEADER));
            }
        } else if dblife::starts_at(here, preamble.has_bang_comments) {
            return Ok(preamble.into_start(Syntax::Dblife, here, metadata));
        } else if let Some((syntax, start)) = syntax_of(here, line, metadata.announced) {
            return Ok(preamble.into_start(syntax, here.after(start), metadata));
        } else if is_prose(trimmed.text) && preamble.prose.len() < LONGEST_PREAMBLE {
            preamble.prose.push(trimmed);
            preamble.first_row = None;
        } else {
            return Err(unrecognised(preamble.prose.first().copied().unwrap_or(trimmed)));
        }
    }
    preamble.into_whole(text, metadata)
}

/// What stands before the first line that is plainly cells.
#[derive(Default)]
struct Preamble<'a> {
    /// Where a picture or grid would start: blank lines under a `!` comment are rows, and lines of `#` or tabs may be.
    first_row: Option<Lines<'a>>,
    /// The first `#P` line.
    first_block: Option<Lines<'a>>,
    has_hash_comments: bool,
    has_bang_comments: bool,
    prose: Vec<Line<'a>>,
}

impl<'a> Preamble<'a> {
    /// Returns false if the line is neither blank nor a comment.
    fn take_in(&mut self, here: Lines<'a>, line: Line, metadata: &mut Metadata) -> Result<bool, ReadError> {
        let text = line.text.trim_ascii();
        if macrocell::is_header(text) {
            metadata.announced = Some(Announced::Macrocell);
        } else if plaintext::is_hash_row(text) || text.is_empty() && line.text.contains('\t') {
            self.first_row.get_or_insert(here);
        } else if is_comment(text) {
            metadata.read(line)?;
            self.first_block = self.first_block.or(life105::block_position(text).map(|_| here));
            self.first_row = text.starts_with('!').then(|| here.after_line());
            self.has_hash_comments |= text.starts_with('#');
            self.has_bang_comments |= text.starts_with('!');
        } else {
            return Ok(text.is_empty());
        }
        Ok(true)
    }

    /// Where the reader starts, given the first line of cells.
    fn into_start(self, syntax: Syntax, cells: Lines<'a>, metadata: &mut Metadata) -> (Syntax, Lines<'a>) {
        if let Some(line) = self.prose.first() {
            metadata.warn(Warning::new(warning::TEXT_PASSED_OVER).with("line", line.number).quoting(line.text));
        }
        match (syntax, self.first_block) {
            (Syntax::Plaintext, Some(block)) => (Syntax::Life105, block),
            (Syntax::Plaintext, None) if metadata.announced == Some(Announced::Life105) => (Syntax::Life105, cells),
            (Syntax::Plaintext, None) => (syntax, self.first_row.unwrap_or(cells)),
            (Syntax::Spreadsheet, _) => {
                (syntax, self.first_row.filter(|row| row.rest.starts_with('\t')).unwrap_or(cells))
            }
            _ => (syntax, cells),
        }
    }

    /// Decides about a text in which no line was plainly cells.
    fn into_whole(self, text: Lines<'a>, metadata: &Metadata) -> Result<(Syntax, Lines<'a>), ReadError> {
        let hashes = self.first_row.filter(|rows| !self.has_hash_comments && rows.rest.matches('#').nth(1).is_some());
        match (self.prose.first(), hashes) {
            (Some(&line), _) => Err(unrecognised(line)),
            (None, Some(rows)) => Ok((Syntax::Plaintext, rows)),
            _ if metadata.announced.is_some() => Ok((Syntax::Empty, text)),
            _ if text.rest.trim_ascii().is_empty() => Err(ReadError::new(cause::EMPTY)),
            _ => Err(ReadError::new(cause::ONLY_COMMENTS)),
        }
    }
}

/// A web page may run comments, header and cells into one line, which then looks like a mere comment. That leaves an
/// RLE readable, and it is returned from its header; any other format is refused.
fn find_collapsed_rle<'a>(text: Lines<'a>, metadata: &mut Metadata) -> Result<Option<Lines<'a>>, ReadError> {
    let whole = text.rest.trim_ascii();
    if !is_comment(whole) && !macrocell::is_header(whole) || whole.contains('\n') {
        return Ok(None);
    }
    let text = text.after(text.rest.len() - text.rest.trim_ascii_start().len());
    if let Some(header) = rle_header::find(whole).filter(|&header| whole[header..].contains('!')) {
        let mut comments = &whole[..header];
        while let Some(at) = comments.rfind('#') {
            metadata.read(Line { text: &comments[at..], number: text.number })?;
            comments = &comments[..at];
        }
        return Ok(Some(text.after(header)));
    }
    let is_cells =
        |word: &str| word.contains('.') && word.contains(['O', '*']) && plaintext::is_row(&word.replace('$', ""));
    let has_coordinates =
        after_word(whole, "#Life 1.06").is_some_and(|rest| rest.contains(|c: char| c.is_ascii_digit()));
    let has_runs = mcell::is_header(whole) && whole.contains(" #L ");
    if has_coordinates || has_runs || whole.split(' ').any(is_cells) {
        return Err(ReadError::new(cause::LINE_BREAKS_LOST));
    }
    Ok(None)
}

/// The number of the line with a format's own header. Whatever precedes that is not the pattern.
fn header_line(text: Lines) -> Option<usize> {
    let is_version = |line: &str| after_word(line, "#Life 1.0").is_some();
    let mut lines = text.map(Line::trim).filter(|line| !is_comment(line.text) || is_version(line.text));
    let line =
        lines.by_ref().take(LONGEST_PREAMBLE).find(|line| is_version(line.text) || is_unmistakable(line.text))?;
    (is_version(line.text) || macrocell::is_header(line.text) || rle_header::find(line.text).is_some())
        .then_some(line.number)
}

/// Whether this line can only be the start of a pattern, or the whole of one.
pub(super) fn is_unmistakable(line: &str) -> bool {
    let line = line.trim_ascii();
    let up_to_end = line.split_inclusive('!').next().unwrap_or_default();
    rle_header::find(line).is_some()
        || macrocell::is_header(line)
        || matrix::find(line) == Some(0)
        || apgcode::is_code(line)
        || up_to_end.ends_with('!') && up_to_end.contains(['o', 'O', '$']) && rle_header::starts_body(line)
}

/// The format whose cells this line holds, and where in the line they start.
fn syntax_of(here: Lines, line: Line, announced: Option<Announced>) -> Option<(Syntax, usize)> {
    let text = line.text.trim_ascii();
    if let Some(start) = matrix::find(line.text) {
        return Some((Syntax::Matrix, start));
    }
    if let Some(start) = rle_header::find(line.text) {
        return Some((Syntax::Rle, start));
    }
    let is_life = matches!(announced, Some(Announced::Life105 | Announced::Life106));
    let syntax = match announced {
        Some(Announced::Macrocell) => Syntax::Macrocell,
        _ if macrocell::is_leaf(text) && text.contains('*') && text.contains('$') => Syntax::Macrocell,
        _ if is_life && text.split_once([' ', '\t', ',']).is_some_and(|(x, _)| x.parse::<f64>().is_ok()) => {
            Syntax::Life106
        }
        _ if apgcode::is_code(text) => Syntax::Apgcode,
        _ if lists_coordinates(here) => Syntax::Life106,
        _ if spreadsheet::starts_at(here) => Syntax::Spreadsheet,
        _ if plaintext::is_row(text) && !rows_end_in_dollars(here) => Syntax::Plaintext,
        _ if rle_header::starts_body(text) => Syntax::Rle,
        Some(Announced::Life106) => Syntax::Life106,
        Some(Announced::Life105) => Syntax::Plaintext,
        // Damage in the first line is for the reader of the likeliest format to name.
        _ if is_prose(text) => return None,
        _ if text.contains('$') || text.ends_with('!') => Syntax::Rle,
        _ if text.starts_with(['.', '*', 'O']) => Syntax::Plaintext,
        _ => return None,
    };
    Some((syntax, 0))
}

/// Life 1.06 without its header: pairs with a space between, and numbers that a grid of 0 and 1 would not hold.
fn lists_coordinates(here: Lines) -> bool {
    let pairs = here.content().map_while(|line| parse_pair(line.text).filter(|_| !line.text.contains([',', '\t'])));
    pairs.take(LONGEST_PREAMBLE).any(|(x, y)| !matches!((x, y), (0 | 1, 0 | 1)))
}

/// A row such as `oo` starts an RLE if a `$` follows, and else a picture.
fn rows_end_in_dollars(here: Lines) -> bool {
    here.content().take(LONGEST_PREAMBLE).take_while(|line| !is_prose(line.text)).any(|line| line.text.contains('$'))
}

/// Whether a line has a word that no format would spell, or the headings of a spreadsheet's columns.
fn is_prose(line: &str) -> bool {
    let is_word = |word: &str| word.chars().filter(|&c| !"boxyBOXY".contains(c)).nth(1).is_some();
    let has_cells = |token: &str| {
        token.starts_with('.')
            || token.contains("..") && !token.ends_with("...")
            || token.trim_matches('$').contains('$')
    };
    line.split(|c: char| !c.is_alphabetic()).any(is_word) && !line.split(' ').next().is_some_and(has_cells)
        || spreadsheet::is_heading(line)
}

fn unrecognised(line: Line) -> ReadError {
    line.error(cause::UNRECOGNISED).quoting(line.text.trim_ascii())
}

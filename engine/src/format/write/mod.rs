//! The writers.

mod macrocell;
mod rle;
mod tiles;

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub use macrocell::write_macrocell;
pub(crate) use macrocell::write_tree;
pub(crate) use tiles::{check_extent, write_tiles};

use super::file::Notes;
use super::pattern::{Word, tidy_name};
use super::{Grid, Pattern, PatternFile, Universe, Warning, warning};
use crate::bitmap::set_bits;
use crate::{Bitmap, Dying, Edge, Rule};

/// A format that can be written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding: compact, and the only one that keeps a bounded grid and dying cells.
    #[default]
    Rle,
    /// Plaintext: a picture of `.` and `O`.
    Cells,
    /// Life 1.06: a line of coordinates for each live cell.
    Life106,
    /// A JSON array of rows of 0 and 1.
    Json,
}

/// The text names no [`Format`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the format must be `rle`, `cells`, `life106` or `json`")]
#[non_exhaustive]
pub struct FormatError;

impl Format {
    /// Every format.
    pub const ALL: &[Format] = &[Format::Rle, Format::Cells, Format::Life106, Format::Json];

    /// The media type to serve it as.
    pub const fn content_type(self) -> &'static str {
        match self {
            Format::Json => "application/json",
            _ => "text/plain; charset=utf-8",
        }
    }

    /// The usual end of a file's name, without the dot.
    pub const fn extension(self) -> &'static str {
        match self {
            Format::Life106 => "lif",
            _ => self.name(),
        }
    }

    /// What to tell someone who writes dying cells in this format, unless it keeps them.
    pub fn warning_for_dying_cells(self) -> Option<Warning> {
        (self != Format::Rle).then(|| Warning::new(warning::DYING_DROPPED).with("format", self.name()))
    }

    /// What it is called on a command line or in a query.
    pub const fn name(self) -> &'static str {
        match self {
            Format::Rle => "rle",
            Format::Cells => "cells",
            Format::Life106 => "life106",
            Format::Json => "json",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = FormatError;

    fn from_str(text: &str) -> Result<Self, FormatError> {
        Format::ALL.iter().copied().find(|format| text.eq_ignore_ascii_case(format.name())).ok_or(FormatError)
    }
}

/// What a file says about its cells, as far as its format has room.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct About {
    rule: Rule,
    edge: Option<Edge>,
    name: Option<String>,
    generation: Option<u64>,
    position: Option<(i128, i128)>,
    /// Those of the file that the cells came from.
    notes: Option<Notes>,
}

impl About {
    /// Cells on the unbounded plane.
    pub fn new(rule: Rule) -> About {
        About { rule, ..About::default() }
    }

    /// The cells are a whole bounded grid with this edge.
    #[must_use]
    pub fn with_edge(self, edge: Edge) -> About {
        About { edge: Some(edge), ..self }
    }

    /// Names the pattern. Whatever the text, it is written as one line of at most 200 characters.
    #[must_use]
    pub fn with_name(self, name: &str) -> About {
        About { name: tidy_name(name), ..self }
    }

    /// Notes the generation in a comment.
    #[must_use]
    pub fn with_generation(self, generation: u64) -> About {
        About { generation: Some(generation), ..self }
    }

    /// Says, in RLE and Life 1.06, where the top-left of the cells lies on the plane.
    #[must_use]
    pub fn with_position(self, x: i64, y: i64) -> About {
        About { position: Some((x.into(), y.into())), ..self }
    }

    /// The cells came from this file. RLE and macrocell repeat its author and comments, state the cells' position, and
    /// count generations on from its own.
    #[must_use]
    pub fn carrying_on(self, file: &PatternFile) -> About {
        About { notes: Some(file.notes.clone()), ..self }
    }

    /// With this position, if it carries on from a file.
    pub(crate) fn moved_to(&self, x: i128, y: i128) -> About {
        About { position: self.notes.as_ref().map(|_| (x, y)), ..self.clone() }
    }

    fn total_generation(&self) -> u128 {
        self.notes.as_ref().map_or(0, |notes| notes.generation).saturating_add(self.generation.unwrap_or(0).into())
    }

    fn write_comments(&self, out: &mut Out) -> io::Result<()> {
        self.notes.as_ref().map_or(Ok(()), |notes| out.write_all(notes.comments.as_bytes()))
    }

    /// Formats with no header of their own assume Life, so only another rule is worth a line.
    fn unusual_rule(&self) -> Option<Rule> {
        Some(self.rule).filter(|&rule| rule != Rule::LIFE)
    }
}

/// Writes a bitmap, blank margins included. The output is buffered here.
pub fn write(out: &mut impl Write, format: Format, cells: &Bitmap, about: &About) -> io::Result<()> {
    write_with_dying(out, format, cells, Dying::NONE, about)
}

/// The same with the dying cells of the same rectangle. Only RLE in a Generations rule keeps them.
pub fn write_with_dying(
    out: &mut impl Write,
    format: Format,
    cells: &Bitmap,
    dying: &Dying,
    about: &About,
) -> io::Result<()> {
    let words = (0..cells.height()).flat_map(|y| {
        cells.row(y).iter().enumerate().map(move |(column, &cells)| Word { y, x: column as u32 * 64, cells })
    });
    let mut words = words.filter(|word| word.cells != 0);
    write_words(
        out,
        format,
        SizedWords { width: cells.width(), height: cells.height(), words: &mut words, dying: &mut dying.states() },
        about,
    )
}

/// Writes a pattern's cells, which may lie too far apart for a bitmap. Plaintext and JSON still spell out every cell.
pub fn write_pattern(out: &mut impl Write, format: Format, pattern: &Pattern, about: &About) -> io::Result<()> {
    let mut words = pattern.words.iter().copied();
    let mut dying = pattern.dying.iter().flat_map(|word| word.states());
    write_words(
        out,
        format,
        SizedWords { width: pattern.width as u32, height: pattern.height as u32, words: &mut words, dying: &mut dying },
        about,
    )
}

/// The cells to write: the words that hold any, in row-major order.
struct SizedWords<'a> {
    width: u32,
    height: u32,
    words: &'a mut dyn Iterator<Item = Word>,
    /// Each with its state, in the same order.
    dying: &'a mut dyn Iterator<Item = (u32, u32, u8)>,
}

type Out<'a> = BufWriter<&'a mut dyn Write>;

fn write_words(out: &mut dyn Write, format: Format, cells: SizedWords, about: &About) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    match format {
        Format::Rle => write_rle(&mut out, cells, about)?,
        Format::Cells => write_plaintext(&mut out, cells, about)?,
        Format::Life106 => write_life106(&mut out, cells, about)?,
        Format::Json => write_matrix(&mut out, cells)?,
    }
    out.flush()
}

fn write_rle(out: &mut Out, SizedWords { width, height, words, dying }: SizedWords, about: &About) -> io::Result<()> {
    let position = about.position.map(|(x, y)| format!("{x},{y}"));
    if about.notes.is_some() {
        let centred = || format!("{},{}", -i64::from(width / 2), -i64::from(height / 2));
        writeln!(out, "#CXRLE Pos={} Gen={}", position.unwrap_or_else(centred), about.total_generation())?;
    } else {
        write_note(out, "#CXRLE Pos=", position)?;
    }
    write_note(out, "#N ", about.name.as_ref())?;
    about.write_comments(out)?;
    // Golly would count on from `#CXRLE Gen=`, whereas a jar starts at generation 0.
    write_note(out, "#C Generation ", about.generation.filter(|_| about.notes.is_none()))?;
    // Golly centres the header's box, so a box as large as the grid pins every cell.
    let universe = Universe { rule: about.rule, grid: about.edge.map(|edge| Grid { width, height, edge }) };
    writeln!(out, "x = {width}, y = {height}, rule = {universe}")?;
    match about.rule.states() {
        2 => rle::write_body(out, words),
        states => rle::write_multistate_body(out, words, dying.filter(|&(_, _, state)| u16::from(state) < states)),
    }
}

fn write_plaintext(out: &mut Out, cells: SizedWords, about: &About) -> io::Result<()> {
    write_note(out, "!Name: ", about.name.as_ref())?;
    write_note(out, "!Rule: ", about.unusual_rule())?;
    write_note(out, "!Generation ", about.generation)?;
    if cells.width == 0 || cells.height == 0 {
        return writeln!(out, "!");
    }
    for_each_row(cells, b".", b'O', |_, row| out.write_all(row).and_then(|()| writeln!(out)))
}

fn write_life106(out: &mut Out, cells: SizedWords, about: &About) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    write_note(out, "#R ", about.unusual_rule())?;
    let (left, top) = about.position.filter(|_| about.notes.is_none()).unwrap_or_default();
    for word in cells.words {
        for bit in set_bits(word.cells) {
            writeln!(out, "{} {}", left + i128::from(word.x + bit), top + i128::from(word.y))?;
        }
    }
    Ok(())
}

fn write_matrix(out: &mut Out, cells: SizedWords) -> io::Result<()> {
    write!(out, "[")?;
    for_each_row(cells, b"0,", b'1', |y, row| {
        out.write_all(if y == 0 { b"[" } else { b",\n[" })?;
        out.write_all(row.strip_suffix(b",").unwrap_or(row))?;
        write!(out, "]")
    })?;
    writeln!(out, "]")
}

fn write_note(out: &mut Out, prefix: &str, note: Option<impl fmt::Display>) -> io::Result<()> {
    note.map_or(Ok(()), |note| writeln!(out, "{prefix}{note}"))
}

/// Spells out each row as `dead` for every cell, with `live` over the first byte of those that are alive.
fn for_each_row(
    cells: SizedWords,
    dead: &[u8],
    live: u8,
    mut write_row: impl FnMut(u32, &[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let blank = dead.repeat(cells.width as usize);
    let mut words = cells.words.peekable();
    for y in 0..cells.height {
        let mut row = blank.clone();
        while let Some(word) = words.next_if(|word| word.y == y) {
            for bit in set_bits(word.cells) {
                row[(word.x + bit) as usize * dead.len()] = live;
            }
        }
        write_row(y, &row)?;
    }
    Ok(())
}

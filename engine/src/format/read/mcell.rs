//! Mirek Wójtowicz's MCell: lines that each start with a keyword, of which `#L` holds runs of cells.

use super::lines::{Line, Lines, after_word, split_while};
use super::metadata::Metadata;
use super::runs::Runs;
use super::states::{self, States};
use crate::Edge;
use crate::format::universe::Grid;
use crate::format::{Limits, Pattern, ReadError, Universe, Warning, cause, warning};

pub(super) fn is_header(line: &str) -> bool {
    after_word(line, "#MCell").is_some()
}

pub(super) fn read(text: Lines, metadata: &mut Metadata, limits: &Limits) -> Result<Pattern, ReadError> {
    let values = |wanted: &'static str| text.filter_map(move |line| value_of(wanted, line));
    let first = |wanted| values(wanted).next();
    let is_known = |game: &Line| ["Life", "Generations"].iter().any(|known| game.text.eq_ignore_ascii_case(known));
    if let Some(game) = first("#GAME").filter(|game| !is_known(game)) {
        return Err(game.error(cause::MCELL_GAME).quoting(game.text));
    }
    if let Some(rule) = first("#GOLLY").or(first("#RULE")) {
        metadata.set_rule(rule);
    }
    let mut universe = metadata.universe.clone().transpose()?;
    if let Some(board) = first("#BOARD") {
        let edge = if first("#WRAP").is_some_and(|wrap| wrap.text != "0") { Edge::Torus } else { Edge::Dead };
        let grid = Grid::of_size(board.text, edge).map_err(|error| error.quoting(board.text).on_line(board.number))?;
        universe = Some(Universe { grid, ..universe.unwrap_or_default() });
        metadata.universe = universe.map(Ok);
    }

    let stray = text.map(Line::trim).find(|line| !line.text.is_empty() && !line.text.starts_with('#'));
    match (stray, first("#L")) {
        (Some(line), None) => return Err(line.error(cause::UNRECOGNISED).quoting(line.text)),
        (Some(line), _) => {
            metadata.warn(Warning::new(warning::TEXT_PASSED_OVER).with("line", line.number).quoting(line.text));
        }
        (None, _) => {}
    }
    let mut runs = Runs::new(limits);
    for line in values("#L") {
        read_runs(line.text, metadata.states, &mut runs).map_err(|error| error.on_line(line.number))?;
    }
    runs.check_end()?;
    let pattern = Pattern { universe, ..runs.finish() };
    Ok(Pattern { position: position_on_board(&pattern), ..pattern })
}

/// What follows a keyword, if the line starts with it.
fn value_of<'a>(keyword: &str, line: Line<'a>) -> Option<Line<'a>> {
    let (word, value) = split_while(line.text.trim_ascii(), |c| !c.is_ascii_whitespace());
    word.eq_ignore_ascii_case(keyword).then_some(Line { text: value.trim_ascii(), ..line })
}

fn read_runs(mut text: &str, states: States, runs: &mut Runs) -> Result<(), ReadError> {
    // In two states, the others are MCell's colours for the ages of live cells.
    let meaning = |state| if states == States::Two { Ok(1) } else { states.meaning(state) };
    loop {
        let mut length = 1;
        match *text.as_bytes() {
            [] => return Ok(()),
            [digit @ b'0'..=b'9', ..] => runs.add_digit(digit)?,
            [b'.', ..] => runs.add_cells(0)?,
            [b'$', ..] => runs.end_rows(),
            [capital @ b'A'..=b'X', ..] => runs.add_cells(meaning(states::lettered(0, capital))?)?,
            [page @ b'a'..=b'j', capital @ b'A'..=b'X', ..] => {
                runs.add_cells(meaning(states::lettered(page - b'a' + 1, capital))?)?;
                length = 2;
            }
            [blank, ..] if blank.is_ascii_whitespace() => {}
            _ => return Err(ReadError::new(cause::MCELL_CHARACTER).quoting(text)),
        }
        text = &text[length..];
    }
}

/// Where MCell and Golly put the origin, unless that would leave cells outside.
fn position_on_board(pattern: &Pattern) -> Option<(i64, i64)> {
    let (grid, cells) = pattern.grid().zip(pattern.live_box)?;
    let along = |side: u32, length: u32| (i64::from(side) + 1 - i64::from(length)) / 2 - i64::from(side / 2);
    let position = (along(grid.width, cells.width), along(grid.height, cells.height));
    pattern.fits_own_grid(position).then_some(position)
}

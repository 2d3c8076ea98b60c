//! Cells as characters.

use std::cmp::Reverse;

use lifejar_bot::Client;
use lifejar_engine::{Colour, Rect};

use crate::cli::output::printable;
use crate::cli::palette;

/// One character of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    pub symbol: char,
    /// The commonest among its cells. It is wild only if they all are.
    pub colour: Colour,
}

/// The part of a jar that fits on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub cells: Rect,
    /// Whether a character holds 2×4 cells as dots, and not 1×2 as half blocks.
    braille: bool,
}

impl Window {
    /// As much of `area` as so many characters hold, `pan` cells off its centre. Brings `pan` back within reach.
    pub fn fit(area: Rect, (columns, lines): (u32, u32), pan: &mut (i64, i64)) -> Window {
        let braille = area.width > columns || area.height > lines * 2;
        let (across, down) = cells_per_character(braille);
        let width = area.width.min(columns.max(1) * across);
        let height = area.height.min(lines.max(1) * down);
        let place = |slack: u32, pan: &mut i64| {
            let offset = (i64::from(slack / 2) + *pan).clamp(0, slack.into());
            *pan = offset - i64::from(slack / 2);
            offset as u32
        };
        let (x, y) = (place(area.width - width, &mut pan.0), place(area.height - height, &mut pan.1));
        Window { cells: Rect::new(area.x + x, area.y + y, width, height), braille }
    }

    /// The characters of each line of the screen. `cell` gives the colour of a cell that is alive.
    pub fn draw(self, cell: impl Fn(u32, u32) -> Option<Colour>) -> Vec<Vec<Glyph>> {
        let Rect { x, y, width, height } = self.cells;
        let (across, down) = cells_per_character(self.braille);
        let line = |y| (x..x + width).step_by(across as usize).map(|x| self.glyph(x, y, &cell)).collect();
        (y..y + height).step_by(down as usize).map(line).collect()
    }

    /// The character whose top-left cell is at `x`, `y`.
    fn glyph(self, x: u32, y: u32, cell: impl Fn(u32, u32) -> Option<Colour>) -> Glyph {
        // Unicode numbers the dots in this order. The first two are also the halves of a block.
        const DOTS: [(u32, u32); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
        let dots = if self.braille { &DOTS[..] } else { &DOTS[..2] };
        let mut bits = 0;
        let mut tally = [0; Colour::COUNT];
        for (bit, (dx, dy)) in dots.iter().enumerate() {
            if self.cells.contains(x + dx, y + dy)
                && let Some(colour) = cell(x + dx, y + dy)
            {
                bits |= 1 << bit;
                tally[colour.index()] += 1;
            }
        }
        let symbol = if self.braille && bits != 0 {
            char::from_u32(0x2800 + bits).unwrap_or(' ')
        } else {
            [' ', '▀', '▄', '█'][bits as usize]
        };
        let present = Colour::playable().filter(|colour| tally[colour.index()] > 0);
        Glyph { symbol, colour: present.max_by_key(|colour| tally[colour.index()]).unwrap_or(Colour::WILD) }
    }
}

/// The cells of a client's mirror, as [`Window::draw`] takes them.
pub fn cells_of(client: &Client) -> impl Fn(u32, u32) -> Option<Colour> {
    let replica = client.replica();
    move |x, y| replica.get(x, y).then(|| replica.colour(x, y))
}

/// The colours that have live cells, each with its count: the leader first, and wild last.
pub fn standings(tally: &[u64]) -> Vec<(Colour, u64)> {
    let mut standings: Vec<_> = palette::all().zip(tally.iter().copied()).filter(|&(_, cells)| cells > 0).collect();
    standings.sort_by_key(|&(colour, cells)| (colour.is_wild(), Reverse(cells)));
    standings
}

/// One line about the jar.
pub fn caption(client: &Client) -> String {
    let status = client.status();
    let stamp = client.replica().stamp();
    let name = printable(status.title.as_ref().unwrap_or(&client.welcome().jar));
    let state = status.reason.map_or("running".into(), |reason| format!("stopped ({reason})"));
    format!("{name} · generation {} · {} alive · {state}", stamp.generation, stamp.population)
}

fn cells_per_character(braille: bool) -> (u32, u32) {
    if braille { (2, 4) } else { (1, 2) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_blocks_where_they_fit_and_dots_where_not() {
        let glider = |x, y| [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].contains(&(x, y)).then_some(Colour::WILD);
        let draw = |screen| -> Vec<String> {
            let lines = Window::fit(Rect::new(0, 0, 3, 3), screen, &mut (0, 0)).draw(glider);
            lines.iter().map(|line| line.iter().map(|glyph| glyph.symbol).collect()).collect()
        };
        assert_eq!(draw((3, 2)), [" ▀▄", "▀▀▀"]);
        assert_eq!(draw((2, 1)), ["⠬⠆"]);
    }

    #[test]
    fn a_character_has_the_commonest_colour_of_its_cells() {
        let rows = [[0, 0], [0, 0], [0, 7], [2, 2]];
        let lines = Window::fit(Rect::new(0, 0, 2, 4), (1, 1), &mut (0, 0))
            .draw(|x, y| Colour::new(rows[y as usize][x as usize]));
        assert_eq!(lines, [[Glyph { symbol: '⣿', colour: Colour::new(2).unwrap() }]]);
    }

    #[test]
    fn panning_stops_at_the_edge() {
        let mut pan = (-999, 5);
        assert_eq!(Window::fit(Rect::new(10, 10, 100, 100), (10, 10), &mut pan).cells, Rect::new(10, 45, 20, 40));
        assert_eq!(pan, (-40, 5));
    }
}

//! The colours' names, which are the page's, and how a terminal shows them.

use crossterm::style::Color;
use lifejar_engine::Colour;

/// With the nearest of a terminal's 256 colours, wild first.
const PALETTE: [(&str, u8); Colour::COUNT] = [
    ("wild", 245),
    ("red", 196),
    ("blue", 33),
    ("gold", 220),
    ("violet", 135),
    ("cyan", 44),
    ("pink", 212),
    ("orange", 208),
    ("green", 40),
];

/// Every colour, wild first.
pub fn all() -> impl Iterator<Item = Colour> {
    [Colour::WILD].into_iter().chain(Colour::playable())
}

pub fn name(colour: Colour) -> &'static str {
    PALETTE[colour.index()].0
}

pub fn in_terminal(colour: Colour) -> Color {
    Color::AnsiValue(PALETTE[colour.index()].1)
}

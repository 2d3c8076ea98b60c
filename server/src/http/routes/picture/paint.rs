//! Turns an overview into pixels, in the colours of the page's dark glass.

use lifejar_engine::{Colour, World};

use crate::jar::Overview;

pub const LONGEST_SIDE: u32 = 2048;

const PAPER: u32 = 0x07130f;
/// Wild cells, in a jar that has no others.
const INK: u32 = 0x45e08f;
const COLOURS: [u32; Colour::COUNT] =
    [0x1f7a55, 0xeb0a0a, 0x1978ff, 0xffeb0a, 0x9b55b9, 0x2dbefa, 0xff64a5, 0xfaa54b, 0x87fabe];

/// Each colour has this many entries in the palette, from paper up to full strength.
const SHADES: u8 = 16;
/// From this many pixels a cell, a line of paper parts the cells.
const PARTED: u32 = 5;

/// As on the page: the strength of the oldest dying cell, and how much more a young one can have.
const FAINTEST_EMBER: f64 = 0.1;
const EMBER: f64 = 0.5;

pub struct Raster {
    pub width: u32,
    pub height: u32,
    pub palette: Vec<[u8; 3]>,
    /// Places in the palette, row by row.
    pub pixels: Vec<u8>,
}

/// The width at which all blocks are of one size, and neither side is longer than `side`.
pub fn crisp_width(overview: &Overview, side: u32) -> u32 {
    overview.columns * (side / overview.columns.max(overview.rows)).max(1)
}

/// As high as the jar's proportions make it, up to the longest side; past that the jar stands in the middle.
pub fn paint(overview: &Overview, world: &World, width: u32) -> Raster {
    let Overview { columns, rows, .. } = *overview;
    let height = (rows * width / columns).clamp(1, LONGEST_SIDE);
    let drawn_width = if height == LONGEST_SIDE { (columns * height / rows).clamp(1, width) } else { width };
    let margin = (width - drawn_width) / 2;
    let across: Vec<_> = (0..width).map(|x| block_at(x.checked_sub(margin)?, drawn_width, columns)).collect();
    let looks = looks(overview, world);
    let line = |y| {
        let row = block_at(y, height, rows);
        across.iter().map(move |&column| row.zip(column).map(|(row, column)| (row * columns + column) as usize))
    };
    let pixels = (0..height).flat_map(line).map(|block| block.map_or(0, |block| looks[block])).collect();
    Raster { width, height, palette: palette(overview.colours.is_some()), pixels }
}

/// Each block's place in the palette. As on the page, dying cells show only where a block is one cell.
fn looks(overview: &Overview, world: &World) -> Vec<u8> {
    let colour = |block: usize| overview.colours.as_ref().map_or(0, |colours| colours[block]);
    let densities = overview.density.iter().enumerate();
    let mut looks: Vec<u8> = densities.map(|(block, &density)| colour(block) * SHADES + shade(density)).collect();
    if overview.scale == 1 {
        for (x, y, state) in world.read_dying(overview.region).states() {
            looks[(y * overview.columns + x) as usize] = ember(state, world.shape().rule.states());
        }
    }
    looks
}

/// The shade of a dying cell.
fn ember(state: u8, states: u16) -> u8 {
    let life_left = 1.0 - f64::from(state - 1) / f64::from(states - 1);
    ((FAINTEST_EMBER + EMBER * life_left.powf(1.5)) * f64::from(SHADES - 1)).round() as u8
}

/// Which of the blocks along a side a pixel shows. `None` past their end, and on the line between two.
fn block_at(pixel: u32, pixels: u32, blocks: u32) -> Option<u32> {
    let block = pixel * blocks / pixels;
    let is_line = pixels >= PARTED * blocks && (pixel + 1) * blocks / pixels > block;
    (pixel < pixels && !is_line).then_some(block)
}

/// Life is sparse, so one live cell in a block has to show, and half of them are as bright as all.
fn shade(density: u8) -> u8 {
    if density == 0 { 0 } else { (SHADES / 3 + density / 12).min(SHADES - 1) }
}

fn palette(has_colours: bool) -> Vec<[u8; 3]> {
    let inks = if has_colours { &COLOURS[..] } else { &[INK] };
    let mix = |ink: u32, shade: u32| {
        let full = u32::from(SHADES - 1);
        [16, 8, 0].map(|shift| (((PAPER >> shift & 255) * (full - shade) + (ink >> shift & 255) * shade) / full) as u8)
    };
    inks.iter().flat_map(|&ink| (0..SHADES.into()).map(move |shade| mix(ink, shade))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_colours_are_the_pages() {
        let theme = str::from_utf8(lifejar_web::asset("style/theme.css").unwrap().bytes).unwrap();
        let named = [("screen-paper", PAPER), ("screen-ink", INK), ("screen-wild", COLOURS[0])];
        let numbered = (1..Colour::COUNT).map(|colour| (format!("colour-{colour}"), COLOURS[colour]));
        for (name, colour) in named.map(|(name, colour)| (name.to_owned(), colour)).into_iter().chain(numbered) {
            assert!(theme.contains(&format!("--{name}: #{colour:06x};")), "{name}");
        }
    }
}

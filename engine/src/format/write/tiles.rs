//! Writes cells that come as tiles, holding one row of those at a time.

use std::io::{self, Write};
use std::iter;

use super::{About, Format, SizedWords, write_words};
use crate::format::limits::LONGEST_SIDE;
use crate::format::pattern::Word;
use crate::hashlife::{Extent, PlacedTile};
use crate::kernel::Tile;

/// The most cells, dead ones included, that are spelled out in plaintext or a matrix.
const MOST_SPELLED_CELLS: u128 = 1 << 30;

/// Fails if the format cannot hold a box of this size.
pub(crate) fn check_extent(format: Format, extent: &Extent) -> io::Result<()> {
    let (width, height) = (extent.width(), extent.height());
    let trouble = if width.max(height) > LONGEST_SIDE.into() {
        "too large for any format but macrocell (`mc`)"
    } else if matches!(format, Format::Cells | Format::Json) && width * height > MOST_SPELLED_CELLS {
        "too large to spell out cell by cell: use `rle`, `life106` or macrocell (`mc`)"
    } else {
        return Ok(());
    };
    Err(io::Error::other(format!("it is {width}×{height}, {trouble}")))
}

/// Takes tiles in reading order, and their extent, which has passed [`check_extent`].
pub(crate) fn write_tiles(
    out: &mut dyn Write,
    format: Format,
    tiles: impl Iterator<Item = PlacedTile>,
    extent: Extent,
    about: &About,
) -> io::Result<()> {
    let mut tiles = tiles.peekable();
    let bands = iter::from_fn(|| {
        let y = tiles.peek()?.y;
        Some(Vec::from_iter(iter::from_fn(|| tiles.next_if(|tile| tile.y == y))))
    });
    let mut words = bands.flat_map(|band| {
        let mut words = Vec::new();
        for row in 0..Tile::HEIGHT {
            words.extend(band.iter().filter(|tile| tile.cells.row(row) != 0).map(|tile| {
                let (x, y) = (tile.x - extent.left, tile.y + i128::from(row) - extent.top);
                Word { x: x.max(0) as u32, y: y as u32, cells: tile.cells.row(row) >> (-x).max(0) }
            }));
        }
        words
    });
    let (width, height) = (extent.width() as u32, extent.height() as u32);
    write_words(out, format, SizedWords { width, height, words: &mut words, dying: &mut iter::empty() }, about)
}

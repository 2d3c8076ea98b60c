//! Counting cells in square blocks, for a picture of a whole world.

use std::iter;
use std::ops::Range;

use crate::kernel::Tile;
use crate::tiles::Place;
use crate::{Kernel, Rect};

/// The cells in each `scale`×`scale` block of a region that starts at a tile, row-major. A scale of 0 counts as 1.
///
/// Each tile comes with its place and its number of cells, and is looked at only if blocks cut through it.
pub(crate) fn count_in_blocks(
    region: Rect,
    scale: u32,
    kernel: Kernel,
    tiles: impl Iterator<Item = (Place, u32, impl FnOnce() -> Tile)>,
) -> Vec<u32> {
    let Rect { width, height, .. } = region;
    let scale = scale.max(1);
    let inside = tiles.filter(|(place, ..)| region.contains(place.x as u32, place.y as u32));
    let from_corner = |place: Place| Place { x: place.x - i64::from(region.x), y: place.y - i64::from(region.y) };
    let tiles = inside.map(|(place, count, tile)| (from_corner(place), count, tile));
    let stride = width.div_ceil(scale) as usize;
    let mut counts = vec![0; stride * height.div_ceil(scale) as usize];
    if scale.is_multiple_of(Tile::WIDTH) {
        for (place, count, _) in tiles {
            let block = &mut counts[(place.y as u32 / scale) as usize * stride + (place.x as u32 / scale) as usize];
            *block = count.saturating_add(*block);
        }
        return counts;
    }
    kernel.vectorize(
        #[inline(always)]
        || {
            for (place, _, tile) in tiles {
                let rows = tile().rows();
                for (y, band) in blocks(place.y as u32, Tile::HEIGHT, height, scale) {
                    for (x, columns) in blocks(place.x as u32, Tile::WIDTH, width, scale) {
                        let mask = u64::MAX >> (64 - columns.len()) << columns.start;
                        for row in &rows[band.clone()] {
                            counts[y * stride + x] += (row & mask).count_ones();
                        }
                    }
                }
            }
        },
    );
    counts
}

/// The blocks that a tile meets along one axis: each one's number, and the tile's cells that lie in it.
#[inline(always)]
fn blocks(start: u32, length: u32, side: u32, scale: u32) -> impl Iterator<Item = (usize, Range<usize>)> {
    let length = length.min(side - start);
    let first = 0..length.min(scale - start % scale);
    let next =
        move |last: &Range<u32>| (last.end < length).then(|| last.end..length.min(last.end.saturating_add(scale)));
    let parts = iter::successors(Some(first), next).map(|cells| cells.start as usize..cells.end as usize);
    ((start / scale) as usize..).zip(parts)
}

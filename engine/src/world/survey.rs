//! Where a world's life is, for a world that may be too large to read whole.

use super::World;
use crate::density::count_in_blocks;
use crate::kernel::Tile;
use crate::{Colour, Rect};

/// Of the squares in which a plane is read. Smaller ones cost more each, and larger ones are mostly empty.
const SQUARE_SIDE: u32 = 128;

impl World {
    /// The width and height of the tiles in which [`occupied_area`](Self::occupied_area) counts.
    pub const TILE: (u32, u32) = (Tile::WIDTH, Tile::HEIGHT);

    /// The smallest rectangle that holds every live cell.
    pub fn live_box(&self) -> Option<Rect> {
        let bounds = self.tiles.live_box()?;
        Some(Rect::new(bounds.x as u32, bounds.y as u32, bounds.width as u32, bounds.height as u32))
    }

    /// Rectangles that do not overlap and hold every live or dying cell, in reading order: the way to read any world.
    ///
    /// On a plane they are small squares. Any other world is one rectangle.
    pub fn regions(&self) -> Vec<Rect> {
        if !self.shape.is_plane() {
            return vec![self.shape.rect()];
        }
        let square = |at: i64| at as u32 / SQUARE_SIDE * SQUARE_SIDE;
        let mut corners: Vec<_> = self.tiles.occupied().map(|place| (square(place.y), square(place.x))).collect();
        corners.sort_unstable();
        corners.dedup();
        corners.into_iter().map(|(y, x)| Rect::new(x, y, SQUARE_SIDE, SQUARE_SIDE)).collect()
    }

    /// The cells in all the [tiles](Self::TILE) that hold a live or dying cell, however far apart those are.
    pub fn occupied_area(&mut self) -> u64 {
        self.tiles.count_occupied() as u64 * Tile::AREA
    }

    /// Live cells in each `scale`×`scale` block, row-major. A scale of 0 counts as 1.
    pub fn density(&mut self, scale: u32) -> Vec<u32> {
        self.density_in(self.shape.rect(), scale)
    }

    /// The same for a region whose sides lie on multiples of 64, or on the world's own.
    pub fn density_in(&mut self, region: Rect, scale: u32) -> Vec<u32> {
        count_in_blocks(region, scale, self.tiles.options.kernel, self.tiles.live_tiles())
    }

    /// The commonest colour in each block of [`density_in`](Self::density_in), and the lowest of those that tie. Wild
    /// cells do not count, so a block is wild only if none of its cells has a colour.
    pub fn commonest_colours(&mut self, region: Rect, scale: u32) -> Vec<Colour> {
        let blocks_along = |side: u32| side.div_ceil(scale.max(1)) as usize;
        let blocks = blocks_along(region.width) * blocks_along(region.height);
        let mut commonest = vec![Colour::WILD; blocks];
        let mut most = vec![0; blocks];
        let tally = self.tally();
        for colour in Colour::playable().filter(|colour| tally[colour.index()] > 0) {
            let counts = count_in_blocks(region, scale, self.tiles.options.kernel, self.tiles.tiles_of_colour(colour));
            for (block, count) in counts.into_iter().enumerate() {
                if count > most[block] {
                    most[block] = count;
                    commonest[block] = colour;
                }
            }
        }
        commonest
    }
}

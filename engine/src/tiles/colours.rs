//! The colours of the present cells: keeping, reading and counting them.

use super::Tiles;
use super::mesh::{VOID, compact};
use super::sum::TileSum;
use super::topology::Place;
use crate::colours::empty_planes;
use crate::kernel::{Tile, TileColours};
use crate::{Colour, Colours};

/// The colours of one generation. It is empty in a wild world, and else has an entry for every tile.
#[derive(Clone, Default)]
pub(super) struct ColourLayer {
    pub(super) tiles: Vec<TileColours>,
    counts: TileSum<{ Colour::PLAYABLE }>,
    checksum: TileSum<1>,
}

impl ColourLayer {
    pub(super) fn is_in_use(&self) -> bool {
        !self.tiles.is_empty()
    }

    /// Notes that some tiles of a group may have changed.
    #[inline(always)]
    pub(super) fn touch_group(&mut self, group: usize, tiles: u64) {
        if self.is_in_use() {
            self.counts.dirty.insert_group(group, tiles);
            self.checksum.dirty.insert_group(group, tiles);
        }
    }

    /// Keeps the tiles at ascending positions, and forgets their sums.
    pub(super) fn retain(&mut self, kept: &[usize]) {
        if self.is_in_use() {
            compact(&mut self.tiles, kept);
        }
        self.counts = TileSum::default();
        self.checksum = TileSum::default();
    }
}

impl Tiles {
    /// The present colours of a tile that is being edited.
    pub(super) fn colours_mut(&mut self, tile: usize) -> &mut TileColours {
        for layer in [&mut self.present, &mut self.past] {
            layer.colours.tiles.resize(self.mesh.len(), TileColours::Wild);
        }
        self.present.touch(tile);
        &mut self.present.colours.tiles[tile]
    }

    /// Tiles that sleep may go on doing so, since colours never change which cells live.
    pub(crate) fn make_wild(&mut self) {
        *self.present.colours = ColourLayer::default();
        *self.past.colours = ColourLayer::default();
    }

    /// Lets a world whose colours have died out step as fast as one that never had any.
    pub(super) fn drop_extinct_colours(&mut self) {
        let present = &self.present.colours.tiles;
        let past = &self.past.colours.tiles;
        let has_colour = |&tile: &usize| !present[tile].is_wild() || !past[tile].is_wild();
        // Starting where the last search ended makes most searches one look.
        let start = self.last_coloured.min(present.len());
        match (start..present.len()).chain(0..start).find(has_colour) {
            Some(tile) => self.last_coloured = tile,
            None => self.make_wild(),
        }
    }

    pub(crate) fn colour(&self, x: i64, y: i64) -> Colour {
        let (place, column, row) = Place::of_cell(x, y);
        let colours = self.present.colours.tiles.get(self.mesh.find(place, self.edited));
        colours.map_or(Colour::WILD, |colours| colours.get(column, row))
    }

    /// The colours of a rectangle.
    pub(crate) fn read_colours(&self, x: i64, y: i64, width: u32, height: u32) -> Colours {
        if !self.present.colours.is_in_use() {
            return Colours::default();
        }
        let mut planes = None;
        self.for_each_in(x, y, width, height, |place, tile| {
            let colours = &self.present.colours.tiles[tile];
            if colours.is_wild() {
                return;
            }
            for (plane, bitmap) in planes.get_or_insert_with(|| empty_planes(width, height)).iter_mut().enumerate() {
                bitmap.paste_strip(&colours.plane(plane).rows(), place.x.wrapping_sub(x), place.y.wrapping_sub(y));
            }
        });
        planes.map(Colours::from_planes).unwrap_or_default()
    }

    /// How many cells have each colour from 1 to 8.
    pub(crate) fn colour_counts(&mut self) -> [u64; Colour::PLAYABLE] {
        let ColourLayer { tiles, counts, .. } = &mut *self.present.colours;
        counts.total(
            self.options.kernel,
            #[inline(always)]
            |tile| tiles[tile].counts(),
        )
    }

    /// For each tile that has cells of a colour, which must not be wild: its place, their number, and a way to them.
    pub(crate) fn tiles_of_colour(
        &mut self,
        colour: Colour,
    ) -> impl Iterator<Item = (Place, u32, impl FnOnce() -> Tile)> {
        self.colour_counts();
        let ColourLayer { tiles, counts, .. } = &*self.present.colours;
        let all = self.mesh.places.iter().zip(counts.shares()).zip(tiles).skip(VOID + 1);
        all.map(move |((&place, counts), tile)| (place, counts[colour.index() - 1], move || tile.cells_of(colour)))
            .filter(|&(_, count, _)| count > 0)
    }

    pub(crate) fn colour_checksum(&mut self) -> u32 {
        let ColourLayer { tiles, checksum, .. } = &mut *self.present.colours;
        let places = &self.mesh.places;
        let [sum] = checksum.total(
            self.options.kernel,
            #[inline(always)]
            |tile| [tiles[tile].checksum(places[tile].x as u32, places[tile].y as u32)],
        );
        sum as u32
    }
}

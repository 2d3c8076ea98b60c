//! Between patterns and worlds whose edge is a plane. Files count from the plane's origin, as Golly's do.

use super::canvas::Canvas;
use super::{DoesNotFit, Limits, Pattern, ReadError};
use crate::bitmap::set_bits;
use crate::kernel::Tile;
use crate::{PLANE_ORIGIN, Rect, World};

impl Pattern {
    /// The live and dying cells of a plane, and where their top-left lies, counted from its origin.
    pub fn of_plane(world: &World) -> Result<(Pattern, (i64, i64)), ReadError> {
        let regions = world.regions();
        let corner = |region: &Rect| {
            let mut cells = world.read(*region);
            cells.paste(&world.read_dying(*region).cells(), 0, 0);
            cells.live_box().map(|live| (region.x + live.x, region.y + live.y))
        };
        let corners = regions.iter().filter_map(corner);
        let (left, top) = corners.reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap_or((PLANE_ORIGIN, PLANE_ORIGIN));
        let mut canvas = Canvas::new(&Limits { max_words: usize::MAX, ..Limits::default() });
        for region in regions {
            let place = |x: u32, y: u32| (u64::from(region.x + x - left), u64::from(region.y + y - top));
            let cells = world.read(region);
            for y in 0..region.height {
                for (&word, x) in cells.row(y).iter().zip((0..).step_by(64)) {
                    let Some(first) = set_bits(word).next() else { continue };
                    let (x, y) = place(x + first, y);
                    canvas.add_cells(x, y, word >> first)?;
                }
            }
            for (x, y, state) in world.read_dying(region).states() {
                let (x, y) = place(x, y);
                canvas.add_run(x, y, 1, state)?;
            }
        }
        let from_origin = |at: u32| i64::from(at) - i64::from(PLANE_ORIGIN);
        Ok((canvas.finish(0, 0), (from_origin(left), from_origin(top))))
    }

    /// Adds the cells to a plane, with their origin at `at`.
    ///
    /// Without `at` they go about the plane's origin; but with `adopt_position`, where the file says if it does.
    pub fn add_to_plane(
        &self,
        world: &mut World,
        at: Option<(i64, i64)>,
        adopt_position: bool,
    ) -> Result<(), DoesNotFit> {
        let (left, top) = self.origin_on_plane(at, adopt_position)?;
        for (x, y, cells) in self.pieces() {
            world.paste(&cells, left + x as i64, top + y as i64);
        }
        for (x, y, dying) in self.dying_pieces() {
            world.paste_dying(&dying, left + x as i64, top + y as i64);
        }
        Ok(())
    }

    /// What [`add_to_plane`](Self::add_to_plane) makes the [occupied area](World::occupied_area) of an empty plane.
    pub fn area_on_plane(&self, at: Option<(i64, i64)>, adopt_position: bool) -> Result<u64, DoesNotFit> {
        let (left, top) = self.origin_on_plane(at, adopt_position)?;
        let live = self.words.iter().map(|word| (word.x, word.y, word.cells));
        let mut tiles = Vec::new();
        for (x, y, cells) in live.chain(self.dying.iter().map(|word| (word.x, word.y, word.cells()))) {
            for column in [cells.trailing_zeros(), cells.ilog2()] {
                let tile =
                    ((left + i64::from(x + column)) as u32 / Tile::WIDTH, (top + i64::from(y)) as u32 / Tile::HEIGHT);
                if tiles.last() != Some(&tile) {
                    tiles.push(tile);
                }
            }
        }
        tiles.sort_unstable();
        tiles.dedup();
        Ok(tiles.len() as u64 * Tile::AREA)
    }
}

//! Writes the cells of an evolution as a file.

use std::io::{self, Write};

use super::{Cells, Evolution};
use crate::Bitmap;
use crate::format::{self, About, Format, Pattern, check_extent, write_tiles, write_tree};
use crate::hashlife::{PlacedTile, Tree};

/// The most tiles that a tree is unfolded to for a file: over twice what fits in a plane of 1 GiB.
const MOST_WRITTEN_TILES: usize = 1 << 22;

impl Evolution {
    /// Whether any cell is dying, as only one in a Generations rule can be.
    pub fn has_dying_cells(&self) -> bool {
        matches!(&self.cells, Cells::Tiles(plane) if plane.dying_states().next().is_some())
    }

    /// Writes the box around the cells. What is too large for the format is refused before anything is written.
    pub fn write(&self, out: &mut impl Write, format: Format, about: &About) -> io::Result<()> {
        let about_at = |x: i128, y: i128| about.moved_to(x + i128::from(self.origin.0), y + i128::from(self.origin.1));
        if let Cells::Tiles(plane) = &self.cells
            && self.has_dying_cells()
            && format.warning_for_dying_cells().is_none()
        {
            let cells = || plane.cells().map(|(x, y)| (x, y, 1)).chain(plane.dying_states());
            let pattern = Pattern::from_states(cells).map_err(io::Error::other)?;
            let (x, y) = pattern.position().unwrap_or_default();
            return format::write_pattern(out, format, &pattern, &about_at(x.into(), y.into()));
        }
        let Some(extent) = self.extent() else { return format::write(out, format, &Bitmap::new(0, 0), about) };
        if matches!(&self.cells, Cells::Tree(tree) if tree.tile_count(MOST_WRITTEN_TILES).is_none()) {
            return Err(io::Error::other("it has too many cells for any format but macrocell (`mc`)"));
        }
        check_extent(format, &extent)?;
        write_tiles(out, format, self.tiles(), extent, &about_at(extent.left, extent.top))
    }

    /// Writes macrocell, which holds any number of cells in a rule with two states.
    pub fn write_macrocell(&self, out: &mut impl Write, about: &About) -> io::Result<()> {
        match &self.cells {
            Cells::Tree(tree) => write_tree(out, tree, None, about),
            Cells::Tiles(plane) => {
                // The tiles' memory is not held against the tree, or a finished run could be lost here.
                let memory = self.options.memory;
                let tree = Tree::of_tiles(plane.tiles(), &self.rule, memory, memory);
                write_tree(out, &tree.or(Err(io::ErrorKind::OutOfMemory))?, None, about)
            }
        }
    }

    /// The tiles with life, in reading order.
    pub(super) fn tiles(&self) -> Box<dyn Iterator<Item = PlacedTile> + '_> {
        match &self.cells {
            Cells::Tree(tree) => Box::new(tree.tiles()),
            Cells::Tiles(plane) => Box::new(plane.tiles_in_order().map(|(place, cells)| PlacedTile {
                x: place.x.into(),
                y: place.y.into(),
                cells,
            })),
        }
    }
}

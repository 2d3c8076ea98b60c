//! Cells as records and checkpoints hold them.

use std::sync::Arc;

use bytes::Bytes;
use lifejar_engine::format::{DoesNotFit, Pattern};
use lifejar_engine::{Bitmap, Dying, MAX_SIDE, Rect, Shape, World};
use lifejar_protocol::{pack_cells, pack_colours, pack_dying, unpack_cells, unpack_colours, unpack_dying};

use super::ReplayError;

/// A packed bitmap with its colours and dying cells: cheap to clone, to write and to skip over.
#[derive(Clone, Debug, PartialEq)]
pub struct Cells {
    pub width: u32,
    pub height: u32,
    pub packed: Bytes,
    /// Empty if every cell is wild.
    pub colours: Bytes,
    /// Empty if no cell is dying.
    pub dying: Bytes,
}

impl Cells {
    pub fn wild(bitmap: &Bitmap) -> Cells {
        Cells {
            width: bitmap.width(),
            height: bitmap.height(),
            packed: pack_cells(bitmap).into(),
            colours: Bytes::new(),
            dying: Bytes::new(),
        }
    }

    /// A pattern as [`Pattern::place`] lays it out.
    pub fn placed(
        pattern: &Pattern,
        width: u32,
        height: u32,
        at: Option<(i64, i64)>,
        adopt: bool,
    ) -> Result<Cells, DoesNotFit> {
        let dying = pack_dying(&pattern.place_dying(width, height, at, adopt)?).into();
        Ok(Cells { dying, ..Cells::wild(&pattern.place(width, height, at, adopt)?) })
    }

    fn of_region(world: &World, region: Rect) -> Cells {
        let bitmap = world.read(region);
        Cells {
            colours: pack_colours(&bitmap, &world.read_colours(region)).into(),
            dying: pack_dying(&world.read_dying(region)).into(),
            ..Cells::wild(&bitmap)
        }
    }

    /// The live cells, without their colours.
    pub fn unpack(&self) -> Result<Bitmap, ReplayError> {
        self.check_size()?;
        unpack_cells(self.width, self.height, &self.packed).map_err(ReplayError::new)
    }

    pub fn unpack_dying(&self) -> Result<Dying, ReplayError> {
        self.check_size()?;
        unpack_dying(self.width, self.height, &self.dying).map_err(ReplayError::new)
    }

    fn check_size(&self) -> Result<(), ReplayError> {
        let fits = self.width.max(self.height) <= MAX_SIDE;
        if fits { Ok(()) } else { Err(ReplayError::new("the cells are larger than any jar")) }
    }

    pub fn bytes(&self) -> usize {
        self.packed.len() + self.colours.len() + self.dying.len()
    }
}

/// All the cells of a world: one region, or for a plane a small one wherever it has life. It is cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Contents(pub Arc<[Region]>);

#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub cells: Cells,
}

impl Contents {
    pub fn of(world: &World) -> Contents {
        let read = |rect: Rect| Region { x: rect.x, y: rect.y, cells: Cells::of_region(world, rect) };
        Contents(world.regions().into_iter().map(read).collect())
    }

    pub fn to_world(&self, shape: Shape) -> Result<World, ReplayError> {
        let mut world = World::new(shape).map_err(ReplayError::new)?;
        for Region { x, y, cells } in self.0.iter() {
            let (x, y) = (i64::from(*x), i64::from(*y));
            let bitmap = cells.unpack()?;
            world.paste(&bitmap, x, y);
            world.paste_dying(&cells.unpack_dying()?, x, y);
            world.paint(&unpack_colours(&bitmap, &cells.colours).map_err(ReplayError::new)?, x, y);
        }
        Ok(world)
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|region| size_of::<Region>() + region.cells.bytes()).sum()
    }
}

impl From<Cells> for Contents {
    fn from(cells: Cells) -> Contents {
        Contents([Region { x: 0, y: 0, cells }].into())
    }
}

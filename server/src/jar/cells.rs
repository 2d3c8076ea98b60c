//! Cells as records and checkpoints hold them.

use bytes::Bytes;
use lifejar_engine::{Bitmap, Colours, MAX_SIDE, Shape, World};
use lifejar_protocol::{pack_cells, pack_colours, unpack_cells, unpack_colours};

use super::ReplayError;

/// A packed bitmap with its colours: cheap to clone, to write and to skip over.
#[derive(Clone, Debug, PartialEq)]
pub struct Cells {
    pub width: u32,
    pub height: u32,
    pub packed: Bytes,
    /// Empty if every cell is wild.
    pub colours: Bytes,
}

impl Cells {
    pub fn wild(bitmap: &Bitmap) -> Cells {
        Cells {
            width: bitmap.width(),
            height: bitmap.height(),
            packed: pack_cells(bitmap).into(),
            colours: Bytes::new(),
        }
    }

    pub fn of_world(world: &World) -> Cells {
        let whole = world.shape().rect();
        let bitmap = world.read(whole);
        Cells { colours: pack_colours(&bitmap, &world.read_colours(whole)).into(), ..Cells::wild(&bitmap) }
    }

    /// The live cells, without their colours.
    pub fn unpack(&self) -> Result<Bitmap, ReplayError> {
        if self.width.max(self.height) > MAX_SIDE {
            return Err(ReplayError::new("the cells are larger than any jar"));
        }
        unpack_cells(self.width, self.height, &self.packed).map_err(ReplayError::new)
    }

    pub fn to_world(&self, shape: Shape) -> Result<World, ReplayError> {
        let bitmap = self.unpack()?;
        let colours = unpack_colours(&bitmap, &self.colours).map_err(ReplayError::new)?;
        world_of(shape, &bitmap, &colours, (0, 0))
    }

    pub fn bytes(&self) -> usize {
        self.packed.len() + self.colours.len()
    }
}

/// A world with these cells, whose top-left lies at `x`, `y`. Those that fall outside are dropped, also on a torus.
pub fn world_of(shape: Shape, cells: &Bitmap, colours: &Colours, (x, y): (i64, i64)) -> Result<World, ReplayError> {
    let mut world = World::new(shape).map_err(ReplayError::new)?;
    if (x, y, cells.width(), cells.height()) == (0, 0, shape.width, shape.height) {
        world.paste(cells, 0, 0);
    } else {
        let mut inside = Bitmap::new(shape.width, shape.height);
        inside.paste(cells, x, y);
        world.paste(&inside, 0, 0);
    }
    world.paint(colours, x, y);
    Ok(world)
}

//! Cells as records and checkpoints hold them.

use bytes::Bytes;
use lifejar_engine::format::{DoesNotFit, Pattern};
use lifejar_engine::{Bitmap, Colours, Dying, MAX_SIDE, Shape, World};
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

    pub fn of_world(world: &World) -> Cells {
        let whole = world.shape().rect();
        let bitmap = world.read(whole);
        Cells {
            colours: pack_colours(&bitmap, &world.read_colours(whole)).into(),
            dying: pack_dying(&world.read_dying(whole)).into(),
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

    pub fn to_world(&self, shape: Shape) -> Result<World, ReplayError> {
        let bitmap = self.unpack()?;
        let colours = unpack_colours(&bitmap, &self.colours).map_err(ReplayError::new)?;
        world_of(shape, &bitmap, &colours, &self.unpack_dying()?, (0, 0))
    }

    pub fn bytes(&self) -> usize {
        self.packed.len() + self.colours.len() + self.dying.len()
    }
}

/// A world with these cells, whose top-left lies at `x`, `y`. Those that fall outside are dropped, also on a torus.
pub fn world_of(
    shape: Shape,
    cells: &Bitmap,
    colours: &Colours,
    dying: &Dying,
    (x, y): (i64, i64),
) -> Result<World, ReplayError> {
    let mut world = World::new(shape).map_err(ReplayError::new)?;
    if (x, y, cells.width(), cells.height()) == (0, 0, shape.width, shape.height) {
        world.paste(cells, 0, 0);
        world.paste_dying(dying, 0, 0);
    } else {
        let inside = |cells: &Bitmap| {
            let mut inside = Bitmap::new(shape.width, shape.height);
            inside.paste(cells, x, y);
            inside
        };
        world.paste(&inside(cells), 0, 0);
        world.paste_dying(&Dying::from_planes(dying.planes().iter().map(inside).collect()).unwrap_or_default(), 0, 0);
    }
    world.paint(colours, x, y);
    Ok(world)
}

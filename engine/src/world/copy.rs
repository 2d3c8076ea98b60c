//! Copying all of a world's cells into a new one.

use super::World;
use crate::{Shape, SizeError};

impl World {
    /// A world of another shape, with the cells kept about its centre. Those that fall outside are dropped, also on a
    /// torus, as are the states that its rule lacks.
    pub fn reshaped(&self, shape: Shape) -> Result<World, SizeError> {
        shape.check()?;
        Ok(self.copy_as(shape))
    }

    /// Gives back the memory of ground that has been erased, if that is most of it. Stepping does so by itself.
    pub fn shrink_to_fit(&mut self) {
        if self.tiles.is_wasteful() {
            *self = self.copy_as(self.shape);
        }
    }

    fn copy_as(&self, shape: Shape) -> World {
        let kept = self.shape.rect().centre(shape.width, shape.height);
        let place = shape.rect().centre(kept.width, kept.height);
        let mut copy = World::empty(shape, self.tiles.options);
        for part in self.regions().into_iter().filter_map(|region| region.intersection(kept)) {
            let (x, y) = (i64::from(part.x - kept.x + place.x), i64::from(part.y - kept.y + place.y));
            copy.paste(&self.read(part), x, y);
            copy.paste_dying(&self.read_dying(part), x, y);
            copy.paint(&self.read_colours(part), x, y);
        }
        copy
    }
}

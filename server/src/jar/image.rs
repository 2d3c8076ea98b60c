//! A whole jar as plain data, which is what a checkpoint holds.

use std::sync::Arc;

use lifejar_engine::Shape;
use lifejar_protocol::{Find, Moment};

use super::{Cells, Jar, Motion, ReplayError, Tuning};

pub struct Image {
    pub moment: Moment,
    pub shape: Shape,
    pub tuning: Tuning,
    pub motion: Motion,
    pub cells: Cells,
    pub finds: Vec<Find>,
}

impl Jar {
    pub fn image(&self) -> Image {
        let Jar { moment, tuning, motion, .. } = *self;
        let cells = Cells::of_world(&self.world);
        Image { moment, shape: self.shape(), tuning, motion, cells, finds: self.finds.to_vec() }
    }

    pub fn from_image(Image { moment, shape, tuning, motion, cells, finds }: Image) -> Result<Jar, ReplayError> {
        Ok(Jar { world: cells.to_world(shape)?, moment, tuning, motion, finds: Arc::new(finds) })
    }
}

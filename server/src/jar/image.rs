//! A whole jar as plain data, which is what a checkpoint holds.

use std::sync::Arc;

use lifejar_engine::Shape;
use lifejar_protocol::{Find, Moment};

use super::{Contents, Jar, Motion, ReplayError, Tuning};

pub struct Image {
    pub moment: Moment,
    pub shape: Shape,
    pub tuning: Tuning,
    pub motion: Motion,
    pub cells: Contents,
    pub finds: Vec<Find>,
}

impl Jar {
    pub fn image(&self) -> Image {
        let Jar { moment, tuning, motion, .. } = *self;
        let cells = Contents::of(&self.world);
        Image { moment, shape: self.shape(), tuning, motion, cells, finds: self.finds.to_vec() }
    }

    pub fn from_image(Image { moment, shape, tuning, motion, cells, finds }: Image) -> Result<Jar, ReplayError> {
        Ok(Jar { moment, motion, finds: Arc::new(finds), ..Jar::new(cells.to_world(shape)?, 0, tuning) })
    }
}

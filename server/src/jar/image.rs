//! A whole jar as plain data. Part of the stored format: see `record.rs`.

use lifejar_engine::Shape;
use lifejar_protocol::Moment;
use serde::{Deserialize, Serialize};

use super::{Cells, Jar, Motion, ReplayError, Tuning, world_of};

#[derive(Serialize, Deserialize)]
pub struct Image {
    moment: Moment,
    shape: Shape,
    tuning: Tuning,
    motion: Motion,
    cells: Cells,
}

impl Jar {
    pub fn image(&self) -> Image {
        let Jar { moment, tuning, motion, .. } = *self;
        Image { moment, shape: self.shape(), tuning, motion, cells: Cells::pack(&self.cells()) }
    }

    pub fn from_image(Image { moment, shape, tuning, motion, cells }: Image) -> Result<Jar, ReplayError> {
        Ok(Jar { world: world_of(shape, &cells.unpack()?)?, moment, tuning, motion })
    }
}

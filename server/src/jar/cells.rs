//! Cells as they are stored and forwarded.

use bytes::Bytes;
use lifejar_engine::{Bitmap, MAX_SIDE};
use lifejar_protocol::{pack_cells, unpack_cells};
use serde::{Deserialize, Serialize};

use super::ReplayError;

/// A packed bitmap: cheap to clone, to write and to skip over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cells {
    width: u32,
    height: u32,
    packed: Bytes,
}

impl Cells {
    pub fn pack(bitmap: &Bitmap) -> Cells {
        Cells { width: bitmap.width(), height: bitmap.height(), packed: pack_cells(bitmap).into() }
    }

    pub fn unpack(&self) -> Result<Bitmap, ReplayError> {
        if self.width.max(self.height) > MAX_SIDE {
            return Err(ReplayError::new("the cells are larger than any jar"));
        }
        unpack_cells(self.width, self.height, &self.packed).map_err(ReplayError::new)
    }

    pub fn bytes(&self) -> usize {
        self.packed.len()
    }
}

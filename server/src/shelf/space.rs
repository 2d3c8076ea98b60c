//! The caps on jars and cells, which count those that are still being made.

use std::collections::BTreeMap;
use std::sync::Arc;

use lifejar_protocol::{ErrorCode, Refusal};
use parking_lot::Mutex;

use super::{Shelf, taken};
use crate::guard::ServerLimits;

/// The cells of each jar that is being made, by name.
pub(super) type Reservations = Arc<Mutex<BTreeMap<String, u64>>>;

/// Keeps a name and some space for as long as it is held.
pub struct Reservation(Reservations, String);

impl Shelf {
    /// The cells of all jars together.
    pub fn cells(&self) -> u64 {
        self.occupancy(&self.reservations.lock()).1
    }

    pub fn reserve(&self, name: &str, cells: u64, limits: &ServerLimits) -> Result<Reservation, Refusal> {
        let mut reserved = self.reservations.lock();
        let (jars, all_cells) = self.occupancy(&reserved);
        if reserved.contains_key(name) || self.check_vacant(name).is_err() {
            return Err(taken(name));
        }
        if jars >= limits.max_jars || all_cells + cells > limits.max_cells {
            return Err(Refusal::new(ErrorCode::TooLarge, "the server has no room for another jar of that size"));
        }
        reserved.insert(name.to_owned(), cells);
        Ok(Reservation(self.reservations.clone(), name.to_owned()))
    }

    /// How many jars there are, and how many cells they have.
    fn occupancy(&self, reserved: &BTreeMap<String, u64>) -> (usize, u64) {
        let slots = self.slots.read();
        let made = slots.values().filter(|slot| !reserved.contains_key(&slot.name)).map(|slot| slot.stats().area());
        made.chain(reserved.values().copied()).fold((0, 0), |(jars, cells), area| (jars + 1, cells + area))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.0.lock().remove(&self.1);
    }
}

//! The caps on jars and cells, which count those that are still being made or enlarged.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use lifejar_protocol::Refusal;
use parking_lot::Mutex;

use super::{Shelf, taken};
use crate::why::Why;

pub(super) type Reservations = Mutex<Vec<Weak<Reservation>>>;

/// For as long as it is held, the jar of this name exists and has at least so many cells, as far as the caps go.
pub struct Reservation {
    name: String,
    pub cells: u64,
}

impl Shelf {
    pub fn reserve_jar(&self, name: &str, cells: u64) -> Result<Arc<Reservation>, Refusal> {
        let mut reservations = self.reservations.lock();
        let jars = self.cells_by_jar(&mut reservations);
        let limits = &self.limits;
        let why = if jars.contains_key(name) {
            return Err(taken(name));
        } else if jars.len() >= limits.max_jars {
            Why::ServerFullOfJars { most: limits.max_jars }
        } else if jars.values().sum::<u64>() + cells > limits.max_cells {
            Why::ServerFullOfCells { most: limits.max_cells }
        } else {
            return Ok(add(&mut reservations, name, cells));
        };
        Err(why.into())
    }

    /// Room for a jar to grow to the cells that are `wanted`, or as near to that as the other jars leave.
    pub fn reserve_growth(&self, name: &str, wanted: u64) -> Arc<Reservation> {
        let mut reservations = self.reservations.lock();
        let mut others = self.cells_by_jar(&mut reservations);
        others.remove(name);
        add(&mut reservations, name, wanted.min(self.limits.max_cells.saturating_sub(others.values().sum())))
    }

    /// Tells each jar that is awake the most area that it may have as a plane: that of its maker's tier, as far as the
    /// other jars leave room.
    pub(super) fn limit_planes(&self) {
        let used: u64 = self.cells_by_jar(&mut self.reservations.lock()).values().sum();
        let spare = self.limits.max_cells.saturating_sub(used);
        for slot in self.slots() {
            if let Some(room) = slot.room() {
                room.limit_area(self.limits.most_plane_area(slot.meta().member).min(room.summary().area + spare));
            }
        }
    }

    /// Reservations are read first: one ends only when its jar has the cells.
    fn cells_by_jar(&self, reservations: &mut Vec<Weak<Reservation>>) -> HashMap<String, u64> {
        reservations.retain(|reservation| reservation.strong_count() > 0);
        let reserved: Vec<_> = reservations.iter().filter_map(Weak::upgrade).collect();
        let reserved = reserved.iter().map(|held| (held.name.clone(), held.cells));
        let made = self.slots().into_iter().map(|slot| (slot.name.clone(), slot.stats().area()));
        let mut jars = HashMap::new();
        for (name, cells) in reserved.chain(made) {
            let most = jars.entry(name).or_default();
            *most = cells.max(*most);
        }
        jars
    }
}

fn add(reservations: &mut Vec<Weak<Reservation>>, name: &str, cells: u64) -> Arc<Reservation> {
    let reservation = Arc::new(Reservation { name: name.to_owned(), cells });
    reservations.push(Arc::downgrade(&reservation));
    reservation
}

//! Who shares a channel, and which of them pays for it.
//!
//! Its memory is held for the one who has been there longest, and its time is billed to the first who has any left. So
//! nobody pays more than they would alone, and nobody's view suffers for another's excess.

use std::collections::BTreeMap;
use std::sync::Arc;

use lifejar_protocol::{Refusal, close};

use super::Outlet;
use crate::shares::{Held, Payer};

pub struct Subscribers {
    /// In the order of their coming.
    by_number: BTreeMap<u64, Subscriber>,
    next_number: u64,
    bytes: u64,
    held: Option<Held>,
}

struct Subscriber {
    payer: Payer,
    /// `None` until its handshake is over.
    outlet: Option<Arc<Outlet>>,
}

impl Subscribers {
    /// Refuses a channel for which its first payer has no room.
    pub fn new(first: &Payer, bytes: u64) -> Result<Subscribers, Refusal> {
        Ok(Subscribers { by_number: BTreeMap::new(), next_number: 0, bytes, held: Some(first.hold(bytes)?) })
    }

    pub fn count(&self) -> usize {
        self.by_number.len()
    }

    pub fn add(&mut self, payer: Payer) -> u64 {
        self.next_number += 1;
        self.by_number.insert(self.next_number, Subscriber { payer, outlet: None });
        self.next_number
    }

    pub fn attach(&mut self, number: u64, outlet: &Arc<Outlet>) {
        match self.by_number.get_mut(&number) {
            Some(subscriber) => subscriber.outlet = Some(outlet.clone()),
            None => outlet.dismiss(close::OVERLOADED),
        }
    }

    pub fn remove(&mut self, number: u64) {
        let was_first = self.by_number.first_key_value().is_some_and(|(first, _)| *first == number);
        self.by_number.remove(&number);
        if was_first {
            self.held = None;
            self.hold(self.bytes);
        }
    }

    /// Says how much memory the channel takes now. Whoever has no room for that is sent away, and the next one asked.
    pub fn hold(&mut self, bytes: u64) {
        self.bytes = bytes;
        while let Some(first) = self.by_number.first_entry() {
            if self.held.get_or_insert_with(|| first.get().payer.hold_nothing()).stretch(bytes).is_ok() {
                return;
            }
            self.held = None;
            first.remove().outlet.iter().for_each(|outlet| outlet.dismiss(close::OVERLOADED));
        }
    }

    /// Whom to bill for the next frame. `None` if it has to wait.
    pub fn payer(&self) -> Option<Payer> {
        self.by_number.values().map(|subscriber| &subscriber.payer).find(|payer| payer.check_time().is_ok()).cloned()
    }
}

//! Mutes and removals that follow a device. The names in their JSON are part of the stored format.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// How long one lasts, and how many a jar keeps. Past that the oldest is forgotten.
const LIFE_MS: u64 = 3_600_000;
const MOST: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sanction {
    Mute,
    Remove,
}

/// A visitor who has just been sanctioned or pardoned.
#[derive(Serialize, Deserialize)]
pub struct Offender {
    pub name: String,
    /// The hash of their device's token, if they have named one.
    pub device: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct DeviceSanction {
    /// Stands for the device, without giving its token away.
    pub id: String,
    /// The visitor's at the time.
    pub name: String,
    pub sanction: Sanction,
    /// When it lapses, in milliseconds since 1970.
    pub until: u64,
}

/// Oldest first. It is cheap to clone.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sanctions(Arc<[DeviceSanction]>);

impl Sanctions {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn in_force(&self, now: u64) -> impl Iterator<Item = &DeviceSanction> {
        self.0.iter().filter(move |entry| now < entry.until)
    }

    pub fn of(&self, device: u64, now: u64) -> Option<Sanction> {
        let id = (!self.is_empty()).then(|| id_of(device))?;
        self.in_force(now).find(|entry| entry.id == id).map(|entry| entry.sanction)
    }

    /// `None` pardons.
    pub fn set(&mut self, device: u64, name: &str, sanction: Option<Sanction>, now: u64) {
        let id = id_of(device);
        let mut entries: Vec<_> = self.in_force(now).filter(|entry| entry.id != id).cloned().collect();
        entries.extend(sanction.map(|sanction| DeviceSanction {
            id,
            name: name.into(),
            sanction,
            until: now + LIFE_MS,
        }));
        self.0 = entries[entries.len().saturating_sub(MOST)..].into();
    }

    /// False if there is none with this id.
    pub fn lift(&mut self, id: &str, now: u64) -> bool {
        let is_there = self.in_force(now).any(|entry| entry.id == id);
        self.0 = self.in_force(now).filter(|entry| entry.id != id).cloned().collect();
        is_there
    }
}

fn id_of(device: u64) -> String {
    format!("{device:016x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sanction_replaces_the_devices_last_lapses_and_makes_room() {
        let mut sanctions = Sanctions::default();
        sanctions.set(1, "Ada", Some(Sanction::Mute), 0);
        sanctions.set(1, "Ada", Some(Sanction::Remove), 5);
        assert_eq!([LIFE_MS, LIFE_MS + 5].map(|now| sanctions.of(1, now)), [Some(Sanction::Remove), None]);
        (2..=MOST as u64 + 1).for_each(|device| sanctions.set(device, "Bo", Some(Sanction::Mute), 9));
        assert_eq!([1, 2].map(|device| sanctions.of(device, 9)), [None, Some(Sanction::Mute)]);
    }
}

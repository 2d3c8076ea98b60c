//! Who is here and where their hands are. What is told of them is a bounded sample, so a crowd costs no more to
//! describe than a handful.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifejar_protocol::{Hand, Hands, Presence, Visitor, close};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::audience::Outlet;

const MOST_LISTED: usize = 50;
const MOST_HANDS: usize = 16;
const CURSOR_LIFE: Duration = Duration::from_secs(5);

/// How long a mute or a removal follows a device, and how many devices are followed.
const SANCTION_LIFE: Duration = Duration::from_secs(3600);
const MOST_SANCTIONS: usize = 1000;

/// What another node said of its viewers counts for this long.
const REMOTE_LIFE: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Visitors(Mutex<Roster>);

#[derive(Default)]
struct Roster {
    /// By id, which is by time of arrival.
    entries: BTreeMap<u64, VisitorEntry>,
    cursors: Vec<(Hand, Instant)>,
    /// Each with the number of its poke, by which every reader knows what is new to it.
    pokes: Vec<(Hand, u64)>,
    poked: u64,
    pokes_shown: u64,
    pokes_shared: u64,
    sanctions: HashMap<String, (Sanction, Instant)>,
    remote: HashMap<u64, (VisitorSample, Instant)>,
}

pub struct VisitorEntry {
    pub visitor: Visitor,
    /// A token that the page keeps, so that a sanction outlasts a reload.
    pub device: Option<String>,
    pub outlet: Arc<Outlet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sanction {
    Pardon,
    Mute,
    Remove,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct VisitorSample {
    pub presence: Presence,
    pub hands: Hands,
}

impl Default for VisitorSample {
    fn default() -> VisitorSample {
        VisitorSample { presence: Presence::new(0, Vec::new()), hands: Hands::new(Vec::new(), Vec::new()) }
    }
}

impl Visitors {
    /// Lets a visitor in, under any sanction that its device has, and returns it as others will see it.
    pub fn join(&self, mut entry: VisitorEntry, is_keeper: bool) -> Visitor {
        let mut state = self.0.lock();
        let sanction = entry.device.as_ref().and_then(|device| state.sanctions.get(device));
        if let Some(&(sanction, _)) = sanction.filter(|(_, since)| since.elapsed() < SANCTION_LIFE && !is_keeper) {
            entry.apply(sanction);
        }
        let visitor = entry.visitor.clone();
        state.entries.insert(visitor.id, entry);
        visitor
    }

    pub fn leave(&self, id: u64) {
        let mut state = self.0.lock();
        state.entries.remove(&id);
        state.cursors.retain(|(hand, _)| hand.id != id);
    }

    /// Reads or changes what is known of a visitor.
    pub fn with<T>(&self, id: u64, access: impl FnOnce(&mut Visitor) -> T) -> Option<T> {
        self.0.lock().entries.get_mut(&id).map(|entry| access(&mut entry.visitor))
    }

    /// On all nodes together.
    pub fn count(&self) -> u64 {
        let state = self.0.lock();
        let remote = state.remote.values().filter(|(_, heard)| heard.elapsed() < REMOTE_LIFE);
        state.entries.len() as u64 + remote.map(|(sample, _)| sample.presence.count).sum::<u64>()
    }

    pub fn point(&self, id: u64, at: Option<(u32, u32)>) {
        let mut state = self.0.lock();
        state.cursors.retain(|(hand, moved)| hand.id != id && moved.elapsed() < CURSOR_LIFE);
        if let Some(hand) = at.and_then(|at| state.hand(id, at)).filter(|_| state.cursors.len() < MOST_HANDS) {
            state.cursors.push((hand, Instant::now()));
        }
    }

    pub fn poke(&self, id: u64, at: (u32, u32)) {
        let mut state = self.0.lock();
        if let Some(hand) = state.hand(id, at) {
            state.add_poke(hand);
        }
    }

    /// Returns the visitor's device, or `None` if they are not on this node.
    pub fn sanction(&self, id: u64, sanction: Sanction) -> Option<Option<String>> {
        let device = self.0.lock().entries.get_mut(&id).map(|entry| {
            entry.apply(sanction);
            entry.device.clone()
        })?;
        device.iter().for_each(|device| self.sanction_device(device, sanction));
        Some(device)
    }

    pub fn sanction_device(&self, device: &str, sanction: Sanction) {
        let state = &mut *self.0.lock();
        let same = state.entries.values_mut().filter(|entry| entry.device.as_deref() == Some(device));
        same.for_each(|entry| entry.apply(sanction));
        state.sanctions.retain(|old, (_, since)| since.elapsed() < SANCTION_LIFE && old != device);
        if state.sanctions.len() < MOST_SANCTIONS {
            state.sanctions.insert(device.to_owned(), (sanction, Instant::now()));
        }
    }

    /// Everyone on all nodes, with the pokes since the last call.
    pub fn sample(&self, now: Instant) -> VisitorSample {
        let mut state = self.0.lock();
        let since = state.pokes_shown;
        state.pokes_shown = state.poked;
        state.remote.retain(|_, (_, heard)| now - *heard < REMOTE_LIFE);
        let VisitorSample { mut presence, mut hands } = state.local(since, now);
        for (remote, _) in state.remote.values_mut() {
            presence.count += remote.presence.count;
            presence.visitors.extend(remote.presence.visitors.iter().cloned());
            hands.cursors.extend(remote.hands.cursors.iter().cloned());
            hands.pokes.append(&mut remote.hands.pokes);
        }
        presence.visitors.truncate(MOST_LISTED);
        hands.cursors.truncate(MOST_HANDS);
        hands.pokes.truncate(MOST_HANDS);
        VisitorSample { presence, hands }
    }

    /// What to tell other nodes: everyone on this one, with the pokes since the last call.
    pub fn share(&self, now: Instant) -> VisitorSample {
        let mut state = self.0.lock();
        let since = state.pokes_shared;
        state.pokes_shared = state.poked;
        state.local(since, now)
    }

    pub fn hear(&self, node: u64, sample: VisitorSample) {
        self.0.lock().remote.insert(node, (sample, Instant::now()));
    }
}

impl VisitorEntry {
    fn apply(&mut self, sanction: Sanction) {
        self.visitor.muted = sanction != Sanction::Pardon;
        if sanction == Sanction::Remove {
            self.outlet.dismiss(close::REMOVED);
        }
    }
}

impl Roster {
    fn hand(&self, id: u64, (x, y): (u32, u32)) -> Option<Hand> {
        let visitor = &self.entries.get(&id)?.visitor;
        (!visitor.muted).then(|| Hand::new(id, &visitor.name, x, y))
    }

    fn add_poke(&mut self, hand: Hand) {
        if self.pokes.len() >= MOST_HANDS {
            self.pokes.remove(0);
        }
        self.poked += 1;
        self.pokes.push((hand, self.poked));
    }

    /// Those whose hands show are listed first, so that a keeper can find them in a crowd.
    fn local(&self, pokes_since: u64, now: Instant) -> VisitorSample {
        let cursors = self.cursors.iter().filter(|(_, moved)| now - *moved < CURSOR_LIFE);
        let cursors: Vec<Hand> = cursors.map(|(hand, _)| hand.clone()).collect();
        let pokes =
            self.pokes.iter().filter(|(_, number)| *number > pokes_since).map(|(hand, _)| hand.clone()).collect();
        let active = cursors.iter().chain(self.pokes.iter().map(|(hand, _)| hand));
        let mut listed = BTreeMap::new();
        for entry in active.filter_map(|hand| self.entries.get(&hand.id)).chain(self.entries.values()) {
            listed.insert(entry.visitor.id, &entry.visitor);
            if listed.len() == MOST_LISTED {
                break;
            }
        }
        let presence = Presence::new(self.entries.len() as u64, listed.into_values().cloned().collect());
        VisitorSample { presence, hands: Hands::new(cursors, pokes) }
    }
}

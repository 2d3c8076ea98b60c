//! Who is here and where their hands are. What is told of them is a bounded sample, so a crowd costs no more to
//! describe than a handful.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifejar_engine::Colour;
use lifejar_protocol::{Hand, Hands, Presence, ShownSign, ShownSketch, Sign, Sketch, Visitor, close};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::gestures::{self, Gestures, Listener};
use crate::audience::Outlet;

const MOST_LISTED: usize = 50;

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
    /// How many of them have each colour.
    players: [u64; Colour::COUNT],
    gestures: Gestures,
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
    ///
    /// One who asks for no colour gets the one that the fewest have.
    pub fn join(&self, mut entry: VisitorEntry, colour: Option<Colour>, is_keeper: bool) -> Visitor {
        let mut state = self.0.lock();
        entry.visitor.colour = colour.unwrap_or_else(|| state.rarest_colour());
        state.players[index(entry.visitor.colour)] += 1;
        let sanction = entry.device.as_ref().and_then(|device| state.sanctions.get(device));
        if let Some(&(sanction, _)) = sanction.filter(|(_, since)| since.elapsed() < SANCTION_LIFE && !is_keeper) {
            entry.apply(sanction, &mut state.gestures);
        }
        let visitor = entry.visitor.clone();
        state.entries.insert(visitor.id, entry);
        visitor
    }

    pub fn leave(&self, id: u64) {
        let mut state = self.0.lock();
        if let Some(entry) = state.entries.remove(&id) {
            state.players[index(entry.visitor.colour)] -= 1;
        }
        state.gestures.withdraw(id, Instant::now());
    }

    pub fn set_colour(&self, id: u64, colour: Colour) {
        let Roster { entries, players, .. } = &mut *self.0.lock();
        if let Some(entry) = entries.get_mut(&id) {
            players[index(std::mem::replace(&mut entry.visitor.colour, colour))] -= 1;
            players[index(colour)] += 1;
        }
    }

    /// Reads what is known of a visitor, or changes any of it but the colour.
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
        let hand = at.and_then(|at| state.hand(id, at));
        state.gestures.cursors.set(id, hand, Instant::now());
    }

    pub fn poke(&self, id: u64, at: (u32, u32)) {
        let mut state = self.0.lock();
        if let Some(hand) = state.hand(id, at) {
            state.gestures.pokes.add(hand);
        }
    }

    pub fn sign(&self, id: u64, sign: Sign, at: (u32, u32)) {
        let mut state = self.0.lock();
        if let Some(hand) = state.hand(id, at) {
            state.gestures.signs.add(ShownSign::new(hand, sign));
        }
    }

    pub fn sketch(&self, id: u64, sketch: Sketch) {
        let mut state = self.0.lock();
        let shown = state.unmuted(id).filter(|_| !sketch.is_empty()).map(|maker| ShownSketch::new(maker, sketch));
        state.gestures.sketches.set(id, shown, Instant::now());
    }

    /// Returns the visitor's device, or `None` if they are not on this node.
    pub fn sanction(&self, id: u64, sanction: Sanction) -> Option<Option<String>> {
        let device = {
            let Roster { entries, gestures, .. } = &mut *self.0.lock();
            let entry = entries.get_mut(&id)?;
            entry.apply(sanction, gestures);
            entry.device.clone()
        };
        device.iter().for_each(|device| self.sanction_device(device, sanction));
        Some(device)
    }

    pub fn sanction_device(&self, device: &str, sanction: Sanction) {
        let state = &mut *self.0.lock();
        let same = state.entries.values_mut().filter(|entry| entry.device.as_deref() == Some(device));
        same.for_each(|entry| entry.apply(sanction, &mut state.gestures));
        state.sanctions.retain(|old, (_, since)| since.elapsed() < SANCTION_LIFE && old != device);
        if state.sanctions.len() < MOST_SANCTIONS {
            state.sanctions.insert(device.to_owned(), (sanction, Instant::now()));
        }
    }

    /// Everyone on all nodes, with the pokes and signs since the last call.
    pub fn sample(&self, now: Instant) -> VisitorSample {
        let mut state = self.0.lock();
        state.remote.retain(|_, (_, heard)| now - *heard < REMOTE_LIFE);
        let VisitorSample { mut presence, mut hands } = state.local(Listener::Viewers, now);
        for (remote, _) in state.remote.values_mut() {
            presence.count += remote.presence.count;
            presence.visitors.extend(remote.presence.visitors.iter().cloned());
            presence.players.iter_mut().zip(&remote.presence.players).for_each(|(all, there)| *all += there);
            gestures::merge(&mut hands, &mut remote.hands);
        }
        presence.visitors.truncate(MOST_LISTED);
        VisitorSample { presence, hands }
    }

    /// What to tell other nodes: everyone on this one, with the pokes and signs since the last call.
    pub fn share(&self, now: Instant) -> VisitorSample {
        self.0.lock().local(Listener::OtherNodes, now)
    }

    pub fn hear(&self, node: u64, mut sample: VisitorSample) {
        let mut state = self.0.lock();
        // Two samples may come within one beat, and the first one's pokes and signs are still to be shown.
        if let Some((mut earlier, _)) = state.remote.remove(&node) {
            earlier.hands.cursors.clear();
            earlier.hands.sketches.clear();
            gestures::merge(&mut sample.hands, &mut earlier.hands);
        }
        state.remote.insert(node, (sample, Instant::now()));
    }
}

impl VisitorEntry {
    fn apply(&mut self, sanction: Sanction, gestures: &mut Gestures) {
        self.visitor.muted = sanction != Sanction::Pardon;
        gestures.withdraw(self.visitor.id, Instant::now());
        if sanction == Sanction::Remove {
            self.outlet.dismiss(close::REMOVED);
        }
    }
}

impl Roster {
    fn unmuted(&self, id: u64) -> Option<&Visitor> {
        self.entries.get(&id).map(|entry| &entry.visitor).filter(|visitor| !visitor.muted)
    }

    fn hand(&self, id: u64, (x, y): (u32, u32)) -> Option<Hand> {
        let visitor = self.unmuted(id)?;
        let mut hand = Hand::new(id, &visitor.name, x, y);
        hand.colour = visitor.colour;
        Some(hand)
    }

    fn rarest_colour(&self) -> Colour {
        let players = |colour: &Colour| {
            let remote = self.remote.values().filter(|(_, heard)| heard.elapsed() < REMOTE_LIFE);
            let elsewhere = remote.filter_map(|(sample, _)| sample.presence.players.get(index(*colour)));
            self.players[index(*colour)] + elsewhere.sum::<u64>()
        };
        Colour::playable().min_by_key(players).unwrap_or(Colour::WILD)
    }

    /// Those whose hands show are listed first, so that a keeper can find them in a crowd.
    fn local(&mut self, listener: Listener, now: Instant) -> VisitorSample {
        let hands = self.gestures.sample(listener, now);
        let mut listed = BTreeMap::new();
        for entry in self.gestures.active().filter_map(|id| self.entries.get(&id)).chain(self.entries.values()) {
            listed.insert(entry.visitor.id, &entry.visitor);
            if listed.len() == MOST_LISTED {
                break;
            }
        }
        let mut presence = Presence::new(self.entries.len() as u64, listed.into_values().cloned().collect());
        presence.players = self.players.to_vec();
        VisitorSample { presence, hands }
    }
}

fn index(colour: Colour) -> usize {
    colour.number().into()
}

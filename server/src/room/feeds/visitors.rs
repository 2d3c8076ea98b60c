//! Who is here and where their hands are. What is told of them is a bounded sample, so a crowd costs no more to
//! describe than a handful.

use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifejar_engine::Colour;
use lifejar_protocol::{Hand, Hands, Presence, Role, ShownSign, ShownSketch, Sign, Sketch, Visitor, close};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::gestures::{self, Gestures, Listener};
use super::sanctions::{Offender, Sanction, Sanctions};
use crate::audience::Outlet;
use crate::clock;
use crate::guard::KeyHash;

const MOST_LISTED: usize = 50;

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
    /// The jar's, as they are stored.
    key: Option<KeyHash>,
    sanctions: Sanctions,
    remote: HashMap<u64, (VisitorSample, Instant)>,
}

pub struct VisitorEntry {
    pub visitor: Visitor,
    /// The hash of a token that the page keeps, so that a sanction outlasts a reload.
    pub device: Option<u64>,
    /// For a keeper other than the operator: the keys that they have shown.
    pub keys: Vec<KeyHash>,
    pub outlet: Arc<Outlet>,
}

/// Which visitors a keeper wants listed.
#[derive(Clone, Serialize, Deserialize)]
pub struct VisitorQuery {
    /// Part of their name, in lower case.
    pub name: String,
    /// Only those with a higher id.
    pub after: u64,
    pub limit: usize,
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
    pub fn join(&self, mut entry: VisitorEntry, colour: Option<Colour>) -> Visitor {
        let mut state = self.0.lock();
        entry.visitor.colour = colour.unwrap_or_else(|| state.rarest_colour());
        state.players[entry.visitor.colour.index()] += 1;
        let Roster { key, sanctions, gestures, .. } = &mut *state;
        entry.follow(*key, sanctions, gestures);
        let visitor = entry.visitor.clone();
        state.entries.insert(visitor.id, entry);
        visitor
    }

    pub fn leave(&self, id: u64) {
        let mut state = self.0.lock();
        if let Some(entry) = state.entries.remove(&id) {
            state.players[entry.visitor.colour.index()] -= 1;
        }
        state.gestures.withdraw(id, Instant::now());
    }

    pub fn set_colour(&self, id: u64, colour: Colour) {
        let Roster { entries, players, .. } = &mut *self.0.lock();
        if let Some(entry) = entries.get_mut(&id) {
            players[std::mem::replace(&mut entry.visitor.colour, colour).index()] -= 1;
            players[colour.index()] += 1;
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

    /// `keys` are as in [`VisitorEntry`].
    pub fn set_role(&self, id: u64, role: Role, keys: Vec<KeyHash>) {
        let Roster { entries, key, .. } = &mut *self.0.lock();
        if let Some(entry) = entries.get_mut(&id) {
            entry.visitor.role = role;
            entry.keys = keys;
            entry.check_key(*key);
        }
    }

    /// Mutes or removes one connection, or with `None` pardons it. Returns `None` if it is not on this node.
    pub fn sanction(&self, id: u64, sanction: Option<Sanction>) -> Option<Offender> {
        let Roster { entries, gestures, .. } = &mut *self.0.lock();
        let entry = entries.get_mut(&id)?;
        entry.apply(sanction, gestures);
        Some(Offender { name: entry.visitor.name.clone(), device: entry.device })
    }

    /// Brings everyone in line with the jar's stored key and sanctions.
    pub fn follow(&self, key: Option<KeyHash>, sanctions: Sanctions) {
        let state = &mut *self.0.lock();
        state.entries.values_mut().for_each(|entry| entry.follow(key, &sanctions, &mut state.gestures));
        state.key = key;
        state.sanctions = sanctions;
    }

    /// Those on this node, by id.
    pub fn list(&self, query: &VisitorQuery) -> Vec<Visitor> {
        let state = self.0.lock();
        let later =
            state.entries.range((Bound::Excluded(query.after), Bound::Unbounded)).map(|(_, entry)| &entry.visitor);
        later.filter(|visitor| visitor.name.to_lowercase().contains(&query.name)).take(query.limit).cloned().collect()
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
    fn follow(&mut self, key: Option<KeyHash>, sanctions: &Sanctions, gestures: &mut Gestures) {
        self.check_key(key);
        if let Some(device) = self.device.filter(|_| self.visitor.role != Role::Keeper) {
            self.apply(sanctions.of(device, clock::unix_ms()), gestures);
        }
    }

    fn check_key(&mut self, key: Option<KeyHash>) {
        if !self.keys.is_empty() && !key.is_some_and(|key| self.keys.contains(&key)) {
            self.visitor.role = Role::Visitor;
        }
    }

    fn apply(&mut self, sanction: Option<Sanction>, gestures: &mut Gestures) {
        self.visitor.muted = sanction.is_some();
        if self.visitor.muted {
            gestures.withdraw(self.visitor.id, Instant::now());
        }
        if sanction == Some(Sanction::Remove) {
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
            let elsewhere = remote.filter_map(|(sample, _)| sample.presence.players.get(colour.index()));
            self.players[colour.index()] + elsewhere.sum::<u64>()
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

//! What visitors' hands are doing. Each kind is a bounded sample, so a crowd costs no more to show than a handful.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use lifejar_protocol::{Hand, Hands, ShownSign, ShownSketch};

const MOST_HANDS: usize = 16;
const MOST_SKETCHES: usize = 8;

/// A cursor or a sketch is shown for this long after it last changed.
const LIFE: Duration = Duration::from_secs(5);

/// Each is told every poke and sign once.
#[derive(Clone, Copy)]
pub enum Listener {
    Viewers,
    OtherNodes,
}

pub struct Gestures {
    pub cursors: Lasting<Hand>,
    pub sketches: Lasting<ShownSketch>,
    pub pokes: Passing<Hand>,
    pub signs: Passing<ShownSign>,
}

/// One for each visitor, which replaces their last. Those who came first keep their places while they go on moving.
pub struct Lasting<T> {
    entries: Vec<(u64, T, Instant)>,
    most: usize,
}

/// The newest few.
pub struct Passing<T> {
    entries: VecDeque<T>,
    /// How many of the last of them each [`Listener`] has not been told.
    untold: [usize; 2],
}

impl Default for Gestures {
    fn default() -> Gestures {
        Gestures {
            cursors: Lasting { entries: Vec::new(), most: MOST_HANDS },
            sketches: Lasting { entries: Vec::new(), most: MOST_SKETCHES },
            pokes: Passing { entries: VecDeque::new(), untold: [0; 2] },
            signs: Passing { entries: VecDeque::new(), untold: [0; 2] },
        }
    }
}

impl Gestures {
    /// Stops showing a visitor's cursor and sketch.
    pub fn withdraw(&mut self, visitor: u64, now: Instant) {
        self.cursors.set(visitor, None, now);
        self.sketches.set(visitor, None, now);
    }

    pub fn sample(&mut self, listener: Listener, now: Instant) -> Hands {
        let mut hands = Hands::new(self.cursors.shown(now), self.pokes.take_news(listener));
        hands.signs = self.signs.take_news(listener);
        hands.sketches = self.sketches.shown(now);
        hands
    }

    /// The ids of those who have done something lately.
    pub fn active(&self) -> impl Iterator<Item = u64> {
        let pointing = self.cursors.entries.iter().map(|(visitor, ..)| *visitor);
        let signing = self.signs.entries.iter().map(|sign| sign.hand.id);
        pointing.chain(signing).chain(self.pokes.entries.iter().map(|hand| hand.id))
    }
}

/// Adds another node's hands. Its pokes and signs are taken from it, so that they are shown once.
pub fn merge(hands: &mut Hands, remote: &mut Hands) {
    hands.cursors.extend(remote.cursors.iter().cloned());
    hands.sketches.extend(remote.sketches.iter().cloned());
    hands.pokes.append(&mut remote.pokes);
    hands.signs.append(&mut remote.signs);
    hands.cursors.truncate(MOST_HANDS);
    hands.sketches.truncate(MOST_SKETCHES);
    hands.pokes.truncate(MOST_HANDS);
    hands.signs.truncate(MOST_HANDS);
}

impl<T: Clone> Lasting<T> {
    pub fn set(&mut self, visitor: u64, value: Option<T>, now: Instant) {
        self.entries.retain(|(owner, _, changed)| *owner != visitor && now - *changed < LIFE);
        if self.entries.len() < self.most {
            self.entries.extend(value.map(|value| (visitor, value, now)));
        }
    }

    fn shown(&mut self, now: Instant) -> Vec<T> {
        self.entries.retain(|(.., changed)| now - *changed < LIFE);
        self.entries.iter().map(|(_, value, _)| value.clone()).collect()
    }
}

impl<T: Clone> Passing<T> {
    pub fn add(&mut self, value: T) {
        if self.entries.len() == MOST_HANDS {
            self.entries.pop_front();
        }
        self.entries.push_back(value);
        self.untold = self.untold.map(|count| self.entries.len().min(count + 1));
    }

    fn take_news(&mut self, listener: Listener) -> Vec<T> {
        let count = std::mem::take(&mut self.untold[listener as usize]);
        self.entries.range(self.entries.len() - count..).cloned().collect()
    }
}

//! The paper log: what has happened lately, without a line for every cell that someone draws.

use std::collections::VecDeque;

use lifejar_protocol::{Action, Event, Log};
use parking_lot::Mutex;

use crate::jar::Record;

pub const RECENT: usize = 30;

/// Someone who goes on drawing or stepping is not mentioned again for this long.
const REPEAT_MS: u64 = 10_000;

#[derive(Default)]
pub struct RecentEvents(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    /// Each with whether it has been posted.
    recent: VecDeque<(Event, bool)>,
    has_news: bool,
}

fn is_small(event: &Event) -> bool {
    matches!(event.action, Action::Toggle | Action::Set | Action::Step)
}

impl RecentEvents {
    pub fn note(&self, record: &Record) {
        let Some(event) = record.event() else { return };
        let Kept { recent, has_news } = &mut *self.0.lock();
        let mut lately = recent.iter().rev().map(|(old, _)| old).take_while(|old| is_small(old));
        let repeats =
            |old: &Event| (&old.actor, old.action) == (&event.actor, event.action) && event.time < old.time + REPEAT_MS;
        if is_small(&event) && lately.any(repeats) {
            return;
        }
        if recent.len() >= RECENT {
            // A crowd of pokes must not push out the clear that someone wants to undo.
            let smalls = recent.iter().filter(|(old, _)| is_small(old)).count();
            let oldest = recent.iter().position(|(old, _)| smalls < RECENT / 3 || is_small(old));
            recent.remove(oldest.unwrap_or(0));
        }
        recent.push_back((event, false));
        *has_news = true;
    }

    /// Puts events from before the jar woke in front of those noted since.
    pub fn recall(&self, earlier: Vec<Event>) {
        let Kept { recent, has_news } = &mut *self.0.lock();
        let first = recent.front().map_or(u64::MAX, |(event, _)| event.seq);
        let room = RECENT - recent.len();
        for event in earlier.into_iter().rev().filter(|event| event.seq < first).take(room) {
            recent.push_front((event, false));
        }
        *has_news = true;
    }

    /// What has not been posted yet, and all that is recent.
    pub fn take_news(&self) -> Option<(Log, Log)> {
        let Kept { recent, has_news } = &mut *self.0.lock();
        std::mem::take(has_news).then(|| {
            let news = recent.iter().filter(|(_, posted)| !posted).map(|(event, _)| event.clone()).collect();
            recent.iter_mut().for_each(|(_, posted)| *posted = true);
            (Log::new(news), Log::new(recent.iter().map(|(event, _)| event.clone()).collect()))
        })
    }
}

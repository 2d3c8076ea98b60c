//! The paper log: what has happened lately, without a line for every cell that someone draws.

use std::collections::VecDeque;

use lifejar_protocol::{Action, Event};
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

/// Whether it is part of ordinary play, and so the first to make room.
fn is_play(event: &Event) -> bool {
    is_small(event) || matches!(event.action, Action::Stamp | Action::Patch | Action::Sow | Action::Lead)
}

impl RecentEvents {
    pub fn note(&self, record: &Record) {
        record.event().into_iter().for_each(|event| self.add(event));
    }

    pub fn add(&self, event: Event) {
        let Kept { recent, has_news } = &mut *self.0.lock();
        let mut lately = recent.iter().rev().map(|(old, _)| old).take_while(|old| is_small(old));
        let repeats =
            |old: &Event| (&old.actor, old.action) == (&event.actor, event.action) && event.time < old.time + REPEAT_MS;
        if is_small(&event) && lately.any(repeats) {
            return;
        }
        if recent.len() >= RECENT {
            // A crowd of pokes must not push out the clear that someone wants to undo.
            let plays = recent.iter().filter(|(old, _)| is_play(old)).count();
            let oldest = recent.iter().position(|(old, _)| plays < RECENT / 3 || is_play(old));
            recent.remove(oldest.unwrap_or(0));
        }
        recent.push_back((event, false));
        *has_news = true;
    }

    /// Puts events from before the jar woke in front of those noted since.
    pub fn recall(&self, earlier: Vec<Event>) {
        let Kept { recent, has_news } = &mut *self.0.lock();
        // A find or a change of lead takes no `seq`, so the command whose `seq` it bears is still wanted.
        let is_aside = |event: &Event| matches!(event.action, Action::Find | Action::Lead);
        let first = recent.iter().find(|(event, _)| !is_aside(event)).map_or(u64::MAX, |(event, _)| event.seq);
        let room = RECENT - recent.len();
        for event in earlier.into_iter().rev().filter(|event| event.seq < first).take(room) {
            recent.push_front((event, false));
        }
        *has_news = true;
    }

    /// What has not been posted yet, and all that is recent.
    pub fn take_news(&self) -> Option<(Vec<Event>, Vec<Event>)> {
        let Kept { recent, has_news } = &mut *self.0.lock();
        std::mem::take(has_news).then(|| {
            let news = recent.iter().filter(|(_, posted)| !posted).map(|(event, _)| event.clone()).collect();
            recent.iter_mut().for_each(|(_, posted)| *posted = true);
            (news, recent.iter().map(|(event, _)| event.clone()).collect())
        })
    }
}

//! The paper log: what has happened lately.

use std::collections::VecDeque;

use lifejar_protocol::{Action, Event, Version};
use parking_lot::Mutex;

use crate::jar::Record;

pub const RECENT: usize = 30;

/// To protocol 1, someone who goes on drawing or stepping is not mentioned again for this long.
const REPEAT_MS: u64 = 10_000;

#[derive(Default)]
pub struct RecentEvents(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    recent: VecDeque<Entry>,
    has_news: bool,
}

#[derive(Clone)]
struct Entry {
    event: Event,
    is_posted: bool,
    is_repeat: bool,
}

/// All that is recent, at a time when there was something new to post.
pub struct News(VecDeque<Entry>);

fn is_small(event: &Event) -> bool {
    matches!(event.action, Action::Toggle | Action::Set | Action::Step) && event.undo.is_none()
}

/// Whether it is part of ordinary play, and so the first to make room.
fn is_play(event: &Event) -> bool {
    let is_placing = matches!(event.action, Action::Stamp | Action::Patch | Action::Sow | Action::Lead);
    is_small(event) || is_placing && event.undo.is_none()
}

impl RecentEvents {
    pub fn note(&self, record: &Record) {
        record.event().into_iter().for_each(|event| self.add(event));
    }

    pub fn add(&self, event: Event) {
        let Kept { recent, has_news } = &mut *self.0.lock();
        let lately = recent.iter().rev().take_while(|old| is_small(&old.event));
        let repeats =
            |old: &Event| (&old.actor, old.action) == (&event.actor, event.action) && event.time < old.time + REPEAT_MS;
        let is_repeat = is_small(&event) && lately.filter(|old| !old.is_repeat).any(|old| repeats(&old.event));
        if recent.len() >= RECENT {
            // A crowd of pokes must not push out the clear that someone wants to undo.
            let plays = recent.iter().filter(|old| is_play(&old.event)).count();
            let oldest_repeat = recent.iter().position(|old| old.is_repeat);
            let oldest = recent.iter().position(|old| plays < RECENT / 3 || is_play(&old.event));
            recent.remove(oldest_repeat.filter(|_| plays >= RECENT / 3).or(oldest).unwrap_or(0));
        }
        recent.push_back(Entry { event, is_posted: false, is_repeat });
        *has_news = true;
    }

    /// Puts events from before the jar woke in front of those noted since.
    pub fn recall(&self, earlier: Vec<Event>) {
        let Kept { recent, has_news } = &mut *self.0.lock();
        // A find or a change of lead takes no `seq`, so the command whose `seq` it bears is still wanted.
        let is_aside = |event: &Event| matches!(event.action, Action::Find | Action::Lead);
        let first = recent.iter().find(|entry| !is_aside(&entry.event)).map_or(u64::MAX, |entry| entry.event.seq);
        let room = RECENT - recent.len();
        for event in earlier.into_iter().rev().filter(|event| event.seq < first).take(room) {
            recent.push_front(Entry { event, is_posted: false, is_repeat: false });
        }
        *has_news = true;
    }

    pub fn take_news(&self) -> Option<News> {
        let Kept { recent, has_news } = &mut *self.0.lock();
        std::mem::take(has_news).then(|| {
            let news = News(recent.clone());
            recent.iter_mut().for_each(|entry| entry.is_posted = true);
            news
        })
    }
}

impl News {
    /// Whether it only opens a log that has nothing new in it.
    pub fn is_opening(&self) -> bool {
        self.0.iter().all(|entry| entry.is_posted)
    }

    pub fn unposted(&self, version: Version) -> Vec<Event> {
        self.shown_to(version).filter(|entry| !entry.is_posted).map(|entry| entry.event.clone()).collect()
    }

    pub fn all(&self, version: Version) -> Vec<Event> {
        self.shown_to(version).map(|entry| entry.event.clone()).collect()
    }

    fn shown_to(&self, version: Version) -> impl Iterator<Item = &Entry> {
        self.0.iter().filter(move |entry| version != Version::One || !entry.is_repeat)
    }
}

//! The extras that a connection may ask for: who is here, their hands, the log and the vital signs.

mod recent_events;
mod visitors;
mod vitals;

use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use lifejar_protocol::{Feed, ServerMessage};
use parking_lot::Mutex;
use tokio::sync::Notify;

use self::recent_events::RecentEvents;
pub use self::visitors::{Sanction, VisitorEntry, VisitorSample, Visitors};
pub use self::vitals::take_vitals;
use super::Room;
use crate::audience::{Audience, MessageLog, Outlet, framing};
use crate::journal::TimelineQuery;

/// Hands and the log go out at most this often, and presence at most every fifth time.
const BEAT: Duration = Duration::from_millis(100);

pub struct Feeds {
    pub visitors: Visitors,
    pub recent_events: RecentEvents,
    presence: FeedLog,
    hands: FeedLog,
    log: FeedLog,
    vitals: FeedLog,
    audience: Arc<Audience>,
    subscribed: Notify,
    vitals_wanted: Notify,
}

/// One feed's messages, and what a newcomer is told first.
#[derive(Default)]
struct FeedLog {
    log: Arc<MessageLog>,
    opening: Mutex<Option<Bytes>>,
}

impl FeedLog {
    /// Every reader's cursor holds the log.
    fn has_readers(&self) -> bool {
        Arc::strong_count(&self.log) > 1
    }
}

impl Feeds {
    pub(super) fn new(audience: Arc<Audience>) -> Feeds {
        Feeds {
            visitors: Visitors::default(),
            recent_events: RecentEvents::default(),
            presence: FeedLog::default(),
            hands: FeedLog::default(),
            log: FeedLog::default(),
            vitals: FeedLog::default(),
            audience,
            subscribed: Notify::new(),
            vitals_wanted: Notify::new(),
        }
    }

    pub fn subscribe(&self, feed: Feed, outlet: &Outlet) {
        let feed_log = match feed {
            Feed::Presence => &self.presence,
            Feed::Hands => &self.hands,
            Feed::Log => &self.log,
            Feed::Vitals => &self.vitals,
            _ => return,
        };
        let opening = feed_log.opening.lock();
        outlet.follow_feed(opening.clone(), feed_log.log.end());
        if feed == Feed::Vitals { &self.vitals_wanted } else { &self.subscribed }.notify_one();
    }

    fn post(&self, feed_log: &FeedLog, news: &ServerMessage, opening: Option<&ServerMessage>) {
        let mut kept = feed_log.opening.lock();
        *kept = opening.map(framing::message);
        feed_log.log.push(framing::message(news), Instant::now());
        self.audience.notify_sweep();
    }
}

/// Posts presence, hands and the log, for as long as anyone reads them.
pub async fn run(room: Arc<Room>) {
    let feeds = &room.feeds;
    feeds.subscribed.notified().await;
    let page = TimelineQuery { before: u64::MAX, limit: recent_events::RECENT, pokes: false };
    if let Ok(timeline) = room.journal.timeline(page, room.summary().moment).await {
        feeds.recent_events.recall(timeline.events);
    }
    let mut posted = VisitorSample::default();
    for beat in 0_u64.. {
        let VisitorSample { presence, hands } = feeds.visitors.sample(Instant::now());
        if (beat % 5 == 0 || posted.presence.count == 0) && presence != posted.presence {
            let message = ServerMessage::Presence(presence.clone());
            feeds.post(&feeds.presence, &message, Some(&message));
            posted.presence = presence;
        }
        if hands.cursors != posted.hands.cursors || !hands.pokes.is_empty() {
            feeds.post(&feeds.hands, &ServerMessage::Hands(hands.clone()), None);
            posted.hands = hands;
        }
        if let Some((news, recent)) = feeds.recent_events.take_news() {
            feeds.post(&feeds.log, &ServerMessage::Log(news), Some(&ServerMessage::Log(recent)));
        }
        if [&feeds.presence, &feeds.hands, &feeds.log].into_iter().any(FeedLog::has_readers) {
            tokio::time::sleep(BEAT).await;
        } else {
            *feeds.presence.opening.lock() = None;
            posted = VisitorSample::default();
            feeds.subscribed.notified().await;
        }
    }
}

//! The extras that a connection may ask for: who is here, their hands, the log, the tally and the vital signs.

mod gestures;
mod lead;
mod recent_events;
mod sanctions;
mod visitors;
mod vitals;

use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use lifejar_protocol::{Action, Event, Feed, Hands, Log, Presence, ServerMessage, Tally, Version};
use parking_lot::Mutex;
use tokio::sync::Notify;

use self::lead::Lead;
use self::recent_events::RecentEvents;
pub use self::sanctions::{DeviceSanction, Offender, Sanction, Sanctions};
pub use self::visitors::{VisitorEntry, VisitorQuery, VisitorSample, Visitors};
pub use self::vitals::take_vitals;
use super::Room;
use crate::audience::{Audience, MessageLog, Outlet, framing};
use crate::journal::TimelineQuery;
use crate::shares::FILES;
use crate::task::Summary;
use crate::{clock, downgrade};

/// Hands and the log go out at most this often, and the tally and presence at most once in so many beats.
const BEAT: Duration = Duration::from_millis(100);
const TALLY_BEATS: u64 = 3;
const PRESENCE_BEATS: u64 = 5;

pub struct Feeds {
    pub visitors: Visitors,
    pub recent_events: RecentEvents,
    presence: FeedLog,
    hands: FeedLog,
    log: FeedLog,
    protocol_1_log: FeedLog,
    tally: FeedLog,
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
            protocol_1_log: FeedLog::default(),
            tally: FeedLog::default(),
            vitals: FeedLog::default(),
            audience,
            subscribed: Notify::new(),
            vitals_wanted: Notify::new(),
        }
    }

    pub fn subscribe(&self, feed: Feed, version: Version, outlet: &Outlet) {
        let feed_log = match feed {
            Feed::Presence => &self.presence,
            Feed::Hands => &self.hands,
            Feed::Log if version == Version::One => &self.protocol_1_log,
            Feed::Log => &self.log,
            Feed::Tally => &self.tally,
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

    fn post_log(&self) {
        let Some(news) = self.recent_events.take_news() else { return };
        for (version, feed_log) in [(Version::One, &self.protocol_1_log), (Version::Two, &self.log)] {
            let entries = downgrade::events(version, &news.unposted(version));
            if news.is_opening() || !entries.is_empty() {
                let opening = ServerMessage::Log(Log::new(downgrade::events(version, &news.all(version))));
                self.post(feed_log, &ServerMessage::Log(Log::new(entries)), Some(&opening));
            }
        }
    }

    fn has_readers(&self) -> bool {
        [&self.presence, &self.hands, &self.log, &self.protocol_1_log, &self.tally]
            .into_iter()
            .any(FeedLog::has_readers)
    }
}

/// Posts every feed but the vital signs, for as long as anyone reads them.
pub async fn run(room: Arc<Room>) {
    let feeds = &room.feeds;
    feeds.subscribed.notified().await;
    let page = TimelineQuery { before: u64::MAX, limit: recent_events::RECENT, pokes: false };
    if let Ok(timeline) = room.journal.timeline(page, room.summary().moment, &FILES.servers_turn().await).await {
        feeds.recent_events.recall(timeline.events);
    }
    loop {
        post_while_read(&room).await;
        *feeds.presence.opening.lock() = None;
        *feeds.tally.opening.lock() = None;
        feeds.subscribed.notified().await;
    }
}

async fn post_while_read(room: &Room) {
    let feeds = &room.feeds;
    let mut lead = Lead::new(&room.summary().tally, Instant::now());
    let mut posted_presence = None::<Presence>;
    let mut posted_hands = VisitorSample::default().hands;
    let mut posted_tally = None;
    for beat in 0_u64.. {
        let VisitorSample { presence, hands } = feeds.visitors.sample(Instant::now());
        let Summary { moment, tally, .. } = room.summary();
        if beat % PRESENCE_BEATS == 0 && posted_presence.as_ref() != Some(&presence) {
            let message = ServerMessage::Presence(posted_presence.insert(presence).clone());
            feeds.post(&feeds.presence, &message, Some(&message));
        }
        if is_news(&hands, &posted_hands) {
            feeds.post(&feeds.hands, &ServerMessage::Hands(hands.clone()), None);
            posted_hands = hands;
        }
        if beat % TALLY_BEATS == 0 && posted_tally.replace(tally) != Some(tally) {
            let message = ServerMessage::Tally(Tally::new(moment, tally));
            feeds.post(&feeds.tally, &message, Some(&message));
        }
        if let Some(leader) = lead.follow(&tally, Instant::now()) {
            let mut event = Event::new(moment, clock::unix_ms(), Action::Lead);
            event.colour = leader;
            feeds.recent_events.add(event);
        }
        feeds.post_log();
        if !feeds.has_readers() {
            return;
        }
        tokio::time::sleep(BEAT).await;
    }
}

fn is_news(hands: &Hands, posted: &Hands) -> bool {
    let has_moved = hands.cursors != posted.cursors || hands.sketches != posted.sketches;
    has_moved || !hands.pokes.is_empty() || !hands.signs.is_empty()
}

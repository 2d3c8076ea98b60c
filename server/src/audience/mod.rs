//! Gets a jar's frames to its viewers, however many there are.
//!
//! Viewers with the same view and encoding share a [`Channel`], which encodes each frame once into a [`MessageLog`].
//! Each viewer's [`Outlet`] reads that log, and one paced sweep flushes them all. The jar only copies views out,
//! within a time budget, and never waits for any of this.

mod channel;
pub mod framing;
mod message_log;
mod outlet;
mod subscribers;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use lifejar_engine::{Rect, World};
use lifejar_protocol::{Refusal, ServerMessage, Status, Version, close, view};
use parking_lot::Mutex;
use tokio::sync::Notify;

use self::channel::ChannelSender;
pub use self::channel::{Channel, FrameFormat, FrameMeta, FrameSource, Opening};
pub use self::message_log::MessageLog;
pub use self::outlet::Outlet;
#[cfg(test)]
pub use self::{channel::encode, message_log::LogReader};
use crate::downgrade;
use crate::shares::Payer;

/// A sweep leaves this long for each write that it made before the next one starts. A write costs about half of it,
/// so a jar's crowd takes about half a core, and a larger crowd gets more frames in each write.
const TIME_PER_WRITE: Duration = Duration::from_micros(20);
/// So many writes of each sweep are not counted, which lets a small crowd have every frame at once.
const FREE_WRITES: u32 = 300;

/// The most time that one frame's views may take from the jar.
const MOST_SHOWING: Duration = Duration::from_millis(16);

#[derive(Default)]
pub struct Audience {
    channels: Mutex<ChannelTable>,
    viewers: Mutex<HashMap<u64, Viewer>>,
    dismissal: OnceLock<u16>,
    signals: Arc<Signals>,
}

struct Viewer {
    outlet: Arc<Outlet>,
    version: Version,
}

#[derive(Default)]
struct Signals {
    /// A log has grown.
    unswept: Notify,
    /// A channel could use a newer copy than it was last given.
    frame_wanted: Notify,
}

#[derive(Default)]
struct ChannelTable {
    jar_size: (u32, u32),
    entries: HashMap<(Rect, FrameFormat), ChannelEntry>,
}

struct ChannelEntry {
    sender: ChannelSender,
    /// The revision of the last copy that it was given.
    shown: u64,
}

/// A viewer's claim on a channel.
pub struct Subscription {
    audience: Arc<Audience>,
    pub channel: Arc<Channel>,
    number: u64,
}

impl Audience {
    pub fn enter(&self, id: u64, outlet: Arc<Outlet>, version: Version) {
        self.viewers.lock().insert(id, Viewer { outlet: outlet.clone(), version });
        if let Some(&code) = self.dismissal.get() {
            outlet.dismiss(code);
        }
    }

    pub fn leave(&self, id: u64) {
        self.viewers.lock().remove(&id);
    }

    /// Closes every connection, also those that are still on their way in.
    pub fn dismiss_all(&self, code: u16) {
        self.dismissal.get_or_init(|| code);
        self.viewers.lock().values().for_each(|viewer| viewer.outlet.dismiss(code));
    }

    /// Finds or opens the channel for a view. `payer` is for its frames.
    pub fn subscribe(
        self: &Arc<Self>,
        asked: Option<Rect>,
        format: FrameFormat,
        payer: Payer,
    ) -> Result<Subscription, Refusal> {
        let channels = &mut *self.channels.lock();
        downgrade::check_shown(format.version, channels.jar_size.0)?;
        let view = view::resolve(asked, channels.jar_size.0, channels.jar_size.1, format.encoding)?;
        let entry = match channels.entries.entry((view, format)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(place) => {
                let sender = ChannelSender::open(view, format, &payer, self.signals.clone())?;
                self.signals.frame_wanted.notify_one();
                place.insert(ChannelEntry { sender, shown: 0 })
            }
        };
        let channel = entry.sender.channel.clone();
        let number = channel.subscribers.lock().add(payer);
        Ok(Subscription { audience: self.clone(), channel, number })
    }

    /// Views depend on the jar's size, so when that changes every viewer must subscribe again.
    pub fn fit(&self, width: u32, height: u32) {
        let mut channels = self.channels.lock();
        if channels.jar_size != (width, height) {
            *channels = ChannelTable { jar_size: (width, height), entries: HashMap::new() };
            for Viewer { outlet, version } in self.viewers.lock().values() {
                outlet.unsubscribe();
                if downgrade::check_shown(*version, width).is_err() {
                    outlet.dismiss(close::PROTOCOL_TOO_OLD);
                }
            }
        }
    }

    /// For a jar that has no task to show it: tells everyone its status, and has them wait for a snapshot.
    pub fn interrupt(&self, status: &Status) {
        let mut channels = self.channels.lock();
        channels.entries.clear();
        for Viewer { outlet, version } in self.viewers.lock().values() {
            outlet.stop_frames();
            outlet.queue(framing::message(&ServerMessage::Status(downgrade::status(*version, status))));
            outlet.unsubscribe();
        }
    }

    /// Hands the channels their views of the world, for at most half of `since_last`. Those that cost least for each
    /// viewer and have waited longest go first; the rest skip this frame. False if any should be offered it again.
    pub fn show(&self, world: &World, meta: &FrameMeta, since_last: Duration) -> bool {
        let mut waiting = Vec::new();
        for entry in self.channels.lock().entries.values().filter(|entry| entry.shown < meta.revision) {
            let claim = entry.sender.channel.subscribers.lock().count() as f64 * (meta.revision - entry.shown) as f64;
            waiting.push((claim / entry.sender.channel.weight() as f64, entry.sender.channel.clone()));
        }
        waiting.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut deadline = Instant::now() + (since_last / 2).min(MOST_SHOWING);
        let mut served = 0;
        let mut is_paid_for = true;
        for (_, channel) in waiting {
            // However late it is, a few are served: the clock also runs while this thread is not scheduled.
            if served >= 4 && Instant::now() >= deadline {
                return false;
            }
            let payer = channel.subscribers.lock().payer();
            is_paid_for &= payer.is_some();
            if let Some(payer) = payer.filter(|_| channel.has_room()) {
                let view = payer.timed(|| downgrade::picture(channel.format.version, world, channel.view, meta.stamp));
                if let Some(entry) = self.channels.lock().entry_of(&channel) {
                    entry.sender.send(FrameSource { view, meta: meta.clone() }, payer);
                    entry.shown = meta.revision;
                }
                deadline -= channel.inline_cost();
                served += 1;
            }
        }
        is_paid_for
    }

    /// Whether showing a frame may take long enough to hold up other tasks.
    pub fn is_demanding(&self) -> bool {
        let channels = &self.channels.lock().entries;
        channels.len() > 16 || channels.keys().map(|(view, _)| view.area()).sum::<u64>() > 1 << 22
    }

    /// Waits until some channel wants a frame although the jar has not changed.
    pub async fn frame_wanted(&self) {
        self.signals.frame_wanted.notified().await;
    }

    /// Says that a log other than a channel's has grown.
    pub fn notify_sweep(&self) {
        self.signals.unswept.notify_one();
    }

    /// Flushes every outlet whenever there is something new. Runs until it is dropped.
    pub async fn sweep(&self) {
        loop {
            self.signals.unswept.notified().await;
            let began = Instant::now();
            let mut writes = 0;
            let outlets: Vec<_> = self.viewers.lock().values().map(|viewer| viewer.outlet.clone()).collect();
            for outlet in outlets {
                writes += outlet.flush();
                tokio::task::coop::consume_budget().await;
            }
            if writes > FREE_WRITES {
                tokio::time::sleep_until((began + TIME_PER_WRITE * (writes - FREE_WRITES)).into()).await;
            }
        }
    }
}

impl ChannelTable {
    fn entry_of(&mut self, channel: &Arc<Channel>) -> Option<&mut ChannelEntry> {
        let entry = self.entries.get_mut(&(channel.view, channel.format));
        entry.filter(|entry| Arc::ptr_eq(&entry.sender.channel, channel))
    }
}

impl Subscription {
    /// Whether the jar has changed size since it was made.
    pub fn is_outdated(&self) -> bool {
        self.audience.channels.lock().entry_of(&self.channel).is_none()
    }

    /// Says whom to send away should there be no room for its frames.
    pub fn attach(&self, outlet: &Arc<Outlet>) {
        self.channel.subscribers.lock().attach(self.number, outlet);
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut channels = self.audience.channels.lock();
        let mut subscribers = self.channel.subscribers.lock();
        subscribers.remove(self.number);
        if subscribers.count() == 0 && channels.entry_of(&self.channel).is_some() {
            channels.entries.remove(&(self.channel.view, self.channel.format));
        }
    }
}

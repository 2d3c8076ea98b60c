//! Gets a jar's frames to its viewers, however many there are.
//!
//! Viewers with the same view and encoding share a [`Channel`], which encodes each frame once into a [`MessageLog`].
//! Each viewer's [`Outlet`] reads that log, and the [`sweep`] flushes them all. The jar only copies views out,
//! within a time budget, and never waits for any of this.

mod channel;
pub mod framing;
mod message_log;
mod outlet;
mod subscribers;
mod sweep;

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bytes::Bytes;
use lifejar_engine::{Rect, World};
use lifejar_protocol::{Refusal, ServerMessage, Status, Version, close, view};
use parking_lot::Mutex;
use tokio::sync::Notify;

use self::channel::ChannelSender;
pub use self::channel::{AwaitedFrame, Channel, FrameFormat, FrameMeta, FrameSource, Opening};
pub use self::message_log::MessageLog;
pub use self::outlet::Outlet;
#[cfg(test)]
pub use self::{channel::encode, message_log::LogReader};
use crate::downgrade;
use crate::shares::Payer;

/// The most time that one frame's views may take from the jar.
const MOST_SHOWING: Duration = Duration::from_millis(16);

/// A channel in which a sender waits counts as having this many times its viewers.
const AWAITED_URGENCY: f64 = 16.0;

#[derive(Default)]
pub struct Audience {
    channels: Mutex<ChannelTable>,
    /// By id, which is by time of arrival.
    viewers: Mutex<BTreeMap<u64, Viewer>>,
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
    ping_queued: Notify,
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

/// Who is shown a frame.
#[derive(Clone, Copy)]
pub enum Reach {
    Everyone {
        since_last: Duration,
    },
    /// Those who wait for a command of their own, and share their channel with nobody. So a bot that steps a jar runs
    /// as fast as it can, and floods no one who watches it.
    Senders,
}

impl Reach {
    fn includes(self, channel: &Channel) -> bool {
        matches!(self, Reach::Everyone { .. }) || channel.is_awaited() && channel.subscribers.lock().count() == 1
    }

    /// How long the views may take from the jar, beyond the first few.
    fn time_allowed(self) -> Duration {
        match self {
            Reach::Everyone { since_last } => (since_last / 2).min(MOST_SHOWING),
            Reach::Senders => Duration::ZERO,
        }
    }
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
        } else if downgrade::check_shown(version, self.channels.lock().jar_size.0).is_err() {
            // The jar has become a plane since the handshake.
            outlet.dismiss(close::PROTOCOL_TOO_OLD);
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

    /// Hands the channels their views of the world, for a limited time. Those that cost least for each viewer and have
    /// waited longest go first; the rest skip this frame. False if any should be offered it again.
    pub fn show(&self, world: &World, meta: &FrameMeta, reach: Reach) -> bool {
        let mut waiting = Vec::new();
        for ChannelEntry { sender: ChannelSender { channel, .. }, shown } in self.channels.lock().entries.values() {
            if *shown < meta.revision && reach.includes(channel) {
                let urgency = if channel.is_awaited() { AWAITED_URGENCY } else { 1.0 };
                let claim = urgency * channel.subscribers.lock().count() as f64 * (meta.revision - shown) as f64;
                waiting.push((claim / channel.weight() as f64, channel.clone()));
            }
        }
        waiting.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut deadline = Instant::now() + reach.time_allowed();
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
    pub fn is_demanding(&self, reach: Reach) -> bool {
        let channels = &self.channels.lock().entries;
        let shown = channels.values().map(|entry| &entry.sender.channel).filter(|channel| reach.includes(channel));
        shown.clone().count() > 16 || shown.map(|channel| channel.view.area()).sum::<u64>() > 1 << 22
    }

    /// Waits until some channel wants a frame although the jar has not changed.
    pub async fn frame_wanted(&self) {
        self.signals.frame_wanted.notified().await;
    }

    /// Says that there is something new to write, other than a channel's frames.
    pub fn notify_sweep(&self) {
        self.signals.unswept.notify_one();
    }

    /// Has the sweep take a ping to a viewer, which is in no hurry.
    pub fn ping(&self, outlet: &Outlet) {
        outlet.queue(Bytes::from_static(framing::PING));
        self.signals.ping_queued.notify_one();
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

//! Gets a jar's frames to its viewers, however many there are.
//!
//! Viewers with the same view and encoding share a [`Channel`], which encodes each frame once into a [`Log`]. Each
//! viewer's [`Outlet`] has a cursor in that log, and one paced sweep flushes them all. The jar only copies views out,
//! within a time budget, and never waits for any of this.

mod channel;
pub mod framing;
mod log;
mod outlet;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use lifejar_engine::{Rect, World};
use lifejar_protocol::{Refusal, view};
use parking_lot::Mutex;
use tokio::sync::Notify;

use self::channel::Feeder;
pub use self::channel::{Caption, Channel, FrameFormat, Opening, Scene};
pub use self::log::Log;
pub use self::outlet::Outlet;
#[cfg(test)]
pub use self::{channel::encode, log::Cursor};
use crate::downgrade;

/// A sweep leaves this long for each write that it made before the next one starts. A write costs about half of it,
/// so a jar's crowd takes about half a core, and a larger crowd gets more frames in each write.
const TIME_PER_WRITE: Duration = Duration::from_micros(20);
/// So many writes of each sweep are not counted, which lets a small crowd have every frame at once.
const FREE_WRITES: u32 = 300;

/// The most time that one frame's views may take from the jar.
const MOST_SHOWING: Duration = Duration::from_millis(16);

#[derive(Default)]
pub struct Audience {
    stalls: Mutex<Stalls>,
    outlets: Mutex<HashMap<u64, Arc<Outlet>>>,
    dismissal: OnceLock<u16>,
    signals: Arc<Signals>,
}

#[derive(Default)]
struct Signals {
    /// A log has grown.
    unswept: Notify,
    /// A channel could use a newer scene than it was last given.
    hungry: Notify,
}

#[derive(Default)]
struct Stalls {
    jar_size: (u32, u32),
    channels: HashMap<(Rect, FrameFormat), Stall>,
}

struct Stall {
    feeder: Feeder,
    viewers: u32,
    /// The revision of the last scene that it was given.
    shown: u64,
}

/// A viewer's claim on a channel.
pub struct Seat {
    audience: Arc<Audience>,
    pub channel: Arc<Channel>,
}

impl Audience {
    pub fn enter(&self, id: u64, outlet: Arc<Outlet>) {
        self.outlets.lock().insert(id, outlet.clone());
        if let Some(&code) = self.dismissal.get() {
            outlet.dismiss(code);
        }
    }

    pub fn leave(&self, id: u64) {
        self.outlets.lock().remove(&id);
    }

    /// Closes every connection, also those that are still on their way in.
    pub fn dismiss_all(&self, code: u16) {
        self.dismissal.get_or_init(|| code);
        self.outlets.lock().values().for_each(|outlet| outlet.dismiss(code));
    }

    /// Finds or opens the channel for a view.
    pub fn seat(self: &Arc<Self>, asked: Option<Rect>, format: FrameFormat) -> Result<Seat, Refusal> {
        let stalls = &mut *self.stalls.lock();
        let view = view::resolve(asked, stalls.jar_size.0, stalls.jar_size.1, format.encoding)?;
        let stall = match stalls.channels.entry((view, format)) {
            Entry::Occupied(stall) => stall.into_mut(),
            Entry::Vacant(place) => {
                let feeder = Feeder::open(view, format, self.signals.clone())?;
                self.signals.hungry.notify_one();
                place.insert(Stall { feeder, viewers: 0, shown: 0 })
            }
        };
        stall.viewers += 1;
        Ok(Seat { audience: self.clone(), channel: stall.feeder.channel.clone() })
    }

    /// Views depend on the jar's size, so when that changes every viewer must find a new seat.
    pub fn fit(&self, width: u32, height: u32) {
        let mut stalls = self.stalls.lock();
        if stalls.jar_size != (width, height) {
            *stalls = Stalls { jar_size: (width, height), channels: HashMap::new() };
            self.outlets.lock().values().for_each(|outlet| outlet.unseat());
        }
    }

    /// Hands the channels their views of the world, for at most half of `since_last`. Those that cost least for each
    /// viewer and have waited longest go first; the rest skip this frame. False if any should be offered it again.
    pub fn show(&self, world: &World, caption: &Caption, since_last: Duration) -> bool {
        let mut waiting = Vec::new();
        for stall in self.stalls.lock().channels.values().filter(|stall| stall.shown < caption.revision) {
            let claim = f64::from(stall.viewers) * (caption.revision - stall.shown) as f64;
            waiting.push((claim / stall.feeder.channel.weight() as f64, stall.feeder.channel.clone()));
        }
        waiting.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut deadline = Instant::now() + (since_last / 2).min(MOST_SHOWING);
        let mut served = 0;
        for (_, channel) in waiting {
            // However late it is, a few are served: the clock also runs while this thread is not scheduled.
            if served >= 4 && Instant::now() >= deadline {
                return false;
            }
            if channel.has_room() {
                let picture = downgrade::picture(channel.format.version, world, channel.view, caption.stamp);
                if let Some(stall) = self.stalls.lock().stall_of(&channel) {
                    stall.feeder.feed(Scene { picture, caption: caption.clone() });
                    stall.shown = caption.revision;
                }
                deadline -= channel.inline_cost();
                served += 1;
            }
        }
        true
    }

    /// Whether showing a frame may take long enough to hold up other tasks.
    pub fn is_demanding(&self) -> bool {
        let channels = &self.stalls.lock().channels;
        channels.len() > 16 || channels.keys().map(|(view, _)| view.area()).sum::<u64>() > 1 << 22
    }

    /// Waits until some channel wants a scene although the jar has not changed.
    pub async fn hungry(&self) {
        self.signals.hungry.notified().await;
    }

    /// Says that a log other than a channel's has grown.
    pub fn stir(&self) {
        self.signals.unswept.notify_one();
    }

    /// Flushes every outlet whenever there is something new. Runs until it is dropped.
    pub async fn sweep(&self) {
        loop {
            self.signals.unswept.notified().await;
            let (began, mut writes) = (Instant::now(), 0);
            let outlets: Vec<_> = self.outlets.lock().values().cloned().collect();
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

impl Stalls {
    fn stall_of(&mut self, channel: &Arc<Channel>) -> Option<&mut Stall> {
        let stall = self.channels.get_mut(&(channel.view, channel.format));
        stall.filter(|stall| Arc::ptr_eq(&stall.feeder.channel, channel))
    }
}

impl Seat {
    /// Whether the jar has changed size since the seat was found.
    pub fn is_void(&self) -> bool {
        self.audience.stalls.lock().stall_of(&self.channel).is_none()
    }

    /// Whether its frames are made for this viewer alone.
    pub fn is_private(&self) -> bool {
        self.audience.stalls.lock().stall_of(&self.channel).is_none_or(|stall| stall.viewers == 1)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut stalls = self.audience.stalls.lock();
        if let Some(stall) = stalls.stall_of(&self.channel) {
            stall.viewers -= 1;
            if stall.viewers == 0 {
                stalls.channels.remove(&(self.channel.view, self.channel.format));
            }
        }
    }
}

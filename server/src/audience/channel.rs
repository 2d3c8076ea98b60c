//! One view of a jar in one encoding: a task that turns copies of that view into frames, once for all who share them.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use bytes::Bytes;
use lifejar_engine::Rect;
use lifejar_protocol::{ColouredPicture, Encoding, Refusal, ServerMessage, Stamp, Status, Version};
use tokio::sync::{Mutex, mpsc, watch};
use tokio_tungstenite::tungstenite::protocol::frame::coding::Data;

use super::message_log::{LogReader, MessageLog};
use super::subscribers::Subscribers;
use super::{Signals, framing};
use crate::downgrade;
use crate::metrics::METRICS;
use crate::shares::{FRAMES, Payer};

/// A channel up to this weight is light: it may encode without changing threads, and queue more copies.
const LIGHT: u64 = 1 << 21;
const MOST_INLINE: Duration = Duration::from_micros(500);

/// Beside those in its queue, a channel has the last copy of its view, and while it encodes about as much again twice.
const KEPT_COPIES: u64 = 3;

/// How a viewer wants its frames written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameFormat {
    pub version: Version,
    pub encoding: Encoding,
}

/// What a frame says beside its cells.
#[derive(Clone)]
pub struct FrameMeta {
    /// Counts the jar's changes on this node.
    pub revision: u64,
    /// Changes when the cells are replaced, so that a snapshot is sent.
    pub era: u64,
    pub stamp: Stamp,
    pub status: Arc<Status>,
}

/// A view as it was copied out of the jar, before it is encoded.
pub struct FrameSource {
    pub view: ColouredPicture,
    pub meta: FrameMeta,
}

pub struct Channel {
    pub view: Rect,
    pub format: FrameFormat,
    pub(super) subscribers: parking_lot::Mutex<Subscribers>,
    log: Arc<MessageLog>,
    latest: watch::Receiver<Option<Latest>>,
    /// Shared by all who join at the same frame.
    opening: Mutex<Option<Opening>>,
    opening_bytes: AtomicUsize,
    queued: AtomicUsize,
    /// It was passed over for lack of room.
    was_skipped: AtomicBool,
    last_cost_ns: AtomicU64,
    /// Each [`AwaitedFrame`] holds this.
    awaited: Arc<()>,
}

/// Says, for as long as it is kept, that a viewer of a channel has a command under way.
pub struct AwaitedFrame {
    _channel: Arc<()>,
}

#[derive(Clone)]
struct Latest {
    source: Arc<FrameSource>,
    rest: LogReader,
}

/// What a viewer starts from: a status and a snapshot, and where the frames after them begin.
#[derive(Clone)]
pub struct Opening {
    pub framed: Bytes,
    pub rest: LogReader,
    revision: u64,
}

/// The jar's end of a channel. Dropping it ends the channel's task.
pub struct ChannelSender {
    pub channel: Arc<Channel>,
    sources: mpsc::Sender<(FrameSource, Payer)>,
}

impl ChannelSender {
    pub(super) fn open(
        view: Rect,
        format: FrameFormat,
        payer: &Payer,
        signals: Arc<Signals>,
    ) -> Result<ChannelSender, Refusal> {
        let (announce, latest) = watch::channel(None);
        let channel = Arc::new(Channel {
            view,
            format,
            subscribers: Subscribers::new(payer, KEPT_COPIES * view.area() / 8)?.into(),
            log: Arc::default(),
            latest,
            opening: Mutex::new(None),
            opening_bytes: AtomicUsize::new(0),
            queued: AtomicUsize::new(0),
            was_skipped: AtomicBool::new(false),
            last_cost_ns: AtomicU64::new(0),
            awaited: Arc::new(()),
        });
        METRICS.channels.inc();
        let (sources, queue) = mpsc::channel(channel.capacity());
        tokio::spawn(channel.clone().run(queue, announce, signals));
        Ok(ChannelSender { channel, sources })
    }

    /// The caller has seen [`Channel::has_room`].
    pub fn send(&self, source: FrameSource, payer: Payer) {
        self.channel.queued.fetch_add(1, SeqCst);
        self.channel.hold_memory(&source);
        let _ = self.sources.try_send((source, payer));
    }
}

impl Channel {
    /// Its cost, relative to others.
    pub fn weight(&self) -> u64 {
        (self.view.area() * if self.format.encoding.is_binary() { 1 } else { 16 }).max(1 << 16)
    }

    pub fn await_frame(&self) -> AwaitedFrame {
        AwaitedFrame { _channel: self.awaited.clone() }
    }

    pub fn is_awaited(&self) -> bool {
        Arc::strong_count(&self.awaited) > 1
    }

    /// For copies like this one, the frames in its log, and its opening.
    fn hold_memory(&self, source: &FrameSource) {
        let copy = self.view.area() / 8 * if source.view.colours.is_wild() { 1 } else { 5 };
        let copies = KEPT_COPIES + self.queued.load(SeqCst) as u64;
        let encoded = self.log.bytes() + self.opening_bytes.load(SeqCst);
        self.subscribers.lock().hold(copies * copy + encoded as u64);
    }

    fn capacity(&self) -> usize {
        if self.weight() <= LIGHT { 8 } else { 3 }
    }

    /// Whether it can take another copy. If not, it signals when it can.
    pub fn has_room(&self) -> bool {
        self.was_skipped.store(true, SeqCst);
        let has_room = self.queued.load(SeqCst) < self.capacity();
        self.was_skipped.fetch_and(!has_room, SeqCst);
        has_room
    }

    /// How long its next frame will take from the threads that the jar runs on.
    pub fn inline_cost(&self) -> Duration {
        self.inline().unwrap_or_default()
    }

    fn inline(&self) -> Option<Duration> {
        let cost = Duration::from_nanos(self.last_cost_ns.load(SeqCst));
        (self.weight() <= LIGHT && cost <= MOST_INLINE).then_some(cost)
    }

    /// Waits until there is a frame after revision `seen`, and returns its revision.
    pub async fn frame_after(&self, seen: u64) -> Option<u64> {
        self.reach(seen + 1).await.map(|latest| latest.source.meta.revision)
    }

    /// An opening that shows at least `revision`. `None` if the channel has been closed.
    pub async fn opening(&self, revision: u64, payer: &Payer) -> Option<Opening> {
        self.reach(revision).await?;
        let serves = |opening: &Opening| opening.revision >= revision && !opening.rest.is_stale();
        if let Some(opening) = self.opening.lock().await.clone().filter(serves) {
            return Some(opening);
        }
        // The turn comes before the lock, or all would wait for one who has a long queue of their own.
        let turn = if self.weight() > 1 << 18 { Some(FRAMES.assured_turn(payer).await) } else { None };
        let mut cached = self.opening.lock().await;
        if !cached.as_ref().is_some_and(serves) {
            let Latest { source, rest } = self.reach(revision).await?;
            let format = self.format;
            let shown = source.clone();
            let encode = move || encode(format, None, &shown);
            let framed = if let Some(turn) = turn { turn.run(encode).await.ok()? } else { payer.timed(encode) };
            self.opening_bytes.store(framed.len(), SeqCst);
            self.hold_memory(&source);
            *cached = Some(Opening { framed, rest, revision: source.meta.revision });
        }
        cached.clone()
    }

    async fn reach(&self, revision: u64) -> Option<Latest> {
        let reached = |latest: &Option<Latest>| latest.as_ref().is_some_and(|at| at.source.meta.revision >= revision);
        self.latest.clone().wait_for(reached).await.ok()?.clone()
    }

    async fn run(
        self: Arc<Self>,
        mut queue: mpsc::Receiver<(FrameSource, Payer)>,
        announce: watch::Sender<Option<Latest>>,
        signals: Arc<Signals>,
    ) {
        let mut before: Option<Arc<FrameSource>> = None;
        while let Some((mut source, payer)) = queue.recv().await.filter(|_| !queue.is_closed()) {
            source.view.picture.stamp.frame = before.as_ref().map_or(0, |before| before.view.picture.stamp.frame) + 1;
            let source = Arc::new(source);
            if let Some(before) = before.replace(source.clone()) {
                let Some(framed) = self.next_frame(before, source.clone(), &payer).await else { return };
                self.log.push(framed, Instant::now());
                signals.unswept.notify_one();
            }
            announce.send_replace(Some(Latest { source: source.clone(), rest: self.log.end() }));
            if let Ok(mut outdated) = self.opening.try_lock() {
                *outdated = None;
                self.opening_bytes.store(0, SeqCst);
            }
            self.queued.fetch_sub(1, SeqCst);
            self.hold_memory(&source);
            if self.was_skipped.swap(false, SeqCst) {
                signals.frame_wanted.notify_one();
            }
        }
    }

    async fn next_frame(&self, before: Arc<FrameSource>, source: Arc<FrameSource>, payer: &Payer) -> Option<Bytes> {
        let format = self.format;
        let work = move || {
            let began = Instant::now();
            (encode(format, Some(&before), &source), began.elapsed())
        };
        let (framed, cost) = if self.inline().is_some() {
            payer.timed(work)
        } else {
            FRAMES.assured_turn(payer).await.run(work).await.ok()?
        };
        // One slow frame may only mean that the thread was not scheduled. It must not put a cheap channel in the queue
        // behind the costly ones.
        let believable = 2 * self.last_cost_ns.load(SeqCst) + MOST_INLINE.as_nanos() as u64 / 5;
        self.last_cost_ns.store(believable.min(cost.as_nanos() as u64), SeqCst);
        METRICS.encode_seconds.observe(cost.as_secs_f64());
        Some(framed)
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        METRICS.channels.dec();
    }
}

/// The frame for a copy of a view, behind the status if that is news.
pub fn encode(
    FrameFormat { version, encoding }: FrameFormat,
    before: Option<&FrameSource>,
    source: &FrameSource,
) -> Bytes {
    let FrameSource { view, meta } = source;
    let payload = match before.filter(|before| before.meta.era == meta.era) {
        Some(before) => view.encode_delta(encoding, &before.view),
        None => view.encode_snapshot(encoding),
    };
    let frame = framing::frame(if encoding.is_binary() { Data::Binary } else { Data::Text }, &payload);
    if before.is_some_and(|before| before.meta.status == meta.status) {
        return frame;
    }
    [framing::message(&ServerMessage::Status(downgrade::status(version, &meta.status))), frame].concat().into()
}

//! Viewers who join, leave, look elsewhere and stall, and the channels that they share, as in `audience`.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use lifejar_engine::{PLANE_SIDE, Rect, Rule, Shape};
use lifejar_protocol::{Encoding, Replica, Stamp, Update, Version, view};
use rand::prelude::*;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use super::coverage::count;
use super::ledger::Ledger;
use crate::audience::{FrameFormat, FrameMeta, FrameSource, LogReader, MessageLog, encode};
use crate::downgrade;
use crate::jar::Jar;
use crate::task::Summary;

const MOST_VIEWERS: usize = 6;

#[derive(Default)]
pub struct Viewers {
    /// From now on no channel is busy, and everyone reads all that there is.
    pub is_hurried: bool,
    viewers: Vec<Viewer>,
    channels: Vec<SharedView>,
    jar: Rect,
}

struct SharedView {
    view: Rect,
    format: FrameFormat,
    log: Arc<MessageLog>,
    latest: Option<FrameSource>,
}

struct Viewer {
    asked: Option<Rect>,
    format: FrameFormat,
    replica: Replica,
    /// Its channel's log, and its place there once it has had a snapshot.
    subscription: Option<(Arc<MessageLog>, Option<LogReader>)>,
    is_stalled: bool,
}

impl Viewers {
    pub fn come_and_go(&mut self, jar: Shape, rng: &mut impl Rng) {
        let (x, y) = (rng.random_range(0..jar.width), rng.random_range(0..jar.height));
        let asked = rng.random_ratio(2, 3).then(|| Rect::new(x, y, rng.random_range(1..60), rng.random_range(1..60)));
        let index = rng.random_range(0..MOST_VIEWERS);
        match (self.viewers.get_mut(index), rng.random_range(0..4)) {
            (None, _) => {
                let encoding = *[Encoding::Json, Encoding::Packed, Encoding::Predicted].choose(rng).unwrap();
                let version = if rng.random_ratio(1, 4) { Version::One } else { Version::Two };
                let format = FrameFormat { version, encoding };
                self.viewers.push(Viewer {
                    asked,
                    format,
                    replica: Replica::new(),
                    subscription: None,
                    is_stalled: false,
                });
            }
            (Some(_), 0) => drop(self.viewers.remove(index)),
            (Some(viewer), 1) => {
                viewer.asked = asked;
                viewer.subscription = None;
            }
            (Some(viewer), _) => viewer.is_stalled = !viewer.is_stalled,
        }
    }

    /// After the server has been away.
    pub fn reconnect(&mut self) {
        self.close_channels();
        self.viewers.iter_mut().for_each(|viewer| viewer.replica = Replica::new());
    }

    /// Every channel ends when the jar changes size.
    pub fn fit(&mut self, jar: Shape) {
        if std::mem::replace(&mut self.jar, jar.rect()) != jar.rect() {
            self.close_channels();
        }
    }

    fn close_channels(&mut self) {
        self.channels.clear();
        self.viewers.iter_mut().for_each(|viewer| viewer.subscription = None);
    }

    /// Gives the channels a frame. One that is busy misses it, so that its next spans more. False if any did.
    pub fn show(&mut self, jar: &Jar, meta: &FrameMeta, now: Instant, rng: &mut impl Rng) -> bool {
        self.channels.retain(|channel| Arc::strong_count(&channel.log) > 1);
        let mut has_served_all = true;
        for channel in &mut self.channels {
            if self.is_hurried || rng.random_ratio(4, 5) {
                channel.show(jar, meta, now);
            } else {
                has_served_all = false;
            }
        }
        has_served_all
    }

    /// Lets everyone read a little. True if a channel waits for its first frame.
    pub fn read(&mut self, ledger: &Ledger, rng: &mut impl Rng) -> bool {
        for viewer in self.viewers.iter_mut().filter(|viewer| self.is_hurried || !viewer.is_stalled) {
            if viewer.subscription.is_none() && self.jar.area() > 0 && viewer.may_see(self.jar) {
                viewer.subscribe(&mut self.channels, self.jar);
            }
            let most = if self.is_hurried { usize::MAX } else { rng.random_range(0..30) };
            viewer.read(most, &self.channels, ledger);
        }
        self.channels.iter().any(|channel| channel.latest.is_none())
    }

    pub fn check_all_see(&self, summary: &Summary) {
        for Viewer { replica, format, .. } in self.viewers.iter().filter(|viewer| viewer.may_see(self.jar)) {
            assert_eq!(replica.stamp().moment(), summary.moment);
            assert_eq!(replica.status(), Some(&downgrade::status(format.version, &summary.status)));
        }
    }
}

impl SharedView {
    fn show(&mut self, jar: &Jar, meta: &FrameMeta, now: Instant) {
        let frame = self.latest.as_ref().map_or(0, |latest| latest.view.picture.stamp.frame) + 1;
        let view = downgrade::picture(self.format.version, jar.world(), self.view, Stamp { frame, ..meta.stamp });
        let next = FrameSource { view, meta: meta.clone() };
        if let Some(before) = &self.latest {
            self.log.push(encode(self.format, Some(before), &next), now);
        }
        self.latest = Some(next);
    }
}

impl Viewer {
    fn may_see(&self, jar: Rect) -> bool {
        downgrade::check_shown(self.format.version, jar.width).is_ok()
    }

    fn subscribe(&mut self, channels: &mut Vec<SharedView>, jar: Rect) {
        let format = self.format;
        if jar.width == PLANE_SIDE {
            self.asked = Some(self.asked.map_or(jar.centre(1, 1), |asked| jar.centre(asked.width, asked.height)));
        }
        let resolve = |asked| view::resolve(asked, jar.width, jar.height, format.encoding);
        let view = resolve(self.asked).or_else(|_| resolve(None)).unwrap();
        let wanted = self.asked.and_then(|asked| asked.intersection(jar)).unwrap_or(jar);
        assert_eq!(view.intersection(wanted), Some(wanted));
        let serves = |channel: &&SharedView| (channel.view, channel.format) == (view, format);
        let log = channels.iter().find(serves).map(|channel| channel.log.clone()).unwrap_or_else(|| {
            let log = Arc::<MessageLog>::default();
            channels.push(SharedView { view, format, log: log.clone(), latest: None });
            log
        });
        self.subscription = Some((log, None));
    }

    fn read(&mut self, most: usize, channels: &[SharedView], ledger: &Ledger) {
        let mut entries = Vec::new();
        match &mut self.subscription {
            None => {}
            Some((log, place @ None)) => {
                let channel = channels.iter().find(|channel| Arc::ptr_eq(&channel.log, log)).unwrap();
                if let Some(latest) = &channel.latest {
                    entries.push(encode(self.format, None, latest));
                    *place = Some(log.end());
                }
            }
            Some((_, Some(reader))) => {
                let take = |framed: &Bytes| (entries.len() < most).then(|| entries.push(framed.clone())).is_some();
                if reader.read(take).is_err() {
                    count("lagged viewers", true);
                    self.subscription = None;
                }
            }
        }
        entries.iter().for_each(|framed| self.receive(framed, ledger));
    }

    /// Takes WebSocket frames, and holds each picture that they lead to against the model.
    fn receive(&mut self, framed: &[u8], ledger: &Ledger) {
        if framed.is_empty() {
            return;
        }
        let mut reader = io::Cursor::new(framed);
        let (header, length) = FrameHeader::parse(&mut reader).unwrap().unwrap();
        let (payload, rest) = framed[reader.position() as usize..].split_at(length as usize);
        let before = self.replica.stamp().moment();
        let replica = &mut self.replica;
        let update = match header.opcode {
            OpCode::Data(Data::Text) => replica.apply(str::from_utf8(payload).unwrap()),
            _ => replica.apply_binary(payload),
        };
        match update.unwrap() {
            Update::Message(_) => return self.receive(rest, ledger),
            Update::Snapshot => count("snapshots", true),
            Update::Delta => {
                assert!(replica.stamp().moment() >= before, "a delta goes back from {before:?}");
                let [from, to] = [before, replica.stamp().moment()].map(|moment| ledger.ever[&moment].replaced_at);
                assert_eq!(from, to, "a delta from {before:?} stands where a snapshot is owed");
                count(format!("{} deltas", self.format.encoding), true);
            }
            update => panic!("{update:?}"),
        }
        let expected = &ledger.ever[&replica.stamp().moment()];
        expected.check_view(replica.view(), replica.live_cells());
        if self.format.version == Version::One {
            assert!(replica.colours().is_wild() && replica.dying().is_empty());
        } else {
            expected.check_colours(replica.view(), replica.colours());
            expected.check_dying(replica.view(), replica.dying());
            count("frames with dying cells", !replica.dying().is_empty());
            count("frames with colours", !replica.colours().is_wild());
        }
        assert_eq!(replica.stamp().population, expected.population());
        let is_stand_in = self.format.version == Version::One && !expected.shape.rule.is_life_like();
        let rule = if is_stand_in { Rule::LIFE } else { expected.shape.rule };
        assert_eq!(replica.status().unwrap().shape(), Shape { rule, ..expected.shape });
        count("frames of a partial view", replica.view() != expected.shape.rect());
        self.receive(rest, ledger);
    }
}

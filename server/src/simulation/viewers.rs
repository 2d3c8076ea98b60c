//! Viewers who join, leave, look elsewhere and stall, and the channels that they share, as in `audience`.

use std::io;
use std::sync::Arc;

use lifejar_engine::Rect;
use lifejar_protocol::{Encoding, Picture, Replica, Stamp, Update, view};
use rand::prelude::*;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use super::ledger::Ledger;
use super::node::Node;
use super::{Dice, count};
use crate::audience::{FrameFormat, FrameMeta, FrameSource, LogReader, MessageLog, encode};

const MOST_VIEWERS: usize = 6;

#[derive(Default)]
pub struct Viewers {
    viewers: Vec<Viewer>,
    channels: Vec<Channel>,
}

struct Channel {
    encoding: Encoding,
    log: Arc<MessageLog>,
    latest: FrameSource,
}

struct Viewer {
    asked: Option<Rect>,
    encoding: Encoding,
    replica: Replica,
    /// Its channel's log, and its place there. `None` while it needs a snapshot.
    seat: Option<(Arc<MessageLog>, LogReader)>,
    is_stalled: bool,
}

impl Viewers {
    pub fn come_and_go(&mut self, node: &Node, dice: &mut Dice) {
        let jar = node.jar.shape();
        let (x, y) = (dice.random_range(0..jar.width), dice.random_range(0..jar.height));
        let asked =
            dice.random_ratio(2, 3).then(|| Rect::new(x, y, dice.random_range(1..60), dice.random_range(1..60)));
        let index = dice.random_range(0..MOST_VIEWERS);
        match (self.viewers.get_mut(index), dice.random_range(0..4)) {
            (None, _) => {
                let encoding = *[Encoding::Json, Encoding::Packed, Encoding::Predicted].choose(dice).unwrap();
                self.viewers.push(Viewer { asked, encoding, replica: Replica::new(), seat: None, is_stalled: false });
            }
            (Some(_), 0) => drop(self.viewers.remove(index)),
            (Some(viewer), 1) => (viewer.asked, viewer.seat) = (asked, None),
            (Some(viewer), _) => viewer.is_stalled = !viewer.is_stalled,
        }
    }

    /// After the server has been away.
    pub fn reconnect(&mut self) {
        self.channels.clear();
        for viewer in &mut self.viewers {
            viewer.replica = Replica::new();
            viewer.seat = None;
        }
    }

    /// Gives the channels a frame. One that is busy misses it, so that its next spans more.
    pub fn show(&mut self, node: &mut Node, dice: &mut Dice) {
        self.tidy(node);
        self.channels.iter_mut().filter(|_| dice.random_ratio(4, 5)).for_each(|channel| channel.show(node));
    }

    pub fn read(&mut self, node: &mut Node, dice: &mut Dice) {
        self.tidy(node);
        for viewer in self.viewers.iter_mut().filter(|viewer| !viewer.is_stalled) {
            viewer.read(dice.random_range(0..6), &mut self.channels, node);
        }
    }

    /// Once all is quiet, everyone must come to see the jar as it is.
    pub fn settle(&mut self, node: &mut Node) {
        self.tidy(node);
        self.channels.iter_mut().for_each(|channel| channel.show(node));
        for viewer in &mut self.viewers {
            (0..2).for_each(|_| viewer.read(usize::MAX, &mut self.channels, node));
            assert_eq!(viewer.replica.stamp().moment(), node.jar.moment());
            assert_eq!(viewer.replica.status(), Some(&node.jar.status()));
        }
    }

    /// A channel ends with its last viewer, or when the jar changes size.
    fn tidy(&mut self, node: &Node) {
        let jar = node.jar.shape().rect();
        self.channels
            .retain(|channel| Arc::strong_count(&channel.log) > 1 && channel.latest.picture.shape.rect() == jar);
        for viewer in &mut self.viewers {
            viewer.seat.take_if(|(log, _)| !self.channels.iter().any(|channel| Arc::ptr_eq(&channel.log, log)));
        }
    }
}

impl Channel {
    fn show(&mut self, node: &mut Node) {
        let Picture { view, stamp, .. } = self.latest.picture;
        let next = scene(node, view, stamp.frame + 1);
        self.log.push(
            encode(FrameFormat { version: Default::default(), encoding: self.encoding }, Some(&self.latest), &next),
            node.now(),
        );
        self.latest = next;
    }
}

fn scene(node: &mut Node, view: Rect, frame: u64) -> FrameSource {
    let jar = &mut node.jar;
    let era = node.era;
    let stamp =
        Stamp { frame, seq: jar.moment().seq, generation: jar.moment().generation, population: jar.population() };
    FrameSource {
        picture: Picture { stamp, view, shape: jar.shape(), cells: jar.world().read(view) },
        meta: FrameMeta { revision: frame, era, stamp, status: Arc::new(jar.status()) },
    }
}

impl Viewer {
    fn read(&mut self, most: usize, channels: &mut Vec<Channel>, node: &mut Node) {
        let Some((_, reader)) = &mut self.seat else { return self.find_seat(channels, node) };
        let mut entries = Vec::new();
        let read = reader.read(|framed| (entries.len() < most).then(|| entries.push(framed.clone())).is_some());
        if read.is_err() {
            count("lagged viewers", true);
            self.seat = None;
        }
        entries.iter().for_each(|framed| self.receive(framed, &node.ledger));
    }

    fn find_seat(&mut self, channels: &mut Vec<Channel>, node: &mut Node) {
        let jar = node.jar.shape();
        let encoding = self.encoding;
        let resolve = |asked| view::resolve(asked, jar.width, jar.height, encoding);
        let view = resolve(self.asked).or_else(|_| resolve(None)).unwrap();
        let serves = |channel: &Channel| (channel.latest.picture.view, channel.encoding) == (view, encoding);
        if !channels.iter().any(serves) {
            channels.push(Channel { encoding, log: Arc::default(), latest: scene(node, view, 1) });
        }
        let Channel { log, latest, .. } = channels.iter().find(|channel| serves(channel)).unwrap();
        self.seat = Some((log.clone(), log.end()));
        self.receive(&encode(FrameFormat { version: Default::default(), encoding }, None, latest), &node.ledger);
        let wanted = self.asked.and_then(|asked| asked.intersection(jar.rect())).unwrap_or(jar.rect());
        assert_eq!(self.replica.view().intersection(wanted), Some(wanted));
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
                count(format!("{} deltas", self.encoding), true);
            }
            update => panic!("{update:?}"),
        }
        let expected = &ledger.ever[&replica.stamp().moment()];
        expected.check_view(replica.view(), replica.live_cells());
        assert_eq!(replica.stamp().population, expected.population());
        assert_eq!(replica.status().unwrap().shape(), expected.shape);
        count("frames of a partial view", replica.view() != expected.shape.rect());
        self.receive(rest, ledger);
    }
}

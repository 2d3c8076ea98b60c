//! The jar in the hands of its task, and the showing of it: the same whether this node owns it or mirrors it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifejar_protocol::Stamp;
use tokio::sync::{mpsc, watch};

use super::{Errand, Request, Room, Summary};
use crate::audience::FrameMeta;
use crate::jar::{Change, Jar, Record};
use crate::metrics::METRICS;
use crate::workers::in_place;

/// Commands that come faster than this share a frame.
const FRAME_GAP: Duration = Duration::from_millis(8);

/// Hears of what the owner does, in order to pass it on to other nodes.
pub trait Relay: Send {
    fn record(&mut self, record: &Record);
    fn frame(&mut self, jar: &mut Jar, summary: &Summary);
}

pub struct Stage {
    pub jar: Jar,
    pub room: Arc<Room>,
    pub requests: mpsc::Receiver<Request>,
    pub relay: Option<Box<dyn Relay>>,
    errands: mpsc::Receiver<Errand>,
    announcer: watch::Sender<Summary>,
    /// What the next announcement will say, beside what it takes from the jar.
    next: Summary,
    available: bool,
    changed: bool,
    era: u64,
    frame_owed: bool,
    last_frame: Instant,
    /// When the jar's recent frames were, and how many generations it had run by then.
    progress: VecDeque<(Instant, u64)>,
}

/// What the jar's task has to do next.
pub enum Work {
    Request(Request),
    Chore(Chore),
}

/// Something for the jar's task that is not a command.
pub enum Chore {
    Errand(Errand),
    Frame,
}

impl Stage {
    pub(super) fn new(
        room: Arc<Room>,
        jar: Jar,
        requests: mpsc::Receiver<Request>,
        errands: mpsc::Receiver<Errand>,
        announcer: watch::Sender<Summary>,
    ) -> Stage {
        let next = room.summary();
        Stage {
            jar,
            room,
            requests,
            relay: None,
            errands,
            announcer,
            next,
            available: true,
            changed: true,
            era: 0,
            frame_owed: false,
            last_frame: Instant::now(),
            progress: VecDeque::new(),
        }
    }

    /// Whether going over the jar's cells may take long enough to hold up other tasks.
    pub fn is_large(&self) -> bool {
        self.jar.shape().area() > 1 << 20
    }

    /// Swaps the jar for one read from the store. Viewers get a snapshot.
    pub fn replace(&mut self, jar: Jar) {
        self.jar = jar;
        self.era += 1;
        self.touch();
    }

    /// Takes note of a record that the jar has just had.
    pub fn note(&mut self, record: &Record) {
        if record.replaces_cells() || matches!(record.change(), Some(Change::Resume { .. })) {
            self.era += 1;
        }
        if let Some(relay) = &mut self.relay {
            relay.record(record);
        }
        self.room.feeds.recent_events.note(record);
        self.touch();
    }

    /// Takes note that the jar has run some generations.
    pub fn ran(&mut self, generations: u64, now: Instant) {
        let total = self.progress.back().map_or(0, |(_, total)| *total) + generations;
        self.progress.push_back((now, total));
        while self.progress.len() > 2 && now - self.progress[0].0 > Duration::from_secs(2) {
            self.progress.pop_front();
        }
        let (since, before) = self.progress[0];
        if now > since {
            self.next.actual_rate = (total - before) as f64 / (now - since).as_secs_f64();
        }
        self.touch();
    }

    pub fn touch(&mut self) {
        self.changed = true;
    }

    pub fn is_available(&self) -> bool {
        self.available
    }

    pub fn set_available(&mut self, available: bool) {
        self.changed |= self.available != available;
        self.available = available;
    }

    pub fn set_owner(&mut self, is_owner: bool, name: Option<&str>) {
        if (self.next.is_owner, self.next.owner.as_deref()) != (is_owner, name) {
            self.next.is_owner = is_owner;
            self.next.owner = name.map(str::to_owned);
            self.touch();
        }
    }

    /// Viewers need not hear of this, so it costs no frame.
    pub fn set_saved(&mut self, seq: u64) {
        self.next.saved_seq = seq;
        self.announcer.send_if_modified(|summary| std::mem::replace(&mut summary.saved_seq, seq) != seq);
    }

    /// Makes what has changed known, and shows a frame unless the last was too recent. A generation never waits.
    pub fn publish(&mut self, is_generation: bool) {
        if std::mem::take(&mut self.changed) {
            self.announce();
        }
        let since_last = self.last_frame.elapsed();
        if !self.frame_owed || since_last < FRAME_GAP && !is_generation {
            return;
        }
        self.last_frame = Instant::now();
        let Summary { revision, moment, population, ref status, .. } = self.next;
        let stamp = Stamp { frame: 0, seq: moment.seq, generation: moment.generation, population };
        let caption = FrameMeta { revision, era: self.era, stamp, status: status.clone() };
        self.relay_frame();
        let audience = &self.room.audience;
        self.frame_owed = !in_place(audience.is_demanding(), || audience.show(self.jar.world(), &caption, since_last));
        METRICS.frame_seconds.observe(self.last_frame.elapsed().as_secs_f64());
    }

    /// Tells other nodes how the jar stands.
    pub fn relay_frame(&mut self) {
        if let Some(relay) = &mut self.relay {
            relay.frame(&mut self.jar, &self.next);
        }
    }

    fn announce(&mut self) {
        let mut status = self.jar.status();
        status.title = self.room.title.lock().clone();
        status.available = self.available;
        self.room.audience.fit(status.width, status.height);
        if !status.running {
            self.progress.clear();
            self.next.actual_rate = 0.0;
        }
        if *self.next.status != status {
            self.next.status = Arc::new(status);
        }
        self.next.revision += 1;
        self.next.moment = self.jar.moment();
        self.next.population = self.jar.population();
        self.announcer.send_replace(self.next.clone());
        self.frame_owed = true;
    }

    /// Waits for the next request, if `taking`, or else for a chore to hand to [`Stage::attend`]. Cancel safe.
    pub async fn next(&mut self, taking: bool) -> Work {
        tokio::select! {
            Some(request) = self.requests.recv(), if taking => Work::Request(request),
            Some(errand) = self.errands.recv() => Work::Chore(Chore::Errand(errand)),
            () = self.room.audience.frame_wanted(), if !self.frame_owed => Work::Chore(Chore::Frame),
            () = tokio::time::sleep_until((self.last_frame + FRAME_GAP).into()), if self.frame_owed => Work::Chore(Chore::Frame),
        }
    }

    pub fn attend(&mut self, chore: Chore) {
        match chore {
            Chore::Errand(errand) => in_place(self.is_large(), || errand(self)),
            Chore::Frame => self.frame_owed = true,
        }
    }

    /// What is still queued has certainly not been applied, and is told so.
    pub fn refuse_waiting(&mut self) {
        while let Ok(request) = self.requests.try_recv() {
            request.refuse();
        }
    }

    /// Keeps showing the jar as it is until `work` is done. Commands wait, or are refused if it is unavailable.
    pub async fn idle_during<T>(&mut self, work: impl Future<Output = T>) -> T {
        tokio::pin!(work);
        loop {
            self.publish(false);
            let refusing = !self.available;
            tokio::select! {
                done = &mut work => return done,
                next = self.next(refusing) => match next {
                    Work::Request(request) => request.refuse(),
                    Work::Chore(chore) => self.attend(chore),
                },
            }
        }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.requests.close();
        self.refuse_waiting();
    }
}

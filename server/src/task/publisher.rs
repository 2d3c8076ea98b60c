//! Decides what is said of a jar and when a frame is shown, alike for its owner and its mirrors.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifejar_engine::Colour;
use lifejar_protocol::{Moment, Stamp, Status};

use super::Effect;
use crate::audience::{FrameMeta, Reach};
use crate::jar::{Change, Jar, Record, stepped_cells};
use crate::shares::{Bucket, Quota};

/// The frames that everyone is shown. Commands that come faster share one.
const FRAMES: Quota = Quota::new(8.0, 125.0);

/// The actual rate is measured over this long.
const RATE_WINDOW: Duration = Duration::from_secs(2);

/// The jar without its cells. It includes a command before that command is acknowledged.
#[derive(Clone, Debug)]
pub struct Summary {
    /// Counts the jar's changes on this node, and is 0 until the task has started.
    pub revision: u64,
    pub status: Arc<Status>,
    pub moment: Moment,
    pub population: u64,
    /// As [`Jar::area`].
    pub area: u64,
    pub tally: [u64; Colour::COUNT],
    pub actual_rate: f64,
    /// The last `seq` that is known to be durable.
    pub saved_seq: u64,
    /// Whether this node runs the jar.
    pub is_owner: bool,
    /// In a cluster, the name of the node that does.
    pub owner: Option<String>,
}

impl Summary {
    pub fn stepped_cells(&self) -> u64 {
        stepped_cells(self.status.shape(), self.area)
    }

    /// Of a jar that has just been read from the store.
    pub fn new(jar: &mut Jar, title: Option<String>) -> Summary {
        let mut status = jar.status();
        status.title = title;
        Summary {
            revision: 0,
            status: Arc::new(status),
            moment: jar.moment(),
            population: jar.population(),
            area: jar.area(),
            tally: jar.tally(),
            actual_rate: 0.0,
            saved_seq: jar.moment().seq,
            is_owner: false,
            owner: None,
        }
    }
}

pub struct Publisher {
    /// The last announcement, with what has been set since.
    summary: Summary,
    title: Option<String>,
    is_available: bool,
    /// Something has changed that viewers must see.
    has_changed: bool,
    /// Something has changed that they need not.
    has_quiet_change: bool,
    /// Changes when viewers need a snapshot.
    era: u64,
    is_frame_owed: bool,
    /// The revision that those who wait for their own commands have been shown.
    shown_to_senders: u64,
    frames: Bucket,
    last_frame: Instant,
    /// When the jar recently ran, and how many generations it had run by then.
    runs: VecDeque<(Instant, u64)>,
}

impl Publisher {
    pub fn new(summary: Summary, now: Instant) -> Publisher {
        Publisher {
            title: summary.status.title.clone(),
            is_available: summary.status.available,
            summary,
            has_changed: true,
            has_quiet_change: false,
            era: 0,
            is_frame_owed: false,
            shown_to_senders: 0,
            frames: Bucket::default(),
            last_frame: now,
            runs: VecDeque::new(),
        }
    }

    pub fn has_started(&self) -> bool {
        self.summary.revision > 0
    }

    pub fn is_available(&self) -> bool {
        self.is_available
    }

    pub fn saved_seq(&self) -> u64 {
        self.summary.saved_seq
    }

    pub fn set_available(&mut self, is_available: bool) {
        self.has_changed |= mem::replace(&mut self.is_available, is_available) != is_available;
    }

    pub fn set_title(&mut self, title: Option<String>) {
        self.has_changed |= self.title != title;
        self.title = title;
    }

    pub fn set_owner(&mut self, is_owner: bool, name: Option<String>) {
        self.has_changed |= self.summary.is_owner != is_owner || self.summary.owner != name;
        self.summary.is_owner = is_owner;
        self.summary.owner = name;
    }

    pub fn set_saved(&mut self, seq: u64) {
        self.has_quiet_change |= mem::replace(&mut self.summary.saved_seq, seq) != seq;
    }

    /// The cells from now on do not follow from those before.
    pub fn begin_era(&mut self) {
        self.era += 1;
        self.has_changed = true;
    }

    pub fn note(&mut self, record: &Record) {
        if record.replaces_cells() || matches!(record.change(), Some(Change::Resume { .. })) {
            self.begin_era();
        }
        self.has_changed = true;
    }

    /// Takes note that the jar has run some generations.
    pub fn ran(&mut self, generations: u64, now: Instant) {
        let total = self.runs.back().map_or(0, |(_, total)| *total) + generations;
        self.runs.push_back((now, total));
        while self.runs.len() > 2 && now - self.runs[0].0 > RATE_WINDOW {
            self.runs.pop_front();
        }
        let (since, before) = self.runs[0];
        if now > since {
            self.summary.actual_rate = (total - before) as f64 / (now - since).as_secs_f64();
        }
        self.has_changed = true;
    }

    pub fn want_frame(&mut self) {
        self.is_frame_owed = self.has_started();
    }

    pub fn frame_due(&self) -> Option<Instant> {
        let wait = || self.frames.spend(FRAMES, 1.0, self.last_frame).err().unwrap_or_default();
        self.is_frame_owed.then(|| self.last_frame + wait())
    }

    /// A new summary, if anything has changed.
    pub fn announce(&mut self, jar: &mut Jar) -> Option<Effect> {
        let is_news = mem::take(&mut self.has_quiet_change) || self.has_changed;
        if mem::take(&mut self.has_changed) {
            self.revise(jar);
        }
        is_news.then(|| Effect::Announce(self.summary.clone()))
    }

    fn revise(&mut self, jar: &mut Jar) {
        let mut status = jar.status();
        status.title = self.title.clone();
        status.available = self.is_available;
        if !status.running {
            self.runs.clear();
            self.summary.actual_rate = 0.0;
        }
        if *self.summary.status != status {
            self.summary.status = Arc::new(status);
        }
        self.summary.revision += 1;
        self.summary.moment = jar.moment();
        self.summary.population = jar.population();
        self.summary.area = jar.area();
        self.summary.tally = jar.tally();
        self.is_frame_owed = true;
    }

    /// A frame of what was last announced, if one is owed. After a flood of frames only senders get it at once, unless
    /// it is urgent.
    pub fn show(&mut self, is_urgent: bool, now: Instant) -> Option<Effect> {
        if !self.is_frame_owed {
            return None;
        }
        let Summary { revision, moment, population, ref status, .. } = self.summary;
        let is_new = mem::replace(&mut self.shown_to_senders, revision) < revision;
        let spent = self.frames.spend(FRAMES, 1.0, now);
        let reach = if spent.is_ok() || is_urgent {
            self.frames = spent.unwrap_or(self.frames);
            self.is_frame_owed = false;
            Reach::Everyone { since_last: now - mem::replace(&mut self.last_frame, now) }
        } else if is_new {
            Reach::Senders
        } else {
            return None;
        };
        let stamp = Stamp { frame: 0, seq: moment.seq, generation: moment.generation, population };
        Some(Effect::Show { meta: FrameMeta { revision, era: self.era, stamp, status: status.clone() }, reach })
    }
}

#[cfg(test)]
mod tests {
    use lifejar_engine::{Edge, Rule, Shape, World};

    use super::*;
    use crate::jar::Tuning;

    fn reach_of(effect: Option<Effect>) -> Option<Reach> {
        if let Effect::Show { reach, .. } = effect? { Some(reach) } else { None }
    }

    #[test]
    fn a_flood_of_changes_is_shown_to_senders_at_once_and_to_everyone_in_time() {
        let world = World::new(Shape { width: 8, height: 8, edge: Edge::Torus, rule: Rule::LIFE }).unwrap();
        let mut jar = Jar::new(world, 0, Tuning::default());
        let now = Instant::now();
        let mut publisher = Publisher::new(Summary::new(&mut jar, None), now);
        for change in 0..20 {
            publisher.begin_era();
            publisher.announce(&mut jar);
            let reach = reach_of(publisher.show(false, now)).unwrap();
            assert_eq!(matches!(reach, Reach::Everyone { .. }), f64::from(change) < FRAMES.burst, "change {change}");
            assert!(publisher.show(false, now).is_none(), "change {change} was shown twice");
        }
        let due = publisher.frame_due().unwrap();
        assert_eq!((due - now).as_millis(), 8);
        assert!(matches!(reach_of(publisher.show(false, due)), Some(Reach::Everyone { .. })));
        assert_eq!(publisher.frame_due(), None);
    }
}

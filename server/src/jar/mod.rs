//! A jar as a pure state machine. It knows nothing of tasks, sockets, storage or clocks.
//!
//! An [`Order`] is what someone wants. [`Jar::obey`] refuses it, or settles it into a [`Record`] and applies that.
//! Recovery, history, forks and mirrors feed the same records to [`Jar::replay`].

pub mod as_json;
mod cells;
mod decide;
mod edit;
mod image;
mod order;
mod overview;
mod policy;
mod record;
mod sow;
mod telling;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use lifejar_engine::{Bitmap, Colour, Edge, Rule, Shape, World};
use lifejar_protocol::{Find, Moment, OnStill, Refusal, Status, StopReason};

pub use self::cells::Cells;
pub use self::decide::{check_area, inside, no_such_moment};
pub use self::image::Image;
pub use self::order::{LoadOrder, Order, Past, PatchOrder, PatternFile, Sender, SenderId, short_hash};
pub use self::overview::Overview;
pub use self::policy::permit;
pub use self::record::{Change, CommandRecord, Record, Tuning};
use crate::why::bad_request;

pub const DEFAULT_SHAPE: Shape = Shape { width: 128, height: 128, edge: Edge::Torus, rule: Rule::LIFE };

/// A jar forgets its oldest find when it has more than this.
const MOST_FINDS: usize = 100;

#[derive(Clone)]
pub struct Jar {
    world: World,
    moment: Moment,
    tuning: Tuning,
    motion: Motion,
    /// Oldest first.
    finds: Arc<Vec<Find>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Running,
    Stopped {
        /// It stopped by itself, and nobody has told it to stop since.
        rested: bool,
        /// It stopped by itself, and no cell has changed since.
        untouched: bool,
    },
}

const STOPPED: Motion = Motion::Stopped { rested: false, untouched: false };

/// A record or an image cannot be true of this jar, which means that it is damaged or that some came in between.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ReplayError(String);

impl ReplayError {
    pub fn new(cause: impl ToString) -> ReplayError {
        ReplayError(cause.to_string())
    }
}

/// The cells that are stepped in a full jar of this shape. The engine steps whole tiles of 64×32, however thin the jar.
pub fn stepped_cells(shape: Shape) -> u64 {
    u64::from(shape.width.next_multiple_of(64)) * u64::from(shape.height.next_multiple_of(32))
}

impl Jar {
    /// A stopped jar that has had no command yet.
    pub fn new(world: World, generation: u64, tuning: Tuning) -> Jar {
        Jar { world, moment: Moment { seq: 0, generation }, tuning, motion: STOPPED, finds: Arc::default() }
    }

    /// The jar that all others are configured from.
    pub fn empty() -> Result<Jar, Refusal> {
        let world = World::new(DEFAULT_SHAPE).map_err(bad_request)?;
        Ok(Jar::new(world, 0, Tuning::default()))
    }

    /// The same jar with no past: how a new one begins after it has been set up.
    pub fn reborn(self) -> Jar {
        Jar { moment: Moment { seq: 0, ..self.moment }, ..self }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn into_world(self) -> World {
        self.world
    }

    pub fn shape(&self) -> Shape {
        self.world.shape()
    }

    pub fn cells(&self) -> Bitmap {
        self.world.read(self.shape().rect())
    }

    pub fn moment(&self) -> Moment {
        self.moment
    }

    pub fn tuning(&self) -> Tuning {
        self.tuning
    }

    pub fn is_running(&self) -> bool {
        self.motion == Motion::Running
    }

    fn has_rested(&self) -> bool {
        matches!(self.motion, Motion::Stopped { rested: true, .. })
    }

    pub fn population(&mut self) -> u64 {
        self.world.population()
    }

    pub fn checksum(&mut self) -> u32 {
        self.world.checksum()
    }

    pub fn colour_checksum(&mut self) -> u32 {
        self.world.colour_checksum()
    }

    pub fn tally(&mut self) -> [u64; Colour::COUNT] {
        self.world.tally()
    }

    pub fn finds(&self) -> &[Find] {
        &self.finds
    }

    /// Whether going over its cells may take long enough to hold up other tasks.
    pub fn is_large(&self) -> bool {
        stepped_cells(self.shape()) > 1 << 20
    }

    pub fn status(&mut self) -> Status {
        let is_empty = self.population() == 0;
        let reason = match self.motion {
            Motion::Running => None,
            Motion::Stopped { untouched: false, .. } => Some(StopReason::User),
            Motion::Stopped { .. } if is_empty => Some(StopReason::Extinct),
            Motion::Stopped { .. } => Some(StopReason::Still),
        };
        let Tuning { rate, policy, on_still, on_stale, coloured, allowance } = self.tuning;
        let mut status = Status::new(self.shape(), rate, reason);
        status.policy = policy;
        status.on_still = on_still;
        status.on_stale = on_stale;
        status.coloured = coloured;
        status.allowance = allowance;
        status.rested = self.has_rested();
        status
    }

    /// Advances a running jar by one generation, unless it stops by itself instead.
    pub fn tick(&mut self, time: u64) -> Option<Record> {
        if self.world.step_until_still(1) == 0 && self.tuning.on_still == OnStill::Stop {
            self.motion = Motion::Stopped { rested: true, untouched: true };
            return Some(Record::Rested { at: self.moment, time, extinct: self.population() == 0 });
        }
        self.moment.generation += 1;
        None
    }

    /// Runs on to a moment that no command separates from this one.
    pub fn run_to(&mut self, moment: Moment) -> Result<(), ReplayError> {
        if moment.seq != self.moment.seq || moment < self.moment {
            return Err(ReplayError(format!("{moment:?} does not follow from {:?}", self.moment)));
        }
        self.world.step(moment.generation - self.moment.generation);
        self.moment = moment;
        Ok(())
    }

    /// Runs on to where a record was made, and applies it.
    pub fn replay(&mut self, record: &Record) -> Result<(), ReplayError> {
        self.run_to(record.before())?;
        match record {
            Record::Rested { .. } => self.motion = Motion::Stopped { rested: true, untouched: true },
            Record::Found { find, .. } => self.keep(find),
            Record::Command(command) => self.apply(command)?,
        }
        self.moment = record.after();
        Ok(())
    }

    fn keep(&mut self, find: &Find) {
        let finds = Arc::make_mut(&mut self.finds);
        finds.retain(|old| old.apgcode != find.apgcode);
        finds.drain(..finds.len().saturating_sub(MOST_FINDS - 1));
        finds.push(find.clone());
    }

    fn apply(&mut self, CommandRecord { change, colour, .. }: &CommandRecord) -> Result<(), ReplayError> {
        let at_rest = matches!(self.motion, Motion::Stopped { untouched: true, .. }).then(|| self.checksum());
        self.edit(change, *colour)?;
        let untouched = at_rest.is_some_and(|checksum| checksum == self.checksum());
        self.motion = match (change, self.motion) {
            (Change::Start | Change::Sow { .. }, _) => Motion::Running,
            (Change::Clear, _) => STOPPED,
            (Change::Stop | Change::Step { .. }, _) => Motion::Stopped { rested: false, untouched },
            (_, Motion::Stopped { rested, .. }) => Motion::Stopped { rested, untouched },
            (_, Motion::Running) => Motion::Running,
        };
        Ok(())
    }
}

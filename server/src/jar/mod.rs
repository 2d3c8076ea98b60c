//! A jar as a pure state machine. It knows nothing of tasks, sockets, storage or clocks.
//!
//! An [`Order`] is what someone wants. [`Jar::obey`] refuses it, or settles it into a [`Record`] and applies that.
//! Recovery, history, forks and mirrors feed the same records to [`Jar::replay`].

pub mod as_json;
mod cells;
mod decide;
mod image;
mod order;
mod policy;
mod record;
#[cfg(test)]
mod tests;

use lifejar_engine::{Bitmap, Edge, Rule, Shape, World};
use lifejar_protocol::{ErrorCode, Moment, OnStill, Refusal, Status, StopReason};
use serde::{Deserialize, Serialize};

pub use self::cells::Cells;
pub use self::decide::check_area;
pub use self::image::Image;
pub use self::order::{LoadOrder, Order, PatternFile, Sender};
pub use self::policy::permit;
pub use self::record::{Change, CommandRecord, Record, Tuning};

pub const DEFAULT_SHAPE: Shape = Shape { width: 128, height: 128, edge: Edge::Torus, rule: Rule::LIFE };

#[derive(Clone)]
pub struct Jar {
    world: World,
    moment: Moment,
    tuning: Tuning,
    motion: Motion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Motion {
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

impl Jar {
    /// A stopped jar that has had no command yet.
    pub fn new(world: World, generation: u64, tuning: Tuning) -> Jar {
        Jar { world, moment: Moment { seq: 0, generation }, tuning, motion: STOPPED }
    }

    /// The jar that all others are configured from.
    pub fn empty() -> Result<Jar, Refusal> {
        let world = World::new(DEFAULT_SHAPE).map_err(|error| Refusal::new(ErrorCode::TooLarge, error.to_string()))?;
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

    pub fn density(&mut self, scale: u32) -> Vec<u32> {
        self.world.density(scale)
    }

    pub fn status(&mut self) -> Status {
        let is_empty = self.population() == 0;
        let reason = match self.motion {
            Motion::Running => None,
            Motion::Stopped { untouched: false, .. } => Some(StopReason::User),
            Motion::Stopped { .. } if is_empty => Some(StopReason::Extinct),
            Motion::Stopped { .. } => Some(StopReason::Still),
        };
        let Tuning { rate, policy, on_still, on_stale } = self.tuning;
        let mut status = Status::new(self.shape(), rate, reason);
        status.policy = policy;
        status.on_still = on_still;
        status.on_stale = on_stale;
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
            Record::Command(command) => self.apply(&command.change)?,
        }
        self.moment = record.after();
        Ok(())
    }

    fn apply(&mut self, change: &Change) -> Result<(), ReplayError> {
        let at_rest = matches!(self.motion, Motion::Stopped { untouched: true, .. }).then(|| self.checksum());
        self.edit(change)?;
        let untouched = at_rest.is_some_and(|checksum| checksum == self.checksum());
        self.motion = match (change, self.motion) {
            (Change::Start, _) => Motion::Running,
            (Change::Clear, _) => STOPPED,
            (Change::Stop | Change::Step { .. }, _) => Motion::Stopped { rested: false, untouched },
            (_, Motion::Stopped { rested, .. }) => Motion::Stopped { rested, untouched },
            (_, Motion::Running) => Motion::Running,
        };
        Ok(())
    }

    fn edit(&mut self, change: &Change) -> Result<(), ReplayError> {
        let world = &mut self.world;
        match *change {
            Change::Start | Change::Stop | Change::Resume { .. } => {}
            Change::Toggle { x, y } => world.set(x, y, !world.get(x, y)),
            Change::Set { ref cells, alive } => cells.iter().for_each(|&(x, y)| world.set(x, y, alive)),
            Change::Stamp { ref cells, x, y, .. } => world.paste(&cells.unpack()?, x.into(), y.into()),
            Change::Step { count } => world.step(count.into()),
            Change::Clear => world.clear(),
            Change::Reseed { width, height, ratio, seed } => {
                let shape = world.shape();
                let soup = lifejar_engine::soup(width, height, ratio, seed);
                world.clear();
                world.paste(&soup, centred(width, shape.width), centred(height, shape.height));
            }
            Change::Load { shape, ref cells, .. } | Change::Restore { shape, ref cells, .. } => {
                *world = world_of(shape, &cells.unpack()?)?;
            }
            Change::Configure { shape, tuning, .. } => {
                let old = world.shape();
                if shape != old {
                    // By way of a bitmap, which drops what no longer fits where a torus would wrap it.
                    let mut kept = Bitmap::new(shape.width, shape.height);
                    let (x, y) = (centred(old.width, shape.width), centred(old.height, shape.height));
                    kept.paste(&world.read(old.rect()), x, y);
                    *world = world_of(shape, &kept)?;
                }
                self.tuning = tuning;
            }
        }
        Ok(())
    }
}

/// Where something `inner` long starts when it is centred in `outer`.
fn centred(inner: u32, outer: u32) -> i64 {
    i64::from(outer / 2) - i64::from(inner / 2)
}

fn world_of(shape: Shape, cells: &Bitmap) -> Result<World, ReplayError> {
    let mut world = World::new(shape).map_err(ReplayError::new)?;
    world.paste(cells, 0, 0);
    Ok(world)
}

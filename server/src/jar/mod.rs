//! A jar as a pure state machine. It knows nothing of tasks, sockets, storage or clocks.
//!
//! An [`Order`] is what someone wants. [`Jar::obey`] refuses it, or settles it into a [`Record`] and applies that.
//! Recovery, history, forks and mirrors feed the same records to [`Jar::replay`].

pub mod as_json;
mod cells;
mod decide;
mod edit;
mod image;
mod jump;
mod order;
mod overview;
mod placing;
mod plane;
mod policy;
mod record;
mod sender;
mod sow;
mod telling;
#[cfg(test)]
mod tests;
mod warnings;

use std::sync::Arc;

use lifejar_engine::{Colour, Edge, Rule, Shape, World};
use lifejar_protocol::{Find, Moment, OnStill, Refusal, Status, StopReason};

pub use self::cells::{Cells, Contents, Region};
pub use self::decide::{check_area, configured, inside, no_such_moment};
pub use self::image::Image;
pub use self::jump::{Jump, Landing};
pub use self::order::{LoadOrder, Order, ParsedFile, Past, PatchOrder};
pub use self::overview::{Overview, OverviewQuery};
pub use self::policy::permit;
pub use self::record::{Change, CommandRecord, Record, Tuning};
pub use self::sender::{Sender, SenderId, short_hash};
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
    /// See [`Jar::area`].
    area: u64,
    /// The most area that a plane may come to have. It is not stored, and a replay is not bound by it.
    most_area: u64,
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
    /// A plane stopped at its limit, and has had no command since.
    Outgrown,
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

/// The cells that are stepped in a jar of this shape and [area](Jar::area). The engine steps whole tiles, however thin the
/// jar.
pub fn stepped_cells(shape: Shape, area: u64) -> u64 {
    if shape.is_plane() {
        return area.max(plane::TILE_AREA);
    }
    let (across, down) = World::TILE;
    u64::from(shape.width.next_multiple_of(across)) * u64::from(shape.height.next_multiple_of(down))
}

impl Jar {
    /// A stopped jar that has had no command yet.
    pub fn new(world: World, generation: u64, tuning: Tuning) -> Jar {
        let moment = Moment { seq: 0, generation };
        let mut jar =
            Jar { world, moment, tuning, motion: STOPPED, finds: Arc::default(), area: 0, most_area: u64::MAX };
        jar.measure();
        jar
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

    /// The cells that limits and prices go by: all of them, or on a plane those of the tiles that hold life.
    pub fn area(&self) -> u64 {
        self.area
    }

    pub fn stepped_cells(&self) -> u64 {
        stepped_cells(self.shape(), self.area)
    }

    pub fn most_area(&self) -> u64 {
        self.most_area
    }

    pub fn limit_area(&mut self, most: u64) {
        self.most_area = most;
    }

    fn measure(&mut self) {
        self.area = if self.shape().is_plane() { self.world.occupied_area() } else { self.shape().area() };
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
        self.stepped_cells() > 1 << 20
    }

    pub fn status(&mut self) -> Status {
        let is_empty = self.population() == 0;
        let reason = match self.motion {
            Motion::Running => None,
            Motion::Outgrown => Some(StopReason::Outgrown),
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
        if self.shape().is_plane() && plane::room_to_run(&self.world, self.area, self.most_area).is_err() {
            self.motion = Motion::Outgrown;
            return Some(Record::Outgrown { at: self.moment, time });
        }
        if self.world.step_until_still(1) == 0 && self.tuning.on_still == OnStill::Stop {
            self.motion = Motion::Stopped { rested: true, untouched: true };
            return Some(Record::Rested { at: self.moment, time, extinct: self.population() == 0 });
        }
        self.moment.generation += 1;
        self.measure();
        None
    }

    /// Runs on to a moment that no command separates from this one.
    pub fn run_to(&mut self, moment: Moment) -> Result<(), ReplayError> {
        if moment.seq != self.moment.seq || moment < self.moment {
            return Err(ReplayError(format!("{moment:?} does not follow from {:?}", self.moment)));
        }
        if moment != self.moment {
            self.world.step(moment.generation - self.moment.generation);
            self.moment = moment;
            self.measure();
        }
        Ok(())
    }

    /// Runs on to where a record was made, and applies it.
    pub fn replay(&mut self, record: &Record) -> Result<(), ReplayError> {
        self.run_to(record.before())?;
        self.apply(record, None)
    }

    /// `rehearsed` is the world that a command leads to, where judging it has already worked that out.
    fn apply(&mut self, record: &Record, rehearsed: Option<World>) -> Result<(), ReplayError> {
        match record {
            Record::Rested { .. } => self.motion = Motion::Stopped { rested: true, untouched: true },
            Record::Outgrown { .. } => self.motion = Motion::Outgrown,
            Record::Found { find, .. } => self.keep(find),
            Record::Command(command) => self.carry_out(command, rehearsed)?,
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

    fn carry_out(&mut self, command: &CommandRecord, rehearsed: Option<World>) -> Result<(), ReplayError> {
        let change = &command.change;
        let at_rest = matches!(self.motion, Motion::Stopped { untouched: true, .. }).then(|| self.checksum());
        match rehearsed {
            Some(world) => self.world = world,
            None => self.edit(change, command.colour)?,
        }
        self.measure();
        let untouched = at_rest.is_some_and(|checksum| checksum == self.checksum());
        self.motion = match (change, self.motion) {
            (Change::Resume { .. }, unchanged) => unchanged,
            (Change::Start | Change::Sow { .. }, _) => Motion::Running,
            (Change::Clear | Change::Jump { .. }, _) | (_, Motion::Outgrown) => STOPPED,
            (Change::Stop | Change::Step { .. }, _) => Motion::Stopped { rested: false, untouched },
            (_, Motion::Stopped { rested, .. }) => Motion::Stopped { rested, untouched },
            (_, Motion::Running) => Motion::Running,
        };
        Ok(())
    }
}

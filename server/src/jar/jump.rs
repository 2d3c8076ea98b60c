//! Works out a far generation, apart from the jar.
//!
//! The tiles go first. They keep colours and run every rule and edge, and a bounded world soon repeats itself, after which
//! any generation is near. A plane that is still on its way after a part of the time is handed to HashLife.

use std::time::Duration;

use lifejar_engine::evolution::{self, EvolutionError, JumpLimits};
use lifejar_engine::{Bounds, Colour, Rect, Shape, World};
use lifejar_protocol::Refusal;

use super::plane::{TILE_AREA, stride};
use super::{Contents, Jar, Sender};
use crate::why::Why;

/// The jar stands still meanwhile, so a visitor's jump must not keep the others waiting long.
const FOR_VISITORS: Leeway = Leeway { time: Duration::from_millis(400), memory: 64 << 20 };
const FOR_KEEPERS: Leeway = Leeway { time: Duration::from_secs(10), memory: 256 << 20 };

/// What one jump may take.
#[derive(Clone, Copy)]
struct Leeway {
    time: Duration,
    /// For HashLife.
    memory: usize,
}

/// Where HashLife can take over, the tiles have this long.
const TILES_TIME: Duration = Duration::from_millis(100);

pub struct Jump {
    world: World,
    generations: u64,
    most_area: u64,
    leeway: Leeway,
}

/// Where a jump ends.
#[derive(Clone, Debug)]
pub struct Landing {
    pub cells: Contents,
    pub has_lost_colours: bool,
}

impl Jar {
    /// `None` if that generation has passed.
    pub fn plan_jump(&self, generation: u64, sender: &Sender) -> Option<Jump> {
        let generations = generation.checked_sub(self.moment.generation)?;
        let leeway = if sender.keeper { FOR_KEEPERS } else { FOR_VISITORS };
        Some(Jump { world: self.world.clone(), generations, most_area: self.most_area, leeway })
    }
}

impl Jump {
    /// The longest that its jar may stand still for it.
    pub fn most_time(&self) -> Duration {
        self.leeway.time
    }

    /// `elapsed` says how long it has taken so far.
    pub fn work_out(mut self, elapsed: impl Fn() -> Duration) -> Result<Landing, Refusal> {
        let shape = self.world.shape();
        let suits_hashlife = shape.is_plane() && shape.rule.states() == 2;
        let time = if suits_hashlife { TILES_TIME } else { self.leeway.time };
        self.step_tiles(|| elapsed() > time)?;
        let mut has_lost_colours = false;
        if self.generations > 0 && suits_hashlife {
            let time = self.leeway.time;
            has_lost_colours = self.leap(|| elapsed() > time)?;
        } else if self.generations > 0 {
            return Err(self.too_long().into());
        }
        if shape.is_plane() && self.world.occupied_area() > self.most_area {
            return Err(Why::PlaneFull { most: self.most_area }.into());
        }
        Ok(Landing { cells: Contents::of(&self.world), has_lost_colours })
    }

    /// Finds a cycle as Brent does: by comparing with a landmark that is moved up after twice as long each time.
    fn step_tiles(&mut self, is_out_of_time: impl Fn() -> bool) -> Result<(), Why> {
        let mut landmark = self.world.clone();
        let mut since_landmark = 0;
        let mut next_landmark = 1;
        while self.generations > 0 && !is_out_of_time() {
            let generations = stride(&mut self.world, self.generations, self.most_area)?;
            self.generations -= generations;
            since_landmark += generations;
            if are_equal(&mut self.world, &mut landmark) {
                self.generations %= since_landmark;
            } else if since_landmark >= next_landmark {
                landmark = self.world.clone();
                next_landmark = 2 * std::mem::take(&mut since_landmark);
            }
        }
        Ok(())
    }

    fn too_long(&self) -> Why {
        Why::JumpTooLong { milliseconds: self.leeway.time.as_millis() as u64 }
    }

    /// Goes the rest of the way by HashLife, which knows no colours. One that every cell has is kept. True if any is lost.
    fn leap(&mut self, is_out_of_time: impl Fn() -> bool) -> Result<bool, Why> {
        let tally = self.world.tally();
        let population = self.world.population();
        let shared = Colour::playable().find(|colour| tally[colour.index()] == population);
        let Shape { width, height, rule, .. } = self.world.shape();
        let within = Bounds { x: 0, y: 0, width: width.into(), height: height.into() };
        let limits = JumpLimits::new(self.leeway.memory, (self.most_area / TILE_AREA) as usize, within);
        let piece = |region: Rect| (region.x.into(), region.y.into(), self.world.read(region));
        let pieces = self.world.regions().into_iter().map(piece);
        let result =
            evolution::jump(rule, pieces, self.generations, &limits, is_out_of_time).map_err(|error| match error {
                EvolutionError::OutOfBounds => Why::PlaneRimReached,
                EvolutionError::TooManyTiles => Why::PlaneFull { most: self.most_area },
                _ => self.too_long(),
            })?;
        self.world.clear();
        for (x, y, cells) in result {
            self.world.paste_coloured(&cells, x, y, shared.unwrap_or(Colour::WILD));
        }
        Ok(shared.is_none() && tally[0] < population)
    }
}

fn are_equal(one: &mut World, other: &mut World) -> bool {
    one.checksum() == other.checksum()
        && one.colour_checksum() == other.colour_checksum()
        && Contents::of(one) == Contents::of(other)
}

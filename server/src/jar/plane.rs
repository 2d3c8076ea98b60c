//! The limits of a plane: the area that its life takes, and its rim.

use std::collections::HashSet;

use lifejar_engine::{PLANE_SIDE, Shape, World};
use lifejar_protocol::Refusal;

use super::placing::name;
use super::{Cells, Change, Contents, Jar, LoadOrder};
use crate::why::{Why, bad_request};

pub const TILE_AREA: u64 = (World::TILE.0 * World::TILE.1) as u64;

/// The limits are looked at this often in a long run, so a plane may pass them by what grows meanwhile.
const LONGEST_STRIDE: u64 = 60;

/// How many generations a plane with this much life may run before it must be looked at again.
pub fn room_to_run(world: &World, area: u64, most_area: u64) -> Result<u64, Why> {
    if area > most_area {
        return Err(Why::PlaneFull { most: most_area });
    }
    let Some(live) = world.live_box() else { return Ok(LONGEST_STRIDE) };
    // Nothing moves faster than a cell a generation.
    match live.x.min(live.y).min(PLANE_SIDE - live.x - live.width).min(PLANE_SIDE - live.y - live.height) {
        0 => Err(Why::PlaneRimReached),
        clearance => Ok(LONGEST_STRIDE.min(clearance.into())),
    }
}

/// Steps any world by up to `wanted` generations, as far as is safe without another look. Returns how many.
pub fn stride(world: &mut World, wanted: u64, most_area: u64) -> Result<u64, Why> {
    let mut generations = wanted.min(LONGEST_STRIDE);
    if world.shape().is_plane() {
        let area = world.occupied_area();
        generations = generations.min(room_to_run(world, area, most_area)?);
    }
    world.step(generations);
    Ok(generations)
}

impl Jar {
    /// Refuses a change after which a plane could hold more than it may. Erasing is never refused.
    pub(super) fn check_room(&self, change: &Change) -> Result<(), Why> {
        let area = match *change {
            Change::Toggle { x, y } if !self.world.get(x, y) => self.area + TILE_AREA,
            Change::Set { ref cells, alive: true } => {
                let tiles: HashSet<_> = cells.iter().map(|(x, y)| (x / World::TILE.0, y / World::TILE.1)).collect();
                self.area + tiles.len() as u64 * TILE_AREA
            }
            Change::Patch { population: 0, ref cells, .. } if cells.dying.is_empty() => 0,
            Change::Stamp { ref cells, x, y, .. }
            | Change::Patch { ref cells, x, y, .. }
            | Change::Sow { ref cells, x, y, .. } => self.area + covered(cells, x, y),
            Change::Reseed { width, height, .. } => u64::from(width) * u64::from(height),
            _ => 0,
        };
        if area > self.most_area { Err(Why::PlaneFull { most: self.most_area }) } else { Ok(()) }
    }

    /// Tries a `step` on a copy, since a plane may grow past any limit on the way. `None` if it is too short to.
    pub(super) fn rehearse_step(&self, count: u32, most_work: u64) -> Result<Option<World>, Why> {
        if room_to_run(&self.world, self.area, self.most_area)? >= count.into()
            && self.area * u64::from(count) <= most_work
        {
            return Ok(None);
        }
        let mut world = self.world.clone();
        let mut done = 0;
        let mut work = 0;
        while done < count.into() {
            let generations = stride(&mut world, u64::from(count) - done, self.most_area)?;
            work += generations * world.occupied_area();
            if work > most_work {
                return Err(Why::StepTooLong { most: done.max(1) });
            }
            done += generations;
        }
        Ok(Some(world))
    }

    /// A `load` on a plane, which takes a file's rule and position but never its grid.
    pub(super) fn load_on_plane(&self, order: &LoadOrder) -> Result<Change, Refusal> {
        let pattern = &order.pattern_file.pattern;
        let past_the_rim = |_| Why::PlaneRimReached;
        if pattern.area_on_plane(order.at, order.adopt).map_err(past_the_rim)? > self.most_area {
            return Err(Why::PlaneFull { most: self.most_area }.into());
        }
        let shape = Shape::plane(order.rule.unwrap_or(self.shape().rule));
        let mut world = World::new(shape).map_err(bad_request)?;
        pattern.add_to_plane(&mut world, order.at, order.adopt).map_err(past_the_rim)?;
        Ok(Change::Load { shape, cells: Contents::of(&world), name: name(pattern) })
    }
}

/// The area of the tiles that a rectangle of cells touches.
fn covered(cells: &Cells, x: u32, y: u32) -> u64 {
    let tiles = |start: u32, length: u32, tile: u32| u64::from((start % tile + length).div_ceil(tile));
    tiles(x, cells.width, World::TILE.0) * tiles(y, cells.height, World::TILE.1) * TILE_AREA
}

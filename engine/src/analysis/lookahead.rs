//! Copies of some cells that are run ahead, to see which of them can meet.

use super::cells::{CellList, Point};
use super::effort::{EffortSpent, WorkMeter};
use super::objects::{Lookahead, Space, Trail};
use crate::{Bitmap, Plane, World};

/// For a world that can be read whole.
pub(super) struct WorldLookahead {
    world: World,
    visited: Bitmap,
}

impl WorldLookahead {
    /// `cells` are all those of `world`.
    pub fn new(world: World, cells: Bitmap) -> WorldLookahead {
        WorldLookahead { world, visited: cells }
    }

    /// How many of `cells` are in clumps that are all alive again now.
    pub fn count_recurring(&self, cells: &CellList, space: Space) -> u64 {
        let alive = |&index: &usize| self.world.get(cells[index].x as u32, cells[index].y as u32);
        let clumps = Trail::new(cells.iter().copied()).groups(cells, space);
        // One or two cells are too easily alive again by chance.
        clumps.iter().filter(|clump| clump.len() > 2 && clump.iter().all(alive)).map(|clump| clump.len() as u64).sum()
    }
}

impl Lookahead for WorldLookahead {
    fn trail(&mut self, generations: u64, meter: &mut WorkMeter) -> Result<Trail, EffortSpent> {
        let rect = self.world.shape().rect();
        for _ in 0..generations {
            meter.charge(rect.area() / 24)?;
            self.world.step(1);
            self.visited.paste(&self.world.read(rect), 0, 0);
        }
        meter.charge(10 * self.visited.population())?;
        Ok(Trail::new(self.visited.cells().map(Point::from)))
    }
}

/// For cells that may lie any distance apart.
pub(super) struct PlaneLookahead {
    plane: Plane,
    /// Every cell that has been alive. It is never stepped.
    visited: Plane,
}

impl PlaneLookahead {
    pub fn new(plane: Plane) -> PlaneLookahead {
        PlaneLookahead { visited: plane.clone(), plane }
    }
}

impl Lookahead for PlaneLookahead {
    fn trail(&mut self, generations: u64, meter: &mut WorkMeter) -> Result<Trail, EffortSpent> {
        for _ in 0..generations {
            let population = meter.step(&mut self.plane)?;
            meter.charge(population * 10)?;
            for (place, tile) in self.plane.tiles() {
                self.visited.add_tile(place, &tile);
            }
            if self.visited.is_outgrown() || !meter.can_list(self.visited.population()) {
                return Err(EffortSpent);
            }
        }
        meter.charge_cells(self.visited.population() as usize)?;
        Ok(Trail::new(CellList::of(&self.visited).iter().copied()))
    }
}

//! All the cells of a plane in one generation.

use super::cells::{CellList, Point};
use super::effort::{EffortSpent, WorkMeter};
use super::objects::recurrence;
use crate::{Dying, Plane};

/// The live cells, and in a Generations rule the dying ones, without which they do not tell the future.
#[derive(Clone)]
pub(super) struct Phase {
    pub alive: CellList,
    /// Each with its state, in reading order.
    pub dying: Vec<(Point, u8)>,
}

impl Phase {
    /// Lists a plane's cells, and pays for it.
    pub fn of(plane: &mut Plane, meter: &mut WorkMeter) -> Result<Phase, EffortSpent> {
        meter.charge_cells(plane.population() as usize)?;
        Ok(Phase { alive: CellList::of(plane), dying: dying_cells(plane, meter)? })
    }

    /// Adds its cells to a plane, until that is outgrown.
    pub fn fill(&self, plane: &mut Plane) {
        // An outgrown plane refuses its first step, so the missing cells lead to no wrong answer.
        for cell in self.alive.iter() {
            if !plane.is_outgrown() {
                plane.set(cell.x, cell.y, true);
            }
        }
        for &(cell, state) in &self.dying {
            if !plane.is_outgrown() {
                plane.paste_dying(&Dying::from_states(1, 1, [(0, 0, state)]), cell.x, cell.y);
            }
        }
    }

    /// How far it has moved, if it is all that the plane holds. `population` is the plane's.
    pub fn recurrence(
        &self,
        plane: &Plane,
        population: u64,
        meter: &mut WorkMeter,
    ) -> Result<Option<Point>, EffortSpent> {
        let Some(shift) = recurrence(&self.alive, plane, population, meter)? else { return Ok(None) };
        let moved = self.dying.iter().map(|&(cell, state)| (cell + shift, state));
        Ok(moved.eq(dying_cells(plane, meter)?).then_some(shift))
    }
}

fn dying_cells(plane: &Plane, meter: &mut WorkMeter) -> Result<Vec<(Point, u8)>, EffortSpent> {
    meter.charge_cells(plane.dying_states().count())?;
    let mut cells: Vec<_> = plane.dying_states().map(|(x, y, state)| (Point { x, y }, state)).collect();
    cells.sort_unstable();
    Ok(cells)
}

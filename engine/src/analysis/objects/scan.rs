//! Finds the objects in a field of cells.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::orbit::Aperiodic;
use super::{Object, Orbit, Space, Trail, separation, sparks};
use crate::Rule;
use crate::analysis::cells::{CellList, Point};
use crate::analysis::effort::{EffortSpent, WorkMeter};

/// How far the first look goes. Nearly all ash has a period that divides it.
const FIRST_LOOK: u64 = 4;
/// Larger groups are seldom met twice.
const MAX_REMEMBERED_CELLS: usize = 64;

/// A copy of the field that can be run ahead.
pub(in crate::analysis) trait Lookahead {
    /// Runs on by `generations`, and returns all that has been alive since the start.
    fn trail(&mut self, generations: u64, meter: &mut WorkMeter) -> Result<Trail, EffortSpent>;
}

pub(in crate::analysis) struct Scan {
    pub objects: Vec<Object>,
    /// The cells that belong to no object.
    pub loose: CellList,
    /// Whether the effort sufficed.
    pub finished: Result<(), EffortSpent>,
}

/// The objects that a group consists of, or why it has none.
type Separation = Result<Vec<Object>, Aperiodic>;

/// Scans fields of one rule, and remembers the shapes that it has met.
pub(in crate::analysis) struct Scanner {
    rule: Rule,
    space: Space,
    known: HashMap<CellList, Separation, RandomState>,
}

impl Scanner {
    pub fn new(rule: Rule, space: Space) -> Scanner {
        Scanner { rule, space, known: HashMap::default() }
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn shapes_met(&self) -> usize {
        self.known.len()
    }

    /// Finds the objects with periods up to `horizon`.
    ///
    /// Each look goes four times as far as the last and retries the groups that still hold loose cells. So the blocks
    /// of a queen bee shuttle count as blocks at first, until the bee's trail reaches them and the whole is seen to repeat.
    pub fn scan(
        &mut self,
        cells: &CellList,
        lookahead: &mut impl Lookahead,
        horizon: u64,
        meter: &mut WorkMeter,
    ) -> Scan {
        let mut state = ScanState { settled: vec![false; cells.len()], objects: vec![Vec::new(); cells.len()] };
        let mut seen = 0;
        let mut finished = Ok(());
        // Objects are known by their live cells, which in a Generations rule do not tell their future.
        let horizon = if self.rule.states() == 2 { horizon } else { 0 };
        while finished.is_ok() && seen < horizon && state.settled.contains(&false) {
            let span = (seen * 4).max(FIRST_LOOK).min(horizon);
            finished =
                lookahead.trail(span - seen, meter).and_then(|trail| self.look(cells, &trail, span, &mut state, meter));
            seen = span;
        }
        let loose = cells.iter().zip(state.settled).filter(|(_, settled)| !settled).map(|(&cell, _)| cell).collect();
        Scan { objects: state.objects.into_iter().flatten().collect(), loose, finished }
    }

    /// Tries the unsettled groups of a trail that spans so many generations.
    fn look(
        &mut self,
        cells: &CellList,
        trail: &Trail,
        span: u64,
        state: &mut ScanState,
        meter: &mut WorkMeter,
    ) -> Result<(), EffortSpent> {
        meter.charge_cells(cells.len())?;
        let cells_of = |group: &[usize]| group.iter().map(|&index| cells[index]).collect();
        let (mut fading, mut lasting) = (Vec::new(), Vec::new());
        for group in trail.groups(cells, self.space) {
            if group.iter().any(|&index| !state.settled[index]) {
                match self.place(cells_of(&group), span, meter)? {
                    Ok(objects) => state.enter(&group, objects),
                    Err(Aperiodic::Fades) => fading.push(group),
                    Err(Aperiodic::Within(_)) => lasting.push(group),
                }
            }
        }
        for group in sparks::reunite(&fading, &lasting, cells, self.space) {
            if let Ok(objects) = self.place(cells_of(&group), span, meter)? {
                state.enter(&group, objects);
            }
        }
        Ok(())
    }

    /// The objects of a group, if it repeats where it lies.
    fn place(&mut self, group: CellList, limit: u64, meter: &mut WorkMeter) -> Result<Separation, EffortSpent> {
        let Some(group) = self.space.unwrap(group) else { return Ok(Err(Aperiodic::Within(limit))) };
        let fits = |object: &Object, size: Point| {
            let mut cells = (0..object.orbit.period() as i64).flat_map(|time| object.cells(time));
            cells.all(|cell| (0..size.x).contains(&cell.x) && (0..size.y).contains(&cell.y))
        };
        Ok(match (self.objects(group, limit, meter)?, self.space) {
            (Ok(objects), Space::Walled(size)) if !objects.iter().all(|it| fits(it, size)) => {
                Err(Aperiodic::Within(limit))
            }
            (verdict, _) => verdict,
        })
    }

    /// The objects of a group, if it repeats alone within `limit` generations.
    fn objects(&mut self, group: CellList, limit: u64, meter: &mut WorkMeter) -> Result<Separation, EffortSpent> {
        let corner = group.corners().0;
        let shape = group.normalised();
        let known = self.known.get(&shape).filter(|verdict| match verdict {
            // A longer period than was looked ahead would leave part of the group's future unchecked.
            Ok(objects) => objects.iter().all(|object| object.orbit.period() <= limit),
            Err(Aperiodic::Within(tried)) => *tried >= limit,
            Err(Aperiodic::Fades) => true,
        });
        let mut verdict = match known {
            Some(verdict) => verdict.clone(),
            None => {
                let verdict = self.separate(&shape, limit, meter)?;
                if shape.len() <= MAX_REMEMBERED_CELLS {
                    self.known.insert(shape, verdict.clone());
                }
                verdict
            }
        };
        for object in verdict.iter_mut().flatten() {
            object.at = object.at + corner;
        }
        Ok(verdict)
    }

    fn separate(&mut self, shape: &CellList, limit: u64, meter: &mut WorkMeter) -> Result<Separation, EffortSpent> {
        let orbit = match Orbit::find(shape, self.rule, limit, meter)? {
            Ok(orbit) => orbit,
            Err(why) => return Ok(Err(why)),
        };
        let Some(parts) = separation::split(&orbit, self.rule, meter)? else {
            return Ok(Ok(vec![Object { orbit: orbit.into(), at: Point::ZERO }]));
        };
        let verdicts = parts.into_iter().map(|part| self.objects(part, limit, meter));
        Ok(verdicts.collect::<Result<Result<Vec<_>, _>, _>>()?.map(|objects| objects.concat()))
    }
}

/// What is known so far of each cell of a field.
struct ScanState {
    settled: Vec<bool>,
    /// A group's objects are filed under one of its cells.
    objects: Vec<Vec<Object>>,
}

impl ScanState {
    /// Replaces whatever parts of the group were taken for before.
    fn enter(&mut self, group: &[usize], objects: Vec<Object>) {
        for &index in group {
            self.settled[index] = true;
            self.objects[index].clear();
        }
        self.objects[group[0]] = objects;
    }
}

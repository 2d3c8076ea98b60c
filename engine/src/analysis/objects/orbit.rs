//! The life cycle of something that repeats.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::apgcode;
use crate::analysis::Kind;
use crate::analysis::cells::{CellList, Point};
use crate::analysis::effort::{EffortSpent, WorkMeter};
use crate::{Plane, Rule};

/// How far `start` has moved, if that is all that the plane holds. `population` is the plane's.
pub(in crate::analysis) fn recurrence(
    start: &CellList,
    plane: &Plane,
    population: u64,
    meter: &mut WorkMeter,
) -> Result<Option<Point>, EffortSpent> {
    if population != start.len() as u64 {
        return Ok(None);
    }
    meter.charge_cells(start.len())?;
    Ok(start.shift_to(&CellList::of(plane)))
}

/// Every phase of a still life, oscillator or spaceship.
pub(in crate::analysis) struct Orbit {
    pub phases: Vec<CellList>,
    /// How far it moves in one period.
    pub shift: Point,
    rule: Rule,
    code: OnceCell<String>,
}

/// Why some cells have no orbit.
#[derive(Clone, Copy)]
pub(in crate::analysis) enum Aperiodic {
    /// They die out.
    Fades,
    /// They did not come back within so many generations, or were too many to record.
    Within(u64),
}

impl Orbit {
    /// Runs `start` alone for up to `limit` generations.
    pub fn find(
        start: &CellList,
        rule: Rule,
        limit: u64,
        meter: &mut WorkMeter,
    ) -> Result<Result<Orbit, Aperiodic>, EffortSpent> {
        meter.charge_cells(start.len())?;
        let mut plane = start.to_plane(rule);
        let mut recorded = 0;
        for period in 1..=limit {
            let population = meter.step(&mut plane)?;
            recorded += population;
            if population == 0 {
                return Ok(Err(Aperiodic::Fades));
            } else if !meter.can_list(recorded) {
                break;
            }
            if let Some(shift) = recurrence(start, &plane, population, meter)? {
                // Most groups never come back, so phases are only recorded on a second lap.
                let mut phases = vec![start.clone()];
                for _ in 1..period {
                    meter.step(&mut plane)?;
                    phases.push(CellList::of(&plane).shifted(Point::ZERO - shift));
                }
                // Separating and encoding handle each cell about ten times.
                for _ in 0..10 {
                    meter.charge_cells(recorded as usize)?;
                }
                return Ok(Ok(Orbit { phases, shift, rule, code: OnceCell::new() }));
            }
        }
        Ok(Err(Aperiodic::Within(limit)))
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub fn kind(&self) -> Kind {
        Kind::of_cycle(self.period(), self.shift != Point::ZERO)
    }

    pub fn apgcode(&self) -> &str {
        self.code.get_or_init(|| apgcode::encode(self.kind(), &self.phases, self.rule))
    }
}

/// An orbit at a place.
#[derive(Clone)]
pub(in crate::analysis) struct Object {
    pub orbit: Rc<Orbit>,
    /// The top-left of its bounding box now, in its first phase.
    pub at: Point,
}

impl Object {
    pub fn is_moving(&self) -> bool {
        self.orbit.shift != Point::ZERO
    }

    /// Whether it has the velocity of something that moves by `shift` every `period`.
    pub fn keeps_pace(&self, period: u64, shift: Point) -> bool {
        self.orbit.shift * period as i64 == shift * self.orbit.period() as i64
    }

    /// Its cells so many generations from now, had it always been alone. The past is negative.
    pub fn cells(&self, generations: i64) -> impl Iterator<Item = Point> {
        let period = self.orbit.period() as i64;
        let at = self.at + self.orbit.shift * generations.div_euclid(period);
        self.orbit.phases[generations.rem_euclid(period) as usize].iter().map(move |&cell| cell + at)
    }
}

/// How many objects have each apgcode.
pub(in crate::analysis) fn count_by_apgcode(objects: &[Object]) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::<&str, u64>::new();
    for object in objects {
        *counts.entry(object.orbit.apgcode()).or_default() += 1;
    }
    counts.into_iter().map(|(code, count)| (code.to_owned(), count)).collect()
}

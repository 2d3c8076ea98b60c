//! The life cycle of something that repeats.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::apgcode;
use crate::analysis::Kind;
use crate::analysis::cells::{Cell, Cells};
use crate::analysis::effort::{Meter, Spent};
use crate::{Plane, Rule};

/// How far `start` has moved, if that is all that the plane holds. `population` is the plane's.
pub(in crate::analysis) fn recurrence(
    start: &Cells,
    plane: &Plane,
    population: u64,
    meter: &mut Meter,
) -> Result<Option<Cell>, Spent> {
    if population != start.len() as u64 {
        return Ok(None);
    }
    meter.charge_cells(start.len())?;
    Ok(start.shift_to(&Cells::of(plane)))
}

/// Every phase of a still life, oscillator or spaceship.
pub(in crate::analysis) struct Orbit {
    pub phases: Vec<Cells>,
    /// How far it moves in one period.
    pub shift: Cell,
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
    pub fn find(start: &Cells, rule: Rule, limit: u64, meter: &mut Meter) -> Result<Result<Orbit, Aperiodic>, Spent> {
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
                    phases.push(Cells::of(&plane).shifted(Cell::ZERO - shift));
                }
                // Separating and encoding handle each cell about ten times.
                (0..10).try_for_each(|_| meter.charge_cells(recorded as usize))?;
                return Ok(Ok(Orbit { phases, shift, code: OnceCell::new() }));
            }
        }
        Ok(Err(Aperiodic::Within(limit)))
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub fn kind(&self) -> Kind {
        Kind::of_cycle(self.period(), self.shift != Cell::ZERO)
    }

    pub fn apgcode(&self) -> &str {
        self.code.get_or_init(|| apgcode::encode(self.kind(), &self.phases))
    }
}

/// An orbit at a place.
#[derive(Clone)]
pub(in crate::analysis) struct Object {
    pub orbit: Rc<Orbit>,
    /// The top-left of its bounding box now, in its first phase.
    pub at: Cell,
}

impl Object {
    pub fn is_moving(&self) -> bool {
        self.orbit.shift != Cell::ZERO
    }

    /// Whether it has the velocity of something that moves by `shift` every `period`.
    pub fn keeps_pace(&self, period: u64, shift: Cell) -> bool {
        self.orbit.shift * period as i64 == shift * self.orbit.period() as i64
    }

    /// Its cells so many generations from now, had it always been alone. The past is negative.
    pub fn cells(&self, generations: i64) -> impl Iterator<Item = Cell> {
        let period = self.orbit.period() as i64;
        let at = self.at + self.orbit.shift * generations.div_euclid(period);
        self.orbit.phases[generations.rem_euclid(period) as usize].iter().map(move |&cell| cell + at)
    }
}

/// How many objects have each apgcode.
pub(in crate::analysis) fn tally(objects: &[Object]) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::<&str, u64>::new();
    objects.iter().for_each(|object| *counts.entry(object.orbit.apgcode()).or_default() += 1);
    counts.into_iter().map(|(code, count)| (code.to_owned(), count)).collect()
}

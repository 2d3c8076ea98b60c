//! A pattern being run, with enough of its past to go back.

use std::collections::VecDeque;

use super::Fate;
use crate::analysis::cells::CellList;
use crate::analysis::effort::{EffortSpent, WorkMeter};
use crate::analysis::lookahead::PlaneLookahead;
use crate::analysis::objects::{Scan, Scanner};
use crate::analysis::phase::Phase;
use crate::{Plane, Rule};

/// Ash is usually recognised within this many stops of its forming.
const KEPT_COPIES: usize = 3;
/// Running this far again costs less than the copies on the way would.
const FIRST_COPY: u64 = 100;
/// Every population is recorded, which this bounds.
const MAX_GENERATIONS: u64 = 1 << 23;

pub(super) struct Run<'a> {
    pub start: &'a Phase,
    pub plane: Plane,
    /// Of every generation so far.
    pub populations: Vec<u64>,
    /// The generations that HashLife made before `start`.
    pub skipped: u64,
    /// Earlier planes with their generations, oldest first.
    copies: VecDeque<(u64, Plane)>,
}

impl Run<'_> {
    pub fn new<'a>(start: &'a Phase, rule: Rule, meter: &WorkMeter) -> Run<'a> {
        let mut plane = Plane::new(rule);
        plane.set_memory_limit(meter.effort.memory());
        start.fill(&mut plane);
        Run { start, plane, populations: vec![start.alive.len() as u64], skipped: 0, copies: VecDeque::new() }
    }

    pub fn after(self, skipped: u64) -> Self {
        Run { skipped, ..self }
    }

    /// A copy of the plane, so many generations on.
    pub fn ahead(&self, generations: u64, meter: &mut WorkMeter) -> Result<Plane, EffortSpent> {
        let mut evolution = meter.evolution(self.plane.clone(), generations);
        meter.evolve(&mut evolution, generations)?;
        evolution.to_plane().or(Err(EffortSpent))
    }

    pub fn generation(&self) -> u64 {
        self.populations.len() as u64 - 1
    }

    pub fn population(&self) -> u64 {
        self.populations[self.populations.len() - 1]
    }

    /// Runs on, and stops early if everything dies or the start comes back.
    pub fn advance_to(&mut self, generation: u64, meter: &mut WorkMeter) -> Result<Option<Fate>, EffortSpent> {
        if generation > MAX_GENERATIONS || self.plane.is_outgrown() {
            return Err(EffortSpent);
        }
        if self.copies.len() == KEPT_COPIES {
            self.copies.pop_front();
        }
        if self.generation() >= FIRST_COPY {
            self.copies.push_back((self.generation(), self.plane.clone()));
        }
        while self.population() > 0 && self.generation() < generation {
            self.populations.push(meter.step(&mut self.plane)?);
            if let Some(shift) = self.start.recurrence(&self.plane, self.population(), meter)? {
                return Ok(Some(Fate::Repeats { period: self.generation(), shift }));
            }
        }
        Ok((self.population() == 0).then(|| Fate::Dies { lifespan: self.generation() }))
    }

    /// The plane as it was at an earlier generation.
    pub fn rewind(&self, generation: u64, meter: &mut WorkMeter) -> Result<Plane, EffortSpent> {
        let copy = self.copies.iter().rfind(|copy| copy.0 <= generation).cloned();
        let (from, mut plane) = copy.unwrap_or_else(|| {
            let mut plane = Plane::new(self.plane.rule());
            self.start.fill(&mut plane);
            (0, plane)
        });
        meter.advance(&mut plane, generation - from)?;
        Ok(plane)
    }
}

/// Lists a plane's cells, and pays for it.
pub(super) fn list(plane: &mut Plane, meter: &mut WorkMeter) -> Result<CellList, EffortSpent> {
    meter.charge_cells(plane.population() as usize)?;
    Ok(CellList::of(plane))
}

/// Finds a plane's objects with periods up to `horizon`.
pub(super) fn scan(
    plane: &Plane,
    scanner: &mut Scanner,
    horizon: u64,
    meter: &mut WorkMeter,
) -> Result<Scan, EffortSpent> {
    let mut plane = plane.clone();
    let cells = list(&mut plane, meter)?;
    let mut lookahead = PlaneLookahead::new(plane);
    let scan = scanner.scan(&cells, &mut lookahead, horizon, meter);
    if scan.finished.is_ok() { Ok(scan) } else { Err(EffortSpent) }
}

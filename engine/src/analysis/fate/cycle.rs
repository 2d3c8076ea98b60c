//! Shows that a pattern has come to repeat as a whole: the only way to settle where objects are not told apart.

use super::Fate;
use super::run::Run;
use crate::analysis::effort::{EffortSpent, WorkMeter};
use crate::analysis::phase::Phase;

/// The fate of a run whose cells are all back, perhaps moved, within `horizon` generations.
pub(super) fn settle(run: &Run, horizon: u64, meter: &mut WorkMeter) -> Result<Option<Fate>, EffortSpent> {
    let mut ahead = run.plane.clone();
    let now = Phase::of(&mut ahead, meter)?;
    for period in 1..=horizon {
        let population = meter.step(&mut ahead)?;
        if let Some(shift) = now.recurrence(&ahead, population, meter)? {
            return Ok(Some(match lifespan(run, period, meter)? {
                0 => Fate::Repeats { period, shift },
                lifespan => Fate::Settles { lifespan, population: run.populations[lifespan as usize], ash: None },
            }));
        }
    }
    Ok(None)
}

/// The first generation that comes back after `period` more.
fn lifespan(run: &Run, period: u64, meter: &mut WorkMeter) -> Result<u64, EffortSpent> {
    // Populations are on record and rule out nearly everything. Cells decide the rest.
    let earliest = run.populations.windows(period as usize + 1).rposition(|span| span.first() != span.last());
    let earliest = earliest.map_or(0, |unequal| unequal as u64 + 1);
    let mut plane = run.rewind(earliest, meter)?;
    let mut ahead = plane.clone();
    meter.advance(&mut ahead, period)?;
    for generation in earliest..run.generation() {
        let population = ahead.population();
        if Phase::of(&mut plane, meter)?.recurrence(&ahead, population, meter)?.is_some() {
            return Ok(generation);
        }
        meter.step(&mut plane)?;
        meter.step(&mut ahead)?;
    }
    Ok(run.generation())
}

//! Shows that a pattern has settled, and finds since when.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::Fate;
use super::encounters::last_encounter;
use super::run::{Run, scan};
use crate::analysis::cells::Point;
use crate::analysis::effort::{EffortSpent, WorkMeter};
use crate::analysis::objects::{Object, Scanner};
use crate::analysis::period::gcd;

/// The fate of a run that now holds only objects, with periods up to `horizon`, which will never meet.
pub(super) fn settle(
    run: &Run,
    scanner: &mut Scanner,
    horizon: u64,
    meter: &mut WorkMeter,
) -> Result<Option<Fate>, EffortSpent> {
    let scan = scan(&run.plane, scanner, horizon, meter)?;
    if !scan.loose.is_empty() {
        return Ok(None);
    }
    // The scan has vouched for objects of the same velocity.
    let ash = scan.objects;
    let encounter = last_encounter(ash.iter().filter(|object| object.is_moving()), ash.iter(), meter)?;
    if encounter >= 0 {
        return Ok(None);
    }
    let lifespan = lifespan(run, &ash, encounter, meter)?;
    Ok(Some(match joint_cycle(&ash) {
        Some((period, shift)) if lifespan == 0 => Fate::Repeats { period, shift },
        _ => Fate::Settles { lifespan, population: run.populations[lifespan as usize], ash: Some(ash) },
    }))
}

/// The period and shift of objects that all keep the same pace.
fn joint_cycle(objects: &[Object]) -> Option<(u64, Point)> {
    let first = &objects.first()?.orbit;
    let in_step = objects.iter().all(|object| object.keeps_pace(first.period(), first.shift));
    let mut periods = objects.iter().map(|object| object.orbit.period());
    let period = periods.try_fold(1, |all: u64, one| all.checked_mul(one / gcd(all, one))).filter(|_| in_step)?;
    Some((period, first.shift * (i64::try_from(period).ok()? / first.period() as i64)))
}

/// The generation after the last one that differs from the ash run backwards.
fn lifespan(run: &Run, ash: &[Object], last_encounter: i64, meter: &mut WorkMeter) -> Result<u64, EffortSpent> {
    let now = run.generation();
    // Populations are on record and rule out nearly everything. Cells decide the rest.
    let earliest = steady_since(&run.populations, ash);
    let mut plane = run.rewind(earliest, meter)?;
    let mut lifespan = earliest;
    for generation in earliest..now {
        let time = generation as i64 - now as i64;
        let expected = ash.iter().flat_map(|object| object.cells(time));
        if fingerprint(expected) != fingerprint(plane.cells().map(Point::from)) {
            lifespan = generation + 1;
        } else if time > last_encounter {
            break;
        }
        let population = meter.step(&mut plane)?;
        meter.charge(20 * population)?;
    }
    Ok(lifespan)
}

/// The first generation from which every population is that of the ash, whose first phase is the last generation.
fn steady_since(populations: &[u64], ash: &[Object]) -> u64 {
    let mut by_period = BTreeMap::<usize, Vec<u64>>::new();
    for phases in ash.iter().map(|object| &object.orbit.phases) {
        let sums = by_period.entry(phases.len()).or_insert_with(|| vec![0; phases.len()]);
        for (sum, phase) in sums.iter_mut().zip(phases) {
            *sum += phase.len() as u64;
        }
    }
    let expected =
        |ago: usize| by_period.iter().map(|(period, sums)| sums[(period - ago % period) % period]).sum::<u64>();
    let steady = populations.iter().rev().enumerate().take_while(|&(ago, &population)| population == expected(ago));
    (populations.len() - steady.count()) as u64
}

/// The same for the same cells in any order.
fn fingerprint(cells: impl Iterator<Item = Point>) -> u64 {
    cells.map(|cell| FixedState::default().hash_one(cell)).fold(0, u64::wrapping_add)
}

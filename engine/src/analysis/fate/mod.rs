//! Follows a pattern on the unbounded plane until its fate is clear.

mod ash;
mod cycle;
mod encounters;
mod far;
mod growth;
mod run;

use super::cells::Point;
use super::effort::{EffortSpent, WorkMeter};
use super::objects::{Object, Scanner, Space};
use super::period::Trend;
use super::phase::Phase;
use crate::Rule;
pub(super) use growth::SteadyGrowth;
use run::Run;

/// The first generation at which a run is examined. Each later one is a quarter further on.
const FIRST_STOP: u64 = 32;
/// Growth counts as endless only after this many generations for each cell of the start's diameter, so that even a
/// slow stream has had time to reach whatever lies in its way.
const CROSSING_TIME: u64 = 16;
/// Until a run's generations times its cells come to this, waiting for a trend costs less than looking without one.
const WORTH_A_BLIND_LOOK: u64 = 1 << 20;

pub(super) enum Fate {
    /// The start comes back whole.
    Repeats {
        period: u64,
        shift: Point,
    },
    /// An engine repeats, and the population grows steadily.
    Grows(SteadyGrowth),
    /// The population grows as the square of time.
    Breeds,
    Settles {
        lifespan: u64,
        population: u64,
        /// `None` in a Generations rule, and for what is too large to take apart.
        ash: Option<Vec<Object>>,
    },
    Dies {
        lifespan: u64,
    },
    Unknown,
}

/// The fate of `start`, and how many generations were run to find it.
pub(super) fn follow(start: &Phase, rule: Rule, meter: &mut WorkMeter) -> (Fate, u64) {
    follow_with(start, &mut Scanner::new(rule, Space::Plane), meter)
}

/// The same with a scanner of the plane that may have met some shapes before.
pub(super) fn follow_with(start: &Phase, scanner: &mut Scanner, meter: &mut WorkMeter) -> (Fate, u64) {
    let mut run = Run::new(start, scanner.rule(), meter);
    let fate = decide(&mut run, scanner, meter).unwrap_or(Fate::Unknown);
    (fate, run.generation())
}

/// As [`follow`], with a second look by HashLife, on half as much work again, if the first runs out.
pub(super) fn follow_far(start: &Phase, rule: Rule, meter: &mut WorkMeter) -> (Fate, u64) {
    match follow(start, rule, meter) {
        (Fate::Unknown, near) if rule.states() == 2 => {
            let effort = meter.effort.at_most(meter.effort.work / 2);
            let (fate, far) = far::follow(start, rule, &mut WorkMeter::new(&effort).counting_tiles());
            (fate, near.max(far))
        }
        known => known,
    }
}

fn crossing_time(start: &Phase) -> u64 {
    start.alive.diameter().saturating_add(FIRST_STOP).saturating_mul(CROSSING_TIME)
}

fn decide(run: &mut Run, scanner: &mut Scanner, meter: &mut WorkMeter) -> Result<Fate, EffortSpent> {
    let crossed = crossing_time(run.start);
    let mut stop = FIRST_STOP;
    let mut scanned = 0;
    loop {
        if let Some(fate) = run.advance_to(stop, meter)? {
            return Ok(fate);
        }
        let fate = match Trend::of(&run.populations, meter)? {
            _ if !meter.can_list(run.population()) => None,
            // The population can repeat sooner than the cells do: a glider's never changes.
            Some(trend) if trend.growth == 0 => settle(run, scanner, (4 * trend.period).max(16).max(stop / 64), meter)?,
            Some(trend) if trend.growth > 0 && stop >= crossed => {
                growth::engine(run, scanner, &trend, meter)?.map(Fate::Grows)
            }
            // Ash with many different periods has no trend that a run could show, so look now and then regardless.
            None if stop >= 2 * scanned && stop * run.population() >= WORTH_A_BLIND_LOOK => {
                scanned = stop;
                settle(run, scanner, (stop / 64).max(4), meter)?
            }
            _ => None,
        };
        if let Some(fate) = fate {
            return Ok(fate);
        }
        stop += stop / 4;
    }
}

fn settle(run: &Run, scanner: &mut Scanner, horizon: u64, meter: &mut WorkMeter) -> Result<Option<Fate>, EffortSpent> {
    if run.plane.rule().states() == 2 {
        ash::settle(run, scanner, horizon, meter)
    } else {
        cycle::settle(run, horizon, meter)
    }
}

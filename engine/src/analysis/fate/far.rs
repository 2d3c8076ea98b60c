//! A second look, by HashLife, at a pattern that is too large or too slow to follow one generation at a time.
//!
//! The population at doubling generations shows how fast it grows. If that is as the square of time, it is a breeder.
//! If it is in proportion, the run is taken up again from where every stream has had time to arrive. If it stays level,
//! the whole pattern may be one great oscillator in the making.

use super::run::Run;
use super::{FIRST_STOP, Fate, crossing_time, cycle, growth};
use crate::Rule;
use crate::analysis::effort::{EffortSpent, WorkMeter};
use crate::analysis::objects::{Scanner, Space};
use crate::analysis::period::Trend;
use crate::analysis::phase::Phase;

/// Chaos spreads as the square of time too, but only what is regular can be followed this far.
const BREEDER_GENERATIONS: u64 = 1 << 20;

/// How many doublings in a row must show the same growth.
const DOUBLINGS: usize = 3;

/// How many must show none: a small output takes long to show beside a large machine.
const LEVEL_DOUBLINGS: usize = 8;

/// How far their growth may be from exact.
const TOLERANCE: f64 = 0.1;

/// The last generation that is looked at.
const HORIZON: u64 = 1 << 40;

/// The fate of `start`, and how many generations were run to find it.
pub(super) fn follow(start: &Phase, rule: Rule, meter: &mut WorkMeter) -> (Fate, u64) {
    let mut reached = 0;
    (decide(start, rule, &mut reached, meter).unwrap_or(Fate::Unknown), reached)
}

fn decide(start: &Phase, rule: Rule, reached: &mut u64, meter: &mut WorkMeter) -> Result<Fate, EffortSpent> {
    let crossed = crossing_time(start).next_power_of_two();
    let plane = Run::new(start, rule, meter).plane;
    if plane.is_outgrown() {
        return Err(EffortSpent);
    }
    let mut evolution = meter.evolution(plane, crossed.max(BREEDER_GENERATIONS));
    let mut populations = Vec::new();
    let mut first = None;
    for generation in (crossed.ilog2()..=HORIZON.ilog2()).map(|power| 1 << power) {
        meter.evolve(&mut evolution, generation)?;
        *reached = generation;
        populations.push(evolution.population().to_u128().ok_or(EffortSpent)? as f64);
        if generation == crossed {
            first = evolution.to_plane().ok();
        }
        if generation >= BREEDER_GENERATIONS && gains_multiply(&populations, 4.0) {
            return Ok(Fate::Breeds);
        }
        if gains_multiply(&populations, 2.0) {
            drop(evolution);
            let resumed = Phase::of(&mut first.ok_or(EffortSpent)?, meter)?;
            let mut scanner = Scanner::new(rule, Space::Plane);
            return examine_trends(Run::new(&resumed, rule, meter).after(crossed), meter, |run, trend, meter| {
                Ok(if trend.growth > 0 {
                    growth::engine(run, &mut scanner, trend, meter)?.map(Fate::Grows)
                } else {
                    None
                })
            });
        }
        if is_level(&populations) {
            drop(evolution);
            return examine_trends(Run::new(start, rule, meter), meter, |run, trend, meter| {
                if trend.growth == 0 { cycle::settle(run, 4 * trend.period, meter) } else { Ok(None) }
            });
        }
    }
    Ok(Fate::Unknown)
}

/// Whether each of the last doublings has gained about `factor` times as many cells as the one before.
fn gains_multiply(populations: &[f64], factor: f64) -> bool {
    let gains: Vec<f64> = populations.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let is_in_step = |pair: &[f64]| pair[0] > 0.0 && (pair[1] / pair[0] / factor - 1.0).abs() < TOLERANCE;
    gains.last_chunk::<DOUBLINGS>().is_some_and(|last| last.windows(2).all(is_in_step))
}

fn is_level(populations: &[f64]) -> bool {
    let is_near_first = |last: &[f64; LEVEL_DOUBLINGS]| last.iter().all(|it| (0.5..1.5).contains(&(it / last[0])));
    populations.last_chunk().is_some_and(is_near_first)
}

/// Runs one generation at a time, until `judge` finds a fate in the trend of the population.
fn examine_trends(
    mut run: Run,
    meter: &mut WorkMeter,
    mut judge: impl FnMut(&Run, &Trend, &mut WorkMeter) -> Result<Option<Fate>, EffortSpent>,
) -> Result<Fate, EffortSpent> {
    let mut stop = FIRST_STOP;
    loop {
        if let Some(fate) = run.advance_to(stop, meter)? {
            // How a resumed run ends says nothing exact of the start.
            return Ok(if run.skipped == 0 { fate } else { Fate::Unknown });
        }
        // A resumed run has its beginnings behind it.
        let trend_of = if run.skipped == 0 { Trend::of } else { Trend::throughout };
        if let Some(trend) = trend_of(&run.populations, meter)?
            && let Some(fate) = judge(&run, &trend, meter)?
        {
            return Ok(fate);
        }
        stop += stop / 4;
    }
}

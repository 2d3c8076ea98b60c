//! Finds the engine of a pattern that grows steadily: a gun or a puffer.
//!
//! Move along with the engine and compare two pictures taken one period apart. They are the same, except at the far
//! end of the output, and that difference stays small and drifts away. With a wrong period or velocity it grows, or
//! stays where it is. So the comparison is made twice, long apart.

use std::collections::{BTreeMap, BTreeSet};

use super::encounters::last_encounter;
use super::run::{Run, list, scan};
use crate::Plane;
use crate::analysis::cells::{CellList, Point};
use crate::analysis::effort::{EffortSpent, WorkMeter};
use crate::analysis::objects::{Object, Scan, Scanner, count_by_apgcode};
use crate::analysis::period::Trend;

/// The longest period of an emitted object that is recognised.
const OUTPUT_HORIZON: u64 = 256;

/// The engine of a gun or puffer, and what it makes.
pub(in crate::analysis) struct SteadyGrowth {
    pub period: u64,
    pub shift: Point,
    /// What it makes in one period, where that is separate objects.
    pub output: Option<BTreeMap<String, u64>>,
    /// How the population changes through one period, over two generations so that beacons and the like cancel out.
    swings: Vec<i64>,
}

impl SteadyGrowth {
    /// Whether the two are the same but for phase, orientation and what they have made so far.
    pub fn matches(&self, other: &SteadyGrowth) -> bool {
        let in_phase = |swings: &[i64]| swings == other.swings;
        let same_output = self.output.as_ref().zip(other.output.as_ref()).is_none_or(|(ours, theirs)| ours == theirs);
        same_output && self.swings.repeat(2).windows(self.swings.len()).any(in_phase)
    }
}

/// Two states of a run.
struct StatePair {
    early: Plane,
    late: Plane,
    /// The generations between them, a multiple of `cycle`.
    span: u64,
    /// A multiple of the engine's period.
    cycle: u64,
}

/// What comparing the two states at one velocity shows.
enum Comparison {
    Repeats {
        period: u64,
        shift: Point,
    },
    /// The difference stays small, but has not drifted clear of itself yet.
    TooEarly,
    Wrong,
}

/// The engine of a run whose population follows this `trend`.
pub(super) fn engine(
    run: &Run,
    scanner: &mut Scanner,
    trend: &Trend,
    meter: &mut WorkMeter,
) -> Result<Option<SteadyGrowth>, EffortSpent> {
    // An engine that turns or flips repeats its population two or four times in a period.
    let cycle = 4 * trend.period;
    let span = ((run.skipped + run.generation()) / 2).next_multiple_of(cycle);
    let mut pair = StatePair { early: run.plane.clone(), late: run.ahead(span, meter)?, span, cycle };
    if pair.late.population() != run.population().saturating_add_signed(trend.growth * (span / trend.period) as i64) {
        return Ok(None);
    }
    let horizon = cycle.min(OUTPUT_HORIZON);
    let before = scan(&pair.early, scanner, horizon, meter)?;
    let after = scan(&pair.late, scanner, horizon, meter)?;
    let mut best: Option<(u64, Point)> = None;
    for travel in travels(&before.loose, &after.loose) {
        match pair.compare(travel, meter)? {
            // Seen from its own wick or stream, a pattern repeats too, but sooner than its engine does.
            Comparison::Repeats { period, shift } if shift != Point::ZERO || period > 2 => {
                best = best.max(Some((period, shift)))
            }
            Comparison::TooEarly => return Ok(None),
            Comparison::Repeats { .. } | Comparison::Wrong => {}
        }
    }
    let Some((period, shift)) = best else { return Ok(None) };
    let output = output(&before, &after, span / period);
    // A stream that is catching up with a stray spaceship, as in a sawtooth, is steady only for now.
    let flying = in_free_flight(&before, &after, span);
    let is_output = |object: &Object| output.as_ref().is_none_or(|made| made.contains_key(object.orbit.apgcode()));
    let strays = flying.iter().copied().filter(|object| !is_output(object) && !object.keeps_pace(period, shift));
    if last_encounter(strays, flying.iter().copied(), meter)? >= 0 {
        return Ok(None);
    }
    let latest = run.populations.windows(3).rev().take(period as usize);
    let swings = latest.map(|three| three[2] as i64 - three[0] as i64).collect();
    Ok(Some(SteadyGrowth { period, shift, output, swings }))
}

/// How far the engine may have moved, given the cells that are not ash at two times.
fn travels(before: &CellList, after: &CellList) -> BTreeSet<Point> {
    if let Some(shift) = before.shift_to(after) {
        return [shift].into();
    }
    if after.is_empty() {
        // A gun made of glider loops can be caught at a moment when nothing reacts.
        return [Point::ZERO].into();
    }
    if before.is_empty() || after.len() <= before.len() {
        return BTreeSet::new();
    }
    // The output is joined to the engine, which is then at one end.
    let (from, to) = (before.corners(), after.corners());
    let (low, high) = (to.0 - from.0, to.1 - from.1);
    let ends = [after[0] - before[0], after[after.len() - 1] - before[before.len() - 1]];
    [Point::ZERO, low, high, Point { x: low.x, y: high.y }, Point { x: high.x, y: low.y }]
        .into_iter()
        .chain(ends)
        .collect()
}

impl StatePair {
    /// Tries each period in turn, at the velocity that covers `travel` between the two states.
    fn compare(&self, travel: Point, meter: &mut WorkMeter) -> Result<Comparison, EffortSpent> {
        let mut planes = [self.early.clone(), self.late.clone()];
        let starts = [list(&mut planes[0], meter)?, list(&mut planes[1], meter)?];
        let span = self.span as i64;
        let mut age = 0;
        let mut verdict = Comparison::Wrong;
        for period in (1..=self.cycle).filter(|&period| self.cycle.is_multiple_of(period)) {
            let scaled = travel * period as i64;
            if scaled.x % span != 0 || scaled.y % span != 0 {
                continue;
            }
            let shift = Point { x: scaled.x / span, y: scaled.y / span };
            let mut difference = |n: usize| {
                meter.advance(&mut planes[n], period - age)?;
                Ok(starts[n].xor(&list(&mut planes[n], meter)?.shifted(Point::ZERO - shift)))
            };
            let (early, late) = (difference(0)?, difference(1)?);
            age = period;
            // The late state is half as old again, so a difference that grows has grown by about half.
            if late.len() * 5 <= early.len() * 6 {
                if early.iter().all(|&cell| late.index_of(cell + travel).is_none()) {
                    return Ok(Comparison::Repeats { period, shift });
                }
                verdict = Comparison::TooEarly;
            }
        }
        Ok(verdict)
    }
}

/// The spaceships of the later scan that have flown straight since the earlier one. That leaves out a gun's signals.
fn in_free_flight<'a>(before: &Scan, after: &'a Scan, span: u64) -> Vec<&'a Object> {
    let due: BTreeSet<_> = before.objects.iter().map(|object| object.cells(span as i64).next()).collect();
    after.objects.iter().filter(|object| object.is_moving() && due.contains(&object.cells(0).next())).collect()
}

/// The objects gained in each of so many periods.
fn output(before: &Scan, after: &Scan, periods: u64) -> Option<BTreeMap<String, u64>> {
    let earlier = count_by_apgcode(&before.objects);
    let mut gained = count_by_apgcode(&after.objects);
    for (code, count) in &mut gained {
        let more = count.checked_sub(earlier.get(code).copied().unwrap_or(0))?;
        *count = more.is_multiple_of(periods).then_some(more / periods)?;
    }
    gained.retain(|_, count| *count > 0);
    (before.loose.len() == after.loose.len()).then_some(gained)
}

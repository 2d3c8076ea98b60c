//! When objects on the move come near others.

use crate::analysis::cells::Point;
use crate::analysis::effort::{EffortSpent, WorkMeter};
use crate::analysis::objects::Object;

/// The last time that any of `spaceships` is near one of the `others` that has another velocity, in generations from
/// now, had they always flown straight. Negative if that is past.
///
/// A near miss counts too. That only delays an answer, because it is over in finite time.
pub(super) fn last_encounter<'a>(
    spaceships: impl Iterator<Item = &'a Object>,
    others: impl Iterator<Item = &'a Object>,
    meter: &mut WorkMeter,
) -> Result<i64, EffortSpent> {
    let stretches = |object| (Stretch::new(object, |cell| cell.x), Stretch::new(object, |cell| cell.y));
    let others: Vec<_> = others.map(stretches).collect();
    let mut last = f64::MIN;
    for (x, y) in spaceships.map(stretches) {
        meter.charge(5 * others.len() as u64)?;
        for (other_x, other_y) in others.iter().filter(|other| (other.0.speed, other.1.speed) != (x.speed, y.speed)) {
            let (across, down) = (x.overlap(other_x), y.overlap(other_y));
            let (from, until) = (across.0.max(down.0), across.1.min(down.1));
            if from <= until {
                last = last.max(until);
            }
        }
    }
    Ok(last.ceil() as i64)
}

/// The stretch of one axis that an object can influence, sliding along at its average speed.
struct Stretch {
    low: f64,
    high: f64,
    speed: f64,
}

impl Stretch {
    fn new(object: &Object, axis: fn(Point) -> i64) -> Stretch {
        let speed = axis(object.orbit.shift) as f64 / object.orbit.period() as f64;
        let positions = (0..object.orbit.period() as i64)
            .flat_map(|time| object.cells(time).map(move |cell| axis(cell) as f64 - speed * time as f64));
        let (low, high) = positions.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
        // One cell for the neighbourhood, and a little against rounding.
        Stretch { low: low - 1.25, high: high + 1.25, speed }
    }

    /// From when until when the two overlap.
    fn overlap(&self, other: &Stretch) -> (f64, f64) {
        let near = other.low - self.high;
        let far = other.high - self.low;
        let closing = self.speed - other.speed;
        match closing {
            0.0 if near <= 0.0 && far >= 0.0 => (f64::MIN, f64::MAX),
            0.0 => (f64::MAX, f64::MIN),
            _ => ((near / closing).min(far / closing), (near / closing).max(far / closing)),
        }
    }
}

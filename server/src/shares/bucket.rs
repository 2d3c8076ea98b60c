//! A token bucket. Time is an argument.

use std::time::{Duration, Instant};

const ROUNDING: Duration = Duration::from_micros(1);

/// How much may be spent at once, and how fast that comes back.
#[derive(Clone, Copy, Debug)]
pub struct Quota {
    pub burst: f64,
    pub per_second: f64,
}

impl Quota {
    pub const fn new(burst: f64, per_second: f64) -> Quota {
        Quota { burst, per_second }
    }
}

/// Kept as the time at which the bucket is full again, so that an untouched one needs no upkeep.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bucket {
    full_at: Option<Instant>,
}

impl Bucket {
    /// The bucket after spending `cost`, or how long until that is possible.
    ///
    /// A half-full bucket pays for anything, and the rest is owed, up to one burst. So whatever is within the size
    /// limits can be done eventually, even if other small costs keep the bucket from ever being quite full.
    pub fn spend(self, quota: Quota, cost: f64, now: Instant) -> Result<Bucket, Duration> {
        if cost <= 0.0 {
            return Ok(self);
        }
        let spent = self.owe(quota, cost.min(quota.burst / 2.0), now);
        let drained = Bucket::default().owe(quota, quota.burst, now);
        match spent.full_at.zip(drained.full_at).map(|(spent, drained)| spent - drained) {
            Some(wait) if wait > ROUNDING => Err(wait),
            _ => Ok(self.owe(quota, cost.min(quota.burst), now)),
        }
    }

    /// The bucket after a cost that cannot be refused, because the work is done. It may go below empty.
    pub fn owe(self, quota: Quota, cost: f64, now: Instant) -> Bucket {
        let refill = Duration::from_secs_f64(cost / quota.per_second);
        Bucket { full_at: Some(self.full_at.map_or(now, |at| at.max(now)) + refill) }
    }

    /// How much could be spent without going below empty.
    pub fn left(self, quota: Quota, now: Instant) -> f64 {
        // Each cost was rounded to a nanosecond, which must not lose anyone the last of their burst.
        let until_full = self.full_at.map_or(Duration::ZERO, |at| (at - now).saturating_sub(ROUNDING));
        (quota.burst - until_full.as_secs_f64() * quota.per_second).max(0.0)
    }

    pub fn is_full(self, now: Instant) -> bool {
        self.full_at.is_none_or(|at| at <= now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const THREE_THEN_TWO_A_SECOND: Quota = Quota::new(3.0, 2.0);

    #[test]
    fn allows_a_burst_and_then_says_how_long_to_wait() {
        let now = Instant::now();
        let empty =
            (0..3).fold(Bucket::default(), |bucket, _| bucket.spend(THREE_THEN_TWO_A_SECOND, 1.0, now).unwrap());
        let wait = empty.spend(THREE_THEN_TWO_A_SECOND, 1.0, now).unwrap_err();
        assert_eq!(wait, Duration::from_millis(500));
        assert!(empty.spend(THREE_THEN_TWO_A_SECOND, 1.0, now + wait).is_ok());
        assert!(!empty.is_full(now + wait) && empty.is_full(now + 3 * wait));
    }

    #[test]
    fn idling_saves_up_no_more_than_the_burst() {
        let start = Instant::now();
        let later = start + Duration::from_secs(3600);
        let bucket = Bucket::default().spend(THREE_THEN_TWO_A_SECOND, 1.0, start).unwrap();
        let drained = bucket.spend(THREE_THEN_TWO_A_SECOND, 1e9, later).unwrap();
        assert_eq!(drained.spend(THREE_THEN_TWO_A_SECOND, 1.0, later).unwrap_err(), Duration::from_millis(500));
    }

    #[test]
    fn a_vast_cost_needs_only_half_of_the_burst_and_leaves_a_debt() {
        let now = Instant::now();
        let used = Bucket::default().spend(THREE_THEN_TWO_A_SECOND, 1.0, now).unwrap();
        let in_debt = used.spend(THREE_THEN_TWO_A_SECOND, 1e9, now).unwrap();
        assert_eq!(in_debt.spend(THREE_THEN_TWO_A_SECOND, 1.0, now).unwrap_err(), Duration::from_secs(1));
    }
}

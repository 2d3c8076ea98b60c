//! How many cells each visitor may still edit, in a jar that rations them. Time is an argument.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use lifejar_protocol::Refusal;

use crate::jar::SenderId;
use crate::shares::{Bucket, Quota};
use crate::why::Why;

/// The most visitors whose allowance is not full. Others wait until some are.
const MOST_VISITORS: usize = 50_000;

/// How often those whose allowance is full again are forgotten.
const TIDY_INTERVAL: Duration = Duration::from_secs(10);

pub struct Allowances {
    /// Cells a minute, which is also the burst. 0 for no limit.
    per_minute: u32,
    buckets: HashMap<SenderId, Bucket>,
    next_tidy: Option<Instant>,
}

impl Allowances {
    pub fn new(per_minute: u32) -> Allowances {
        Allowances { per_minute, buckets: HashMap::new(), next_tidy: None }
    }

    /// Follows the jar's setting. A new allowance is full for everyone.
    pub fn follow(&mut self, per_minute: u32) {
        if per_minute != self.per_minute {
            *self = Allowances::new(per_minute);
        }
    }

    fn quota(&self) -> Option<Quota> {
        let burst = f64::from(self.per_minute);
        (self.per_minute > 0).then(|| Quota::new(burst, burst / 60.0))
    }

    fn bucket(&self, sender: SenderId) -> Bucket {
        self.buckets.get(&sender).copied().unwrap_or_default()
    }

    /// Whole cells, or `None` where there is no limit.
    pub fn left(&self, sender: SenderId, now: Instant) -> Option<u32> {
        Some(self.bucket(sender).left(self.quota()?, now) as u32)
    }

    /// Refuses an edit that is more than its sender has left, and else gives its price, if it has one.
    pub fn check(&mut self, sender: SenderId, cells: u64, now: Instant) -> Result<Option<u32>, Refusal> {
        let Some(quota) = self.quota() else { return Ok(None) };
        self.tidy(now);
        let allowance = self.per_minute;
        let missing = cells as f64 - self.bucket(sender).left(quota, now);
        let mut refusal = if cells > allowance.into() {
            Refusal::from(Why::OverAllowance { cells, allowance })
        } else if missing > 0.0 {
            let wait = Duration::from_secs_f64(missing / quota.per_second);
            Refusal::from(Why::AllowanceSpent { allowance, seconds: wait.as_secs_f64().max(0.1) })
                .with_retry_after(wait)
        } else if self.buckets.len() >= MOST_VISITORS && !self.buckets.contains_key(&sender) {
            Refusal::from(Why::TooManyAllowances { most: MOST_VISITORS }).with_retry_after(TIDY_INTERVAL)
        } else {
            return Ok(Some(cells as u32));
        };
        refusal.allowance_left = self.left(sender, now);
        Err(refusal)
    }

    pub fn spend(&mut self, sender: SenderId, cells: u32, now: Instant) {
        self.tidy(now);
        if let Some(quota) = self.quota() {
            self.buckets.insert(sender, self.bucket(sender).owe(quota, cells.min(self.per_minute).into(), now));
        }
    }

    fn tidy(&mut self, now: Instant) {
        if self.next_tidy.is_none_or(|time| time <= now) {
            self.buckets.retain(|_, bucket| !bucket.is_full(now));
            self.next_tidy = Some(now + TIDY_INTERVAL);
        }
    }
}

#[cfg(test)]
mod tests {
    use lifejar_protocol::ErrorCode;

    use super::*;

    const ADA: SenderId = SenderId::Connection(1);

    #[test]
    fn the_whole_allowance_can_be_spent_in_any_parts_and_comes_back_evenly() {
        for per_minute in [1, 7, 12, 601, 1_000_000] {
            let start = Instant::now();
            let mut allowances = Allowances::new(per_minute);
            for cells in [per_minute / 3, per_minute / 3, per_minute - per_minute / 3 * 2] {
                assert_eq!(allowances.check(ADA, cells.into(), start), Ok(Some(cells)), "of {per_minute}");
                allowances.spend(ADA, cells, start);
            }
            let refusal = allowances.check(ADA, 1, start).unwrap_err();
            assert_eq!((refusal.code, refusal.allowance_left), (ErrorCode::RateLimited, Some(0)));
            assert_eq!(allowances.left(ADA, start + Duration::from_secs(30)), Some(per_minute / 2));
            assert_eq!(allowances.left(SenderId::Connection(2), start), Some(per_minute));
            assert!(allowances.check(ADA, 1, start + refusal.retry_after().unwrap()).is_ok());
        }
    }

    #[test]
    fn more_than_the_allowance_is_never_possible_and_a_new_one_is_full() {
        let now = Instant::now();
        let mut allowances = Allowances::new(12);
        assert_eq!(allowances.check(ADA, 13, now).unwrap_err().code, ErrorCode::TooLarge);
        allowances.spend(ADA, 12, now);
        allowances.follow(13);
        assert_eq!(allowances.left(ADA, now), Some(13));
        allowances.follow(0);
        assert_eq!((allowances.check(ADA, u64::MAX, now), allowances.left(ADA, now)), (Ok(None), None));
    }
}

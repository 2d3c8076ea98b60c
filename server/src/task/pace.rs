//! When a running jar's generations are due. Time is an argument.

use std::time::{Duration, Instant};

/// Above this rate a frame spans several generations.
const MOST_FRAMES_A_SECOND: f64 = 60.0;

/// A jar that is up to this late makes it up. After a longer stall it goes on from where it is.
const MOST_LATE: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct Pace {
    rate: f64,
    due: Option<Instant>,
    /// Generations that were taken, but had to wait for a timed order.
    owed: u32,
}

impl Pace {
    /// Follows the jar's rate, or `None` while it is stopped.
    pub fn follow(&mut self, rate: Option<f64>, now: Instant) {
        let Some(rate) = rate else { return *self = Pace::default() };
        if self.due.is_none() || rate != self.rate {
            self.rate = rate;
            let fresh = now + self.interval();
            self.due = Some(self.due.map_or(fresh, |due| due.min(fresh)));
        }
    }

    pub fn due(&self) -> Option<Instant> {
        self.due
    }

    /// How many generations to run now. Each deadline follows from the one before, so errors do not add up.
    pub fn take(&mut self, now: Instant) -> u32 {
        if self.owed > 0 {
            return std::mem::take(&mut self.owed);
        }
        let Some(due) = self.due.filter(|&due| due <= now) else { return 0 };
        self.due = Some(if now - due > MOST_LATE { now } else { due } + self.interval());
        self.stride()
    }

    pub fn give_back(&mut self, generations: u32) {
        self.owed = generations;
    }

    /// Puts the next generations off, for good: they are not made up for.
    pub fn hold_until(&mut self, time: Instant) {
        self.due = self.due.map(|due| due.max(time));
    }

    fn stride(&self) -> u32 {
        (self.rate / MOST_FRAMES_A_SECOND).ceil() as u32
    }

    fn interval(&self) -> Duration {
        Duration::from_secs_f64(f64::from(self.stride()) / self.rate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn running(rate: f64, now: Instant) -> Pace {
        let mut pace = Pace::default();
        pace.follow(Some(rate), now);
        pace
    }

    #[test]
    fn waking_late_every_time_does_not_drift() {
        for rate in [0.1, 7.0, 30.0, 61.0, 1000.0] {
            let start = Instant::now();
            let mut pace = running(rate, start);
            let mut generations = 0;
            while let Some(due) = pace.due().filter(|&due| due - start < Duration::from_secs(1000)) {
                let run = pace.take(due + Duration::from_millis(3));
                assert!(run == 1 || rate > 60.0);
                generations += run;
            }
            assert!(
                (f64::from(generations) - rate * 1000.0).abs() <= f64::from(pace.stride()),
                "{rate}: {generations}"
            );
        }
    }

    #[test]
    fn a_stall_is_not_made_up_for() {
        let start = Instant::now();
        let mut pace = running(30.0, start);
        let later = start + Duration::from_secs(5);
        assert_eq!((pace.take(later), pace.take(later)), (1, 0));
    }

    #[test]
    fn a_faster_rate_does_not_wait_out_the_slower_one() {
        let start = Instant::now();
        let mut pace = running(0.1, start);
        pace.follow(Some(10.0), start);
        assert_eq!(pace.due(), Some(start + Duration::from_millis(100)));
        pace.follow(None, start);
        assert_eq!(pace.take(start + Duration::from_secs(60)), 0);
    }
}

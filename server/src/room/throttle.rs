//! Keeps small jars, which run on the threads that move messages, from taking those over, and planes from taking the
//! cores. Time is an argument.
//!
//! While they are within their share together, nothing happens. Past it, each must rest for a multiple of the time that
//! it ran, which slows the costly ones and is too short for the cheap ones to notice.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::shares::cores;

pub static THROTTLE: LazyLock<Mutex<Throttle>> =
    LazyLock::new(|| Mutex::new(Throttle::new(cores() as f64 / 2.0, Instant::now())));

/// How often the multiple is corrected.
const WINDOW: Duration = Duration::from_millis(250);
const LONGEST_REST: Duration = Duration::from_secs(2);

pub struct Throttle {
    /// The share, in cores.
    share: f64,
    since: Instant,
    used: Duration,
    /// A jar may run for one part in this many of its time.
    stretch: f64,
    /// Goes round from 0 to 1. Rests vary by it, or jars that began together would come back together.
    jitter: f64,
}

impl Throttle {
    fn new(share: f64, now: Instant) -> Throttle {
        Throttle { share, since: now, used: Duration::ZERO, stretch: 1.0, jitter: 0.0 }
    }

    /// How long a jar must rest after a run that `took` so long, if the one before took `before`.
    pub fn rest_after(&mut self, took: Duration, before: Duration, now: Instant) -> Duration {
        self.used += took;
        if now >= self.since + WINDOW {
            let pressure = self.used.div_duration_f64(now - self.since) / self.share;
            self.stretch = (self.stretch * pressure.min(2.0)).clamp(1.0, 1e5);
            self.since = now;
            self.used = Duration::ZERO;
        }
        self.jitter = (self.jitter + 0.618).fract();
        // The clock also runs while a thread is not scheduled. That holds the thread up, but is not the jar's doing.
        took.min(before).mul_f64(self.stretch - 1.0).min(LONGEST_REST).mul_f64(0.5 + self.jitter)
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::BinaryHeap;

    use super::*;

    /// Jars that each want to run 50 times a second, for so many microseconds, with a share of half a core. Returns how
    /// often each ran in the last ten of twenty seconds.
    fn turns(costs: &[u64]) -> Vec<u64> {
        let start = Instant::now();
        let mut throttle = Throttle::new(0.5, start);
        let mut now = start;
        let mut turns = vec![0; costs.len()];
        let mut queue: BinaryHeap<_> = (0..costs.len()).map(|jar| Reverse((start, jar))).collect();
        while let Some(Reverse((due, jar))) = queue.pop().filter(|_| now < start + Duration::from_secs(20)) {
            let took = Duration::from_micros(costs[jar]);
            now = now.max(due) + took;
            turns[jar] += u64::from(now > start + Duration::from_secs(10));
            let rested = now + throttle.rest_after(took, took, now);
            queue.push(Reverse((rested.max(due + Duration::from_millis(20)), jar)));
        }
        turns
    }

    #[test]
    fn jars_within_the_share_keep_their_rate() {
        assert!(turns(&[4000, 4000, 10]).iter().all(|turns| (499..=501).contains(turns)));
    }

    #[test]
    fn costly_jars_are_held_to_the_share_and_a_cheap_one_keeps_its_rate() {
        let turns = turns(&[&[10][..], &[1000; 250]].concat());
        assert!((490..=510).contains(&turns[0]), "{}", turns[0]);
        assert!((4000..5500).contains(&turns[1..].iter().sum::<u64>()), "{turns:?}");
    }
}

//! How much of the past is kept: the newest of it whole, and of the older a few *spans*, each a checkpoint with the
//! batches up to the next.

use std::time::Duration;

use super::keeper::KeeperMoments;
use crate::store::{Mark, Position};

/// A checkpoint counts as at least this much, which bounds their number too.
const LEAST_BYTES: u64 = 16 << 10;

/// A jar can be restored to about a minute, an hour and a day ago. In milliseconds.
const HORIZONS: [u64; 3] = [60_000, 3_600_000, 86_400_000];

#[derive(Clone, Copy, Debug)]
pub struct Retention {
    pub age: Duration,
    pub bytes: u64,
}

/// A stretch of history to be dropped, as [`Store::forget`](crate::store::Store::forget) takes it.
#[derive(Debug, PartialEq, Eq)]
pub struct Cut {
    pub since: Option<Mark>,
    pub before: Position,
}

impl Retention {
    /// Oldest first. Knowing the keeper's moments only ever makes it less.
    pub fn cuts(self, marks: &[Mark], keeper: KeeperMoments, now: u64) -> Vec<Cut> {
        let young = self.oldest_young(marks, now);
        let landmarks = landmarks(marks, keeper, now);
        let fitting = self.oldest_fitting(marks);
        let kept = (young..marks.len()).filter(|span| *span >= fitting || landmarks.contains(span));
        let mut cuts = Vec::new();
        let mut end: Option<usize> = None;
        for span in kept {
            let first_dropped = end.map_or(0, |end| end + usize::from(marks[end].is_gap()));
            if first_dropped < span {
                cuts.push(Cut { since: end.map(|end| marks[end]), before: marks[span].position });
            }
            end = Some(span + 1);
        }
        cuts
    }

    /// A span stays for as long as its last moment is young enough.
    fn oldest_young(self, marks: &[Mark], now: u64) -> usize {
        let expired = marks.iter().take_while(|mark| u128::from(now.saturating_sub(mark.time)) > self.age.as_millis());
        expired.count().saturating_sub(1)
    }

    /// The newest two always fit, so that a clear can be undone even in a jar too large for its allowance.
    fn oldest_fitting(self, marks: &[Mark]) -> usize {
        let whole = marks.iter().rev().take_while(|mark| !mark.is_gap());
        let mut total = 0_u64;
        let fitting = whole.enumerate().take_while(|(newer, mark)| {
            total = total.saturating_add(mark.bytes.max(LEAST_BYTES));
            *newer < 2 || total <= self.bytes
        });
        marks.len() - fitting.count()
    }
}

/// The spans that stay whatever their size.
///
/// What will be a minute old must be kept from its youth. So each horizon keeps the spans of the last three times that
/// are multiples of half of it, and the oldest of those is always from one to one and a half horizons ago.
fn landmarks(marks: &[Mark], keeper: KeeperMoments, now: u64) -> Vec<usize> {
    let last_span =
        |has_begun: &dyn Fn(&Mark) -> bool| marks.iter().rposition(|mark| !mark.is_gap() && has_begun(mark));
    let times = HORIZONS.iter().flat_map(|horizon| {
        let step = horizon / 2;
        (0..3).map(move |back| (now / step).saturating_sub(back) * step)
    });
    let oldest = marks.iter().position(|mark| !mark.is_gap());
    let by_time = times.map(|time| last_span(&|mark| mark.time <= time).or(oldest));
    let by_keeper = [keeper.command, keeper.work].into_iter().flatten().map(|at| last_span(&|mark| mark.moment <= at));
    by_time.chain(by_keeper).flatten().collect()
}

#[cfg(test)]
mod tests {
    use lifejar_protocol::Moment;

    use super::*;

    const WEEK: Duration = Duration::from_secs(7 * 86_400);

    fn mark(time: u64) -> Mark {
        Mark { position: time, moment: Moment { seq: time, generation: 0 }, time, population: 0, bytes: 1 << 20 }
    }

    fn prune(retention: Retention, marks: &mut Vec<Mark>, keeper: KeeperMoments, now: u64) {
        for Cut { since, before } in retention.cuts(marks, keeper, now) {
            marks.retain(|mark| !(since.map_or(0, |since| since.position + 1)..before).contains(&mark.position));
            marks.iter_mut().filter(|mark| Some(**mark) == since).for_each(|mark| *mark = mark.gap());
        }
        assert_eq!(retention.cuts(marks, keeper, now), []);
    }

    /// The seconds at which spans begin that are kept, of ten that are a second each.
    fn kept(seconds: u64, mebibytes: u64, keepers_second: u64, now: u64) -> Vec<u64> {
        let mut marks = (0..10).map(|second| mark(second * 1000)).collect();
        let retention = Retention { age: Duration::from_secs(seconds), bytes: mebibytes << 20 };
        prune(retention, &mut marks, KeeperMoments::at(mark(keepers_second * 1000 + 500).moment), now);
        marks.iter().filter(|mark| !mark.is_gap()).map(|mark| mark.time / 1000).collect()
    }

    #[test]
    fn keeps_the_checkpoint_that_the_oldest_young_moment_needs_and_nothing_older() {
        assert_eq!(kept(60, 99, 2, 9000).len(), 10);
        assert_eq!(kept(3, 99, 2, 9500), [6, 7, 8, 9]);
        assert_eq!(kept(3, 99, 2, 1_000_000), [9]);
    }

    #[test]
    fn keeps_what_fits_the_newest_two_the_keepers_and_a_young_jars_first() {
        assert_eq!(kept(60, 4, 2, 9000), [0, 2, 6, 7, 8, 9]);
        assert_eq!(kept(60, 0, 6, 9000), [0, 6, 8, 9]);
    }

    #[test]
    fn under_a_flood_of_days_a_minute_an_hour_and_a_day_ago_are_always_kept_and_little_else() {
        let retention = Retention { age: WEEK, bytes: 0 };
        let (mut marks, born, pace) = (Vec::new(), 1_000_000_123, 7001);
        let keeper =
            KeeperMoments { command: Some(mark(born + 900_000).moment), work: Some(mark(born + 50_000).moment) };
        for now in (born..born + 3 * HORIZONS[2]).step_by(pace as usize) {
            marks.push(mark(now));
            prune(retention, &mut marks, keeper, now);
            let has_span_in = |from, to| marks.iter().any(|it| !it.is_gap() && it.time <= to && it.time + pace > from);
            for horizon in HORIZONS.into_iter().filter(|horizon| now - horizon >= born) {
                assert!(has_span_in(now - horizon * 3 / 2, now - horizon), "{horizon} ms before {now}");
            }
            for seq in [born + 50_000, born + 900_000] {
                assert!(seq > now || has_span_in(seq, seq));
            }
            assert!(marks.iter().filter(|mark| !mark.is_gap()).count() <= 2 + 11);
        }
    }
}

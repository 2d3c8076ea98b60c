//! Periods of sequences.

use super::effort::{EffortSpent, WorkMeter};

/// The shortest period of `series`, if it is seen whole at least `repeats` times.
pub(super) fn shortest<T: PartialEq>(series: &[T], repeats: usize) -> Option<usize> {
    // Knuth, Morris and Pratt's failure function: a border of length n means a period of the length less n.
    let mut borders = vec![0; series.len()];
    for end in 1..series.len() {
        let mut border = borders[end - 1];
        while border > 0 && series[border] != series[end] {
            border = borders[border - 1];
        }
        borders[end] = border + usize::from(series[border] == series[end]);
    }
    let period = series.len() - borders.last()?;
    (period * repeats <= series.len()).then_some(period)
}

pub(super) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// A period after which the population has always changed by as much as it did in the period before.
///
/// The change may depend on the phase: the swing of a row of beacons grows with the row.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Trend {
    pub period: u64,
    /// The cells gained in the latest period.
    pub growth: i64,
}

impl Trend {
    /// The shortest trend that the last quarter of a run has kept three times over.
    pub fn of(populations: &[u64], meter: &mut WorkMeter) -> Result<Option<Trend>, EffortSpent> {
        Trend::throughout(&populations[populations.len() * 3 / 4..], meter)
    }

    /// The shortest trend that all of these populations keep, three times over.
    pub fn throughout(recent: &[u64], meter: &mut WorkMeter) -> Result<Option<Trend>, EffortSpent> {
        let mut upset = 0;
        for period in 1..=recent.len() / 3 {
            let starts = 0..recent.len() - 2 * period;
            // What spoilt one period tends to spoil the next, so looking there first keeps the search linear.
            let suspects =
                (0..3).filter_map(|n| usize::checked_sub(upset, n * period)).filter(|at| starts.contains(at));
            let mut checked = 0;
            let uneven = suspects
                .chain(starts.clone())
                .inspect(|_| checked += 1)
                .find(|&at| recent[at] + recent[at + 2 * period] != 2 * recent[at + period]);
            meter.charge(2 * checked)?;
            let Some(at) = uneven else {
                let growth = recent[recent.len() - 1] as i64 - recent[recent.len() - 1 - period] as i64;
                return Ok(Some(Trend { period: period as u64, growth }));
            };
            upset = at + 2 * period;
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Effort;

    #[test]
    fn a_period_must_hold_from_the_start_and_repeat() {
        assert_eq!(shortest(b"abaabaabaa", 3), Some(3));
        assert_eq!(shortest(b"abaabaabaa", 4), None);
        assert_eq!(shortest(b"xbaabaabaa", 2), None);
        assert_eq!(shortest(b"", 1), None);
    }

    #[test]
    fn a_trend_allows_a_growing_swing_but_no_acceleration() {
        let trend = |population: fn(u64) -> u64| {
            Trend::of(&(0..=400).map(population).collect::<Vec<_>>(), &mut WorkMeter::new(&Effort::default())).unwrap()
        };
        assert_eq!(trend(|t| 7 + t % 3), Some(Trend { period: 3, growth: 0 }));
        assert_eq!(trend(|t| t / 10 * (6 + t % 2 * 2)), Some(Trend { period: 10, growth: 6 }));
        assert_eq!(trend(|t| t * t), None);
    }
}

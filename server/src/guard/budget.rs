//! What a connection, and everyone at one address together, may spend. `docs/limits.md` has these as a table.

use std::time::{Duration, Instant};

use super::bucket::{Bucket, Quota};

/// What a request costs, by kind.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub messages: f64,
    /// Cells set or stamped.
    pub cells: f64,
    /// Heavy work; one unit is roughly 10 ms of a core.
    pub work: f64,
    /// Commands that replace what everyone sees.
    pub cooldown: f64,
    /// Jars created.
    pub jars: f64,
    pub signs: f64,
    pub sketches: f64,
}

impl Cost {
    pub const MESSAGE: Cost =
        Cost { messages: 1.0, cells: 0.0, work: 0.0, cooldown: 0.0, jars: 0.0, signs: 0.0, sketches: 0.0 };

    pub const fn work(work: f64) -> Cost {
        Cost { messages: 0.0, work, ..Cost::MESSAGE }
    }

    /// A tenth of a unit of work, and one for every million cells that are gone over.
    pub fn scanning(cells: u64) -> Cost {
        Cost::work(0.1 + cells as f64 / f64::from(1 << 20))
    }

    /// For replaying a jar from a checkpoint to a moment of its past.
    pub fn recalling(cells: u64) -> Cost {
        Cost::work(0.4 + Cost::scanning(cells).work)
    }

    /// One unit of work for every megabyte that a pattern file may hold, since gzip can hide a thousand bytes in one.
    pub fn reading(file: &[u8]) -> Cost {
        let swelling = if file.starts_with(&[0x1f, 0x8b]) { 1000.0 } else { 1.0 };
        Cost::work((file.len() as f64 * swelling / 1e6).min(64.0))
    }

    /// The same cost to someone whose budgets are `factor` times as large. What everyone has to see costs all alike.
    pub fn discounted(self, factor: f64) -> Cost {
        let Cost { messages, cells, work, jars, .. } = self;
        Cost { messages: messages / factor, cells: cells / factor, work: work / factor, jars: jars / factor, ..self }
    }

    fn amounts(self) -> [f64; KINDS] {
        [self.messages, self.cells, self.work, self.cooldown, self.jars, self.signs, self.sketches]
    }
}

const KINDS: usize = 7;

/// Added to every wait. A request pays a little before its main cost is known, and pays that again when it is retried.
const MARGIN: Duration = Duration::from_millis(150);

const NAMES: [&str; KINDS] = [
    "too many messages",
    "too many cells",
    "too much heavy work",
    "the jar was replaced too often",
    "too many new jars",
    "too many signs",
    "too many sketches",
];

/// In the order of [`Cost`]'s fields.
pub type Quotas = [Quota; KINDS];

pub const PER_CONNECTION: Quotas = [
    Quota::new(240.0, 60.0),
    Quota::new(100_000.0, 20_000.0),
    Quota::new(40.0, 10.0),
    Quota::new(5.0, 1.0 / 3.0),
    Quota::new(1.0, 1.0),
    Quota::new(3.0, 0.5),
    Quota::new(20.0, 10.0),
];

/// Wide enough for a class of 200.
pub const PER_ADDRESS: Quotas = [
    Quota::new(12_000.0, 4_000.0),
    Quota::new(2_000_000.0, 400_000.0),
    Quota::new(1_000.0, 50.0),
    Quota::new(30.0, 1.0),
    Quota::new(250.0, 1.0 / 60.0),
    Quota::new(200.0, 10.0),
    Quota::new(4_000.0, 2_000.0),
];

/// A budget has run out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exhausted {
    pub cause: &'static str,
    pub wait: Duration,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Budget([Bucket; KINDS]);

impl Budget {
    /// The budget after spending all of `cost`, so that a refused request costs nothing.
    pub fn spend(mut self, quotas: &Quotas, cost: Cost, now: Instant) -> Result<Budget, Exhausted> {
        for (kind, amount) in cost.amounts().into_iter().enumerate() {
            let exhausted = |wait| Exhausted { cause: NAMES[kind], wait: wait + MARGIN };
            self.0[kind] = self.0[kind].spend(quotas[kind], amount, now).map_err(exhausted)?;
        }
        Ok(self)
    }

    /// Adds a cost that is not refused, but delays what comes after it.
    pub fn owe(&mut self, quotas: &Quotas, cost: Cost, now: Instant) {
        for (kind, amount) in cost.amounts().into_iter().enumerate() {
            self.0[kind] = self.0[kind].owe(quotas[kind], amount.min(quotas[kind].burst), now);
        }
    }

    pub fn is_full(&self, now: Instant) -> bool {
        self.0.iter().all(|bucket| bucket.is_full(now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hand_that_paints_for_an_hour_is_never_limited() {
        let start = Instant::now();
        let mut budget = Budget::default();
        let stroke = Cost { cells: 400.0, ..Cost::MESSAGE };
        for tick in 0..36_000 {
            let now = start + Duration::from_millis(tick * 100);
            for cost in [stroke, stroke, stroke, Cost::MESSAGE] {
                budget = budget.spend(&PER_CONNECTION, cost, now).unwrap();
            }
        }
    }

    #[test]
    fn the_cooldown_leaves_other_commands_alone() {
        let now = Instant::now();
        let reseed = Cost { cooldown: 1.0, ..Cost::MESSAGE };
        let budget = (0..5).fold(Budget::default(), |budget, _| budget.spend(&PER_CONNECTION, reseed, now).unwrap());
        assert_eq!(budget.spend(&PER_CONNECTION, reseed, now).unwrap_err().wait.as_secs_f64().round(), 3.0);
        assert!(budget.spend(&PER_CONNECTION, Cost::work(1.0), now).is_ok());
    }
}

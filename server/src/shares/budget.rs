//! What a connection, and everyone at one address together, may spend. `docs/limits.md` has these as a table.

use std::time::{Duration, Instant};

use lifejar_protocol::Refusal;
use parking_lot::Mutex;

use super::bucket::{Bucket, Quota};
use crate::why::{Spending, Why};

/// What a request costs, by kind.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub messages: f64,
    /// Cells set or stamped.
    pub cells: f64,
    /// One unit is 10 ms of a core.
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

    /// For trying a key, which is quick, but must not be done often.
    pub const KEY: Cost = Cost::work(1.0);

    /// Next to nothing, which is refused only while the time that has been billed is overdrawn.
    pub const ANY_TIME: Cost = Cost::work(1e-6);

    pub const fn work(work: f64) -> Cost {
        Cost { messages: 0.0, work, ..Cost::MESSAGE }
    }

    pub fn time(time: Duration) -> Cost {
        Cost::work(time.as_secs_f64() * 100.0)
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

/// In the order of [`Cost`]'s fields.
const SPENDINGS: [Spending; KINDS] = [
    Spending::Messages,
    Spending::Cells,
    Spending::Work,
    Spending::Replacements,
    Spending::Jars,
    Spending::Signs,
    Spending::Sketches,
];

pub struct Quotas {
    /// Whose they are, in a refusal.
    owner: &'static str,
    /// In the order of [`Cost`]'s fields.
    by_kind: [Quota; KINDS],
}

pub const PER_CONNECTION: Quotas = Quotas {
    owner: "connection",
    by_kind: [
        Quota::new(240.0, 60.0),
        Quota::new(100_000.0, 20_000.0),
        Quota::new(40.0, 10.0),
        Quota::new(5.0, 1.0 / 3.0),
        Quota::new(1.0, 1.0),
        Quota::new(3.0, 0.5),
        Quota::new(20.0, 10.0),
    ],
};

/// Wide enough for a class of 200.
pub const PER_ADDRESS: Quotas = Quotas {
    owner: "address",
    by_kind: [
        Quota::new(12_000.0, 4_000.0),
        Quota::new(2_000_000.0, 400_000.0),
        Quota::new(1_000.0, 50.0),
        Quota::new(30.0, 1.0),
        Quota::new(250.0, 1.0 / 60.0),
        Quota::new(200.0, 10.0),
        Quota::new(4_000.0, 2_000.0),
    ],
};

/// For making the frames of an address's views, which only ever costs work. The burst is short, since small frames are
/// made on the threads that move everyone's messages.
pub const FRAMES_PER_ADDRESS: Quotas = Quotas { owner: "address", by_kind: [Quota::new(100.0, 50.0); KINDS] };

pub struct Budget {
    quotas: &'static Quotas,
    buckets: Mutex<[Bucket; KINDS]>,
}

impl Budget {
    pub fn new(quotas: &'static Quotas) -> Budget {
        Budget { quotas, buckets: Mutex::default() }
    }

    /// Spends all of `cost` from all the budgets, so that a refused request costs nothing.
    pub fn spend_all<'a>(
        mut budgets: impl Iterator<Item = &'a Budget>,
        cost: Cost,
        now: Instant,
    ) -> Result<(), Refusal> {
        let Some(budget) = budgets.next() else { return Ok(()) };
        let mut buckets = budget.buckets.lock();
        let mut after = *buckets;
        for (kind, amount) in cost.amounts().into_iter().enumerate() {
            let spent = after[kind].spend(budget.quotas.by_kind[kind], amount, now);
            after[kind] = spent.map_err(|wait| budget.refusal(kind, wait + MARGIN))?;
        }
        Budget::spend_all(budgets, cost, now).map(|()| *buckets = after)
    }

    /// Adds a cost that is not refused, but delays what comes after it.
    pub fn owe(&self, cost: Cost, now: Instant) {
        let buckets = &mut *self.buckets.lock();
        for ((bucket, quota), amount) in buckets.iter_mut().zip(self.quotas.by_kind).zip(cost.amounts()) {
            *bucket = bucket.owe(quota, amount.min(quota.burst), now);
        }
    }

    pub fn is_full(&self, now: Instant) -> bool {
        self.buckets.lock().iter().all(|bucket| bucket.is_full(now))
    }

    fn refusal(&self, kind: usize, wait: Duration) -> Refusal {
        let why = Why::OverBudget { budget: SPENDINGS[kind], owner: self.quotas.owner, seconds: wait.as_secs_f64() };
        Refusal::from(why).with_retry_after(wait)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spend(budgets: &[&Budget], cost: Cost, now: Instant) -> Result<(), Refusal> {
        Budget::spend_all(budgets.iter().copied(), cost, now)
    }

    #[test]
    fn a_hand_that_paints_for_an_hour_is_never_limited() {
        let start = Instant::now();
        let budget = Budget::new(&PER_CONNECTION);
        let stroke = Cost { cells: 400.0, ..Cost::MESSAGE };
        for tick in 0..36_000 {
            for cost in [stroke, stroke, stroke, Cost::MESSAGE] {
                spend(&[&budget], cost, start + Duration::from_millis(tick * 100)).unwrap();
            }
        }
    }

    #[test]
    fn the_cooldown_leaves_other_commands_alone_and_a_refusal_costs_the_address_nothing() {
        let now = Instant::now();
        let address = Budget::new(&PER_ADDRESS);
        let connection = Budget::new(&PER_CONNECTION);
        let reseed = Cost { cooldown: 1.0, ..Cost::MESSAGE };
        assert_eq!((0..100).filter(|_| spend(&[&address, &connection], reseed, now).is_ok()).count(), 5);
        let refusal = spend(&[&address, &connection], reseed, now).unwrap_err();
        assert!(refusal.message.starts_with("the jar was replaced too often for one connection; try again in 3."));
        assert!(spend(&[&address, &connection], Cost::work(1.0), now).is_ok());
        assert_eq!((0..100).filter(|_| spend(&[&address], reseed, now).is_ok()).count(), 25);
    }
}

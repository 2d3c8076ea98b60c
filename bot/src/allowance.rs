//! A client's reckoning of how many cells it may edit.

use std::time::Instant;

/// What the server last said was left of an allowance, which has been refilling since.
#[derive(Clone, Copy)]
pub struct AllowanceLeft {
    cells: u32,
    since: Instant,
}

impl AllowanceLeft {
    pub fn new(cells: u32) -> AllowanceLeft {
        AllowanceLeft { cells, since: Instant::now() }
    }

    /// The cells left at `now`, of an allowance of so many a minute.
    pub fn at(self, now: Instant, allowance: u32) -> u32 {
        let refilled = now.duration_since(self.since).as_secs_f64() / 60.0 * f64::from(allowance);
        self.cells.saturating_add(refilled as u32).min(allowance)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn it_refills_evenly_up_to_the_allowance() {
        let left = AllowanceLeft::new(5);
        let after = |seconds| left.at(left.since + Duration::from_secs(seconds), 120);
        assert_eq!([after(0), after(30), after(3_600)], [5, 65, 120]);
    }
}

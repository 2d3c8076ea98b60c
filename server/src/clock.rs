//! The wall clock, for what is stored or shown. Scheduling uses `Instant`.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub fn unix_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}

/// What [`unix_ms`] was so long ago.
pub fn ago(time: Duration) -> u64 {
    unix_ms().saturating_sub(time.as_millis().try_into().unwrap_or(u64::MAX))
}

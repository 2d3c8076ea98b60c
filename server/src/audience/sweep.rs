//! Writes to every viewer whatever is new to them.
//!
//! A write costs about the same whatever it holds, so a larger crowd gets more frames in each write and not more writes.
//! Those who have been there longest are the *front row*. They get every frame at once, however many come after them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Notify;

use super::{Audience, Outlet};

const FRONT_ROW: usize = 128;

/// Two rounds of the whole crowd begin this far apart for each viewer behind the front row. A write costs about half of
/// it, so a jar's crowd takes about half a core.
const TIME_PER_VIEWER: Duration = Duration::from_micros(20);
/// A crowd that would wait longer than this takes more of the core.
const LONGEST_ROUND: Duration = Duration::from_millis(230);

/// Other tasks get a turn after so many viewers, which is about half a millisecond.
const VIEWERS_PER_TURN: usize = 64;

impl Audience {
    /// Runs until it is dropped.
    pub async fn sweep(&self) {
        let rest_is_behind = Notify::new();
        let front_row = async {
            loop {
                self.signals.unswept.notified().await;
                let outlets = self.first_outlets(FRONT_ROW);
                flush(&outlets).await;
                if outlets.len() == FRONT_ROW {
                    rest_is_behind.notify_one();
                }
            }
        };
        let whole_crowd = async {
            loop {
                rest_is_behind.notified().await;
                let began = Instant::now();
                // The front row too, since a viewer may have moved up into it while it was behind.
                let outlets = self.first_outlets(usize::MAX);
                flush(&outlets).await;
                let round = TIME_PER_VIEWER * outlets.len().saturating_sub(FRONT_ROW) as u32;
                drop(outlets);
                tokio::time::sleep_until((began + round.min(LONGEST_ROUND)).into()).await;
            }
        };
        tokio::join!(front_row, whole_crowd);
    }

    fn first_outlets(&self, count: usize) -> Vec<Arc<Outlet>> {
        self.viewers.lock().values().take(count).map(|viewer| viewer.outlet.clone()).collect()
    }
}

async fn flush(outlets: &[Arc<Outlet>]) {
    for (turn, some) in outlets.chunks(VIEWERS_PER_TURN).enumerate() {
        if turn > 0 {
            tokio::task::yield_now().await;
        }
        some.iter().for_each(|outlet| outlet.flush());
    }
}

//! Writes to every viewer whatever is new to them.
//!
//! A write costs about the same whatever it holds, so a larger crowd gets more frames in each write and not more writes.
//! Those who have been there longest are the *front row*. They get every frame at once, however many come after them.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use tokio::sync::Notify;

use super::{Audience, Outlet};

const FRONT_ROW: usize = 128;

/// Two rounds of the whole crowd begin this far apart for each viewer behind the front row. A write costs about half of
/// it, so a jar's crowd takes about half a core.
const TIME_PER_VIEWER: Duration = Duration::from_micros(20);
/// A crowd that would wait longer than this takes more of the core.
const LONGEST_ROUND: Duration = Duration::from_millis(230);

/// Other tasks get a turn after so many viewers, which is about a third of a millisecond.
const VIEWERS_PER_TURN: usize = 32;

/// Pings wait this long for a round that has another cause. A crowd's pings would otherwise keep the sweep going round, and
/// each frame would have to wait for the next.
const PINGS_PATIENCE: Duration = Duration::from_millis(100);

impl Audience {
    /// Runs until it is dropped.
    pub async fn sweep(&self) {
        let rest_is_behind = Notify::new();
        let has_swept = AtomicBool::new(false);
        let front_row = async {
            loop {
                self.signals.unswept.notified().await;
                has_swept.store(true, SeqCst);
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
        let pings = async {
            loop {
                self.signals.ping_queued.notified().await;
                has_swept.store(false, SeqCst);
                tokio::time::sleep(PINGS_PATIENCE).await;
                if !has_swept.load(SeqCst) {
                    self.notify_sweep();
                }
            }
        };
        tokio::join!(front_row, whole_crowd, pings);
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

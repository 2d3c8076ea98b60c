//! A result that is computed once for all who ask at about the same time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifejar_protocol::{Moment, Refusal};
use tokio::sync::Mutex;

/// A running jar's result serves for this long after it is ready, as long as no command comes.
const FRESH: Duration = Duration::from_millis(250);

pub struct Memo<K, T>(Mutex<Option<Computed<K, T>>>);

struct Computed<K, T> {
    key: K,
    moment: Moment,
    ready: Instant,
    value: Arc<T>,
}

impl<K, T> Default for Memo<K, T> {
    fn default() -> Self {
        Memo(Mutex::new(None))
    }
}

impl<K: PartialEq, T> Memo<K, T> {
    /// A result that includes every command up to `now`: the kept one, or else what `compute` gives.
    pub async fn get(
        &self,
        key: K,
        now: Moment,
        compute: impl Future<Output = Result<(Moment, T), Refusal>>,
    ) -> Result<Arc<T>, Refusal> {
        let mut kept = self.0.lock().await;
        let serves = |kept: &&Computed<K, T>| {
            kept.key == key && (kept.moment >= now || kept.moment.seq == now.seq && kept.ready.elapsed() < FRESH)
        };
        if let Some(kept) = kept.as_ref().filter(serves) {
            return Ok(kept.value.clone());
        }
        let (moment, value) = compute.await?;
        Ok(kept.insert(Computed { key, moment, ready: Instant::now(), value: Arc::new(value) }).value.clone())
    }
}

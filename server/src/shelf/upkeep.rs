//! What happens to jars as time passes: they fall asleep, their history is pruned, and they may expire.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use lifejar_protocol::close;
use tokio_util::sync::CancellationToken;

use super::{Listing, MAIN, Shelf, Slot};
use crate::clock;
use crate::journal::Retention;
use crate::room::Room;
use crate::store::StoreError;

const ROUND: Duration = Duration::from_secs(1);
const LISTING_INTERVAL: Duration = Duration::from_secs(20);
const PRUNE_INTERVAL: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "History and sleep")]
pub struct Upkeep {
    /// How long a jar's past is kept
    #[arg(long, env = "LIFEJAR_HISTORY_AGE", value_name = "TIME", default_value = "7d", value_parser = duration)]
    pub history_age: Duration,

    /// The most history that one jar keeps; an eighth of it for a jar made without an API key
    #[arg(long, env = "LIFEJAR_HISTORY_BYTES", value_name = "SIZE", default_value = "128MiB")]
    pub history_bytes: bytesize::ByteSize,

    /// A jar other than main sleeps after this long with no viewer or request
    #[arg(long, env = "LIFEJAR_SLEEP_AFTER", value_name = "TIME", default_value = "1m", value_parser = duration)]
    pub sleep_after: Duration,

    /// Delete a jar other than main after this long with no viewer or request
    #[arg(long, env = "LIFEJAR_EXPIRE_AFTER", value_name = "TIME", default_value = "never", value_parser = duration_or_never)]
    pub expire_after: Duration,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text).map_err(|_| "expected a time with its unit, such as 90s, 12h or 7d")
}

fn duration_or_never(text: &str) -> Result<Duration, &'static str> {
    if text == "never" { Ok(Duration::MAX) } else { duration(text) }
}

impl Upkeep {
    pub(super) fn retention(&self, member: bool) -> Retention {
        Retention { age: self.history_age, bytes: self.history_bytes.as_u64() / if member { 1 } else { 8 } }
    }
}

impl Shelf {
    /// Tends and prunes until `stop`.
    pub async fn keep_up(self: &Arc<Self>, stop: &CancellationToken) {
        tokio::join!(self.keep_tending(stop), stop.run_until_cancelled(self.keep_pruning()));
    }

    /// Does a round every second. It must not be dropped in the middle of one, so it takes `stop`.
    async fn keep_tending(self: &Arc<Self>, stop: &CancellationToken) {
        let mut listed_at = Instant::now();
        while stop.run_until_cancelled(tokio::time::sleep(ROUND)).await.is_some() {
            let slots = self.slots();
            let listings_due = listed_at.elapsed() >= LISTING_INTERVAL;
            if listings_due {
                listed_at = Instant::now();
            }
            if slots.iter().any(|slot| slot.room().is_some_and(|room| room.summary().status.shape().is_plane())) {
                self.limit_planes();
            }
            let needy = slots.iter().filter(|slot| slot.room().is_some() || self.has_expired(slot));
            join_all(needy.map(|slot| self.tend(slot, listings_due))).await;
        }
    }

    async fn keep_pruning(&self) {
        tokio::time::sleep(ROUND).await;
        loop {
            for slot in self.slots() {
                if let Err(error) = slot.journal.prune(clock::unix_ms()).await {
                    tracing::warn!(jar = slot.name, %error, "old history was not pruned");
                    // Damage is one jar's, but a store that is away is away for all.
                    if let StoreError::Unavailable(_) = error {
                        break;
                    }
                }
            }
            if let Err(error) = self.sweep_leftovers().await {
                tracing::warn!(%error, "the histories of jars that are gone were not erased");
            }
            tokio::time::sleep(self.upkeep.history_age.clamp(ROUND, PRUNE_INTERVAL)).await;
        }
    }

    async fn tend(self: &Arc<Self>, slot: &Slot, listings_due: bool) {
        if self.has_expired(slot) {
            match self.delete(slot, |_| Ok(())).await {
                Ok(()) => tracing::info!(jar = slot.name, "deleted an abandoned jar"),
                Err(refusal) => tracing::warn!(jar = slot.name, %refusal, "could not delete an abandoned jar"),
            }
        } else if slot.name != MAIN
            && let Some(room) = slot.sleep_if_unused(clock::ago(self.upkeep.sleep_after)).await
        {
            self.write_listing(slot, &room, room.last_used(), 0).await;
        } else if let Some(room) = slot.room() {
            let now = clock::unix_ms();
            let shared = room.summary().owner.is_some();
            // Other nodes learn from the listing that the jar is awake, so the first one cannot wait.
            if listings_due || shared && slot.listing.lock().awake_until < now {
                let awake_until = if shared { now + 3 * LISTING_INTERVAL.as_millis() as u64 } else { 0 };
                // By the hour, so that an unchanged jar's listing is seldom rewritten.
                self.write_listing(slot, &room, now.next_multiple_of(3_600_000), awake_until).await;
            }
        }
    }

    fn has_expired(&self, slot: &Slot) -> bool {
        let last_used = slot.listing.lock().last_used;
        let is_old = (1..clock::ago(self.upkeep.expire_after)).contains(&last_used);
        is_old && slot.name != MAIN && slot.is_asleep()
    }

    async fn write_listing(&self, slot: &Slot, room: &Room, last_used: u64, awake_until: u64) {
        let listing = Listing { stats: slot.stats(), last_used, awake_until };
        let is_news = std::mem::replace(&mut *slot.listing.lock(), listing.clone()) != listing;
        if room.summary().is_owner && (is_news || room.closing.is_cancelled()) {
            self.store_listing(&slot.name, &listing).await;
        }
    }

    /// Saves every jar and sends its viewers away.
    pub async fn close(&self) {
        let close = async |slot: &Slot| {
            if let Some(room) = slot.close(close::SHUTDOWN).await {
                self.write_listing(slot, &room, clock::unix_ms(), 0).await;
            }
        };
        join_all(self.slots().iter().map(|slot| close(slot))).await;
    }
}

//! Histories that no jar owns: making or deleting a jar takes several writes, and may be cut short between them.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{JarMeta, Shelf};
use crate::clock;
use crate::store::{Expect, JarId, StoreResult, Stored};

/// Far longer than any node takes to make a jar, so that none is swept away before it has its metadata.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// Stands, under the jar's id, for as long as a journal may be without metadata.
#[derive(Serialize, Deserialize)]
struct PendingJar {
    id: JarId,
    name: String,
    /// Milliseconds since 1970.
    since: u64,
}

impl Stored for PendingJar {
    const KIND: &str = "pending";
}

impl Shelf {
    pub(super) async fn mark_pending(&self, id: JarId, name: &str) -> StoreResult<()> {
        let pending = PendingJar { id, name: name.to_owned(), since: clock::unix_ms() };
        self.store.put(&key(id), Expect::Anything, &pending).await.map(drop)
    }

    pub(super) async fn unmark_pending(&self, id: JarId) -> StoreResult<()> {
        self.store.delete::<PendingJar>(&key(id)).await
    }

    /// Drops all that is stored of a jar that has no metadata.
    pub(super) async fn erase(&self, id: JarId) -> StoreResult<()> {
        self.store.erase(id).await?;
        self.host.forget(id).await?;
        self.unmark_pending(id).await
    }

    /// Finishes what was cut short. The metadata alone says whether a jar exists.
    pub(super) async fn sweep_leftovers(&self) -> StoreResult<()> {
        let long_ago = clock::ago(ABANDONED_AFTER);
        for (_, found) in self.store.all::<PendingJar>().await?.iter().filter(|(_, found)| found.value.since < long_ago)
        {
            let PendingJar { id, ref name, .. } = found.value;
            if self.store.get::<JarMeta>(name).await?.is_some_and(|meta| meta.value.id == id) {
                self.unmark_pending(id).await?;
            } else {
                self.erase(id).await?;
                tracing::info!(jar = name, "erased the history of a jar that is gone");
            }
        }
        Ok(())
    }
}

fn key(id: JarId) -> String {
    format!("{id:016x}")
}

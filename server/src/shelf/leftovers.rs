//! Histories that no jar owns: making or deleting a jar takes several writes, and may be cut short between them.
//!
//! Metadata that cannot be found is never reason enough to erase a history: it may only be lost.

use std::collections::HashSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{JarMeta, Shelf};
use crate::clock;
use crate::store::{Expect, JarId, Position, SharedStore, StoreResult, Stored};

/// Far longer than any node takes to make a jar, so that none is swept away before it has its metadata.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// Stands, under the jar's id, for as long as a journal may be without metadata.
#[derive(Serialize, Deserialize)]
pub(super) struct PendingJar {
    id: JarId,
    name: String,
    /// Milliseconds since 1970.
    since: u64,
    #[serde(default)]
    intent: Intent,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Intent {
    /// Format 1 does not say, and this is the more cautious guess.
    #[default]
    Make,
    Delete,
}

impl Stored for PendingJar {
    const KIND: &str = "pending";
}

impl Shelf {
    pub(super) async fn mark_pending(&self, id: JarId, name: &str, intent: Intent) -> StoreResult<()> {
        let pending = PendingJar { id, name: name.to_owned(), since: clock::unix_ms(), intent };
        self.store.put(&key(id), Expect::Anything, &pending).await.map(drop)
    }

    pub(super) async fn unmark_pending(&self, id: JarId) -> StoreResult<()> {
        self.store.delete::<PendingJar>(&key(id)).await
    }

    pub(super) async fn erase(&self, id: JarId) -> StoreResult<()> {
        self.store.erase(id).await?;
        self.host.forget(id).await
    }

    /// Erases a jar and has done with it.
    pub(super) async fn discard(&self, id: JarId) -> StoreResult<()> {
        self.erase(id).await?;
        self.unmark_pending(id).await
    }

    /// Finishes what was cut short, and tells of histories that nothing accounts for.
    pub(super) async fn sweep_leftovers(&self) -> StoreResult<()> {
        let long_ago = clock::ago(ABANDONED_AFTER);
        for (_, found) in self.store.all::<PendingJar>().await?.iter().filter(|(_, found)| found.value.since < long_ago)
        {
            if let Err(error) = self.settle(&found.value).await {
                tracing::warn!(jar = found.value.name, %error, "what is left of a jar was not erased");
            }
        }
        for id in strays(&self.store).await? {
            tracing::error!(epoch = key(id), "a history is stored that no jar owns; it is left as it is");
        }
        Ok(())
    }

    async fn settle(&self, &PendingJar { id, ref name, intent, .. }: &PendingJar) -> StoreResult<()> {
        let exists = self.store.get::<JarMeta>(name).await?.is_some_and(|meta| meta.value.id == id);
        if exists || intent == Intent::Make && self.has_been_used(id).await? {
            return self.unmark_pending(id).await;
        }
        tracing::info!(jar = name, "erasing what is left of a jar that is gone");
        self.discard(id).await
    }

    async fn has_been_used(&self, id: JarId) -> StoreResult<bool> {
        Ok(self.store.marks(id).await?.iter().any(|mark| mark.position > 0)
            || !self.store.batches(id, 0, Position::MAX).await?.is_empty())
    }
}

/// The histories that have neither metadata nor a mark. It looks twice, to pass over jars that come or go meanwhile.
pub(super) async fn strays(store: &SharedStore) -> StoreResult<Vec<JarId>> {
    let mut strays = store.jars().await?;
    for _ in 0..2 {
        let pending = store.survey::<PendingJar>().await?.into_iter().filter_map(|(_, it)| Some(it.ok()?.value.id));
        let owned = store.survey::<JarMeta>().await?.into_iter().filter_map(|(_, it)| Some(it.ok()?.value.id));
        let known: HashSet<JarId> = pending.chain(owned).collect();
        strays.retain(|id| !known.contains(id));
        if strays.is_empty() {
            return Ok(strays);
        }
    }
    Ok(store.jars().await?.into_iter().filter(|id| strays.contains(id)).collect())
}

fn key(id: JarId) -> String {
    format!("{id:016x}")
}

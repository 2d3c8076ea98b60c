//! Deleting a jar. Its metadata goes by compare-and-delete, so a later jar of the same name is never hit.

use std::sync::Arc;
use std::time::Duration;

use lifejar_protocol::Refusal;

use super::leftovers::Intent;
use super::{JarMeta, Listing, MAIN, Shelf, Slot, check_name, read_meta};
use crate::store::{Revised, StoreError, StoreResult};
use crate::why::Why;

/// A history that takes longer than this to erase is finished after the answer.
const ERASING: Duration = Duration::from_secs(2);

impl Shelf {
    /// `permit` is given what is stored, and may refuse.
    pub async fn delete(
        self: &Arc<Self>,
        slot: &Slot,
        permit: impl Fn(&JarMeta) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let Slot { name, id, .. } = slot;
        if name == MAIN && !matches!(slot.journal.recover().await, Err(StoreError::Damaged(_))) {
            return Err(Why::MainIsKept.into());
        }
        let (listing, marked) = loop {
            let Revised { revision, value } = self.stored_meta(slot).await?;
            permit(&value)?;
            let listing = self.store.revision::<Listing>(name).await?;
            // A full store has no room for the mark, and it is the deletion that makes room.
            let marked = self.mark_pending(*id, name, Intent::Delete).await;
            match self.store.delete_revision::<JarMeta>(name, revision).await {
                Err(StoreError::Conflict) => {}
                deleted => break deleted.map(|()| (listing, marked))?,
            }
        };
        self.dismiss(slot).await;
        // The jar is gone, whatever becomes of the rest.
        if let Some(revision) = listing {
            let _ = self.store.delete_revision::<Listing>(name, revision).await;
        }
        if marked.is_err() {
            let _ = self.mark_pending(*id, name, Intent::Delete).await;
        }
        let (shelf, id, name) = (self.clone(), *id, name.clone());
        let erasing = tokio::spawn(async move {
            // Another node may still write of the jar, so there the mark stays for the sweep to erase it again.
            let erased = if shelf.host.is_shared() { shelf.erase(id).await } else { shelf.discard(id).await };
            erased.inspect_err(|error| tracing::warn!(jar = name, %error, "a deleted jar's history was not erased yet"))
        });
        let _ = tokio::time::timeout(ERASING, erasing).await;
        Ok(())
    }

    /// Frees the name of a jar whose metadata is damaged, and says whether it was. Nothing tells which history is the
    /// jar's, so that stays.
    pub async fn delete_if_unreadable(&self, name: &str) -> StoreResult<bool> {
        if check_name(name).is_err() {
            return Ok(false);
        }
        let revision = self.store.revision::<JarMeta>(name).await?;
        if !matches!(read_meta(&self.store, name).await, Err(StoreError::Damaged(_))) {
            return Ok(false);
        }
        self.store.delete::<Listing>(name).await?;
        if let Some(revision) = revision {
            self.store.delete_revision::<JarMeta>(name, revision).await?;
        }
        self.reread(name).await.map(|_| true)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use clap::{Args, FromArgMatches};
    use lifejar_protocol::ErrorCode;
    use tokio::runtime::Handle;

    use super::*;
    use crate::guard::ServerLimits;
    use crate::jar::Jar;
    use crate::room::Solo;
    use crate::shelf::Upkeep;
    use crate::store::sqlite::SqliteStore;

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn a_node_that_lags_spares_the_newer_jar_of_the_same_name() {
        let store = Arc::new(SqliteStore::in_memory().unwrap());
        let defaults = ServerLimits::augment_args(Upkeep::augment_args(clap::Command::new(""))).get_matches_from([""]);
        let upkeep = Upkeep::from_arg_matches(&defaults).unwrap();
        let limits = ServerLimits::from_arg_matches(&defaults).unwrap();
        let [slow, quick] = [(); 2].map(|()| Arc::new(Shelf::new(store.clone(), Arc::new(Solo), upkeep, limits)));
        let make = async || quick.create("attic", JarMeta::new(false), Jar::empty().unwrap()).await.unwrap();
        let replace = async || {
            quick.delete(&quick.slot("attic").await.unwrap(), |_| Ok(())).await.unwrap();
            make().await;
        };
        make().await;

        // It is replaced after the slow node has read it, and before that node deletes it.
        let was_asked = AtomicBool::new(false);
        let permit = |_: &JarMeta| {
            assert!(!was_asked.swap(true, Ordering::Relaxed));
            tokio::task::block_in_place(|| Handle::current().block_on(replace()));
            Ok(())
        };
        let refusal = slow.delete(&slow.slot("attic").await.unwrap(), permit).await.unwrap_err();
        assert_eq!(refusal.code, ErrorCode::NotFound);
        assert!(quick.has("attic").await.unwrap());
        quick.slot("attic").await.unwrap().journal.recover().await.unwrap();
    }
}

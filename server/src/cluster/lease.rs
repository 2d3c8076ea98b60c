//! Which node should run a jar: a document that changes hands by compare-and-set.
//!
//! A holder keeps its lease by answering its mirrors' pings, not by rewriting it. So an idle jar costs the store
//! nothing, and no clock has to agree with another.

use serde::{Deserialize, Serialize};

use crate::store::{Expect, JarId, Revised, SharedStore, StoreError, StoreResult, Stored};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Holder {
    pub node: String,
    /// Drawn anew for each term. The holder's subjects are named after it, so nothing reaches a later term by mistake.
    pub ticket: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredLease {
    holder: Option<Holder>,
}

impl Stored for StoredLease {
    const KIND: &str = "lease";
}

/// A lease as it was read or written.
pub struct Lease {
    store: SharedStore,
    name: String,
    stored: Option<Revised<StoredLease>>,
}

impl Lease {
    pub async fn read(store: &SharedStore, jar: JarId) -> StoreResult<Lease> {
        let name = format!("{jar:016x}");
        let stored = match store.get(&name).await {
            // A lease only picks who should run the jar, so a damaged one is as good as a free one.
            Err(StoreError::Damaged(_)) => {
                let revision = store.revision::<StoredLease>(&name).await?;
                revision.map(|revision| Revised { revision, value: StoredLease { holder: None } })
            }
            stored => stored?,
        };
        Ok(Lease { stored, store: store.clone(), name })
    }

    pub fn holder(&self) -> Option<&Holder> {
        self.stored.as_ref()?.value.holder.as_ref()
    }

    /// Passes it to a new holder, or to none. False if it has changed hands since it was read.
    pub async fn pass(&mut self, holder: Option<Holder>) -> StoreResult<bool> {
        let value = StoredLease { holder };
        let expect = self.stored.as_ref().map_or(Expect::Absent, |stored| Expect::Revision(stored.revision));
        match self.store.put(&self.name, expect, &value).await {
            Err(StoreError::Conflict) => return Ok(false),
            stored => self.stored = Some(Revised { revision: stored?, value }),
        }
        Ok(true)
    }

    /// For a jar that has been deleted.
    pub async fn discard(store: &SharedStore, jar: JarId) -> StoreResult<()> {
        store.delete::<StoredLease>(&format!("{jar:016x}")).await
    }
}

//! All the jars: finding, waking, making and deleting them.

mod leftovers;
mod meta;
mod slot;
mod space;
mod upkeep;

use std::collections::BTreeMap;
use std::sync::Arc;

use lifejar_protocol::{Refusal, close};
use parking_lot::RwLock;

pub use self::meta::{JarMeta, LONGEST_TITLE, Listing, ListingStats, MAIN, check_name};
pub use self::slot::{Slot, Visit};
pub use self::upkeep::Upkeep;
use crate::clock;
use crate::jar::{Jar, Order};
use crate::journal::Journal;
use crate::room::{Host, PendingAnswer};
use crate::shares::Payer;
use crate::store::{Expect, Revised, SharedStore, StoreError, StoreResult, Stored};
use crate::task::outcome_unknown;
use crate::why::Why;

pub struct Shelf {
    store: SharedStore,
    pub host: Arc<dyn Host>,
    upkeep: Upkeep,
    slots: RwLock<BTreeMap<String, Arc<Slot>>>,
    reservations: space::Reservations,
}

impl Shelf {
    pub fn new(store: SharedStore, host: Arc<dyn Host>, upkeep: Upkeep) -> Shelf {
        Shelf { store, host, upkeep, slots: RwLock::default(), reservations: Default::default() }
    }

    /// Reads what jars there are from the store.
    pub async fn reload(&self) -> StoreResult<()> {
        let mut missing: Vec<String> = self.slots.read().keys().cloned().collect();
        let metas = self.store.all::<JarMeta>().await?;
        let listings = self.store.all::<Listing>().await?;
        let mut listings: BTreeMap<_, _> = listings.into_iter().collect();
        for (name, meta) in metas {
            missing.retain(|known| *known != name);
            self.adopt(&name, Some(meta), listings.remove(&name).map(|listing| listing.value)).await;
        }
        for name in missing {
            self.reread(&name).await?;
        }
        Ok(())
    }

    /// Catches up with a document that another node has changed.
    pub async fn notice(&self, key: &str) -> StoreResult<()> {
        match JarMeta::name_in(key).or(Listing::name_in(key)) {
            Some(name) => self.reread(name).await.map(drop),
            None => Ok(()),
        }
    }

    async fn reread(&self, name: &str) -> StoreResult<Option<Arc<Slot>>> {
        let known = self.slots.read().get(name).map(|slot| slot.id);
        let Some(meta) = self.store.get::<JarMeta>(name).await? else {
            let unchanged = self.slots.read().get(name).map(|slot| slot.id) == known;
            return Ok(if unchanged { self.adopt(name, None, None).await } else { None });
        };
        Ok(self.adopt(name, Some(meta), self.store.get::<Listing>(name).await?.map(|listing| listing.value)).await)
    }

    /// Makes the shelf agree with a jar's stored metadata. A jar that is gone or replaced is closed and erased.
    async fn adopt(&self, name: &str, meta: Option<Revised<JarMeta>>, listing: Option<Listing>) -> Option<Arc<Slot>> {
        let (slot, gone) = {
            let mut slots = self.slots.write();
            let stays = |slot: &Arc<Slot>| {
                meta.as_ref().is_some_and(|meta| meta.value.id == slot.id || meta.revision < slot.meta.read().revision)
            };
            let gone = if slots.get(name).is_some_and(stays) { None } else { slots.remove(name) };
            let slot = meta.map(|meta| match slots.get(name) {
                Some(slot) => {
                    if meta.revision > slot.meta.read().revision {
                        *slot.meta.write() = meta;
                        slot.brief_room();
                    }
                    slot.clone()
                }
                None => {
                    let slot = Slot::new(name, self.journal(&meta.value), meta);
                    slots.entry(name.to_owned()).or_insert(Arc::new(slot)).clone()
                }
            });
            (slot, gone)
        };
        if let Some(gone) = gone {
            gone.close(close::JAR_DELETED).await;
            if let Err(error) = self.erase(gone.id).await {
                tracing::warn!(jar = name, %error, "a deleted jar's history was not erased yet");
            }
        }
        let slot = slot?;
        if let Some(listing) = listing {
            *slot.listing.lock() = listing;
        }
        Some(slot)
    }

    fn journal(&self, meta: &JarMeta) -> Journal {
        Journal::new(self.store.clone(), meta.id, self.upkeep.retention(meta.member))
    }

    pub fn slots(&self) -> Vec<Arc<Slot>> {
        self.slots.read().values().cloned().collect()
    }

    /// Whether this node can serve every jar that is awake on it.
    pub fn is_ready(&self) -> bool {
        let is_recovering = |slot: &Arc<Slot>| slot.room().is_some_and(|room| room.is_recovering());
        self.host.is_ready() && !self.slots.read().values().any(is_recovering)
    }

    /// Finds a jar without waking it.
    pub async fn slot(&self, name: &str) -> Result<Arc<Slot>, Refusal> {
        check_name(name)?;
        let known = self.slots.read().get(name).cloned();
        match known {
            Some(slot) => Ok(slot),
            // Another node may have made it a moment ago.
            None => self.reread(name).await?.ok_or_else(|| no_such_jar(name)),
        }
    }

    /// `payer` pays for waking it.
    pub async fn visit(&self, name: &str, payer: &Payer) -> Result<Visit, Refusal> {
        let slot = self.slot(name).await?;
        match slot.clone().visit_if_awake() {
            Some(visit) => Ok(visit),
            None => Ok(to_the_end(slot.visit(self.host.clone(), Vec::new(), payer.clone())).await?.0),
        }
    }

    /// Visits a jar with orders from the server itself, which it obeys before it runs on.
    pub async fn visit_with(&self, name: &str, orders: Vec<Order>) -> Result<(Visit, Vec<PendingAnswer>), Refusal> {
        to_the_end(self.slot(name).await?.visit(self.host.clone(), orders, Payer::server())).await
    }

    pub fn check_vacant(&self, name: &str) -> Result<(), Refusal> {
        if self.slots.read().contains_key(name) { Err(taken(name)) } else { Ok(()) }
    }

    /// The metadata is written last, so a jar either exists whole or not at all.
    pub async fn create(&self, name: &str, meta: JarMeta, mut jar: Jar) -> Result<(), Refusal> {
        self.check_vacant(name)?;
        let journal = self.journal(&meta);
        let now = clock::unix_ms();
        let stats = ListingStats::new(&jar.status(), jar.moment().generation, jar.population(), 0);
        self.mark_pending(meta.id, name).await?;
        journal.begin(jar, now).await?;
        let revision = match self.store.put(name, Expect::Absent, &meta).await {
            Err(StoreError::Conflict) => {
                return Err(self.erase(meta.id).await.map_or_else(Refusal::from, |()| taken(name)));
            }
            stored => stored?,
        };
        let listing = Listing { stats, last_used: now, awake_until: 0 };
        // A mark that stays is cleared by the next sweep.
        let _ = tokio::join!(self.store_listing(name, &listing), self.unmark_pending(meta.id));
        self.adopt(name, Some(Revised { revision, value: meta }), Some(listing)).await;
        Ok(())
    }

    /// Changes a jar's metadata, without losing a change that another node makes at the same time.
    ///
    /// `change` is given what is stored, and may refuse.
    pub async fn change_meta(
        &self,
        slot: &Slot,
        change: impl Fn(&mut JarMeta) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        loop {
            let Revised { revision, mut value } = self.stored_meta(slot).await?;
            change(&mut value)?;
            match self.store.put(&slot.name, Expect::Revision(revision), &value).await {
                Err(StoreError::Conflict) => continue,
                stored => self.adopt(&slot.name, Some(Revised { revision: stored?, value }), None).await,
            };
            return Ok(());
        }
    }

    /// Catches up with a jar's stored metadata now, without waiting to be told of a change.
    pub async fn refresh(&self, slot: &Slot) -> Result<(), Refusal> {
        self.adopt(&slot.name, Some(self.stored_meta(slot).await?), None).await;
        Ok(())
    }

    /// A later jar of the same name is another jar.
    async fn stored_meta(&self, slot: &Slot) -> Result<Revised<JarMeta>, Refusal> {
        let stored = self.store.get::<JarMeta>(&slot.name).await?;
        stored.filter(|meta| meta.value.id == slot.id).ok_or_else(|| no_such_jar(&slot.name))
    }

    /// `permit` is given what is stored, and may refuse.
    pub async fn delete(&self, slot: &Slot, permit: impl Fn(&JarMeta) -> Result<(), Refusal>) -> Result<(), Refusal> {
        let name = &slot.name;
        if name == MAIN {
            return Err(Why::MainIsKept.into());
        }
        permit(&self.stored_meta(slot).await?.value)?;
        self.mark_pending(slot.id, name).await?;
        self.store.delete::<JarMeta>(name).await?;
        // The jar is gone whatever becomes of its listing, which goes before the name is free for another jar.
        let _ = self.store.delete::<Listing>(name).await;
        self.adopt(name, None, None).await;
        Ok(())
    }

    /// A listing only serves lists, so failing to store one fails nothing else.
    async fn store_listing(&self, name: &str, listing: &Listing) {
        if let Err(error) = self.store.put(name, Expect::Anything, listing).await {
            tracing::debug!(jar = name, %error, "a jar's listing was not stored");
        }
    }
}

/// Runs something that must not be left half done when the client who asked for it hangs up.
pub async fn to_the_end<T: Send + 'static>(
    work: impl Future<Output = Result<T, Refusal>> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::spawn(work).await.unwrap_or_else(|_| Err(outcome_unknown()))
}

fn taken(name: &str) -> Refusal {
    Why::NameTaken { name: name.to_owned() }.into()
}

fn no_such_jar(name: &str) -> Refusal {
    Why::NoSuchJar { name: name.to_owned() }.into()
}

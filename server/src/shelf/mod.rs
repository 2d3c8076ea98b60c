//! All the jars: finding, waking, making and deleting them.

mod audit;
mod deletion;
mod leftovers;
mod meta;
mod slot;
mod space;
mod upkeep;

use std::collections::BTreeMap;
use std::sync::Arc;

use lifejar_protocol::{Refusal, close};
use parking_lot::RwLock;

pub use self::audit::audit;
use self::leftovers::Intent;
pub use self::meta::{JarMeta, LONGEST_TITLE, Listing, ListingStats, MAIN, check_name};
pub use self::slot::{Slot, Visit};
pub use self::upkeep::Upkeep;
use crate::clock;
use crate::guard::ServerLimits;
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
    limits: ServerLimits,
    slots: RwLock<BTreeMap<String, Arc<Slot>>>,
    reservations: space::Reservations,
}

impl Shelf {
    pub fn new(store: SharedStore, host: Arc<dyn Host>, upkeep: Upkeep, limits: ServerLimits) -> Shelf {
        Shelf { store, host, upkeep, limits, slots: RwLock::default(), reservations: Default::default() }
    }

    /// Reads what jars there are from the store.
    pub async fn reload(&self) -> StoreResult<()> {
        let mut missing: Vec<String> = self.slots.read().keys().cloned().collect();
        let metas = self.store.all::<JarMeta>().await?;
        let mut listings: BTreeMap<_, _> = self.store.survey::<Listing>().await?.into_iter().collect();
        for (name, meta) in metas {
            missing.retain(|known| *known != name);
            let listing = listings.remove(&name).transpose();
            let sound = listing.iter().flatten().next().map(|listing| listing.value.clone());
            let slot = self.adopt(&name, meta, sound).await;
            if let Err(error) = listing {
                tracing::warn!(jar = name, %error, "the jar's listing is made anew");
                self.rebuild_listing(&slot).await;
            }
        }
        for name in missing {
            self.reread_unless_damaged(&name).await?;
        }
        Ok(())
    }

    /// Catches up with a document that another node has changed.
    pub async fn notice(&self, key: &str) -> StoreResult<()> {
        match JarMeta::name_in(key).or(Listing::name_in(key)) {
            Some(name) => self.reread_unless_damaged(name).await,
            None => Ok(()),
        }
    }

    /// A jar whose metadata has become damaged is served on as it was last known.
    async fn reread_unless_damaged(&self, name: &str) -> StoreResult<()> {
        match self.reread(name).await {
            Err(error @ StoreError::Damaged(_)) => {
                tracing::error!(jar = name, %error, "cannot read the jar's metadata")
            }
            outcome => drop(outcome?),
        }
        Ok(())
    }

    async fn reread(&self, name: &str) -> StoreResult<Option<Arc<Slot>>> {
        let known = self.slots.read().get(name).cloned();
        let Some(meta) = read_meta(&self.store, name).await? else {
            if let Some(known) = known {
                self.dismiss(&known).await;
            }
            return Ok(None);
        };
        let listing = match self.store.get::<Listing>(name).await {
            Err(StoreError::Damaged(_)) => None,
            listing => listing?.map(|listing| listing.value),
        };
        Ok(Some(self.adopt(name, meta, listing).await))
    }

    /// Makes the shelf agree with a jar's stored metadata. A jar that has been replaced is closed.
    async fn adopt(&self, name: &str, meta: Revised<JarMeta>, listing: Option<Listing>) -> Arc<Slot> {
        let (slot, replaced) = {
            let mut slots = self.slots.write();
            match slots.get(name) {
                Some(slot) if meta.value.id == slot.id || meta.revision < slot.meta.read().revision => {
                    if meta.revision > slot.meta.read().revision {
                        *slot.meta.write() = meta;
                        slot.brief_room();
                    }
                    (slot.clone(), None)
                }
                _ => {
                    let slot = Arc::new(Slot::new(name, self.journal(name, &meta.value), meta));
                    (slot.clone(), slots.insert(name.to_owned(), slot))
                }
            }
        };
        if let Some(replaced) = replaced {
            replaced.close(close::JAR_DELETED).await;
        }
        if let Some(listing) = listing {
            *slot.listing.lock() = listing;
        }
        slot
    }

    /// Closes a jar that is gone, and not a later one of its name. Erasing it is left to whoever deleted it.
    async fn dismiss(&self, gone: &Slot) {
        self.slots.write().retain(|_, slot| slot.id != gone.id);
        gone.close(close::JAR_DELETED).await;
    }

    fn journal(&self, name: &str, meta: &JarMeta) -> Journal {
        Journal::new(self.store.clone(), meta.id, name, self.upkeep.retention(meta.member))
    }

    pub fn slots(&self) -> Vec<Arc<Slot>> {
        self.slots.read().values().cloned().collect()
    }

    /// Whether this node can serve every jar that is awake on it, other than those that are damaged.
    pub fn is_ready(&self) -> bool {
        let is_recovering = |slot: &Arc<Slot>| slot.room().is_some_and(|room| room.is_recovering());
        self.host.is_ready() && !self.slots.read().values().any(is_recovering)
    }

    /// Whether there is a jar of this name. It is an error if there should be, and its metadata is damaged or lost.
    pub async fn has(&self, name: &str) -> StoreResult<bool> {
        Ok(self.reread(name).await?.is_some())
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
            None => Ok(to_the_end(slot.visit(self.host.clone(), Vec::new(), payer.clone(), self.limits)).await?.0),
        }
    }

    /// Visits a jar with orders from the server itself, which it obeys before it runs on.
    pub async fn visit_with(&self, name: &str, orders: Vec<Order>) -> Result<(Visit, Vec<PendingAnswer>), Refusal> {
        to_the_end(self.slot(name).await?.visit(self.host.clone(), orders, Payer::server(), self.limits)).await
    }

    pub fn check_vacant(&self, name: &str) -> Result<(), Refusal> {
        if self.slots.read().contains_key(name) { Err(taken(name)) } else { Ok(()) }
    }

    /// The metadata is written last, so a jar either exists whole or not at all.
    pub async fn create(&self, name: &str, meta: JarMeta, mut jar: Jar) -> Result<(), Refusal> {
        self.check_vacant(name)?;
        let journal = self.journal(name, &meta);
        let now = clock::unix_ms();
        let listing = Listing::new(&mut jar, now);
        self.mark_pending(meta.id, name, Intent::Make).await?;
        journal.begin(jar, now).await?;
        let revision = match self.store.put(name, Expect::Absent, &meta).await {
            Err(StoreError::Conflict) => {
                return Err(self.discard(meta.id).await.map_or_else(Refusal::from, |()| taken(name)));
            }
            stored => stored?,
        };
        // A mark that stays is cleared by the next sweep.
        let _ = tokio::join!(self.store_listing(name, &listing), self.unmark_pending(meta.id));
        self.adopt(name, Revised { revision, value: meta }, Some(listing)).await;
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
                stored => self.adopt(&slot.name, Revised { revision: stored?, value }, None).await,
            };
            return Ok(());
        }
    }

    /// Catches up with a jar's stored metadata now, without waiting to be told of a change.
    pub async fn refresh(&self, slot: &Slot) -> Result<(), Refusal> {
        self.adopt(&slot.name, self.stored_meta(slot).await?, None).await;
        Ok(())
    }

    /// A later jar of the same name is another jar.
    async fn stored_meta(&self, slot: &Slot) -> Result<Revised<JarMeta>, Refusal> {
        let stored = self.store.get::<JarMeta>(&slot.name).await?;
        stored.filter(|meta| meta.value.id == slot.id).ok_or_else(|| no_such_jar(&slot.name))
    }

    async fn rebuild_listing(&self, slot: &Slot) {
        if let Ok(mut recovered) = slot.journal.recover().await {
            let listing = Listing::new(&mut recovered.jar, clock::unix_ms());
            self.store_listing(&slot.name, &listing).await;
            *slot.listing.lock() = listing;
        }
    }

    /// A listing only serves lists, so failing to store one fails nothing else.
    async fn store_listing(&self, name: &str, listing: &Listing) {
        if let Err(error) = self.store.put(name, Expect::Anything, listing).await {
            tracing::debug!(jar = name, %error, "a jar's listing was not stored");
        }
    }
}

/// `main` is not deleted while it is sound, so a listing of it with no metadata means that the metadata is lost.
async fn read_meta(store: &SharedStore, name: &str) -> StoreResult<Option<Revised<JarMeta>>> {
    // The listing is written after the metadata, and so is read before it.
    let must_exist = name == MAIN && store.revision::<Listing>(name).await?.is_some();
    match store.get::<JarMeta>(name).await? {
        None if must_exist => Err(StoreError::damaged("jar.main is missing")),
        meta => Ok(meta),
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

//! All the jars: finding, waking, making and deleting them.

mod label;
mod leftovers;
mod slot;
mod space;
mod upkeep;

use std::collections::BTreeMap;
use std::sync::Arc;

use lifejar_protocol::{ErrorCode, Refusal, close};
use parking_lot::RwLock;

pub use self::label::{Card, Glimpse, LONGEST_TITLE, Label, MAIN, check_name};
pub use self::slot::{Slot, Visit};
pub use self::upkeep::Upkeep;
use crate::clock;
use crate::jar::{Jar, Order};
use crate::journal::Journal;
use crate::room::{Host, PendingAnswer};
use crate::store::{Expect, Revised, SharedStore, StoreError, StoreResult, Stored};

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
        let (labels, cards) = (self.store.all::<Label>().await?, self.store.all::<Card>().await?);
        let mut cards: BTreeMap<_, _> = cards.into_iter().collect();
        for (name, label) in labels {
            missing.retain(|known| *known != name);
            self.adopt(&name, Some(label), cards.remove(&name).map(|card| card.value)).await;
        }
        for name in missing {
            self.reread(&name).await?;
        }
        Ok(())
    }

    /// Catches up with a document that another node has changed.
    pub async fn notice(&self, key: &str) -> StoreResult<()> {
        match Label::name_in(key).or(Card::name_in(key)) {
            Some(name) => self.reread(name).await.map(drop),
            None => Ok(()),
        }
    }

    async fn reread(&self, name: &str) -> StoreResult<Option<Arc<Slot>>> {
        let known = self.slots.read().get(name).map(|slot| slot.id);
        let Some(label) = self.store.get::<Label>(name).await? else {
            let unchanged = self.slots.read().get(name).map(|slot| slot.id) == known;
            return Ok(if unchanged { self.adopt(name, None, None).await } else { None });
        };
        Ok(self.adopt(name, Some(label), self.store.get::<Card>(name).await?.map(|card| card.value)).await)
    }

    /// Makes the shelf agree with a jar's stored label. A jar that is gone or replaced is closed and erased.
    async fn adopt(&self, name: &str, label: Option<Revised<Label>>, card: Option<Card>) -> Option<Arc<Slot>> {
        let (slot, gone) = {
            let mut slots = self.slots.write();
            let stays = |slot: &Arc<Slot>| {
                label
                    .as_ref()
                    .is_some_and(|label| label.value.id == slot.id || label.revision < slot.label.read().revision)
            };
            let gone = if slots.get(name).is_some_and(stays) { None } else { slots.remove(name) };
            let slot = label.map(|label| match slots.get(name) {
                Some(slot) => {
                    if label.revision > slot.label.read().revision {
                        *slot.label.write() = label;
                    }
                    slot.clone()
                }
                None => {
                    let slot = Slot::new(name, self.journal(&label.value), label);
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
        if let Some(card) = card {
            *slot.card.lock() = card;
        }
        if let Some(room) = slot.room() {
            room.set_title(slot.label().title).await;
        }
        Some(slot)
    }

    fn journal(&self, label: &Label) -> Journal {
        Journal::new(self.store.clone(), label.id, self.upkeep.retention(label.member))
    }

    pub fn slots(&self) -> Vec<Arc<Slot>> {
        self.slots.read().values().cloned().collect()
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

    pub async fn visit(&self, name: &str) -> Result<Visit, Refusal> {
        match self.slot(name).await?.visit_if_awake() {
            Some(visit) => Ok(visit),
            None => Ok(self.visit_with(name, Vec::new()).await?.0),
        }
    }

    /// Visits a jar with orders from the server itself, which it obeys before it runs on.
    pub async fn visit_with(&self, name: &str, orders: Vec<Order>) -> Result<(Visit, Vec<PendingAnswer>), Refusal> {
        to_the_end(self.slot(name).await?.visit(self.host.clone(), orders)).await
    }

    pub fn check_vacant(&self, name: &str) -> Result<(), Refusal> {
        if self.slots.read().contains_key(name) { Err(taken(name)) } else { Ok(()) }
    }

    /// The label is written last, so a jar either exists whole or not at all.
    pub async fn create(&self, name: &str, label: Label, mut jar: Jar) -> Result<(), Refusal> {
        self.check_vacant(name)?;
        let (journal, now) = (self.journal(&label), clock::unix_ms());
        let glimpse = Glimpse::new(&jar.status(), jar.moment().generation, jar.population(), 0);
        self.mark_pending(label.id, name).await?;
        journal.begin(jar, now).await?;
        let revision = match self.store.put(name, Expect::Absent, &label).await {
            Err(StoreError::Conflict) => {
                return Err(self.erase(label.id).await.map_or_else(Refusal::from, |()| taken(name)));
            }
            stored => stored?,
        };
        let card = Card { glimpse, last_used: now, awake_until: 0 };
        // A mark that stays is cleared by the next sweep.
        let _ = tokio::join!(self.store_card(name, &card), self.unmark_pending(label.id));
        self.adopt(name, Some(Revised { revision, value: label }), Some(card)).await;
        Ok(())
    }

    /// Changes a jar's label, without losing a change that another node makes at the same time.
    pub async fn relabel(&self, slot: &Slot, change: impl Fn(&mut Label)) -> Result<(), Refusal> {
        loop {
            let stored = self.store.get::<Label>(&slot.name).await?.filter(|label| label.value.id == slot.id);
            let Revised { revision, mut value } = stored.ok_or_else(|| no_such_jar(&slot.name))?;
            change(&mut value);
            match self.store.put(&slot.name, Expect::Revision(revision), &value).await {
                Err(StoreError::Conflict) => continue,
                stored => self.adopt(&slot.name, Some(Revised { revision: stored?, value }), None).await,
            };
            return Ok(());
        }
    }

    pub async fn delete(&self, name: &str) -> Result<(), Refusal> {
        if name == MAIN {
            return Err(Refusal::new(ErrorCode::Forbidden, "the jar main cannot be deleted; clear it instead"));
        }
        self.mark_pending(self.slot(name).await?.id, name).await?;
        self.store.delete::<Label>(name).await?;
        // The jar is gone whatever becomes of its card, which goes before the name is free for another jar.
        let _ = self.store.delete::<Card>(name).await;
        self.adopt(name, None, None).await;
        Ok(())
    }

    /// A card only serves lists, so failing to store one fails nothing else.
    async fn store_card(&self, name: &str, card: &Card) {
        if let Err(error) = self.store.put(name, Expect::Anything, card).await {
            tracing::debug!(jar = name, %error, "a jar's card was not stored");
        }
    }
}

/// Runs something that must not be left half done when the client who asked for it hangs up.
pub async fn to_the_end<T: Send + 'static>(
    work: impl Future<Output = Result<T, Refusal>> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::spawn(work).await.unwrap_or_else(|_| Err(crate::room::outcome_unknown()))
}

fn taken(name: &str) -> Refusal {
    Refusal::new(ErrorCode::Exists, format!("there already is a jar called {name}"))
}

fn no_such_jar(name: &str) -> Refusal {
    Refusal::new(ErrorCode::NotFound, format!("there is no jar called {name}"))
}

//! One jar's place on the shelf, awake or asleep.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use lifejar_protocol::{Refusal, close};
use parking_lot::{Mutex, RwLock};
use tokio::task::JoinHandle;

use super::label::{Card, Glimpse, Label};
use super::no_such_jar;
use crate::clock;
use crate::guard::{KeyHash, Rights};
use crate::jar::{Order, Sender};
use crate::journal::Journal;
use crate::room::{Host, PendingAnswer, Room, not_taking_orders};
use crate::store::{JarId, Revised};

/// How long a jar may take to start, once it has been read.
const STARTING: Duration = Duration::from_secs(10);

pub struct Slot {
    pub name: String,
    pub id: JarId,
    pub journal: Journal,
    pub(super) label: RwLock<Revised<Label>>,
    /// As it was last stored.
    pub(super) card: Mutex<Card>,
    room: Mutex<Option<Arc<Room>>>,
    /// Held for writing while the jar wakes or is put away.
    life: tokio::sync::RwLock<Life>,
    visits: AtomicUsize,
}

enum Life {
    Asleep,
    Awake(Arc<Room>, JoinHandle<()>),
    /// Deleted, or the server is shutting down.
    Closed(u16),
}

/// A jar that stays awake for as long as this is held.
pub struct Visit {
    pub slot: Arc<Slot>,
    pub room: Arc<Room>,
}

impl Slot {
    pub(super) fn new(name: &str, journal: Journal, label: Revised<Label>) -> Slot {
        Slot {
            name: name.to_owned(),
            id: label.value.id,
            journal,
            label: RwLock::new(label),
            card: Mutex::default(),
            room: Mutex::default(),
            life: Life::Asleep.into(),
            visits: AtomicUsize::new(0),
        }
    }

    pub fn label(&self) -> Label {
        self.label.read().value.clone()
    }

    pub fn room(&self) -> Option<Arc<Room>> {
        self.room.lock().clone()
    }

    /// Adds what the jar's own key is good for.
    pub fn rights(&self, general: Rights, shown: &[KeyHash]) -> Rights {
        let label = &self.label.read().value;
        let has_key = label.key.is_some_and(|key| shown.contains(&key));
        Rights { keeper: general.keeper || has_key, member: general.member || has_key && label.member, ..general }
    }

    pub fn glimpse(&self) -> Glimpse {
        self.room().map_or_else(|| self.card.lock().glimpse, |room| glimpse(&room))
    }

    pub fn is_asleep(&self) -> bool {
        self.room().is_none() && self.card.lock().awake_until < clock::unix_ms()
    }

    /// The usual case, without a wait: a crowd's handshakes then end one by one, and do not pile up.
    pub(super) fn visit_if_awake(self: Arc<Self>) -> Option<Visit> {
        let life = self.life.try_read().ok()?;
        let Life::Awake(room, _) = &*life else { return None };
        (room.summary().revision > 0).then(|| Visit::new(self.clone(), room.clone()))
    }

    /// Wakes the jar if need be. The server's `orders` are queued before it runs a generation.
    pub(super) async fn visit(
        self: Arc<Self>,
        host: Arc<dyn Host>,
        orders: Vec<Order>,
    ) -> Result<(Visit, Vec<PendingAnswer>), Refusal> {
        let mut life = self.life.write().await;
        let (room, asleep) = match &*life {
            Life::Closed(close::JAR_DELETED) => return Err(no_such_jar(&self.name)),
            Life::Closed(_) => return Err(not_taking_orders()),
            Life::Awake(room, _) => (room.clone(), None),
            Life::Asleep => {
                let recovered = self.journal.recover().await?;
                let (title, journal) = (self.label().title, self.journal.clone());
                let (room, stage) = Room::open(&self.name, self.id, title, journal, recovered.jar.clone());
                (room, Some((stage, recovered)))
            }
        };
        let mut answers = Vec::new();
        for order in orders {
            answers.extend(room.submit(order, Sender::SERVER).await);
        }
        if let Some((stage, recovered)) = asleep {
            *life = Life::Awake(room.clone(), tokio::spawn(async move { host.run(stage, recovered).await }));
            *self.room.lock() = Some(room.clone());
        }
        let visit = Visit::new(self.clone(), room);
        drop(life);
        let started = visit.room.until(STARTING, |summary| summary.revision > 0).await;
        if started { Ok((visit, answers)) } else { Err(not_taking_orders()) }
    }

    /// Puts the jar to sleep if nobody has used it since `since`, and returns the room that it had.
    pub(super) async fn sleep_if_unused(&self, since: u64) -> Option<Arc<Room>> {
        let mut life = self.life.try_write().ok()?;
        let Life::Awake(room, _) = &*life else { return None };
        if self.visits.load(Ordering::SeqCst) > 0 || room.last_used() > since {
            return None;
        }
        self.put_away(&mut life, Life::Asleep).await
    }

    /// Puts the jar away for good, and closes its viewers' connections with `code`.
    pub(super) async fn close(&self, code: u16) -> Option<Arc<Room>> {
        let room = self.put_away(&mut *self.life.write().await, Life::Closed(code)).await?;
        room.audience.dismiss_all(code);
        Some(room)
    }

    async fn put_away(&self, life: &mut Life, next: Life) -> Option<Arc<Room>> {
        let Life::Awake(room, task) = std::mem::replace(life, next) else { return None };
        room.closing.cancel();
        let _ = task.await;
        self.card.lock().glimpse = Glimpse { viewers: 0, ..glimpse(&room) };
        self.room.lock().take()
    }
}

fn glimpse(room: &Room) -> Glimpse {
    let summary = room.summary();
    Glimpse::new(&summary.status, summary.moment.generation, summary.population, room.feeds.company.count())
}

impl Visit {
    /// The caller holds the slot's `life`, so the jar cannot fall asleep meanwhile.
    fn new(slot: Arc<Slot>, room: Arc<Room>) -> Visit {
        slot.visits.fetch_add(1, Ordering::SeqCst);
        Visit { slot, room }
    }
}

impl Deref for Visit {
    type Target = Room;

    fn deref(&self) -> &Room {
        &self.room
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        self.room.mark_used();
        self.slot.visits.fetch_sub(1, Ordering::SeqCst);
    }
}

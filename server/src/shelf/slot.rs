//! One jar's place on the shelf, awake or asleep.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use lifejar_protocol::{Refusal, close};
use parking_lot::{Mutex, RwLock};
use tokio::task::JoinHandle;

use super::meta::{JarMeta, Listing, ListingStats};
use super::no_such_jar;
use crate::clock;
use crate::guard::{KeyHash, Rights, ServerLimits};
use crate::jar::Order;
use crate::journal::Journal;
use crate::room::{Host, PendingAnswer, Room, memory_of, supervise};
use crate::shares::{Payer, REPLAYS};
use crate::store::{JarId, Revised};
use crate::task::not_taking_orders;

/// How long a jar may take to start, once it has been read.
const STARTING: Duration = Duration::from_secs(10);

pub struct Slot {
    pub name: String,
    pub id: JarId,
    pub journal: Journal,
    pub(super) meta: RwLock<Revised<JarMeta>>,
    /// As it was last stored.
    pub(super) listing: Mutex<Listing>,
    room: Mutex<Option<Arc<Room>>>,
    /// Held for writing while the jar wakes or is put away.
    state: tokio::sync::RwLock<SlotState>,
    visits: AtomicUsize,
}

enum SlotState {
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
    pub(super) fn new(name: &str, journal: Journal, meta: Revised<JarMeta>) -> Slot {
        Slot {
            name: name.to_owned(),
            id: meta.value.id,
            journal,
            meta: RwLock::new(meta),
            listing: Mutex::default(),
            room: Mutex::default(),
            state: SlotState::Asleep.into(),
            visits: AtomicUsize::new(0),
        }
    }

    pub fn meta(&self) -> JarMeta {
        self.meta.read().value.clone()
    }

    pub fn room(&self) -> Option<Arc<Room>> {
        self.room.lock().clone()
    }

    /// Tells the jar's room, if it is awake, what its metadata now says.
    pub(super) fn brief_room(&self) {
        // Holding it keeps an older briefing from overtaking this one.
        let meta = &self.meta.read().value;
        if let Some(room) = self.room() {
            room.set_title(meta.title.clone());
            room.feeds.visitors.follow(meta.key, meta.sanctions.clone());
        }
    }

    /// Adds what the jar's own key is good for.
    pub fn rights(&self, general: Rights, shown: &[KeyHash]) -> Rights {
        let meta = &self.meta.read().value;
        let has_key = meta.key.is_some_and(|key| shown.contains(&key));
        Rights { keeper: general.keeper || has_key, member: general.member || has_key && meta.member, ..general }
    }

    pub fn stats(&self) -> ListingStats {
        self.room().map_or_else(|| self.listing.lock().stats, |room| stats(&room))
    }

    pub fn is_asleep(&self) -> bool {
        self.room().is_none() && self.listing.lock().awake_until < clock::unix_ms()
    }

    /// The usual case, without a wait: a crowd's handshakes then end one by one, and do not pile up.
    pub(super) fn visit_if_awake(self: Arc<Self>) -> Option<Visit> {
        let state = self.state.try_read().ok()?;
        let SlotState::Awake(room, _) = &*state else { return None };
        (room.summary().revision > 0).then(|| Visit::new(self.clone(), room.clone()))
    }

    /// Wakes the jar if need be. The server's `orders` are queued before it runs a generation.
    pub(super) async fn visit(
        self: Arc<Self>,
        host: Arc<dyn Host>,
        orders: Vec<Order>,
        payer: Payer,
        limits: ServerLimits,
    ) -> Result<(Visit, Vec<PendingAnswer>), Refusal> {
        // The turn comes before the lock, or all would wait for one who has a long queue of their own.
        let turn = REPLAYS.turn(&payer).await?;
        let mut state = self.state.write().await;
        let (room, asleep) = match &*state {
            SlotState::Closed(close::JAR_DELETED) => return Err(no_such_jar(&self.name)),
            SlotState::Closed(_) => return Err(not_taking_orders()),
            SlotState::Awake(room, _) => (room.clone(), None),
            SlotState::Asleep => {
                let stats = self.stats();
                let JarMeta { title, member, .. } = self.meta();
                // What members may make is the operator's affair, and anyone must be able to watch it.
                let memory =
                    (!member).then(|| payer.hold(memory_of(stats.stepped_cells(), stats.rule, false))).transpose()?;
                let mut recovered = self.journal.recover_in(&turn).await?;
                let journal = self.journal.clone();
                let (room, mut mailbox) = Room::open(&self.name, self.id, title, journal, &mut recovered.jar);
                mailbox.memory = memory;
                room.limit_area(limits.most_plane_area(member));
                (room, Some((mailbox, recovered)))
            }
        };
        drop(turn);
        let mut answers = Vec::new();
        for order in orders {
            answers.extend(room.order(order).await);
        }
        if let Some((mailbox, recovered)) = asleep {
            *state = SlotState::Awake(room.clone(), tokio::spawn(supervise(host, room.clone(), mailbox, recovered)));
            *self.room.lock() = Some(room.clone());
            self.brief_room();
        }
        let visit = Visit::new(self.clone(), room);
        drop(state);
        let started = visit.room.until(STARTING, |summary| summary.revision > 0).await;
        if started { Ok((visit, answers)) } else { Err(not_taking_orders()) }
    }

    /// Puts the jar to sleep if nobody has used it since `since`, and returns the room that it had.
    pub(super) async fn sleep_if_unused(&self, since: u64) -> Option<Arc<Room>> {
        let mut state = self.state.try_write().ok()?;
        let SlotState::Awake(room, _) = &*state else { return None };
        if self.visits.load(Ordering::SeqCst) > 0 || room.last_used() > since {
            return None;
        }
        self.put_away(&mut state, SlotState::Asleep).await
    }

    /// Puts the jar away for good, and closes its viewers' connections with `code`.
    pub(super) async fn close(&self, code: u16) -> Option<Arc<Room>> {
        let room = self.put_away(&mut *self.state.write().await, SlotState::Closed(code)).await?;
        room.audience.dismiss_all(code);
        Some(room)
    }

    async fn put_away(&self, state: &mut SlotState, next: SlotState) -> Option<Arc<Room>> {
        let SlotState::Awake(room, task) = std::mem::replace(state, next) else { return None };
        room.closing.cancel();
        let _ = task.await;
        self.listing.lock().stats = ListingStats { viewers: 0, ..stats(&room) };
        self.room.lock().take()
    }
}

fn stats(room: &Room) -> ListingStats {
    ListingStats::new(&room.summary(), room.feeds.visitors.count())
}

impl Visit {
    /// The caller holds the slot's `state`, so the jar cannot fall asleep meanwhile.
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

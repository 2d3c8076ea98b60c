//! Several nodes that share their jars over NATS.
//!
//! Every node with a jar awake either holds its [`lease`] and runs it (`owning`), or follows the node that does
//! (`mirroring`). The lease only picks who should run the jar. What keeps a wrong pick harmless is the store's fence:
//! of two nodes that both think they own a jar, only one can append, and only an append acknowledges a command.

mod forwarding;
mod health;
mod lease;
mod mirroring;
mod owning;
mod visitors;
mod watchdog;
mod wire;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use lifejar_protocol::Visitor;
use parking_lot::Mutex;
use tokio::task::JoinSet;

use self::health::Health;
use self::lease::{Holder, Lease};
use self::watchdog::CatchUp;
use crate::broker::Broker;
use crate::journal::Recovered;
use crate::room::feeds::{Offender, Sanction, VisitorQuery};
use crate::room::{DAMAGE_PAUSE, Driver, Host, Room};
use crate::store::{JarId, SharedStore, StoreError, StoreResult};
use crate::task::Event;

/// Between two tries at something that NATS did not allow.
const PAUSE: Duration = Duration::from_millis(200);

/// The same after a denial, which will stand until someone changes the broker's settings or makes room.
const DENIED_PAUSE: Duration = Duration::from_secs(3);

pub struct Cluster {
    broker: Broker,
    store: SharedStore,
    node: String,
    health: Health,
    catch_ups: Mutex<HashMap<JarId, Arc<CatchUp>>>,
}

impl Cluster {
    pub fn join(broker: Broker, store: SharedStore, node: String) -> Cluster {
        let health = Health::watch(broker.clone(), store.clone());
        Cluster { broker, store, node, health, catch_ups: Mutex::default() }
    }

    /// Owns or mirrors the jar until that is over. Returns the ticket of an owner that was found to be gone.
    async fn serve_term(
        &self,
        driver: &mut Driver,
        catch_up: &Arc<CatchUp>,
        gone: Option<u64>,
    ) -> anyhow::Result<Option<u64>> {
        let room = driver.room.clone();
        let Some(found) = driver.idle_during(room.closing.run_until_cancelled(Lease::read(&self.store, room.id))).await
        else {
            return Ok(None);
        };
        let found = found?;
        match found.holder().filter(|holder| Some(holder.ticket) != gone).cloned() {
            Some(holder) => Ok(self.mirror(driver, &holder, catch_up).await?.then_some(holder.ticket)),
            None => {
                let me = Holder { node: self.node.clone(), ticket: rand::random() };
                self.own(driver, found, &me).await.map(|()| Some(me.ticket))
            }
        }
    }
}

#[async_trait]
impl Host for Cluster {
    /// What was read before the lease was settled may be out of date, so it is only shown, never run.
    async fn run(&self, driver: &mut Driver, _: Recovered) {
        let room = driver.room.clone();
        let catch_up = Arc::new(CatchUp::default());
        self.catch_ups.lock().insert(room.id, catch_up.clone());
        let mut exchange = JoinSet::new();
        exchange.spawn(visitors::exchange(self.broker.clone(), room.clone()));
        let mut gone = None;
        while !room.closing.is_cancelled() {
            let began = Instant::now();
            let mut pause = match self.serve_term(driver, &catch_up, gone).await {
                Ok(ticket) => {
                    gone = ticket;
                    Duration::ZERO
                }
                Err(error) => {
                    tracing::debug!(jar = room.name, "no owner for now: {error:#}");
                    if let Some(StoreError::Damaged(_)) = error.downcast_ref() { DAMAGE_PAUSE } else { PAUSE }
                }
            };
            if self.broker.denials.recent().is_some() {
                pause = pause.max(DENIED_PAUSE.saturating_sub(began.elapsed()));
            }
            if !pause.is_zero() {
                driver.give(Event::Unavailable);
                driver.idle_during(room.closing.run_until_cancelled(tokio::time::sleep(pause))).await;
            }
        }
        self.catch_ups.lock().remove(&room.id);
    }

    async fn catch_up(&self, room: &Room) {
        let catch_up = self.catch_ups.lock().get(&room.id).cloned();
        if let Some(catch_up) = catch_up {
            catch_up.wait(room).await;
        }
    }

    async fn sanction(&self, room: &Room, visitor: u64, sanction: Option<Sanction>) -> Option<Offender> {
        visitors::sanction(&self.broker, room, visitor, sanction).await
    }

    async fn visitors(&self, room: &Room, query: VisitorQuery) -> Vec<Visitor> {
        visitors::list(&self.broker, room, query).await
    }

    fn is_shared(&self) -> bool {
        true
    }

    async fn forget(&self, jar: JarId) -> StoreResult<()> {
        Lease::discard(&self.store, jar).await
    }

    fn is_worth_waiting_for(&self) -> bool {
        self.broker.denials.recent().is_none()
    }

    fn is_ready(&self) -> bool {
        self.health.is_good()
    }
}

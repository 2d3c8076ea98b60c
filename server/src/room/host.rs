//! Who runs a room's jar: this server by itself, or whichever node of a cluster holds its lease.

use async_trait::async_trait;
use lifejar_protocol::Visitor;

use super::feeds::{Offender, Sanction, VisitorQuery};
use super::{Driver, Room};
use crate::journal::Recovered;
use crate::store::{JarId, StoreResult};
use crate::task::{Ended, Event, Notice};

#[async_trait]
pub trait Host: Send + Sync {
    /// Takes the jar's task through its terms. It returns once the room is closing and the jar has been put away.
    async fn run(&self, driver: &mut Driver, recovered: Recovered);

    /// Waits until the room shows every command that was acknowledged before the call, if it can.
    async fn catch_up(&self, _room: &Room) {}

    /// Mutes or removes a connection, wherever it is, or with `None` pardons it. Returns `None` if nobody knows it.
    async fn sanction(&self, room: &Room, visitor: u64, sanction: Option<Sanction>) -> Option<Offender> {
        room.feeds.visitors.sanction(visitor, sanction)
    }

    /// The visitors on all nodes, by id.
    async fn visitors(&self, room: &Room, query: VisitorQuery) -> Vec<Visitor> {
        room.feeds.visitors.list(&query)
    }

    /// Whether other nodes change what is stored, so that what this one has read may be out of date.
    fn is_shared(&self) -> bool {
        false
    }

    /// Drops whatever it keeps about a jar that has been deleted.
    async fn forget(&self, _jar: JarId) -> StoreResult<()> {
        Ok(())
    }

    /// Whether a store that is unavailable may soon be there, with nobody's help.
    fn is_worth_waiting_for(&self) -> bool {
        false
    }

    /// Whether this node can serve.
    fn is_ready(&self) -> bool {
        true
    }
}

/// A server that is not in a cluster.
pub struct Solo;

#[async_trait]
impl Host for Solo {
    async fn run(&self, driver: &mut Driver, mut recovered: Recovered) {
        let room = driver.room.clone();
        loop {
            driver.give(Event::Own { recovered: Box::new(recovered), node: None });
            let Notice::Ended(Ended::Fenced) = driver.next_notice().await else { return };
            driver.give(Event::Unavailable);
            let Some(again) = driver.idle_during(room.reread()).await else { return };
            recovered = again;
        }
    }
}

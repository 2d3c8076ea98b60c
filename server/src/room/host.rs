//! Who runs a room's jar: this server by itself, or whichever node of a cluster holds its lease.

use std::time::Duration;

use async_trait::async_trait;

use super::feeds::Sanction;
use super::owner::{self, Ended, IfUnsaved};
use super::{Room, Stage};
use crate::journal::Recovered;
use crate::store::{JarId, StoreResult};

#[async_trait]
pub trait Host: Send + Sync {
    /// The body of the jar's task. It returns once the room is closing and the jar has been put away.
    async fn run(&self, stage: Stage, recovered: Recovered);

    /// Waits until the room shows every command that was acknowledged before the call, if it can.
    async fn catch_up(&self, _room: &Room) {}

    /// Mutes, pardons or removes a visitor, wherever they are. False if nobody knows them.
    async fn sanction(&self, room: &Room, visitor: u64, sanction: Sanction) -> bool {
        room.feeds.visitors.sanction(visitor, sanction).is_some()
    }

    /// Drops whatever it keeps about a jar that has been deleted.
    async fn forget(&self, _jar: JarId) -> StoreResult<()> {
        Ok(())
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
    async fn run(&self, mut stage: Stage, mut recovered: Recovered) {
        let room = stage.room.clone();
        stage.set_owner(true, None);
        while owner::run(&mut stage, recovered, IfUnsaved::RunAnyway, &room.closing).await == Ended::Fenced {
            stage.set_available(false);
            let reread = async {
                loop {
                    tokio::time::sleep(Duration::from_millis(500)).await;
                    match room.journal.recover().await {
                        Ok(recovered) => return recovered,
                        Err(error) => tracing::error!(jar = room.name, %error, "cannot read the jar back"),
                    }
                }
            };
            let Some(again) = stage.idle_during(room.closing.run_until_cancelled(reread)).await else { return };
            recovered = again;
        }
    }
}

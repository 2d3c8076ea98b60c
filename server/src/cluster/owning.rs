//! A term as a jar's owner: run it as a lone server would, and serve the nodes that mirror it.

use std::sync::Arc;
use std::time::Duration;

use async_nats::Subscriber;
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::health::Health;
use super::lease::{Holder, Lease};
use super::wire::{self, News};
use super::{Cluster, PAUSE, forwarding};
use crate::broker::Broker;
use crate::metrics::METRICS;
use crate::room::{Driver, Room};
use crate::store::SharedStore;
use crate::task::{Ended, Event, Notice};

/// An idle owner finds out this soon that it has been replaced, if the word did not reach it.
const LEASE_CHECK: Duration = Duration::from_secs(5);

/// The most news that waits for NATS. A mirror that misses some reads the jar from the store.
const OUTBOX: usize = 256;

/// The most events that wait for the jar's task. Pings beyond that are answered all the same.
const EVENTS: usize = 8;

impl Cluster {
    /// Takes the lease, unless another node is quicker, and runs the jar until it is lost or the room closes.
    pub(super) async fn own(&self, driver: &mut Driver, mut lease: Lease, me: &Holder) -> anyhow::Result<()> {
        let room = driver.room.clone();
        let broker = &self.broker;
        let client = &broker.client;
        let (tell, mut events) = mpsc::channel(EVENTS);
        let mut services = JoinSet::new();
        // Listening comes before the lease, or a mirror could find its holder deaf and take it away again.
        let claim = async {
            let pings = client.subscribe(me.pings()).await?;
            services.spawn(answer_pings(broker.clone(), pings, room.clone(), tell.clone()));
            let orders = client.subscribe(me.orders()).await?;
            services.spawn(forwarding::receive(broker.clone(), orders, room.clone()));
            let doubts = client.subscribe(me.doubts()).await?;
            let predecessor = lease.holder().cloned();
            if !lease.pass(Some(me.clone())).await? {
                return anyhow::Ok(None);
            }
            if let Some(predecessor) = predecessor {
                tracing::info!(jar = room.name, from = predecessor.node, "taking the jar over");
                client.publish(predecessor.doubts(), Bytes::new()).await?;
            }
            services.spawn(guard_lease(
                self.store.clone(),
                self.health.clone(),
                doubts,
                room.clone(),
                me.clone(),
                tell,
            ));
            Ok(Some(room.journal.recover().await?))
        };
        let Some(recovered) = driver.idle_during(claim).await? else { return Ok(()) };

        let (outbox, news) = mpsc::channel(OUTBOX);
        let mut courier = JoinSet::new();
        courier.spawn(deliver(broker.clone(), me.news(), news));
        driver.give(Event::Own { recovered: Box::new(recovered), node: Some(self.node.clone()) });
        let ended = loop {
            tokio::select! {
                Some(event) = events.recv() => driver.give(event),
                notice = driver.next_notice() => match notice {
                    Notice::Progress(progress) => drop(outbox.try_send(wire::encode(&News::Progress(progress)))),
                    Notice::Ended(ended) => break ended,
                    Notice::Forward(_) => unreachable!("an owner forwards nothing"),
                },
            }
        };
        if ended == Ended::Stopped && room.closing.is_cancelled() {
            if lease.pass(None).await? {
                let _ = outbox.try_send(wire::encode(&News::Farewell));
            }
            drop(outbox);
            let _ = tokio::time::timeout(PAUSE * 5, courier.join_next()).await;
            return Ok(());
        }
        tracing::info!(jar = room.name, "no longer running the jar");
        drop(services);
        driver.give(Event::Unavailable);
        driver.idle_during(tokio::time::sleep(PAUSE / 4)).await;
        Ok(())
    }
}

async fn deliver(broker: Broker, subject: String, mut news: mpsc::Receiver<Bytes>) {
    while let Some(message) = news.recv().await {
        if broker.is_connected() {
            METRICS.relayed_bytes.inc_by(message.len() as u64);
            let _ = broker.client.publish(subject.clone(), message).await;
        }
    }
    let _ = broker.client.flush().await;
}

/// Answers from a task of its own, so that a jar in the middle of a long command is not taken for dead.
async fn answer_pings(broker: Broker, mut pings: Subscriber, room: Arc<Room>, task: mpsc::Sender<Event>) {
    while let Some(ping) = pings.next().await {
        room.mark_used();
        let _ = task.try_send(Event::Pinged);
        let summary = room.summary();
        if let Some(reply) = ping.reply {
            let _ = broker.client.publish(reply, wire::encode(&summary.is_owner.then_some(summary.moment))).await;
        }
    }
}

/// Stops the term when the lease has gone to another node, and refuses commands while there is no telling.
async fn guard_lease(
    store: SharedStore,
    health: Health,
    mut doubts: Subscriber,
    room: Arc<Room>,
    me: Holder,
    task: mpsc::Sender<Event>,
) {
    loop {
        tokio::select! {
            () = tokio::time::sleep(LEASE_CHECK) => {}
            Some(_) = doubts.next() => {}
            () = health.until_bad() => {
                // The owner's next save that succeeds makes it available again.
                let _ = task.send(Event::Unavailable).await;
                tokio::time::sleep(PAUSE).await;
            }
        }
        if Lease::read(&store, room.id).await.is_ok_and(|lease| lease.holder() != Some(&me)) {
            return drop(task.send(Event::Stop).await);
        }
    }
}

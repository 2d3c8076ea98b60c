//! A term as a jar's owner: run it as a lone server would, and serve the nodes that mirror it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use async_nats::Subscriber;
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::health::Health;
use super::lease::{Holder, Lease};
use super::wire::{self, Frame, News};
use super::{Cluster, PAUSE, forwarding};
use crate::broker::{Broker, PIECE};
use crate::clock;
use crate::jar::{Jar, Record};
use crate::journal::Batch;
use crate::metrics::METRICS;
use crate::room::owner::{self, Ended, IfUnsaved};
use crate::room::{Relay, Room, Stage, Summary};
use crate::store::SharedStore;

/// An idle owner finds out this soon that it has been replaced, if the word did not reach it.
const LEASE_CHECK: Duration = Duration::from_secs(5);

/// News goes out only for this many milliseconds after a ping.
const WATCHED_FOR: u64 = 5000;

/// The most frames that wait for NATS. A mirror that misses one reads the jar from the store.
const OUTBOX: usize = 256;

impl Cluster {
    /// Takes the lease, unless another node is quicker, and runs the jar until it is lost or the room closes.
    pub(super) async fn own(&self, stage: &mut Stage, mut lease: Lease, me: &Holder) -> anyhow::Result<()> {
        let room = stage.room.clone();
        let client = &self.broker.client;
        let stop = room.closing.child_token();
        let pinged = Arc::new(AtomicU64::new(0));
        let mut services = JoinSet::new();
        let mut courier = JoinSet::new();
        // Listening comes before the lease, or a mirror could find its holder deaf and take it away again.
        let claim = async {
            services.spawn(answer_pings(
                self.broker.clone(),
                client.subscribe(me.pings()).await?,
                room.clone(),
                pinged.clone(),
            ));
            services.spawn(forwarding::receive(
                self.broker.clone(),
                client.subscribe(me.orders()).await?,
                room.clone(),
            ));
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
                stop.clone(),
            ));
            Ok(Some(room.journal.recover().await?))
        };
        let Some(recovered) = stage.idle_during(claim).await? else { return Ok(()) };

        let (outbox, news) = mpsc::channel(OUTBOX);
        courier.spawn(deliver(self.broker.clone(), me.news(), news));
        stage.relay = Some(Box::new(Reporter { outbox: outbox.clone(), pinged, records: Vec::new(), bytes: 0 }));
        stage.set_owner(true, Some(&self.node));
        let ended = owner::run(stage, recovered, IfUnsaved::GiveUp, &stop).await;
        stage.relay = None;
        stage.refuse_waiting();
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
        stage.set_owner(false, None);
        stage.set_available(false);
        stage.idle_during(tokio::time::sleep(PAUSE / 4)).await;
        Ok(())
    }
}

/// Turns what the jar does into [`News`].
struct Reporter {
    outbox: mpsc::Sender<Bytes>,
    pinged: Arc<AtomicU64>,
    records: Vec<Record>,
    bytes: usize,
}

impl Relay for Reporter {
    /// What would not fit in a message is left out. Mirrors notice the gap, and find it in the store.
    fn record(&mut self, record: &Record) {
        self.bytes += record.bytes();
        if self.bytes < PIECE {
            self.records.push(record.clone());
        }
    }

    fn frame(&mut self, jar: &mut Jar, summary: &Summary) {
        let records = std::mem::take(&mut self.records);
        self.bytes = 0;
        if clock::unix_ms() < self.pinged.load(Ordering::Relaxed) + WATCHED_FOR {
            let running = jar.is_running();
            let available = summary.status.available;
            let saved_seq = summary.saved_seq;
            let frame = Frame { batch: Batch::new(jar, records, 0, 0), running, available, saved_seq };
            let _ = self.outbox.try_send(wire::encode(&News::Frame(frame)));
        }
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
async fn answer_pings(broker: Broker, mut pings: Subscriber, room: Arc<Room>, pinged: Arc<AtomicU64>) {
    while let Some(ping) = pings.next().await {
        pinged.store(clock::unix_ms(), Ordering::Relaxed);
        room.mark_used();
        // A frame in answer to each ping mends a mirror that has missed the last one before a silence.
        room.try_errand(Box::new(Stage::relay_frame));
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
    stop: CancellationToken,
) {
    loop {
        tokio::select! {
            () = tokio::time::sleep(LEASE_CHECK) => {}
            Some(_) = doubts.next() => {}
            () = health.until_bad() => {
                // The owner's next save that succeeds makes it available again.
                room.try_errand(Box::new(|stage| stage.set_available(false)));
                tokio::time::sleep(PAUSE).await;
            }
        }
        if Lease::read(&store, room.id).await.is_ok_and(|lease| lease.holder() != Some(&me)) {
            return stop.cancel();
        }
    }
}

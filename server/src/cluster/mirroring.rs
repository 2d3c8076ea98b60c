//! A term as a jar's mirror: replay what the owner does, show it to this node's viewers, and forward their commands.

use std::iter;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use tokio::task::JoinSet;

use super::lease::Holder;
use super::watchdog::{self, CatchUp};
use super::wire::{self, Frame, News};
use super::{Cluster, PAUSE, forwarding};
use crate::jar::{Jar, Record, ReplayError};
use crate::journal::Journal;
use crate::metrics::METRICS;
use crate::room::{Stage, Work};
use crate::workers::in_place;

/// The most orders in one parcel, which keeps their answers within one message.
const PARCEL: usize = 256;

/// What a mirror has missed reaches the store within moments. It looks this many times, this far apart.
const LOOKS: u32 = 8;
const LOOK_GAP: Duration = Duration::from_millis(25);

impl Cluster {
    /// Follows an owner until the room closes or the owner's term ends. True if the owner is gone without a word.
    pub(super) async fn mirror(
        &self,
        stage: &mut Stage,
        owner: &Holder,
        catch_up: &Arc<CatchUp>,
    ) -> anyhow::Result<bool> {
        let room = stage.room.clone();
        let mut news = self.broker.client.subscribe(owner.news()).await?;
        let mut pinging = JoinSet::new();
        let mut forwarding = JoinSet::new();
        pinging.spawn(watchdog::watch(self.broker.clone(), self.health.clone(), owner.pings(), catch_up.clone()));
        stage.set_owner(false, Some(&owner.node));
        let mut ran = false;
        let is_gone = loop {
            stage.publish(std::mem::take(&mut ran));
            if !stage.is_available() {
                stage.refuse_waiting();
            }
            let taking = forwarding.is_empty();
            tokio::select! {
                () = room.closing.cancelled() => break false,
                () = self.health.until_bad() => anyhow::bail!("NATS is away"),
                _ = pinging.join_next() => break true,
                Some(_) = forwarding.join_next() => {}
                message = news.next() => match message.map(|message| wire::decode(&message.payload)) {
                    Some(Some(News::Frame(frame))) => ran = follow(stage, frame).await,
                    Some(None) => {}
                    Some(Some(News::Farewell)) | None => break false,
                },
                next = stage.next(taking) => match next {
                    Work::Request(first) if stage.is_available() => {
                        let waiting = iter::once(first).chain(iter::from_fn(|| stage.requests.try_recv().ok()));
                        forwarding.spawn(forwarding::send(self.broker.clone(), owner.orders(), waiting.take(PARCEL).collect()));
                    }
                    Work::Request(request) => request.refuse(),
                    Work::Chore(chore) => stage.attend(chore),
                },
            }
        };
        if !is_gone {
            // An owner that leaves in good order has answered, but the answer may be behind its farewell.
            let _ = stage.idle_during(tokio::time::timeout(PAUSE * 5, forwarding.join_next())).await;
        }
        Ok(is_gone)
    }
}

/// Brings the stage to the frame's moment. True if the jar ran a generation.
async fn follow(stage: &mut Stage, frame: Frame) -> bool {
    let before = stage.jar.moment();
    let records = &frame.batch.records;
    let is_far = frame.batch.head.generation.saturating_sub(before.generation) > 100;
    let heavy = stage.is_large() || is_far || records.iter().any(Record::replaces_cells);
    let mut applied = Vec::new();
    let outcome = in_place(heavy, || apply(&mut stage.jar, &frame, |record| applied.push(record)));
    applied.iter().for_each(|record| stage.note(record));
    if let Err(error) = outcome {
        let is_mismatch = stage.jar.moment() == frame.batch.head && stage.jar.checksum() != frame.batch.checksum;
        METRICS.resync(if is_mismatch { "mirror_mismatch" } else { "mirror_gap" });
        tracing::debug!(jar = stage.room.name, %error, "reading the jar from the store");
        let journal = stage.room.journal.clone();
        let Some(jar) = stage.idle_during(reread(&journal, &frame)).await else { return false };
        stage.replace(jar);
    }
    stage.set_available(frame.available);
    stage.set_saved(frame.saved_seq);
    let since = applied.last().map_or(before, |record| record.after());
    let now = stage.jar.moment();
    let generations = if now.seq == since.seq { now.generation.saturating_sub(since.generation) } else { 0 };
    if generations > 0 {
        stage.ran(generations, Instant::now());
    }
    generations > 0
}

/// Replays as much of a frame as the jar has not had yet, and checks the result.
fn apply<'a>(jar: &mut Jar, frame: &'a Frame, mut applied: impl FnMut(&'a Record)) -> Result<(), ReplayError> {
    if frame.batch.head < jar.moment() {
        return Ok(());
    }
    for record in &frame.batch.records {
        if record.before() >= jar.moment() {
            jar.replay(record)?;
            applied(record);
        }
    }
    frame.batch.finish(jar)?;
    if jar.is_running() == frame.running { Ok(()) } else { Err(ReplayError::new("the jar has stopped unnoticed")) }
}

/// The stored jar, once the frame follows on from it.
async fn reread(journal: &Journal, frame: &Frame) -> Option<Jar> {
    for _ in 0..LOOKS {
        let mut jar = journal.recover().await.ok()?.jar;
        if in_place(true, || apply(&mut jar, frame, drop)).is_ok() {
            return Some(jar);
        }
        tokio::time::sleep(LOOK_GAP).await;
    }
    None
}

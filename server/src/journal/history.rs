//! Bringing a jar back: as it last was, or at any moment that is still kept.

use std::time::{Duration, Instant};

use bytes::Bytes;
use lifejar_protocol::Moment;
use tokio_util::sync::CancellationToken;

use super::format::{self, Checkpoint};
use super::recorder::ReplayCost;
use super::{Journal, in_turn};
use crate::jar::{Jar, Past, stepped_cells};
use crate::shares::{REPLAYS, Turn};
use crate::store::{Position, StoreError, StoreResult};

/// A replay looks whether it is still wanted after stepping so many cells: some tens of milliseconds.
const SLICE: u64 = 1 << 29;

/// A jar at the end of its log.
pub struct Recovered {
    pub jar: Jar,
    pub end: Position,
    pub reserved: u64,
    pub(super) replay_cost: ReplayCost,
}

#[cfg(test)]
impl Recovered {
    /// Replay is timed by the real clock, which would keep a simulation from repeating itself.
    pub fn with_replay_time(mut self, time: Duration) -> Recovered {
        self.replay_cost.work = time;
        self
    }
}

/// A checkpoint and the batches after it, still as bytes.
struct Span {
    start: Position,
    checkpoint: Bytes,
    batches: Vec<(Position, Bytes)>,
}

impl Journal {
    /// The jar with everything that was made durable.
    pub async fn recover(&self) -> StoreResult<Recovered> {
        self.recover_in(&REPLAYS.servers_turn().await).await
    }

    /// The same, for someone who has asked.
    pub async fn recover_in(&self, turn: &Turn) -> StoreResult<Recovered> {
        let marks = self.store.marks(self.jar).await?;
        let newest = marks.last().ok_or_else(|| format::damaged("the jar has no checkpoint"))?;
        let span = self.span(newest.position, Position::MAX).await?;
        let span = span.ok_or_else(|| StoreError::Unavailable("the jar moved on while it was being read".into()))?;
        in_turn(turn, move || {
            let Checkpoint { mut reserved, jar } = format::decode_checkpoint(&span.checkpoint)?;
            let mut jar = Jar::from_image(jar)?;
            let mut end = span.start;
            let mut replay_cost = ReplayCost::default();
            let began = Instant::now();
            for (position, bytes) in span.batches {
                let batch = format::decode_batch(&bytes)?;
                batch.records.iter().try_for_each(|record| jar.replay(record))?;
                batch.finish(&mut jar)?;
                replay_cost.add(&batch);
                end = position;
                reserved = batch.reserved;
            }
            replay_cost.work = if replay_cost.is_none() { Duration::ZERO } else { began.elapsed() };
            Ok(Recovered { jar, end, reserved, replay_cost })
        })
        .await
    }

    /// The jar at `wanted`, if it was ever there and that is still kept.
    ///
    /// The log trails a running jar by up to a second, so `now` says how far the jar has come.
    pub async fn jar_at(&self, wanted: Moment, now: Moment, turn: &Turn) -> StoreResult<Option<Jar>> {
        let marks = self.store.marks(self.jar).await?;
        let later = marks.partition_point(|mark| mark.moment <= wanted);
        let Some(start) = later.checked_sub(1) else { return Ok(None) };
        let until = marks.get(later).map_or(Position::MAX, |mark| mark.position);
        let Some(span) = self.span(marks[start].position, until).await? else { return Ok(None) };
        let abandoned = turn.abandoned();
        in_turn(turn, move || {
            let mut jar = Jar::from_image(format::decode_checkpoint(&span.checkpoint)?.jar)?;
            let mut reached = jar.moment().max(if now.seq == wanted.seq { now } else { Moment::default() });
            'log: for (_, bytes) in span.batches {
                let batch = format::decode_batch(&bytes)?;
                for record in &batch.records {
                    if record.after() > wanted {
                        reached = record.before();
                        break 'log;
                    }
                    run_to(&mut jar, record.before(), &abandoned)?;
                    jar.replay(record)?;
                }
                reached = reached.max(batch.head);
            }
            if wanted > reached || wanted.seq != jar.moment().seq || wanted < jar.moment() {
                return Ok(None);
            }
            run_to(&mut jar, wanted, &abandoned).map(|()| Some(jar))
        })
        .await
    }

    /// The same, as much of it as a `restore` brings back.
    pub async fn past(&self, wanted: Moment, now: Moment) -> StoreResult<Option<Past>> {
        let turn = &REPLAYS.servers_turn().await;
        let Some(jar) = self.jar_at(wanted, now, turn).await? else { return Ok(None) };
        in_turn(turn, move || Ok(Some(Past::of(&jar)))).await
    }

    /// The checkpoint is read last: if it is still there, none of the batches had been forgotten.
    async fn span(&self, start: Position, until: Position) -> StoreResult<Option<Span>> {
        let batches = self.store.batches(self.jar, start, until).await?;
        let checkpoint = self.store.checkpoint(self.jar, start).await?;
        Ok(checkpoint.map(|checkpoint| Span { start, checkpoint, batches }))
    }
}

/// Runs a jar on in slices, and gives up once nobody waits for it.
fn run_to(jar: &mut Jar, moment: Moment, abandoned: &CancellationToken) -> StoreResult<()> {
    let slice = SLICE.div_ceil(stepped_cells(jar.shape()));
    while !abandoned.is_cancelled() {
        jar.run_to(Moment { generation: moment.generation.min(jar.moment().generation + slice), ..moment })?;
        if jar.moment() == moment {
            return Ok(());
        }
    }
    Err(StoreError::Unavailable("nobody waits for it any more".into()))
}

//! Bringing a jar back: as it last was, or at any moment that is still kept.

use std::time::{Duration, Instant};

use bytes::Bytes;
use lifejar_protocol::Moment;
use tokio_util::sync::CancellationToken;

use super::format::{self, Checkpoint};
use super::keeper::KeeperMoments;
use super::recorder::ReplayCost;
use super::{Journal, in_turn};
use crate::jar::{Jar, Past};
use crate::shares::{REPLAYS, Turn};
use crate::store::{Mark, Position, StoreError, StoreResult};

/// A replay looks whether it is still wanted after stepping so many cells: some tens of milliseconds.
const SLICE: u64 = 1 << 29;

/// A jar at the end of its log.
pub struct Recovered {
    pub jar: Jar,
    pub end: Position,
    pub reserved: u64,
    pub(super) keeper: KeeperMoments,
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

/// A sound checkpoint, and the batches after it, still as bytes.
pub(super) struct Span {
    start: Position,
    checkpoint: Checkpoint,
    batches: Vec<(Position, Bytes)>,
}

impl Span {
    /// Checks the cells after every batch.
    pub(super) fn replay(self) -> StoreResult<Recovered> {
        let Checkpoint { mut reserved, mut keeper, jar } = self.checkpoint;
        let mut jar = Jar::from_image(jar)?;
        let mut end = self.start;
        let mut replay_cost = ReplayCost::default();
        let began = Instant::now();
        for (position, bytes) in self.batches {
            let batch = format::decode_batch(&bytes)?;
            batch.records.iter().try_for_each(|record| jar.replay(record))?;
            batch.finish(&mut jar)?;
            replay_cost.add(&batch);
            end = position;
            reserved = batch.reserved;
            keeper = batch.keeper;
        }
        replay_cost.work = if replay_cost.is_none() { Duration::ZERO } else { began.elapsed() };
        Ok(Recovered { jar, end, reserved, keeper, replay_cost })
    }

    fn replay_to(self, wanted: Moment, now: Moment, abandoned: &CancellationToken) -> StoreResult<Option<Jar>> {
        let mut jar = Jar::from_image(self.checkpoint.jar)?;
        let mut reached = jar.moment().max(if now.seq == wanted.seq { now } else { Moment::default() });
        'log: for (_, bytes) in self.batches {
            let batch = format::decode_batch(&bytes)?;
            for record in &batch.records {
                if record.after() > wanted {
                    reached = record.before();
                    break 'log;
                }
                run_to(&mut jar, record.before(), abandoned)?;
                jar.replay(record)?;
            }
            reached = reached.max(batch.head);
        }
        if wanted > reached || wanted.seq != jar.moment().seq || wanted < jar.moment() {
            return Ok(None);
        }
        run_to(&mut jar, wanted, abandoned).map(|()| Some(jar))
    }
}

impl Journal {
    /// The jar with everything that was made durable.
    pub async fn recover(&self) -> StoreResult<Recovered> {
        self.recover_in(&REPLAYS.servers_turn().await).await
    }

    /// The same, for someone who has asked.
    pub async fn recover_in(&self, turn: &Turn) -> StoreResult<Recovered> {
        let marks = self.store.marks(self.jar).await?;
        let Some(newest) = marks.last().filter(|mark| !mark.is_gap()) else {
            return Err(self.report(StoreError::damaged("the jar has no checkpoint")));
        };
        let read = async {
            let span = self.span(&marks, Position::MAX, turn).await?;
            let has_fallen_back = span.start != newest.position;
            let mut recovered = in_turn(turn, move || span.replay()).await?;
            if recovered.jar.moment() < newest.moment && has_fallen_back {
                return Err(StoreError::damaged("the log ends before its newest checkpoint"));
            } else if has_fallen_back {
                recovered.replay_cost.make_due();
            }
            Ok(recovered)
        };
        let recovered = self.unless_pruned(newest.position, Position::MAX, read.await).await?;
        recovered.ok_or_else(|| StoreError::Unavailable("the jar moved on while it was being read".into()))
    }

    /// The jar at `wanted`, if it was ever there and that is still kept.
    ///
    /// The log trails a running jar by up to a second, so `now` says how far the jar has come.
    pub async fn jar_at(&self, wanted: Moment, now: Moment, turn: &Turn) -> StoreResult<Option<Jar>> {
        let marks = self.store.marks(self.jar).await?;
        // The moment of a gap is the last of the span before it.
        let Some(start) = marks.iter().rposition(|mark| !mark.is_gap() && mark.moment <= wanted) else {
            return Ok(None);
        };
        let end = marks.get(start + 1);
        if end.is_some_and(|end| end.moment < wanted) {
            return Ok(None);
        }
        let until = end.map_or(Position::MAX, |end| end.position);
        let read = async {
            let span = self.span(&marks[..=start], until, turn).await?;
            let abandoned = turn.abandoned();
            in_turn(turn, move || span.replay_to(wanted, now, &abandoned)).await
        };
        Ok(self.unless_pruned(marks[start].position, until, read.await).await?.flatten())
    }

    /// The same, as much of it as a `restore` brings back.
    pub async fn past(&self, wanted: Moment, now: Moment) -> StoreResult<Option<Past>> {
        let turn = &REPLAYS.servers_turn().await;
        let Some(jar) = self.jar_at(wanted, now, turn).await? else { return Ok(None) };
        in_turn(turn, move || Ok(Some(Past::of(&jar)))).await
    }

    /// From the last of the marks, or if its checkpoint is damaged, from the nearest before it that the log leads on from.
    pub(super) async fn span(&self, marks: &[Mark], until: Position, turn: &Turn) -> StoreResult<Span> {
        let mut damage = None;
        for mark in marks.iter().rev().take_while(|mark| !mark.is_gap()) {
            match self.read_checkpoint(mark, turn).await {
                Err(error @ StoreError::Damaged(_)) => damage = damage.or(Some((mark.position, error))),
                checkpoint => {
                    let checkpoint = checkpoint?;
                    let batches = self.store.batches(self.jar, mark.position, until).await?;
                    if batches.is_empty() {
                        self.check_place(mark, turn).await?;
                    }
                    if let Some((position, error)) = damage {
                        // It is reported, unless it was only pruned.
                        let _ = self.unless_pruned::<()>(position, until, Err(error)).await;
                    }
                    return Ok(Span { start: mark.position, checkpoint, batches });
                }
            }
        }
        Err(damage.map_or_else(|| StoreError::damaged("the jar has no checkpoint"), |(_, error)| error))
    }

    pub(super) async fn read_checkpoint(&self, mark: &Mark, turn: &Turn) -> StoreResult<Checkpoint> {
        let image = self.store.checkpoint(self.jar, mark.position).await?;
        let image = image.ok_or_else(|| StoreError::damaged("a checkpoint is missing"))?;
        in_turn(turn, move || format::decode_checkpoint(&image)).await
    }

    /// With no batch after it to prove it, a checkpoint's place in the log is checked against the batch at that place.
    async fn check_place(&self, mark: &Mark, turn: &Turn) -> StoreResult<()> {
        let Some(before) = mark.position.checked_sub(1) else { return Ok(()) };
        let last = self.store.batches(self.jar, before, mark.position).await?.pop();
        let (_, last) = last.ok_or_else(|| StoreError::damaged("the end of the log is missing"))?;
        // A damaged batch says nothing against the checkpoint.
        let head = in_turn(turn, move || Ok(format::decode_batch(&last).ok().map(|batch| batch.head))).await?;
        match head.is_none_or(|head| head == mark.moment) {
            true => Ok(()),
            false => Err(StoreError::damaged("a checkpoint is out of its place in the log")),
        }
    }
}

/// Runs a jar on in slices, and gives up once nobody waits for it.
fn run_to(jar: &mut Jar, moment: Moment, abandoned: &CancellationToken) -> StoreResult<()> {
    while !abandoned.is_cancelled() {
        let slice = SLICE.div_ceil(jar.stepped_cells());
        jar.run_to(Moment { generation: moment.generation.min(jar.moment().generation + slice), ..moment })?;
        if jar.moment() == moment {
            return Ok(());
        }
    }
    Err(StoreError::Unavailable("nobody waits for it any more".into()))
}

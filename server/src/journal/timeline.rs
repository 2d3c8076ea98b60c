//! Who did what and when, and how the population went.

use bytes::Bytes;
use lifejar_protocol::{Action, Event, Moment};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Batch, Journal, format, in_turn};
use crate::shares::Turn;
use crate::store::{Mark, Position, StoreResult};

/// Half of the samples cover the last few minutes closely, and half all that came before.
const MOST_SAMPLES: usize = 500;

/// One request reads no more of the log than this; `next_before` says where to go on.
const MOST_SPANS: usize = 24;
const MOST_BYTES: usize = 32 << 20;

/// Which events are wanted.
#[derive(Clone, Copy)]
pub struct TimelineQuery {
    pub before: u64,
    pub limit: usize,
    /// Whether to include every `toggle` and `set`, and not only those that can be undone.
    pub pokes: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Timeline {
    pub now: Moment,
    /// The oldest moment that can still be read. Not all the later ones can, once the history has been thinned.
    pub oldest: Moment,
    /// The jar as its keeper last made it. Null if that is not known or is no longer kept.
    pub keeper_left: Option<Moment>,
    /// Oldest first.
    pub events: Vec<Event>,
    /// Pass this as `before` for earlier events. Null when there are none.
    pub next_before: Option<u64>,
    /// Oldest first. Each is a moment that can be read.
    pub samples: Vec<Sample>,
}

#[derive(Clone, Copy, Serialize, ToSchema)]
pub struct Sample {
    seq: u64,
    generation: u64,
    /// Milliseconds since 1970.
    time: u64,
    population: u64,
}

impl Sample {
    fn new(Moment { seq, generation }: Moment, time: u64, population: u64) -> Sample {
        Sample { seq, generation, time, population }
    }

    fn of_mark(mark: &Mark) -> Sample {
        Sample::new(mark.moment, mark.time, mark.population)
    }
}

impl Journal {
    pub async fn timeline(&self, page: TimelineQuery, now: Moment, turn: &Turn) -> StoreResult<Timeline> {
        let marks = self.store.marks(self.jar).await?;
        let (events, next_before) = self.events(&marks, page, turn).await?;
        let (thinned, whole) = marks.split_at(marks.iter().rposition(Mark::is_gap).map_or(0, |gap| gap + 1));
        let early = &whole[..whole.len() - usize::from(whole.len() > 1)];
        let mut samples: Vec<_> = thinned.iter().chain(thin(early)).map(Sample::of_mark).collect();
        let mut keeper_left = None;
        if let Some(start) = early.last() {
            let read = async {
                let recent = self.store.batches(self.jar, start.position, Position::MAX).await?;
                decode(thin(&recent).cloned().collect(), turn).await
            };
            let recent = self.unless_pruned(start.position, Position::MAX, read.await).await?.unwrap_or_default();
            samples.extend(recent.iter().map(|batch| Sample::new(batch.head, batch.time, batch.population)));
            keeper_left = recent.last().and_then(|batch| batch.keeper.work);
        }
        samples.dedup_by_key(|sample| (sample.seq, sample.generation));
        let oldest = marks.iter().find(|mark| !mark.is_gap()).map_or(now, |mark| mark.moment);
        let keeper_left = keeper_left.filter(|&moment| moment >= oldest);
        Ok(Timeline { now, oldest, keeper_left, events, next_before, samples })
    }

    /// Goes back through the spans between checkpoints, skipping those in which the jar only ran.
    async fn events(&self, marks: &[Mark], page: TimelineQuery, turn: &Turn) -> StoreResult<(Vec<Event>, Option<u64>)> {
        let mut events = Vec::new();
        let mut spans = 0;
        let mut bytes = 0;
        let wanted = |event: &Event| match event.action {
            // Finds take no `seq` to page by, and have a list of their own.
            Action::Find => false,
            Action::Toggle | Action::Set if !page.pokes && event.undo.is_none() => false,
            _ => event.seq < page.before,
        };
        for (index, start) in marks.iter().enumerate().rev().filter(|(_, mark)| mark.moment.seq < page.before) {
            let end = marks.get(index + 1);
            // A jar that stops by itself runs no further, so the span after that one has a command, or is the last.
            let is_last_with_seq = marks.get(index + 2).is_none_or(|next| next.moment.seq != start.moment.seq);
            if start.is_gap() || end.is_some_and(|end| end.moment.seq == start.moment.seq) && !is_last_with_seq {
                continue;
            }
            let until = end.map_or(Position::MAX, |end| end.position);
            let read = async {
                let stored = self.store.batches(self.jar, start.position, until).await?;
                bytes += stored.iter().map(|(_, batch)| batch.len()).sum::<usize>();
                decode(stored, turn).await
            };
            let batches = self.unless_pruned(start.position, until, read.await).await?.unwrap_or_default();
            spans += 1;
            let found = batches.iter().flat_map(|batch| &batch.records).filter_map(|record| record.event());
            events.splice(..0, found.filter(wanted));
            if events.len() > page.limit {
                // Stopping by itself shares the `seq` of the command before it, and no page may part the two.
                let cut = events[events.len() - page.limit - 1].seq;
                let newest = events[events.len() - 1].seq;
                if cut < newest {
                    return Ok(after(cut, events));
                }
                if events[0].seq < newest {
                    return Ok(after(newest - 1, events));
                }
            }
            if index > 0 && (spans >= MOST_SPANS || bytes >= MOST_BYTES) && start.moment.seq + 1 < page.before {
                return Ok(after(start.moment.seq, events));
            }
        }
        Ok((events, None))
    }
}

/// A page of the events after a `seq`, and the `before` that gives the others.
fn after(seq: u64, mut events: Vec<Event>) -> (Vec<Event>, Option<u64>) {
    events.retain(|event| event.seq > seq);
    (events, Some(seq + 1))
}

async fn decode(stored: Vec<(Position, Bytes)>, turn: &Turn) -> StoreResult<Vec<Batch>> {
    in_turn(turn, move || stored.iter().map(|(_, bytes)| format::decode_batch(bytes)).collect()).await
}

/// At most half of [`MOST_SAMPLES`], evenly spread, with the first and the last.
fn thin<T>(all: &[T]) -> impl Iterator<Item = &T> {
    let count = all.len().min(MOST_SAMPLES / 2);
    (0..count).map(move |n| &all[n * (all.len() - 1) / (count - 1).max(1)])
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use super::*;
    use crate::jar::{Jar, Order, Sender};
    use crate::journal::{Recorder, Retention};
    use crate::shares::FILES;
    use crate::store::sqlite::SqliteStore;

    #[tokio::test]
    async fn spans_that_are_pruned_while_it_is_read_are_passed_over() {
        let store = Arc::new(SqliteStore::in_memory().unwrap());
        let journal = Journal::new(store, 1, "attic", Retention { age: Duration::MAX, bytes: u64::MAX });
        journal.begin(Jar::empty().unwrap(), 0).await.unwrap();
        let (mut jar, mut recorder) = Recorder::resume(journal.recover().await.unwrap(), 0);
        // The first batch only reserves `seq`s. Then each span has two commands, in a batch each.
        for seq in 0..=10 {
            if seq > 0 {
                recorder.record(jar.obey(Order::Stop, Sender::SERVER, 0).unwrap().0);
            }
            recorder.worked(Duration::from_secs(1));
            let commit = recorder.seal(&mut jar, 0, seq > 0 && seq % 2 == 0);
            let end = journal.append(&commit).await.unwrap();
            recorder.succeeded(&commit.batch, end);
            if let Some(checkpoint) = commit.checkpoint {
                journal.checkpoint(end, checkpoint).await.unwrap();
            }
        }
        let marks = journal.store.marks(1).await.unwrap();
        journal.store.forget(1, None, marks[1].position).await.unwrap();
        journal.store.forget(1, Some(marks[2]), marks[4].position).await.unwrap();
        let page = TimelineQuery { before: u64::MAX, limit: 100, pokes: true };
        let (events, _) = journal.events(&marks, page, &FILES.servers_turn().await).await.unwrap();
        assert_eq!(events.iter().map(|event| event.seq).collect::<Vec<_>>(), [3, 4, 9, 10]);
    }
}

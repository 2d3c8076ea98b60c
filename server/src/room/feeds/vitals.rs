//! Takes the jar's vital signs once a second, and reseeds or sows a stale jar that asks for it.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifejar_engine::analysis::{self, Effort};
use lifejar_protocol::{MAX_SEED, OnStale, Refusal, Reseed, ServerMessage, Vitals};

use crate::jar::Order;
use crate::room::Room;
use crate::shares::ANALYSIS;
use crate::task::Summary;

const BEAT: Duration = Duration::from_secs(1);
const HISTORY: usize = 120;

/// How long a jar is stale before it is revived. A reseed is announced for that time.
const NOTICE: Duration = Duration::from_secs(5);

/// The same for a jar that stopped by itself and was then drawn on but not started, which would else stand for ever.
const DRAWING_NOTICE: Duration = Duration::from_secs(60);

/// An examination is followed by this many times as long without one, so a large jar is examined less often.
const REST_FACTOR: u32 = 20;

pub async fn take_vitals(room: Arc<Room>) {
    let feeds = &room.feeds;
    let mut history = VecDeque::new();
    let mut posted = None;
    let mut signs = None::<Vitals>;
    let mut next_examination = Instant::now();
    let mut revive_at = None::<Instant>;
    let mut last_seq = 0;
    loop {
        let summary = room.summary();
        if summary.status.running || history.back() != Some(&summary.population) {
            history.push_back(summary.population);
            history.drain(..history.len().saturating_sub(HISTORY));
        }
        if feeds.vitals.has_readers() || may_revive(&summary) {
            let is_current =
                |signs: &Vitals| (signs.seq, signs.generation) == (summary.moment.seq, summary.moment.generation);
            if !signs.as_ref().is_some_and(is_current) && Instant::now() >= next_examination {
                let (found, took) = examine(&room).await.ok().unzip();
                signs = found;
                next_examination = Instant::now() + took.unwrap_or_default() * REST_FACTOR;
            }
        } else {
            signs = None;
            posted = None;
            *feeds.vitals.opening.lock() = None;
        }
        let is_stale = |signs: &Vitals| signs.stale && signs.seq == summary.moment.seq;
        let notice = match signs.as_ref().is_some_and(is_stale) {
            _ if !may_revive(&summary) => None,
            true => Some(NOTICE),
            false => (!summary.status.running).then_some(DRAWING_NOTICE),
        };
        // Each command puts the revival off, since someone is playing.
        let is_untouched = mem::replace(&mut last_seq, summary.moment.seq) == summary.moment.seq;
        let planned = revive_at.filter(|_| is_untouched);
        revive_at = notice.map(|notice| planned.into_iter().fold(Instant::now() + notice, Instant::min));
        if let Some(mut vitals) = signs.clone() {
            vitals.history = history.iter().copied().collect();
            let reseed_at = revive_at.filter(|_| summary.status.on_stale == OnStale::Reseed);
            vitals.reseed_in_ms = reseed_at.map(|at| at.saturating_duration_since(Instant::now()).as_millis() as u64);
            let message = ServerMessage::Vitals(vitals);
            if posted.as_ref() != Some(&message) {
                feeds.post(&feeds.vitals, &message, Some(&message));
                posted = Some(message);
            }
        }
        if summary.is_owner && revive_at.take_if(|at| *at <= Instant::now()).is_some() {
            revive(&room, &summary).await;
        }
        tokio::select! {
            () = tokio::time::sleep(BEAT) => {}
            () = feeds.vitals_wanted.notified(), if signs.is_none() => {}
        }
    }
}

/// A jar that someone has stopped is theirs to start again.
fn may_revive(Summary { status, .. }: &Summary) -> bool {
    matches!(status.on_stale, OnStale::Reseed | OnStale::Sow) && (status.running || status.rested)
}

async fn examine(room: &Room) -> Result<(Vitals, Duration), Refusal> {
    let turn = ANALYSIS.servers_turn().await;
    let began = Instant::now();
    let mut jar = room.copy().await?;
    let examine = move || {
        let moment = jar.moment();
        let mut vitals = Vitals::default();
        let found = analysis::vitals(jar.world(), moment.generation, &Effort::quick());
        vitals.seq = moment.seq;
        vitals.generation = moment.generation;
        vitals.population = jar.population();
        vitals.mood = found.mood;
        vitals.births = found.births;
        vitals.deaths = found.deaths;
        vitals.period = found.period;
        vitals.stale = found.stale;
        (vitals, began.elapsed())
    };
    turn.run(examine).await
}

async fn revive(room: &Room, Summary { status, .. }: &Summary) {
    let seed = rand::random_range(0..=MAX_SEED);
    let give = async |order| room.order(order).await?.get().await;
    if status.on_stale == OnStale::Sow {
        // A jar that is full of still life has no ground for it, and is tried again every few seconds.
        if let Err(refusal) = give(Order::Sow { seed }).await {
            tracing::debug!(jar = room.name, %refusal, "could not sow a stale jar");
        }
        return;
    }
    let mut outcome = give(Order::reseed(Reseed::default(), seed)).await;
    if outcome.is_ok() && !status.running {
        outcome = give(Order::Start).await;
    }
    match outcome {
        Ok(_) => tracing::info!(jar = room.name, "reseeded a stale jar"),
        Err(refusal) => tracing::warn!(jar = room.name, %refusal, "could not reseed a stale jar"),
    }
}

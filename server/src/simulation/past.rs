//! Reading a jar's history.

use lifejar_protocol::{Action, Moment};
use rand::prelude::*;

use super::coverage::count;
use super::disk::unless_unavailable;
use super::environment::Environment;
use super::ledger::state_at;
use super::model::Model;
use super::node::Node;
use crate::journal::TimelineQuery;
use crate::shares::FILES;

/// One that is kept, forgotten, lost, or was never reached.
pub fn some_moment(Environment { ledger, rng, .. }: &mut Environment) -> Moment {
    let reach = ledger.ever.len().min(*[3, 30, 300, 3000].choose(rng).unwrap());
    let mut moment = *ledger.ever.keys().nth_back(rng.random_range(0..reach)).unwrap();
    match rng.random_range(0..8) {
        0 => moment.seq += 1,
        1 => moment.generation += 1,
        2 => moment.generation = moment.generation.saturating_sub(1),
        _ => {}
    }
    moment
}

pub async fn read(node: &Node, env: &mut Environment) {
    if !node.is_writer(env) {
        return;
    }
    let now = node.task.jar().moment();
    let wanted = some_moment(env);
    let Some(found) = unless_unavailable(env.journal.jar_at(wanted, now, &FILES.servers_turn().await).await) else {
        return;
    };
    match (found, state_at(&node.path, wanted)) {
        (Some(jar), Some(expected)) => {
            expected.check_cells(&jar);
            count("moments read", true);
        }
        (Some(_), None) => panic!("{wanted:?} was lost or never reached, and yet it is found"),
        (None, Some(_)) if env.has_forgotten(wanted).await => {
            count(if wanted < env.oldest().await { "moments forgotten" } else { "moments thinned out" }, true);
        }
        (None, Some(_)) => {
            // In this case a room waits for the save, and asks again.
            let saved = node.summary.saved_seq;
            assert!(saved <= wanted.seq && saved < now.seq, "{wanted:?} is not found");
        }
        (None, None) => count("moments rightly not found", true),
    }
}

/// Reads a few pages of the timeline, which must tell of every durable event once, in order.
pub async fn page_through(node: &Node, env: &mut Environment) {
    let oldest = env.oldest().await;
    let mut page = TimelineQuery { before: u64::MAX, limit: env.rng.random_range(1..100), pokes: env.rng.random() };
    let mut told = Vec::new();
    let mut is_whole = false;
    for _ in 0..4 {
        let Some(timeline) =
            unless_unavailable(env.journal.timeline(page, node.task.jar().moment(), &FILES.servers_turn().await).await)
        else {
            return;
        };
        assert_eq!(timeline.oldest, oldest);
        let events = timeline.events.iter();
        told.splice(..0, events.map(|event| (Moment { seq: event.seq, generation: event.generation }, event.action)));
        let Some(before) = timeline.next_before else {
            is_whole = true;
            break;
        };
        page.before = before;
    }
    // What happened at the very edge of a gap may have been recorded on either side of it.
    let gaps = env.gaps().await;
    let is_kept = |moment: Moment| !gaps.iter().any(|&(after, before)| after <= Some(moment) && moment <= before);
    told.retain(|(moment, _)| is_kept(*moment));
    let kept = env.ledger.stored.iter().rev().filter(|state| is_kept(state.moment));
    let is_poke = |state: &Model| matches!(state.cause, Some(Action::Toggle | Action::Set)) && !state.is_mass_erase;
    let happened =
        kept.filter(|state| page.pokes || !is_poke(state)).filter_map(|state| Some((state.moment, state.cause?)));
    let mut expected: Vec<_> = happened.take(told.len() + usize::from(is_whole)).collect();
    expected.reverse();
    assert_eq!(told, expected, "in pages of {}", page.limit);
    count("timeline events", told.len());
}

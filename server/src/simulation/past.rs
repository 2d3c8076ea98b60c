//! Reading a jar's history, and bringing it back.

use lifejar_protocol::{Action, Moment};
use rand::prelude::*;

use super::disk::unless_unavailable;
use super::node::{JAR, Node};
use super::wishes::Wish;
use super::{Dice, count};
use crate::jar::{Cells, Jar, Order};
use crate::journal::TimelineQuery;
use crate::store::Store;

/// Asks for a moment that is kept, forgotten, lost, or was never reached.
pub async fn read(node: &Node, dice: &mut Dice) -> Option<Jar> {
    let ledger = &node.ledger;
    let now = node.jar.moment();
    let reach = ledger.ever.len().min(*[3, 30, 300, 3000].choose(dice).unwrap());
    let back = dice.random_range(0..reach);
    let mut wanted = *ledger.ever.keys().nth_back(back).unwrap();
    match dice.random_range(0..8) {
        0 => wanted.seq += 1,
        1 => wanted.generation += 1,
        2 => wanted.generation = wanted.generation.saturating_sub(1),
        _ => {}
    }
    let found = unless_unavailable(node.journal.jar_at(wanted, now).await)?;
    match (&found, ledger.at(wanted)) {
        (Some(jar), Some(expected)) => {
            expected.check_cells(jar);
            count("moments read", true);
        }
        (Some(_), None) => panic!("{wanted:?} was lost or never reached, and yet it is found"),
        (None, Some(_)) if wanted < oldest(node).await => count("moments forgotten", true),
        (None, Some(_)) => {
            // In this case a room waits for the save, and asks again.
            let saved = node.recorder.saved().seq;
            assert!(saved <= wanted.seq && saved < now.seq, "{wanted:?} is not found");
        }
        (None, None) => count("moments rightly not found", true),
    }
    found
}

pub async fn restore(node: &mut Node, dice: &mut Dice) {
    let Some(jar) = read(node, dice).await else { return };
    let order = Order::Restore { from: jar.moment(), shape: jar.shape(), cells: Cells::pack(&jar.cells()) };
    node.obey(Wish { past: node.ledger.at(jar.moment()).cloned(), ..Wish::keepers(order) }, dice);
}

/// Reads a few pages of the timeline, which must tell of every durable event once, in order.
pub async fn page_through(node: &Node, dice: &mut Dice) {
    let ledger = &node.ledger;
    let oldest = oldest(node).await;
    let mut page = TimelineQuery { before: u64::MAX, limit: dice.random_range(1..100), pokes: dice.random() };
    let mut told = Vec::new();
    let mut is_whole = false;
    for _ in 0..4 {
        let Some(timeline) = unless_unavailable(node.journal.timeline(page, node.jar.moment()).await) else { return };
        assert_eq!(timeline.oldest, oldest);
        let events = timeline.events.iter();
        told.splice(..0, events.map(|event| (Moment { seq: event.seq, generation: event.generation }, event.action)));
        let Some(before) = timeline.next_before else {
            is_whole = true;
            break;
        };
        page.before = before;
    }
    told.retain(|(moment, _)| *moment > oldest);
    let kept = ledger.path[..ledger.durable].iter().rev().take_while(|state| state.moment > oldest);
    let happened = kept.filter_map(|state| Some((state.moment, state.cause?)));
    let happened = happened.filter(|(_, action)| page.pokes || !matches!(action, Action::Toggle | Action::Set));
    let mut expected: Vec<_> = happened.take(told.len() + usize::from(is_whole)).collect();
    expected.reverse();
    assert_eq!(told, expected, "in pages of {}", page.limit);
    count("timeline events", told.len());
}

async fn oldest(node: &Node) -> Moment {
    node.disk.sound.marks(JAR).await.unwrap()[0].moment
}

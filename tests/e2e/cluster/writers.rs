//! Load for the tests of failures, and the judging of what became of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use lifejar_tests::{Server, Viewer, eventually};
use serde_json::{Value, json};
use tokio::task::JoinSet;

use super::insist;

/// The jar that they write in: large enough for every command to toggle a cell of its own.
pub const WIDE: &str = "--width 512 --height 512 --paused";

type Answers = Vec<((u32, u32), Value)>;

pub struct Writers {
    tasks: JoinSet<(Viewer, Answers)>,
    acknowledged: Arc<AtomicUsize>,
    done: Arc<AtomicBool>,
}

impl Writers {
    /// Clears the jar, and has one connection to each node toggle cells, four at a time.
    pub async fn start(nodes: &[&Server]) -> Writers {
        insist(&mut nodes[0].join("").await, json!({"type": "clear"})).await;
        let mut writers = Writers { tasks: JoinSet::new(), acknowledged: Arc::default(), done: Arc::default() };
        for (band, node) in (0..).zip(nodes) {
            let mut viewer = node.join("frames=packed").await;
            let (acknowledged, done) = (writers.acknowledged.clone(), writers.done.clone());
            writers.tasks.spawn(async move {
                let mut answers = Answers::new();
                let mut cells = (0..128).flat_map(|y| (0..512).map(move |x| (x, band * 128 + y)));
                while !done.load(SeqCst) && viewer.closed.is_none() {
                    let mut sent = Vec::new();
                    for (x, y) in cells.by_ref().take(4) {
                        sent.push(((x, y), viewer.post(json!({"type": "toggle", "x": x, "y": y})).await));
                    }
                    for (cell, id) in sent {
                        let answer = viewer.answer(id).await;
                        acknowledged.fetch_add(usize::from(answer["type"] == "ack"), SeqCst);
                        answers.push((cell, answer));
                    }
                    tokio::time::sleep(Duration::from_millis(5)).await;
                }
                (viewer, answers)
            });
        }
        writers.make_progress().await;
        writers
    }

    pub async fn make_progress(&self) {
        let goal = self.acknowledged.load(SeqCst) + 60;
        eventually("more commands to be acknowledged", async || (self.acknowledged.load(SeqCst) >= goal).then_some(()))
            .await;
    }

    /// Holds every answer against the jar's history as `witness` tells it. Returns how many connections are open.
    pub async fn judge(self, witness: &Server) -> usize {
        self.done.store(true, SeqCst);
        let results = self.tasks.join_all().await;
        let mut judge = witness.join("frames=packed").await;
        let last = insist(&mut judge, json!({"type": "stop"})).await["seq"].as_u64().unwrap();
        let applied = toggles(witness).await;
        assert_eq!(judge.cells(), applied.keys().copied().collect::<BTreeSet<_>>());
        let mut open = 0;
        for (mut viewer, answers) in results {
            for (cell, answer) in &answers {
                match (answer["type"].as_str(), answer["code"].as_str()) {
                    (Some("ack"), _) => assert_eq!(applied.get(cell).copied(), answer["seq"].as_u64(), "{cell:?}"),
                    (Some("error"), Some("unavailable")) => {
                        assert!(!applied.contains_key(cell), "{cell:?} was applied")
                    }
                    (None, _) | (_, Some("outcome_unknown")) => {}
                    _ => panic!("unexpected {answer}"),
                }
            }
            assert!(answers.iter().filter_map(|(_, answer)| answer["seq"].as_u64()).is_sorted(), "the order was lost");
            viewer.until("the last frame", |viewer| viewer.moment().0 >= last || viewer.closed.is_some()).await;
            if viewer.closed.is_none() {
                assert_eq!(viewer.cells(), judge.cells());
                open += 1;
            }
        }
        open
    }
}

/// The `seq` at which each cell was toggled, which must have been only once.
async fn toggles(node: &Server) -> BTreeMap<(u32, u32), u64> {
    let (mut applied, mut before) = (BTreeMap::new(), Some(u64::MAX));
    while let Some(seq) = before {
        let page = node.get(&format!("/api/jars/main/timeline?limit=1000&before={seq}")).await.expect(200);
        for event in page["events"].as_array().unwrap().iter().filter(|event| event["action"] == "toggle") {
            let (x, y) = event["detail"].as_str().unwrap().split_once(", ").unwrap();
            let earlier = applied.insert((x.parse().unwrap(), y.parse().unwrap()), event["seq"].as_u64().unwrap());
            assert_eq!(earlier, None, "{x}, {y} was toggled twice");
        }
        before = page["next_before"].as_u64();
    }
    applied
}

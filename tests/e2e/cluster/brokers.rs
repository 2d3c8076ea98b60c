//! Three brokers that keep a copy each.

use futures_util::future::join_all;
use lifejar_tests::{KEY, Launch, Nats, Server, eventually};
use serde_json::{Value, json};

use super::writers::{WIDE, Writers};
use crate::storage::thinning::{TIGHT, spoilt_art};

/// A node on each broker, all started at the same moment.
async fn start_nodes(trio: &[Nats], flags: &str) -> Vec<Server> {
    let start = async |(n, nats): (usize, &Nats)| {
        Launch::unlimited().start(&format!("--nats {} --nats-replicas 3 --node n{n} {flags}", nats.url())).await
    };
    join_all(trio.iter().enumerate().map(start)).await
}

async fn until_ready(nodes: &[Server]) {
    for node in nodes {
        eventually("every node to be ready", async || (node.get("/readyz").await.status == 200).then_some(())).await;
    }
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn nodes_start_together_and_one_broker_is_killed_and_restarted_under_load() {
    let mut trio = Nats::trio("").await;
    let nodes = start_nodes(&trio, WIDE).await;
    let writers = Writers::start(&[&nodes[0], &nodes[1], &nodes[2]]).await;
    nodes[0].create(json!({"name": "gone"})).await;
    nodes[1].call("DELETE /api/jars/gone", Some(KEY), Value::Null).await.expect(204);
    let first = Nats::leader(&trio, "LIFEJAR_JARS").await;
    trio[first].kill().await;
    writers.make_progress().await;
    until_ready(&nodes).await;
    trio[first].restart().await;
    Nats::leader(&trio, "LIFEJAR_JARS").await;
    writers.make_progress().await;
    assert_eq!(writers.judge(&nodes[2]).await, 3);

    // The copy that was recovered has all that the others have.
    eventually("the copies to agree", async || {
        let mut counts = Vec::new();
        for nats in &trio {
            counts.push(nats.report("jsz").await?["messages"].clone());
        }
        counts.iter().all(|count| *count == counts[0]).then_some(())
    })
    .await;
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn all_three_are_killed_and_restarted_after_history_was_thinned_and_a_jar_deleted() {
    let mut trio = Nats::trio("").await;
    let nodes = start_nodes(&trio, TIGHT).await;
    let (key, made, art) = spoilt_art(&nodes[0], &nodes[1]).await;
    nodes[2].create(json!({"name": "gone"})).await;
    nodes[2].call("DELETE /api/jars/gone", Some(KEY), Value::Null).await.expect(204);
    nodes[1].order("main", json!({"type": "step"})).await;
    let main = nodes[1].cells("main", None).await;
    join_all(trio.iter_mut().map(Nats::kill)).await;
    join_all(nodes.into_iter().map(Server::kill)).await;
    join_all(trio.iter_mut().map(Nats::restart)).await;

    let nodes = start_nodes(&trio, TIGHT).await;
    assert_eq!(nodes[0].cells("main", None).await, main);
    nodes[0].get("/api/jars/gone").await.expect(404);
    let restore = json!({"type": "restore", "seq": made.0, "generation": made.1});
    nodes[2].call("POST /api/jars/art/commands", Some(&key), restore).await.expect(200);
    assert_eq!(nodes[1].cells("art", None).await, Some(art));
    let checked = nodes[0].launch.check(&format!("--nats {}", trio[0].url())).await;
    assert_eq!(checked, (true, "jars read: 2; faults: 0\n".into()));
}

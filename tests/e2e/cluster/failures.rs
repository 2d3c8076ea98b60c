//! Nodes and brokers that die, freeze and come back.

use lifejar_tests::{GLIDER, Nats, eventually, signal};
use serde_json::json;

use super::writers::{WIDE, Writers};
use super::{SMALL, insist, owner_of};

#[tokio::test]
#[ignore = "needs nats-server"]
async fn two_owners_in_a_row_are_killed_under_load() {
    let nats = Nats::start("").await;
    let mut nodes = nats.nodes(3, WIDE).await;
    let writers = Writers::start(&[&nodes[0], &nodes[1], &nodes[2]]).await;
    assert_eq!(owner_of(&nodes[2], "main").await, "n0");
    nodes.remove(0).kill().await;
    writers.make_progress().await;
    let heir = usize::from(owner_of(&nodes[1], "main").await == "n2");
    nodes.remove(heir).kill().await;
    writers.make_progress().await;
    assert_eq!(writers.judge(&nodes[0]).await, 1);
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_frozen_owner_is_replaced_and_comes_back_as_a_mirror() {
    let nats = Nats::start("").await;
    let nodes = nats.nodes(3, WIDE).await;
    let writers = Writers::start(&[&nodes[0], &nodes[1], &nodes[2]]).await;
    signal(nodes[0].pid(), "STOP");
    writers.make_progress().await;
    let heir = owner_of(&nodes[1], "main").await;
    assert_ne!(heir, "n0");
    signal(nodes[0].pid(), "CONT");
    eventually("the old owner to learn", async || (owner_of(&nodes[0], "main").await == heir).then_some(())).await;
    writers.make_progress().await;
    assert_eq!(writers.judge(&nodes[0]).await, 3);
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_clean_shutdown_hands_over_a_running_jar_without_a_gap() {
    let nats = Nats::start("").await;
    let mut nodes = nats.nodes(2, SMALL).await;
    let mut viewer = nodes[1].join("frames=predicted").await;
    viewer.tell(json!({"type": "load", "pattern": GLIDER})).await;
    let started = viewer.tell(json!({"type": "start"})).await["seq"].as_u64().unwrap();
    assert!(nodes.remove(0).stop().await.success());
    let generation = viewer.moment().1;
    viewer.until("the jar to run on", |viewer| viewer.moment().1 > generation + 8).await;
    assert_eq!(insist(&mut viewer, json!({"type": "stop"})).await["seq"], started + 1);
    assert_eq!(owner_of(&nodes[0], "main").await, "n1");
    assert!(!nodes[0].log().contains("taking the jar over"), "the lease was not handed back");
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn while_the_broker_is_away_commands_are_refused_and_viewers_are_told() {
    let mut nats = Nats::start("").await;
    let nodes = nats.nodes(2, WIDE).await;
    let writers = Writers::start(&[&nodes[0], &nodes[1]]).await;
    let mut viewers = [nodes[0].join("frames=packed").await, nodes[1].join("frames=packed").await];
    nats.kill().await;
    for (viewer, node) in viewers.iter_mut().zip(&nodes) {
        viewer.until("a status that says so", |viewer| viewer.last("status")["available"] == false).await;
        assert_eq!(viewer.ask(json!({"type": "clear"})).await["code"], "unavailable");
        eventually("the node not to be ready", async || (node.get("/readyz").await.status == 503).then_some(())).await;
        assert_eq!(node.get("/healthz").await.status, 200);
        assert!(node.join("frames=packed").await.closed.is_none());
    }
    nats.restart().await;
    for (viewer, node) in viewers.iter_mut().zip(&nodes) {
        viewer.until("a status that says so", |viewer| viewer.last("status")["available"] == true).await;
        eventually("the node to be ready", async || (node.get("/readyz").await.status == 200).then_some(())).await;
    }
    writers.make_progress().await;
    assert_eq!(writers.judge(&nodes[1]).await, 2);
}

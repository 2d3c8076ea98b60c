//! With nothing going wrong, it makes no difference which node one talks to.

use lifejar_tests::{GLIDER, KEY, Nats, eventually};
use serde_json::{Value, json};

use super::{SMALL, owner_of};

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_mirror_shows_every_generation_that_the_owner_does() {
    let nats = Nats::start("").await;
    let nodes = nats.nodes(2, "--width 64 --height 64 --paused --seed 3 --rate 20").await;
    let (mut near, mut far) = (nodes[0].join("").await, nodes[1].join("frames=predicted").await);
    far.tell(json!({"type": "start"})).await;
    for n in 0..20 {
        let viewer = if n % 2 == 0 { &mut near } else { &mut far };
        let stamped = viewer.tell(json!({"type": "stamp", "pattern": GLIDER, "x": n, "y": 2 * n})).await;
        viewer.until("a generation", |viewer| viewer.moment().1 > stamped["generation"].as_u64().unwrap()).await;
    }
    near.reach(far.tell(json!({"type": "stop"})).await["seq"].as_u64().unwrap()).await;
    assert_eq!((near.moment(), near.cells()), (far.moment(), far.cells()));
    assert_eq!(far.all("snapshot").count(), 1);
    for (moment, cells) in far.moments.iter().step_by(5) {
        assert_eq!(nodes[1].cells("main", Some(*moment)).await.as_ref(), Some(cells));
    }
    assert_eq!(far.ask(json!({"type": "toggle", "x": 64, "y": 0})).await["code"], "out_of_bounds");
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_pattern_past_the_payload_limit_is_loaded_and_undone_through_a_mirror() {
    let nats = Nats::start("").await;
    let nodes = nats.nodes(2, "--width 3000 --height 3000 --paused --seed 1").await;
    let soup = nodes[0].get("/api/jars/main/pattern").await.body;
    assert!(soup.len() > 4 << 20);
    let cleared = nodes[1].order("main", json!({"type": "clear"})).await;
    nodes[1].http("PUT /api/jars/main/pattern", &[], soup.clone()).await.expect(200);
    let loaded = nodes[0].describe("main").await;
    let mirrored = async |seq: &Value| {
        eventually("the mirror", async || (nodes[1].describe("main").await["seq"] == *seq).then_some(())).await;
        assert!(nodes[1].get("/api/jars/main/pattern").await.body == soup);
    };
    mirrored(&loaded["seq"]).await;
    let restore = json!({"type": "restore", "seq": cleared["undo"]["seq"], "generation": 0});
    mirrored(&nodes[1].order("main", restore).await["seq"]).await;
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn jars_keys_and_policies_are_the_same_on_every_node() {
    let nats = Nats::start("").await;
    let nodes = nats.nodes(2, &format!("{SMALL} --sleep-after 1s")).await;
    let key = nodes[1].create(json!({"name": "fork", "policy": "watch", "from": {"jar": "main"}})).await;
    let (mut keeper, mut pupil) = (nodes[1].join("jar=fork").await, nodes[0].join("jar=fork").await);
    assert_eq!(owner_of(&nodes[0], "fork").await, "n1");
    assert_eq!(Some(pupil.cells()), nodes[0].cells("main", None).await);
    assert_eq!(pupil.ask(json!({"type": "clear"})).await["code"], "forbidden");
    keeper.tell(json!({"type": "auth", "key": key})).await;
    keeper.tell(json!({"type": "configure", "policy": "open"})).await;
    pupil.tell(json!({"type": "clear"})).await;

    nodes[1].call("PATCH /api/jars/fork", Some(&key), json!({"title": "Class 7b"})).await.expect(204);
    pupil.until("the new title", |pupil| pupil.last("status")["title"] == "Class 7b").await;
    let issued = nodes[0].call("POST /api/keys", Some(KEY), json!({"label": "a bot"})).await.expect(201);
    let limit = async || {
        nodes[1].call("GET /api/server", issued["key"].as_str(), Value::Null).await.expect(200)["limits"].clone()
    };
    eventually("the API key to count", async || (limit().await["max_cells"] == 1 << 28).then_some(())).await;

    // The owner keeps the jar awake for the viewers of its mirrors, and for nobody else.
    drop(keeper);
    pupil.tell(json!({"type": "toggle", "x": 1, "y": 2})).await;
    drop(pupil);
    for node in &nodes {
        let is_asleep = async || node.get("/api/jars").await.expect(200)["jars"][0]["asleep"] == true;
        eventually("the jar to sleep", async || is_asleep().await.then_some(())).await;
    }
    let (mut here, mut there) = (nodes[0].join("jar=fork").await, nodes[1].join("jar=fork").await);
    assert_eq!((owner_of(&nodes[1], "fork").await, there.cells()), (json!("n0"), [(1, 2)].into()));
    nodes[1].call("DELETE /api/jars/fork", Some(&key), Value::Null).await.expect(204);
    assert_eq!((here.until_closed().await, there.until_closed().await), (4004, 4004));
    assert_eq!(nodes[0].get("/api/jars/fork").await.status, 404);
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn visitors_on_different_nodes_see_each_other_and_share_a_keeper() {
    let nats = Nats::start("").await;
    let nodes = nats.nodes(2, SMALL).await;
    let mut keeper = nodes[0].join("name=Ada&feeds=presence,hands,log").await;
    let mut guest = nodes[1].join("name=Bo&device=tablet&feeds=log").await;
    guest.tell(json!({"type": "toggle", "x": 5, "y": 6})).await;
    let pokes = |viewer: &lifejar_tests::Viewer| viewer.all("hands").any(|hands| hands["pokes"][0]["name"] == "Bo");
    keeper.until("the other node's visitor", |keeper| keeper.last("presence")["count"] == 2 && pokes(keeper)).await;
    keeper.tell(json!({"type": "clear"})).await;
    guest.until("the other node's log", |guest| guest.last("log").to_string().contains("Ada")).await;

    keeper.tell(json!({"type": "auth", "key": KEY})).await;
    keeper.tell(json!({"type": "mute", "visitor": guest.last("welcome")["you"]["id"]})).await;
    assert_eq!(guest.ask(json!({"type": "start"})).await["code"], "forbidden");
    let is_muted = async || nodes[0].join("device=tablet").await.last("welcome")["you"]["muted"] == true;
    eventually("the mute to follow the device", async || is_muted().await.then_some(())).await;
    assert_eq!(keeper.ask(json!({"type": "remove", "visitor": 0})).await["code"], "not_found");
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn colours_signs_sketches_and_allowances_cross_between_nodes() {
    let nats = Nats::start("").await;
    let nodes = nats.nodes(2, &format!("{SMALL} --allowance 6")).await;
    let mut near = nodes[0].join("protocol=2&colour=1&feeds=hands,presence").await;
    let mut far = nodes[1].join("protocol=2&colour=2&device=one&frames=predicted").await;
    far.tell(json!({"type": "clear"})).await;
    let stamp = json!({"type": "stamp", "pattern": GLIDER, "x": 5, "y": 5});
    far.tell(stamp.clone()).await;
    far.reach(near.tell(json!({"type": "step", "count": 8})).await["seq"].as_u64().unwrap()).await;
    assert_eq!(far.colours().into_values().collect::<Vec<_>>(), [2; 5]);
    assert_eq!(near.colours(), far.colours());
    for node in &nodes {
        let mut again = node.join("device=one").await;
        assert!(again.last("welcome")["allowance_left"].as_u64() < Some(5));
        assert_eq!(again.ask(stamp.clone()).await["code"], "rate_limited");
    }

    far.tell(json!({"type": "sign", "sign": "look", "x": 1, "y": 2})).await;
    far.tell(json!({"type": "sketch", "cells": [[3, 4]]})).await;
    near.until("the sketch", |viewer| viewer.last("hands")["sketches"][0]["cells"] == json!([[3, 4]])).await;
    assert_eq!(near.all("hands").filter(|hands| hands["signs"][0]["colour"] == 2).count(), 1);
    near.until("both teams", |viewer| viewer.last("presence")["players"] == json!([0, 1, 1, 0, 0, 0, 0, 0, 0])).await;
}

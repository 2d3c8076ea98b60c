//! Whatever one address holds or asks for, others are served. How soon they are is for the `fairness` benchmark.

use futures_util::future::join_all;
use lifejar_tests::{GLIDER, Hog, KEY, Launch, Server, eventually};
use serde_json::json;

const MIB: f64 = (1 << 20) as f64;

/// A guest's share, the quarter by which what has grown may pass it, and room for what is being refused just now.
const MOST_HELD: f64 = 272.0 * MIB;

/// With time to spare, so that it is the share of memory that runs out.
async fn generous_server() -> Server {
    Launch::limited().start(&format!("{} --budget 100", Hog::FLAGS)).await
}

async fn held(server: &Server) -> f64 {
    server.metric("lifejar_held_bytes").await
}

async fn assert_others_are_served(server: &Server, jar: &str) {
    let held = held(server).await;
    assert!(held <= MOST_HELD, "{} MiB are held", held / MIB);
    let mut bystander = server.join(&format!("jar={jar}&frames=packed")).await;
    bystander.tell(json!({"type": "stamp", "pattern": GLIDER, "x": 0, "y": 0})).await;
    assert_eq!(server.get(&format!("/api/jars/{jar}/pattern")).await.status, 200);
}

async fn assert_all_is_given_back(server: &Server, hog: Hog<'_>) {
    drop(hog);
    eventually("the memory to be let go", async || (held(server).await < 16.0 * MIB).then_some(())).await;
}

#[tokio::test]
async fn unread_downloads_fill_their_own_share_and_the_refusal_names_it() {
    let server = generous_server().await;
    let hog = Hog::new(&server);
    hog.make_jar("full", json!({}), 1.0).await;
    let path = "/api/jars/full/pattern?format=life106";
    eventually("a refusal", async || (hog.leave_unread(path).await == 429).then_some(())).await;
    let refusal = hog.http(&format!("GET {path}"), "").await.expect(429);
    assert_eq!(refusal["cause"], json!({"type": "share_full", "bytes": 192 << 20}));

    assert_eq!(server.get(path).await.status, 200);
    assert_others_are_served(&server, "full").await;
    hog.join("").await.unwrap().tell(json!({"type": "toggle", "x": 0, "y": 0})).await;
    assert_all_is_given_back(&server, hog).await;
}

#[tokio::test]
async fn unread_views_fill_their_own_share() {
    let server = generous_server().await;
    let hog = Hog::new(&server);
    hog.make_jar("full", json!({}), 1.0).await;
    hog.leave_views_unread("full", 60).await;
    eventually("a full share", async || {
        let is_refused = hog.leave_views_unread("full", 1).await == [429];
        (is_refused || server.metric("lifejar_overloaded_viewers_total").await > 0.0).then_some(())
    })
    .await;
    assert_others_are_served(&server, "full").await;
    assert_all_is_given_back(&server, hog).await;
}

#[tokio::test]
async fn unfinished_uploads_and_messages_fill_their_own_share() {
    let server = generous_server().await;
    let hog = Hog::new(&server);
    for _ in 0..3 {
        hog.leave_upload_unfinished(40 << 20).await;
    }
    for _ in 0..150 {
        hog.leave_message_unfinished().await;
    }
    eventually("a full share", async || (server.metric("lifejar_overloaded_viewers_total").await > 0.0).then_some(()))
        .await;
    assert_others_are_served(&server, "main").await;
    assert_all_is_given_back(&server, hog).await;
}

#[tokio::test]
async fn a_short_file_for_a_vast_pattern_is_refused_before_it_is_unfolded() {
    let server = Launch::limited().start(Hog::FLAGS).await;
    let hog = Hog::new(&server);
    let mut viewer = hog.join("").await.unwrap();
    let refusal = viewer.ask(json!({"type": "stamp", "pattern": Hog::chequerboard(14), "x": 0, "y": 0})).await;
    assert_eq!(refusal["cause"]["type"], "jar_too_large");
    let refusal = hog.http("POST /api/convert", Hog::chequerboard(14)).await.expect(413);
    assert_eq!(refusal["cause"], json!({"type": "conversion_too_large", "mebibytes": 64}));
}

#[tokio::test]
async fn reads_of_the_past_wait_in_their_own_lane_and_end_with_their_caller() {
    let server = generous_server().await;
    let hog = Hog::new(&server);
    let moment = hog.shrunken_jar("once", 4096).await;
    let path = format!("/api/jars/once/moment?{moment}&view=0,0,128,128");
    for _ in 0..600 {
        hog.leave_waiting(&format!("GET {path}"), "").await;
    }
    let waiting = async || server.metric(r#"lifejar_queue_depth{queue="files"}"#).await;
    eventually("a long queue", async || (waiting().await > 300.0).then_some(())).await;
    assert_eq!(server.get(&path).await.status, 200);
    assert!(waiting().await > 100.0, "the other visitor has waited behind most of them");

    assert_all_is_given_back(&server, hog).await;
    eventually("the queue to empty", async || (waiting().await == 0.0).then_some(())).await;
}

#[tokio::test]
async fn work_is_billed_by_its_time_whatever_its_shape() {
    let server = Launch::limited().start(&format!("{} --budget 0.02", Hog::FLAGS)).await;
    let thin = json!({"name": "thin", "width": 1, "height": 16_384, "rule": "B1357/S02468"});
    server.call("POST /api/jars", Some(KEY), thin).await.expect(201);
    server.order_as_operator("thin", json!({"type": "reseed", "seed": 1})).await;
    for _ in 0..20 {
        server.order_as_operator("main", json!({"type": "set", "cells": vec![[0, 0]; 200], "alive": true})).await;
    }
    let hog = Hog::new(&server);
    // A jar is stepped in whole tiles, so this one takes 64 times as long as its cells would say.
    for (request, body) in [
        ("POST /api/jars/thin/commands", r#"{"type": "step", "count": 200}"#),
        ("GET /api/jars/main/timeline?limit=1000", ""),
    ] {
        let refusal =
            eventually(request, async || Some(hog.http(request, body).await).filter(|reply| reply.status != 200)).await;
        assert_eq!(refusal.expect(429)["cause"]["budget"], "work");
    }
}

#[tokio::test]
async fn shrinking_a_jar_or_patching_most_of_it_has_the_cooldown() {
    let server = Launch::limited().start("--paused").await;
    let shrink = |n: u32| json!({"type": "configure", "width": 127 - n});
    let patch = |_| json!({"type": "patch", "x": 0, "y": 0, "width": 100, "height": 100});
    for wipe in [shrink, patch] {
        let mut visitor = server.join("view=0,0,1,1").await;
        let mut answers = Vec::new();
        for n in 0..12 {
            answers.push(visitor.ask(wipe(n)).await);
        }
        assert!(answers[..5].iter().all(|answer| answer["type"] == "ack"));
        assert!(answers.iter().any(|answer| answer["cause"]["budget"] == "replacements"));
    }
}

#[tokio::test]
async fn jars_that_grow_at_once_stay_within_the_cap_on_cells() {
    let server = Server::start("--paused --width 8 --height 8 --max-cells 1100000").await;
    let names: Vec<_> = (0..8).map(|n| format!("jar{n}")).collect();
    let mut viewers = Vec::new();
    for name in &names {
        server.create(json!({"name": name, "width": 8, "height": 8})).await;
        viewers.push(server.join(&format!("jar={name}&view=0,0,1,1")).await);
    }
    let grow = json!({"type": "configure", "width": 1024, "height": 1024});
    let answers = join_all(viewers.iter_mut().map(|viewer| viewer.ask(grow.clone()))).await;
    assert_eq!(answers.iter().filter(|answer| answer["type"] == "ack").count(), 1, "{answers:?}");
}

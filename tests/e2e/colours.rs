//! Whose cells are whose: a visitor's colour, where it is kept, and the tally.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use lifejar_protocol::Replica;
use lifejar_tests::{GLIDER, KEY, Launch, Server, Viewer, pick};
use serde_json::{Value, json};

async fn empty_jar(launch: &Launch) -> Server {
    let server = launch.start("--width 64 --height 64 --paused").await;
    server.order("main", json!({"type": "clear"})).await;
    server
}

fn my_colour(viewer: &Viewer) -> u64 {
    viewer.last("welcome")["you"]["colour"].as_u64().unwrap()
}

#[tokio::test]
async fn a_visitor_gets_the_rarest_colour_and_may_pick_another() {
    let server = empty_jar(&Launch::unlimited()).await;
    let mut first = server.join("protocol=2&colour=2&feeds=presence").await;
    let mut others = Vec::new();
    for _ in 0..8 {
        others.push(server.join("").await);
    }
    assert_eq!(others.iter().map(my_colour).collect::<Vec<_>>(), [1, 3, 4, 5, 6, 7, 8, 1]);

    assert_eq!(first.tell(json!({"type": "colour", "colour": 8})).await["seq"], 1);
    let players = json!([0, 2, 0, 1, 1, 1, 1, 1, 2]);
    first.until("the teams", |viewer| viewer.last("presence")["players"] == players).await;
    assert_eq!(my_colour(&server.join("").await), 2);

    for colour in [json!(9), json!(-1), json!(1.5), json!("red"), Value::Null] {
        assert_eq!(first.ask(json!({"type": "colour", "colour": colour})).await["code"], "bad_message");
    }
    assert_eq!(Viewer::join(&server.address, "colour=9", &[]).await.err(), Some(400));
    let refusal = server.call("POST /api/jars/main/commands?colour=9", None, json!({"type": "stop"})).await;
    assert_eq!(refusal.expect(400)["code"], "bad_message");
}

#[tokio::test]
async fn edits_take_their_senders_colour_and_protocol_1_sees_none() {
    let server = empty_jar(&Launch::unlimited()).await;
    let mut viewer = server.join("protocol=2&colour=5").await;
    let mut old = server.join("colour=7").await;
    viewer.tell(json!({"type": "toggle", "x": 1, "y": 1})).await;
    old.tell(json!({"type": "set", "cells": [[1, 1], [2, 1]], "alive": true})).await;
    server.order("main", json!({"type": "toggle", "x": 3, "y": 1})).await;
    server
        .call("POST /api/jars/main/commands?colour=2", None, json!({"type": "toggle", "x": 4, "y": 1}))
        .await
        .expect(200);
    let patch = json!({"type": "patch", "x": 4, "y": 1, "width": 2, "height": 2, "pattern": "2o!"});
    old.reach(viewer.tell(patch).await["seq"].as_u64().unwrap()).await;
    assert_eq!(viewer.colours(), BTreeMap::from([((1, 1), 5), ((2, 1), 7), ((4, 1), 2), ((5, 1), 5)]));
    assert_eq!((old.cells(), old.colours().len()), (viewer.cells(), 0));
    assert_eq!(server.describe("main").await["tally"], json!([1, 0, 1, 0, 0, 2, 0, 1, 0]));
}

#[tokio::test]
async fn colours_outlast_a_crash_and_are_in_history_forks_and_overviews() {
    let launch = Launch::unlimited();
    let server = empty_jar(&launch).await;
    let mut viewer = server.join("protocol=2&frames=predicted").await;
    for (colour, x) in [(3, 20), (6, 30)] {
        viewer.tell(json!({"type": "colour", "colour": colour})).await;
        viewer.tell(json!({"type": "stamp", "pattern": "r-pentomino", "x": x, "y": 30})).await;
    }
    viewer.tell(json!({"type": "step", "count": 60})).await;
    let colours = viewer.colours();
    let (seq, generation) = viewer.moment();
    assert!([3, 6].iter().all(|colour| colours.values().any(|found| found == colour)));

    viewer.tell(json!({"type": "reseed"})).await;
    assert_eq!(viewer.colours().len(), 0);
    for (protocol, is_wild) in [(1, true), (2, false)] {
        let path = format!("/api/jars/main/moment?seq={seq}&generation={generation}&protocol={protocol}");
        let mut replica = Replica::new();
        replica.apply_binary(&server.get(&path).await.body).unwrap();
        assert_eq!(replica.colours().is_wild(), is_wild);
    }
    viewer.tell(json!({"type": "restore", "seq": seq, "generation": generation})).await;
    assert_eq!(viewer.colours(), colours);
    server.kill().await;

    let server = launch.start("").await;
    assert_eq!(server.join("protocol=2&frames=packed").await.colours(), colours);
    server.create(json!({"name": "fork", "from": {"jar": "main", "seq": seq, "generation": generation}})).await;
    let overview = server.get("/api/jars/fork/overview").await.expect(200);
    let blocks = BASE64_STANDARD.decode(overview["colours"].as_str().unwrap()).unwrap();
    assert!(colours.iter().all(|(&(x, y), &colour)| blocks[(y * 64 + x) as usize] == colour));
    assert_eq!(server.join("protocol=2&jar=fork").await.colours(), colours);
}

#[tokio::test]
async fn only_a_keeper_switches_colours_off_which_makes_every_cell_wild() {
    let launch = Launch::unlimited();
    let server = empty_jar(&launch).await;
    let mut viewer = server.join("protocol=2").await;
    viewer.tell(json!({"type": "stamp", "pattern": GLIDER, "x": 1, "y": 1})).await;
    let (seq, generation) = viewer.moment();
    assert_eq!(viewer.ask(json!({"type": "configure", "coloured": false})).await["code"], "forbidden");
    viewer.tell(json!({"type": "auth", "key": KEY})).await;
    for command in [
        json!({"type": "configure", "coloured": false}),
        json!({"type": "toggle", "x": 9, "y": 9}),
        json!({"type": "restore", "seq": seq, "generation": generation}),
    ] {
        viewer.tell(command).await;
        assert!(viewer.colours().is_empty() && viewer.cells().len() >= 5);
    }
    drop(viewer);
    server.stop().await;

    let server = launch.start("--coloured true --allowance 40").await;
    assert_eq!(pick(&server.describe("main").await, &["coloured", "allowance"]), json!([true, 40]));
    server.create(json!({"name": "plain", "coloured": false, "allowance": 7})).await;
    assert_eq!(pick(&server.describe("plain").await, &["coloured", "allowance"]), json!([false, 7]));
}

#[tokio::test]
async fn the_tally_follows_the_jar_and_the_log_tells_who_takes_the_lead() {
    let server = empty_jar(&Launch::unlimited()).await;
    let mut viewer = server.join("protocol=2&colour=4&feeds=tally,log").await;
    let mut old = server.join("feeds=log").await;
    viewer.until("a first tally", |viewer| viewer.last("tally")["tally"] == json!([0, 0, 0, 0, 0, 0, 0, 0, 0])).await;
    viewer.tell(json!({"type": "stamp", "pattern": "pulsar", "x": 9, "y": 9})).await;
    viewer.until("the tally", |viewer| viewer.last("tally")["tally"][4] == 48).await;
    viewer.until("the lead", |viewer| viewer.log().any(|event| event["action"] == "lead")).await;
    let told: Vec<_> = viewer.log().skip(1).map(|event| pick(event, &["action", "colour", "detail"])).collect();
    assert_eq!(told, [json!(["stamp", 4, "pulsar"]), json!(["lead", 4, null])]);

    viewer.tell(json!({"type": "stop"})).await;
    old.until("the stop", |viewer| viewer.log().any(|event| event["action"] == "stop")).await;
    assert_eq!(old.log().map(|event| event["action"].clone()).collect::<Vec<_>>(), ["clear", "stamp", "stop"]);
}

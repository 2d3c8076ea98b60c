//! Clients of protocol 1 beside players who use all that has come since.

use futures_util::future::join_all;
use lifejar_tests::{Cells, KEY, Server, Viewer, moment};
use serde_json::{Value, json};

use super::protocol1::StrictClient;
use super::protocol1::frames::Mirror;
use super::protocol1::messages::{self, ACK, EVENT, LISTED_JAR, STATUS, Schema};

/// Its right third is a view of its own, and small enough for the strict reader's naive stepping.
const JAR: &str = "--width 192 --height 48 --paused --on-still continue --rate 100";
const PART: &str = "view=128,0,64,48";
const ALLOWANCE: u64 = 200;

#[tokio::test]
async fn old_clients_can_read_a_game_that_uses_everything_new() {
    let server = Server::start(JAR).await;
    let mut clients = Vec::new();
    for frames in ["json", "packed", "predicted"] {
        clients.push(StrictClient::join(&server, &format!("frames={frames}")).await);
        clients.push(StrictClient::join(&server, &format!("protocol=1&frames={frames}&{PART}")).await);
    }
    let is_over = |client: &StrictClient| client.all("status").any(|status| status["title"] == "Over");
    let watching = join_all(clients.iter_mut().map(|client| client.until("the end of the game", is_over)));
    let (seq, _) = tokio::join!(play(&server), watching);

    // One who joins now gets a snapshot of coloured cells, and the log so far.
    clients.push(StrictClient::join(&server, "frames=json").await);
    clients.push(StrictClient::join(&server, &format!("frames=predicted&{PART}")).await);
    let whole = server.cells("main", None).await.unwrap();
    let part: Cells = whole.iter().copied().filter(|&(x, _)| x >= 128).collect();
    assert!(!part.is_empty() && part != whole);
    for (client, expected) in clients.iter_mut().zip([&whole, &part].into_iter().cycle()) {
        let has_every_feed =
            |client: &StrictClient| ["presence", "log", "vitals"].iter().all(|feed| client.all(feed).next().is_some());
        client
            .until("the last frame, and the feeds", |client| client.mirror.seq == seq && has_every_feed(client))
            .await;
        assert_eq!(&client.mirror.cells(), expected);
        let status = client.all("status").last().unwrap();
        assert_eq!((&status["on_stale"], &status["actual"]), (&json!("keep"), &json!({"on_stale": "sow"})));
    }
    assert!(clients[0].all("hands").next().is_some());
    assert!(clients[4].mirror.steps_run > 0, "colours should not keep protocol 1 from predicted frames");

    check_routes(&server, &whole).await;
    check_answers(&mut clients[0]).await;
}

/// Plays until every new thing has happened, and returns the last `seq`. The jar's title then becomes `Over`.
async fn play(server: &Server) -> u64 {
    let mut red = server.join("protocol=2&colour=1&frames=predicted&feeds=log,hands,tally").await;
    let mut blue = server.join("protocol=2&colour=2").await;
    red.tell(json!({"type": "auth", "key": KEY})).await;
    red.tell(json!({"type": "clear"})).await;
    red.tell(json!({"type": "configure", "coloured": true, "allowance": ALLOWANCE, "on_stale": "sow"})).await;

    red.tell(json!({"type": "stamp", "pattern": "toad", "x": 150, "y": 20})).await;
    blue.tell(json!({"type": "stamp", "pattern": "pulsar", "x": 20, "y": 20})).await;
    blue.tell(json!({"type": "colour", "colour": 5})).await;
    blue.tell(json!({"type": "patch", "x": 190, "y": 46, "width": 4, "height": 4, "pattern": "$b2o$b2o!"})).await;
    blue.tell(json!({"type": "sign", "sign": "look", "x": 150, "y": 20})).await;
    blue.tell(json!({"type": "sketch", "cells": [[1, 1], [2, 1]]})).await;
    red.until("the sign", |red| red.all("hands").any(|hands| hands["signs"].is_array())).await;
    red.tell(json!({"type": "start"})).await;
    for action in ["patch", "lead", "sow"] {
        until_logged(&mut red, action).await;
    }

    // Left alone, a row of ten becomes a pentadecathlon, which is a find.
    red.tell(json!({"type": "configure", "on_stale": "keep"})).await;
    red.tell(json!({"type": "stop"})).await;
    red.tell(json!({"type": "clear"})).await;
    red.tell(json!({"type": "stamp", "pattern": "10o!", "x": 150, "y": 20})).await;
    red.tell(json!({"type": "start"})).await;
    until_logged(&mut red, "find").await;
    red.tell(json!({"type": "stop"})).await;
    red.tell(json!({"type": "configure", "on_stale": "sow"})).await;

    let (seq, _) = moment(&red.tell(json!({"type": "stamp", "pattern": "block", "x": 2, "y": 2})).await);
    assert!(!red.replica.colours().is_wild());
    server.call("PATCH /api/jars/main", Some(KEY), json!({"title": "Over"})).await.expect(204);
    seq
}

async fn until_logged(player: &mut Viewer, action: &str) {
    let has_action = |log: &Value| log["entries"].as_array().unwrap().iter().any(|entry| entry["action"] == action);
    player.until(action, |player| player.all("log").any(has_action)).await;
}

async fn check_routes(server: &Server, cells: &Cells) {
    STATUS.check(&server.describe("main").await).unwrap();
    server.call("PATCH /api/jars/main", Some(KEY), json!({"listed": true})).await.expect(204);
    let sown = json!({"name": "sown", "on_stale": "sow", "listed": true});
    server.create(sown).await;
    STATUS.check(&server.describe("sown").await).unwrap();

    let listing = server.get("/api/jars").await.expect(200);
    assert_eq!(listing["jars"].as_array().unwrap().len(), 2);
    Schema::List(&LISTED_JAR).check(&listing["jars"]).unwrap();

    let timeline = server.get("/api/jars/main/timeline").await.expect(200);
    assert!(timeline["events"].as_array().unwrap().len() >= 8, "{timeline}");
    Schema::List(&EVENT).check(&timeline["events"]).unwrap();

    let mut mirror = Mirror::default();
    mirror.apply_binary(&server.get("/api/jars/main/moment").await.body).unwrap();
    assert_eq!(&mirror.cells(), cells);

    ACK.check(&server.order("sown", json!({"type": "patch", "x": 0, "y": 0, "width": 2, "height": 2})).await).unwrap();
}

/// An old client is bound by the allowance too, and must be able to read its refusals.
async fn check_answers(client: &mut StrictClient) {
    for cells in [ALLOWANCE + 1, ALLOWANCE, ALLOWANCE] {
        let cells: Vec<_> = (0..cells).map(|n| [n % 100, n / 100]).collect();
        client.send(json!({"type": "set", "cells": cells, "alive": true})).await;
    }
    client.until("the refusals", |client| client.all("error").count() == 2).await;
    assert_eq!(client.all("error").map(|error| &error["code"]).collect::<Vec<_>>(), ["too_large", "rate_limited"]);
    assert_eq!(client.all("ack").count(), 1);
}

/// The test above means something only if this holds.
#[tokio::test]
async fn the_strict_reader_refuses_what_protocol_2_sends() {
    let server = Server::start(&format!("{JAR} --on-stale sow")).await;
    let mut player = server.join("protocol=2&colour=3&feeds=log,tally").await;
    player.tell(json!({"type": "patch", "x": 0, "y": 0, "width": 2, "height": 2, "pattern": "block"})).await;
    until_logged(&mut player, "patch").await;
    player.until("the tally", |player| !player.last("tally").is_null()).await;
    for kind in ["welcome", "status", "log", "tally"] {
        assert!(player.all(kind).any(|message| messages::check(message).is_err()), "{kind}");
    }

    let binary = server.get("/api/jars/main/moment?protocol=2").await;
    assert_eq!(binary.status, 200);
    assert!(Mirror::default().apply_binary(&binary.body).is_err());
    let view = json!({"x": 0, "y": 0, "width": 1, "height": 1});
    let mut snapshot = json!({"type": "snapshot", "frame": 1, "seq": 0, "view": view, "cells": [[0, 0]]});
    Mirror::default().apply_json(&snapshot).unwrap();
    snapshot["colours"] = json!([]);
    assert!(Mirror::default().apply_json(&snapshot).is_err());
}

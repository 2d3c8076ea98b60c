//! Commands that wait for a generation.
//!
//! Each jar runs at one generation a second until the commands are known to be waiting, so no test races its jar.

use lifejar_tests::{Launch, Nats, Server, Viewer, eventually, moment};
use serde_json::{Value, json};

const SLOW: &str = "--width 32 --height 32 --pattern blinker --rate 1";

/// A connection that times commands, and another that watches it.
async fn pair(server: &Server) -> (Viewer, Viewer) {
    (server.join("").await, server.join("feeds=presence").await)
}

/// Sends commands, and returns their ids once the server has queued them. A new name shows at once, and comes after them.
async fn queue(sender: &mut Viewer, witness: &mut Viewer, commands: &[Value]) -> Vec<u64> {
    let mut ids = Vec::new();
    for command in commands {
        ids.push(sender.post(command.clone()).await);
    }
    let name = format!("queued {}", rand::random::<u32>());
    sender.post(json!({"type": "rename", "name": name})).await;
    witness.until("the new name", |witness| witness.last("presence").to_string().contains(&name)).await;
    ids
}

async fn land_on_their_generations(server: &Server) {
    let (mut bot, mut other) = pair(server).await;
    let at = bot.moment().1 + 45;
    let commands = [
        json!({"type": "stamp", "pattern": "block", "x": 1, "y": 1, "at": at}),
        json!({"type": "set", "cells": [[5, 1], [6, 1], [5, 2], [6, 2]], "alive": true, "at": at}),
        json!({"type": "toggle", "x": 30, "y": 30}),
        json!({"type": "patch", "x": 0, "y": 0, "width": 4, "height": 4, "at": at + 1}),
        json!({"type": "stop", "at": at + 9}),
    ];
    let ids = queue(&mut bot, &mut other, &commands).await;
    // At this rate the jar runs 17 generations at a time.
    let overtaking = moment(&other.tell(json!({"type": "configure", "rate": 1000})).await).0;
    for ((id, generation), seq) in ids.into_iter().zip([at, at, at, at + 1, at + 9]).zip(overtaking + 1..) {
        assert_eq!(moment(&bot.answer(id).await), (seq, generation));
    }
    bot.reach(overtaking + 5).await;
    assert_eq!((bot.moment().1, bot.cells().len()), (at + 9, 3 + 4));
    assert_eq!(server.cells("main", Some((overtaking + 2, at))).await.unwrap().len(), 3 + 4 + 4);
}

#[tokio::test]
async fn timed_commands_land_on_their_generations_and_hold_up_only_their_own_connection() {
    land_on_their_generations(&Launch::limited().start(SLOW).await).await;
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn timed_commands_land_through_a_mirror_and_hold_up_nobody_else_there() {
    let nats = Nats::start("").await;
    let nodes = nats.nodes(2, SLOW).await;
    let _keeps_it_on_the_first = nodes[0].join("").await;
    land_on_their_generations(&nodes[1]).await;
}

#[tokio::test]
async fn a_generation_that_will_not_come_is_too_late_and_later_commands_go_on() {
    let server = Server::start(SLOW).await;
    for upset in ["stop", "step", "clear", "reseed"] {
        let (mut bot, mut other) = pair(&server).await;
        let at = moment(&other.tell(json!({"type": "start"})).await).1 + 45;
        let timed = |at| json!({"type": "toggle", "x": 0, "y": 0, "at": at});
        let ids = queue(&mut bot, &mut other, &[timed(at), json!({"type": "start"}), timed(at + 1)]).await;
        let seq = moment(&other.tell(json!({"type": upset})).await).0;
        for (id, at) in [(ids[0], at), (ids[2], at + 1)] {
            let refusal = bot.answer(id).await;
            assert_eq!(refusal["code"], "too_late", "{upset}");
            assert_eq!(refusal["cause"], json!({"type": "generation_not_reached", "at": at}));
        }
        assert_eq!(bot.answer(ids[1]).await["seq"], seq + 1);
        other.tell(json!({"type": "load", "pattern": "blinker"})).await;
    }
}

#[tokio::test]
async fn a_stop_lets_in_the_edits_of_its_own_generation() {
    let server = Server::start(SLOW).await;
    let mut witness = server.join("feeds=presence").await;
    let at = witness.moment().1 + 45;
    let mut bots = Vec::new();
    for command in [json!({"type": "stop", "at": at}), json!({"type": "toggle", "x": 0, "y": 0, "at": at})] {
        let mut bot = server.join("").await;
        let id = queue(&mut bot, &mut witness, &[command]).await[0];
        bots.push((bot, id));
    }
    witness.tell(json!({"type": "configure", "rate": 1000})).await;
    for (bot, id) in &mut bots {
        assert_eq!(bot.answer(*id).await["generation"], at);
    }
}

#[tokio::test]
async fn the_past_and_the_far_future_are_refused_over_http_too() {
    let server = Server::start(&format!("{SLOW} --paused")).await;
    server.order("main", json!({"type": "step", "count": 7})).await;
    let ask = async |command| server.call("POST /api/jars/main/commands", None, command).await;
    let toggle = |at: u64| json!({"type": "toggle", "x": 0, "y": 0, "at": at});
    assert_eq!(ask(toggle(7)).await.expect(200)["generation"], 7);
    assert_eq!(
        ask(toggle(6)).await.expect(409)["cause"],
        json!({"type": "generation_passed", "at": 6, "generation": 7})
    );
    assert_eq!(ask(toggle(8)).await.expect(409)["code"], "too_late");
    assert_eq!(ask(json!({"type": "clear", "at": 7})).await.expect(400)["cause"]["field"], "at");
    server.order("main", json!({"type": "start"})).await;
    assert_eq!(ask(toggle(u64::MAX)).await.expect(413)["cause"]["type"], "too_far_ahead");
    assert_eq!(server.describe("main").await["seq"], 3);
}

#[tokio::test]
async fn a_slower_rate_or_a_shutdown_answers_what_waits() {
    let server = Server::start(SLOW).await;
    let (mut bot, mut other) = pair(&server).await;
    let stop = [json!({"type": "stop", "at": bot.moment().1 + 45})];
    let id = queue(&mut bot, &mut other, &stop).await[0];
    other.tell(json!({"type": "configure", "rate": 0.1})).await;
    assert_eq!(bot.answer(id).await["code"], "too_large");

    other.tell(json!({"type": "configure", "rate": 1})).await;
    let id = queue(&mut bot, &mut other, &stop).await[0];
    assert!(server.stop().await.success());
    assert_eq!(bot.answer(id).await["code"], "unavailable");
}

#[tokio::test]
async fn an_address_may_keep_only_a_few_heavy_commands_waiting_and_they_delay_none_of_its_others() {
    let server = Launch::limited().start("--width 256 --height 256 --pattern blinker --rate 1").await;
    let (mut bot, mut other) = pair(&server).await;
    let at = bot.moment().1 + 55;
    let heavy = json!({"type": "patch", "x": 0, "y": 0, "width": 200, "height": 1, "at": at});
    queue(&mut bot, &mut other, &vec![heavy.clone(); 8]).await;
    assert_eq!(other.ask(heavy).await["cause"]["type"], "too_many_waiting");
    other.tell(json!({"type": "reseed"})).await;
    let light = json!({"type": "stop", "at": 0});
    eventually("a free place", async || (other.ask(light.clone()).await["code"] != "rate_limited").then_some(())).await;
}

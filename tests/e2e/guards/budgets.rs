//! Budgets and caps: a flood is limited, and people are not.

use std::time::Duration;

use futures_util::future::join_all;
use lifejar_tests::{GLIDER, KEY, Launch, Server, Viewer, eventually, gzip};
use serde_json::{Value, json};

/// Sends a command many times without waiting, and returns the answers.
async fn burst(viewer: &mut Viewer, times: usize, command: Value) -> Vec<Value> {
    let (mut last, before) = (0, viewer.seen.len());
    for _ in 0..times {
        last = viewer.post(command.clone()).await;
    }
    viewer.answer(last).await;
    viewer.seen[before..].iter().filter(|message| message["id"].is_u64()).cloned().collect()
}

/// How many were accepted before the first refusal, which must be for their rate.
fn accepted(answers: &[Value]) -> usize {
    let refusal = answers.iter().find(|answer| answer["type"] == "error");
    assert!(refusal.is_none_or(|refusal| refusal["code"] == "rate_limited"), "{refusal:?}");
    answers.iter().take_while(|answer| answer["type"] == "ack").count()
}

async fn wait_as_told(refusal: &Value) {
    tokio::time::sleep(Duration::from_millis(refusal["retry_after_ms"].as_u64().unwrap())).await;
}

/// Repeats a request until it is refused for its rate.
async fn exhaust(server: &Server, request: &str, headers: &[(&str, &str)], body: &str) {
    for _ in 0..100 {
        let reply = server.http(request, headers, body).await;
        if reply.status == 429 {
            return assert!(reply.headers.contains_key("retry-after") && reply.expect(429)["retry_after_ms"].is_u64());
        }
    }
    panic!("{request} was never limited");
}

#[tokio::test]
async fn messages_cells_and_work_each_have_a_budget() {
    let server = Launch::limited().start("--width 1024 --height 1024 --paused --seed 1 --rule B1357/S02468").await;
    let patch: Vec<_> = (0..20_000).map(|n| (n % 1000, n / 1000)).collect();
    for (command, times, cause) in [
        (json!({"type": "toggle", "x": 0, "y": 0}), 1000, "messages"),
        (json!({"type": "step", "count": 2000}), 60, "work"),
        (json!({"type": "set", "cells": patch, "alive": false}), 15, "cells"),
    ] {
        let mut viewer = server.join("view=0,0,1,1").await;
        let answers = burst(&mut viewer, times, command.clone()).await;
        assert!((1..times).contains(&accepted(&answers)), "{cause}");
        let refusal = answers.iter().rfind(|answer| answer["type"] == "error").unwrap();
        assert!(refusal["message"].as_str().unwrap().contains(cause), "{refusal}");
    }
}

#[tokio::test]
async fn the_cooldown_allows_a_few_in_a_row_and_spares_keepers_step_and_speed() {
    let server = Launch::limited().start("--paused").await;
    let replacements = [
        json!({"type": "reseed"}),
        json!({"type": "clear"}),
        json!({"type": "load", "pattern": GLIDER}),
        json!({"type": "restore", "seq": 0, "generation": 0}),
    ];
    for command in replacements {
        let mut visitor = server.join("view=0,0,1,1").await;
        assert!((5..12).contains(&accepted(&burst(&mut visitor, 12, command.clone()).await)), "{command}");
        for free in [json!({"type": "step"}), json!({"type": "configure", "rate": 20})] {
            assert_eq!(accepted(&burst(&mut visitor, 30, free).await), 30);
        }
    }
    exhaust(&server, "PUT /api/jars/main/pattern", &[], GLIDER).await;

    let key = server.create(json!({"name": "attic"})).await;
    let mut keeper = server.join("jar=attic&frames=packed").await;
    keeper.tell(json!({"type": "auth", "key": key})).await;
    assert_eq!(accepted(&burst(&mut keeper, 100, json!({"type": "reseed"})).await), 100);
}

#[tokio::test]
async fn reconnecting_does_not_escape_the_cooldown() {
    let server = Launch::limited().start("--paused --width 8 --height 8").await;
    let mut viewers = join_all((0..20).map(|_| server.join(""))).await;
    let answers = join_all(viewers.iter_mut().map(|viewer| burst(viewer, 5, json!({"type": "reseed"})))).await;
    assert!((30..80).contains(&answers.iter().map(|answers| accepted(answers)).sum::<usize>()));
}

#[tokio::test]
async fn a_class_of_200_draws_while_one_of_them_floods() {
    let server = Launch::limited().start("--paused --width 512 --height 512 --pattern block").await;
    let mut pupils = join_all((0..200).map(|_| server.join("frames=packed"))).await;
    let mut flooder = server.join("frames=packed").await;

    let gun = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
    let drawing = pupils.iter_mut().zip(0..).map(async |(pupil, n)| {
        pupil.tell(json!({"type": "stamp", "pattern": gun, "x": n % 10 * 40, "y": n / 10 * 10})).await;
        assert_eq!(accepted(&burst(pupil, 10, json!({"type": "set", "cells": [[n, 300]], "alive": true})).await), 10);
    });
    let flood = burst(&mut flooder, 2000, json!({"type": "set", "cells": [[0, 0]], "alive": false}));
    assert!(accepted(&tokio::join!(flood, join_all(drawing)).0) < 2000);
    assert_eq!(server.describe("main").await["population"], 4 + 200 * 36 + 200);
}

#[tokio::test]
async fn a_load_that_costs_a_whole_budget_gets_through_after_the_wait_that_it_is_told() {
    let server = Launch::limited().start("--width 1024 --height 1024 --paused").await;
    let file = gzip(&server.get("/api/jars/main/pattern").await.body);
    let upload = async || server.http("PUT /api/jars/main/pattern", &[], file.clone()).await;
    upload().await.expect(200);
    let refusal = eventually("a refusal", async || Some(upload().await).filter(|reply| reply.status != 200)).await;
    wait_as_told(&refusal.expect(429)).await;
    upload().await.expect(200);
}

#[tokio::test]
async fn reading_a_large_jar_is_billed_by_the_time_that_it_takes() {
    let server = Launch::limited().start("--paused --width 2048 --height 2048 --seed 1 --budget 0.01").await;
    exhaust(&server, "GET /api/jars/main/pattern", &[], "").await;
}

#[tokio::test]
async fn the_operator_scales_budgets_and_a_key_has_more_to_spend() {
    let server = Launch::limited().start("--paused --budget 0.01").await;
    let (poke, bearer) = (json!({"type": "toggle", "x": 0, "y": 0}), format!("Bearer {KEY}"));
    assert!(accepted(&burst(&mut server.join("").await, 12, poke.clone()).await) < 12);
    let mut operator = Viewer::join(&server.address, "", &[("authorization", &bearer)]).await.unwrap();
    assert_eq!(accepted(&burst(&mut operator, 12, poke).await), 12);
}

#[tokio::test]
async fn identifying_is_billed_by_the_time_that_it_takes() {
    let server = Launch::limited().start("--paused --budget 0.01").await;
    let identify = async || server.http("POST /api/identify", &[], "o3b3o$3o2bo$bo!").await.status;
    let statuses = join_all((0..20).map(|_| identify())).await;
    assert!(statuses.contains(&200) && statuses.contains(&429), "{statuses:?}");
}

#[tokio::test]
async fn forwarded_addresses_count_only_from_a_named_proxy() {
    for (flags, is_believed) in [("--trust-proxy 127.0.0.1", true), ("--trust-proxy 192.0.2.1", false)] {
        let server = Launch::limited().start(&format!("--paused {flags}")).await;
        let (request, clear) = ("POST /api/jars/main/commands", r#"{"type": "clear"}"#);
        exhaust(&server, request, &[("x-forwarded-for", "2001:db8::1")], clear).await;
        let are_limited = async |addresses: [&str; 3]| {
            let asking =
                addresses.map(async |address| server.http(request, &[("x-forwarded-for", address)], clear).await);
            join_all(asking).await.iter().any(|reply| reply.status == 429)
        };
        assert!(are_limited(["2001:db8::2", "2001:db8::3", "2001:db8:1::1, 2001:db8::1"]).await);
        assert_eq!(are_limited(["2001:db8:1::1", "198.51.100.1", "198.51.100.2"]).await, !is_believed);
    }
}

#[tokio::test]
async fn connections_are_capped_in_all_and_for_each_address() {
    for (flags, status) in [
        ("--max-connections 3", 503),
        ("--max-connections-per-address 3", 429),
        ("--max-connections-per-address 3 --trust-proxy 127.0.0.0/8", 429),
    ] {
        let server = Launch::limited().start(&format!("--paused {flags}")).await;
        let mut viewers = join_all((0..3).map(|_| server.join(""))).await;
        assert_eq!(Viewer::join(&server.address, "", &[]).await.err(), Some(status), "{flags}");
        viewers[0].tell(json!({"type": "stop"})).await;
        viewers.pop();
        eventually("a free place", async || Viewer::join(&server.address, "", &[]).await.ok()).await;
    }
}

#[tokio::test]
async fn jars_and_cells_are_capped_even_for_those_who_race_and_without_rate_limits() {
    for flags in ["--max-jars 4", "--max-cells 400"] {
        let server = Server::start(&format!("--paused --width 10 --height 10 {flags}")).await;
        let create =
            |n| server.call("POST /api/jars", None, json!({"name": format!("j{n}"), "width": 10, "height": 10}));
        let mut statuses: Vec<_> = join_all((0..8).map(create)).await.iter().map(|reply| reply.status).collect();
        statuses.sort();
        assert_eq!(statuses, [201, 201, 201, 413, 413, 413, 413, 413], "{flags}");
        let grown = server.call("POST /api/jars/main/commands", None, json!({"type": "configure", "width": 11})).await;
        assert_eq!(grown.status == 413, flags.contains("cells"));
    }
}

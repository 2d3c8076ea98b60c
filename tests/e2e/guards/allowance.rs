//! A jar that rations its visitors' edits.

use lifejar_tests::{GLIDER, KEY, Server, pick};
use serde_json::{Value, json};

fn glider() -> Value {
    json!({"type": "stamp", "pattern": GLIDER, "x": 5, "y": 5})
}

/// One cell comes back in five seconds, so a slow machine may see a few more than were left.
#[track_caller]
fn assert_left(answer: &Value, cells: u64) {
    assert!((cells..cells + 3).contains(&answer["allowance_left"].as_u64().unwrap()), "{answer}");
}

#[tokio::test]
async fn each_edit_has_its_price_and_a_device_keeps_its_account() {
    let server = Server::start("--paused --allowance 12").await;
    let mut visitor = server.join("device=one").await;
    assert_eq!(visitor.last("welcome")["allowance_left"], 12);
    for too_large in [
        json!({"type": "set", "cells": vec![[0, 0]; 13], "alive": false}),
        json!({"type": "patch", "x": 0, "y": 0, "width": 4, "height": 4}),
    ] {
        assert_eq!(pick(&visitor.ask(too_large).await, &["code", "allowance_left"]), json!(["too_large", 12]));
    }
    assert_eq!(visitor.ask(json!({"type": "toggle", "x": 999, "y": 0})).await["code"], "out_of_bounds");
    assert_eq!(visitor.tell(json!({"type": "toggle", "x": 0, "y": 0})).await["allowance_left"], 11);
    assert_left(&visitor.tell(json!({"type": "patch", "x": 0, "y": 0, "width": 3, "height": 2})).await, 5);
    assert_left(&visitor.tell(glider()).await, 0);

    let mut again = server.join("device=one").await;
    assert_left(again.last("welcome"), 0);
    let refusal = again.ask(glider()).await;
    assert!(refusal["code"] == "rate_limited" && refusal["retry_after_ms"].as_u64() > Some(10_000), "{refusal}");
    again.tell(json!({"type": "step"})).await;
    assert_eq!(server.join("device=two").await.tell(glider()).await["allowance_left"], 7);
    assert_eq!(server.order("main", glider()).await["allowance_left"], 7);
    assert_left(&server.order("main", glider()).await, 2);
}

#[tokio::test]
async fn a_keeper_has_no_allowance_and_alone_may_set_one() {
    let server = Server::start("--paused --allowance 3").await;
    let mut viewer = server.join("").await;
    assert_eq!(viewer.ask(json!({"type": "configure", "allowance": 0})).await["code"], "forbidden");
    assert_eq!(server.order_as_operator("main", glider()).await["allowance_left"], Value::Null);
    server.order_as_operator("main", json!({"type": "configure", "allowance": 5})).await;
    assert_eq!(viewer.tell(glider()).await["allowance_left"], 0);
    viewer.tell(json!({"type": "auth", "key": KEY})).await;
    viewer.tell(glider()).await;
}

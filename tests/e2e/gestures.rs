//! Signs and sketches.

use lifejar_tests::{KEY, Launch, Server, Viewer, pick};
use serde_json::{Value, json};

fn signs(viewer: &Viewer) -> Vec<Value> {
    let signs = viewer.all("hands").filter_map(|hands| hands["signs"].as_array()).flatten();
    signs.map(|sign| pick(sign, &["name", "sign", "x", "y", "colour"])).collect()
}

fn sketch_count(viewer: &Viewer) -> usize {
    viewer.last("hands")["sketches"].as_array().map_or(0, Vec::len)
}

#[tokio::test]
async fn a_sign_reaches_everyone_once_and_a_flood_of_them_does_not() {
    let server = Launch::limited().start("--paused --policy watch").await;
    let mut watcher = server.join("protocol=2&feeds=hands").await;
    let mut ada = server.join("name=Ada&colour=2").await;
    for (message, code) in [
        (json!({"type": "sign", "sign": "boo", "x": 1, "y": 1}), "bad_message"),
        (json!({"type": "sign", "sign": "look", "x": 1, "y": 1, "text": "hello"}), "bad_message"),
        (json!({"type": "sign", "sign": "look", "x": 128, "y": 1}), "out_of_bounds"),
    ] {
        assert_eq!(ada.ask(message).await["code"], code);
    }
    let mut made = Vec::new();
    let refusal = loop {
        let answer = ada.ask(json!({"type": "sign", "sign": "help", "x": made.len(), "y": 7})).await;
        if answer["type"] == "error" {
            break answer;
        }
        made.push(json!(["Ada", "help", made.len(), 7, 2]));
    };
    assert!(refusal["code"] == "rate_limited" && refusal["retry_after_ms"].is_u64() && made.len() >= 3);
    ada.tell(json!({"type": "cursor", "x": 0, "y": 0})).await;
    watcher.until("the cursor after them", |viewer| viewer.last("hands")["cursors"][0]["name"] == "Ada").await;
    assert_eq!(signs(&watcher), made);
}

#[tokio::test]
async fn a_sketch_is_clipped_replaced_and_taken_away() {
    let server = Server::start("--paused").await;
    let mut watcher = server.join("protocol=2&feeds=hands").await;
    let mut ada = server.join("name=Ada&colour=6").await;
    let shown = |viewer: &Viewer| pick(&viewer.last("hands")["sketches"][0], &["colour", "cells", "alive", "outline"]);
    ada.tell(json!({"type": "sketch", "cells": [[1, 2], [500, 2]], "alive": false})).await;
    watcher.until("the stroke", |viewer| shown(viewer) == json!([6, [[1, 2]], false, null])).await;
    ada.tell(json!({"type": "sketch", "outline": {"x": 100, "y": 0, "width": 999, "height": 9}})).await;
    let clipped = json!({"x": 100, "y": 0, "width": 28, "height": 9});
    watcher.until("the ghost", |viewer| shown(viewer) == json!([6, [], true, clipped])).await;
    assert_eq!(sketch_count(&watcher), 1);
    assert_eq!(ada.ask(json!({"type": "sketch", "cells": vec![[0, 0]; 129]})).await["type"], "error");
    ada.tell(json!({"type": "sketch"})).await;
    watcher.until("it to go", |viewer| sketch_count(viewer) == 0).await;
}

#[tokio::test]
async fn a_crowds_sketches_are_sampled_and_a_muted_visitors_are_not_shown() {
    let server = Server::start("--paused").await;
    let mut keeper = server.join("protocol=2&feeds=hands").await;
    keeper.tell(json!({"type": "auth", "key": KEY})).await;
    let sketch = json!({"type": "sketch", "cells": [[1, 1]]});
    let mut rude = server.join("name=Rude").await;
    rude.tell(sketch.clone()).await;
    keeper.until("the sketch", |viewer| sketch_count(viewer) == 1).await;
    keeper.tell(json!({"type": "mute", "visitor": rude.last("welcome")["you"]["id"]})).await;
    rude.tell(sketch.clone()).await;
    assert_eq!(rude.ask(json!({"type": "sign", "sign": "look", "x": 1, "y": 1})).await["code"], "forbidden");

    let mut crowd = Vec::new();
    for _ in 0..12 {
        crowd.push(server.join("name=Polite").await);
    }
    for visitor in &mut crowd {
        visitor.tell(sketch.clone()).await;
    }
    keeper.tell(json!({"type": "sign", "sign": "nice", "x": 0, "y": 0})).await;
    keeper.until("the sign after them", |viewer| !signs(viewer).is_empty()).await;
    let makers = keeper.last("hands")["sketches"].as_array().unwrap().iter().map(|sketch| &sketch["name"]);
    assert_eq!(makers.collect::<Vec<_>>(), ["Polite"; 8]);
    drop(crowd);
    keeper.until("their sketches to go with them", |viewer| sketch_count(viewer) == 0).await;
}

//! The conversation on a WebSocket, word for word.

use futures_util::{SinkExt, StreamExt};
use lifejar_tests::{GLIDER, Server, Viewer, within};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

async fn next(socket: &mut WebSocketStream<MaybeTlsStream<TcpStream>>) -> Value {
    loop {
        if let Message::Text(text) = within("a message", socket.next()).await.unwrap().unwrap() {
            return serde_json::from_str(&text).unwrap();
        }
    }
}

#[tokio::test]
async fn a_conversation_from_welcome_to_a_poke() {
    let server = Server::start("").await;
    server.create(json!({"name": "attic", "width": 5, "height": 4})).await;
    let (mut socket, _) = connect_async(format!("{}/ws?jar=attic&name=Ada", server.url())).await.unwrap();

    let welcome = next(&mut socket).await;
    let id = welcome["you"]["id"].as_u64().unwrap();
    let you = json!({"id": id, "name": "Ada", "role": "visitor", "muted": false, "colour": 1});
    let epoch = &server.describe("attic").await["epoch"];
    assert_eq!(welcome, json!({"type": "welcome", "protocol": 1, "jar": "attic", "epoch": epoch, "you": you}));
    assert_eq!(
        next(&mut socket).await,
        json!({"type": "status", "running": false, "reason": "user", "rested": false, "rate": 10.0, "width": 5,
            "height": 4, "edge": "torus", "rule": "B3/S23", "policy": "open", "on_still": "stop", "on_stale": "keep",
            "title": null, "available": true, "coloured": true, "allowance": 0})
    );
    let snapshot = next(&mut socket).await;
    let frame = snapshot["frame"].as_u64().unwrap();
    assert_eq!(
        snapshot,
        json!({"type": "snapshot", "frame": frame, "seq": 0, "generation": 0, "population": 0,
            "view": {"x": 0, "y": 0, "width": 5, "height": 4}, "cells": []})
    );

    socket.send(r#"{"type":"toggle","id":"first","x":3,"y":2}"#.into()).await.unwrap();
    let mut answers = [next(&mut socket).await, next(&mut socket).await];
    answers.sort_by_key(|answer| answer["type"].to_string());
    assert_eq!(
        answers,
        [
            json!({"type": "ack", "id": "first", "seq": 1, "generation": 0}),
            json!({"type": "delta", "frame": frame + 1, "seq": 1, "generation": 0, "population": 1, "born": [[3, 2]],
                "died": []}),
        ]
    );

    socket.send(r#"{"type":"toggle","id":-2,"x":5,"y":0}"#.into()).await.unwrap();
    let message = "the cell 5, 0 is outside this 5×4 jar";
    let cause = json!({"type": "cell_outside", "x": 5, "y": 0, "width": 5, "height": 4});
    assert_eq!(
        next(&mut socket).await,
        json!({"type": "error", "id": -2, "code": "out_of_bounds", "message": message, "cause": cause})
    );
    socket.send("{not json".into()).await.unwrap();
    let error = next(&mut socket).await;
    assert_eq!((&error["code"], error.get("id")), (&json!("bad_message"), None));
}

#[tokio::test]
async fn a_bad_handshake_gets_its_status() {
    let server = Server::start("").await;
    for (query, status) in
        [("jar=nowhere", 404), ("protocol=3", 400), ("frames=smoke", 400), ("view=1,2", 400), ("jar=A%20B", 400)]
    {
        assert_eq!(Viewer::join(&server.address, query, &[]).await.err(), Some(status), "{query}");
    }
    assert_eq!(server.get("/ws").await.expect(400)["code"], "bad_message");
}

#[tokio::test]
async fn a_binary_or_oversized_message_closes_that_connection_alone() {
    let server = Server::start("--paused --width 8 --height 8").await;
    let mut bystander = server.join("").await;
    let padded = |length: usize| format!("{}{}", r#"{"type":"stop","id":0}"#, " ".repeat(length - 22));
    for (message, code) in [(Message::binary(vec![1]), 1003), (Message::text(padded((1 << 20) + 1)), 1009)] {
        let mut offender = server.join("").await;
        let _ = offender.socket.send(message).await;
        assert_eq!(offender.until_closed().await, code);
    }
    bystander.socket.send(padded(1 << 20).into()).await.unwrap();
    assert_eq!(bystander.answer(0).await["seq"], 1);
}

#[tokio::test]
async fn commands_sent_without_waiting_are_applied_and_answered_in_order() {
    let server = Server::start("--paused --width 16 --height 16").await;
    let mut viewer = server.join("").await;
    let mut last = 0;
    for round in 0..30 {
        viewer.post(json!({"type": "load", "pattern": GLIDER, "x": 0, "y": 0})).await;
        viewer.post(json!({"type": "toggle", "x": 99, "y": 0})).await;
        viewer.post(json!({"type": "step", "count": 4})).await;
        viewer.post(json!({"type": "clear"})).await;
        last = viewer.post(json!({"type": "restore", "seq": 4 * round + 2, "generation": 4})).await;
    }
    viewer.answer(last).await;
    assert_eq!(viewer.all("ack").map(|ack| ack["seq"].as_u64().unwrap()).collect::<Vec<_>>(), Vec::from_iter(1..=120));
    viewer.reach(120).await;
    assert_eq!(viewer.cells(), [(2, 1), (3, 2), (1, 3), (2, 3), (3, 3)].into());
}

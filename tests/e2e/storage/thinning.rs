//! A flood of drawing thins a jar's history, and cannot push out what its keeper made.

use lifejar_tests::{Cells, Launch, Server, moment};
use serde_json::{Value, json};

pub const TIGHT: &str = "--width 64 --height 64 --paused --history-bytes 1MiB";

/// Gives the jar `art` about `checkpoints` new checkpoints, while its timeline is read through `reader`.
pub async fn flood(server: &Server, reader: &Server, checkpoints: usize) {
    let mut vandal = server.join("jar=art&frames=packed").await;
    let cells: Vec<_> = (0..48_000).map(|n| [n % 8, n / 8 % 8]).collect();
    let draw = async {
        for _ in 0..3 * checkpoints {
            vandal.tell(json!({"type": "set", "cells": cells, "alive": true})).await;
        }
    };
    let read = async {
        loop {
            reader.get("/api/jars/art/timeline?limit=1000").await.expect(200);
        }
    };
    tokio::select! {
        () = draw => {},
        never = read => never,
    }
}

/// Makes the jar `art`, with its keeper's soup between two floods. Returns the key, and the soup's moment and cells.
pub async fn spoilt_art(server: &Server, reader: &Server) -> (String, (u64, u64), Cells) {
    let key = server.create(json!({"name": "art", "width": 64, "height": 64, "policy": "draw"})).await;
    flood(server, reader, 3).await;
    let made = moment(&as_keeper(server, &key, json!({"type": "reseed", "seed": 1})).await);
    let art = server.cells("art", None).await.unwrap();
    flood(server, reader, 4).await;
    (key, made, art)
}

async fn as_keeper(server: &Server, key: &str, command: Value) -> Value {
    server.call("POST /api/jars/art/commands", Some(key), command).await.expect(200)
}

#[tokio::test]
async fn the_keepers_work_outlasts_floods_a_crash_and_their_own_first_aid() {
    let launch = Launch::unlimited();
    let server = launch.start(TIGHT).await;
    let (key, made, art) = spoilt_art(&server, &server).await;
    as_keeper(&server, &key, json!({"type": "stop"})).await;
    server.kill().await;

    let server = launch.start(TIGHT).await;
    flood(&server, &server, 6).await;
    let timeline = server.get("/api/jars/art/timeline?pokes=false").await.expect(200);
    assert_eq!((moment(&timeline["keeper_left"]), moment(&timeline["events"][0])), (made, made));
    let mut readable = 0;
    for seq in 1..=21 {
        readable +=
            usize::from(server.get(&format!("/api/jars/art/moment?seq={seq}&generation=0")).await.status == 200);
    }
    assert!(readable < 21, "nothing was forgotten");
    assert_eq!(launch.check("").await, (true, "jars read: 2; faults: 0\n".into()));
    assert_eq!(server.cells("art", Some((0, 0))).await, Some(Cells::new()), "as it was a minute ago");
    as_keeper(&server, &key, json!({"type": "restore", "seq": made.0, "generation": made.1})).await;
    assert_eq!(server.cells("art", None).await, Some(art));
}

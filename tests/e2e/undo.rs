//! Edits that kill many cells can be taken back, and the log tells of each edit by its values.

use lifejar_tests::{Server, moment, pick};
use serde_json::{Value, json};

const FULL: &str = r#"{"type": "reseed", "ratio": 1}"#;

#[tokio::test]
async fn an_edit_that_kills_over_100_cells_or_over_half_has_an_undo() {
    let server = Server::start("--width 40 --height 30 --paused").await;
    let erase = |count: u32, times| {
        let cells: Vec<_> = (0..count).map(|n| (n % 40, n / 40)).collect();
        json!({"type": "set", "cells": cells.repeat(times), "alive": false})
    };
    let patch = |x, y, pattern| json!({"type": "patch", "x": x, "y": y, "width": 17, "height": 6, "pattern": pattern});
    let full: Value = serde_json::from_str(FULL).unwrap();
    let three = json!({"type": "load", "pattern": [[1, 1, 1]]});
    for (before, edit, has_undo) in [
        (&full, erase(100, 3), false),
        (&full, erase(101, 1), true),
        (&full, patch(0, 0, "2o!"), false),
        (&full, patch(0, 0, "o!"), true),
        (&full, patch(30, 27, "2o!"), false),
        (&full, patch(30, 27, "o!"), true),
        (&three, erase(1, 5), false),
        (&three, erase(2, 1), true),
        (&three, patch(0, 0, "$9o!"), true),
        (&three, patch(0, 0, "2o!"), false),
        (&json!({"type": "load", "pattern": [[1]]}), json!({"type": "toggle", "x": 0, "y": 0}), true),
        (&json!({"type": "clear"}), erase(500, 1), false),
    ] {
        let was = moment(&server.order("main", before.clone()).await);
        let ack = server.order("main", edit.clone()).await;
        assert_eq!(ack.get("undo").map(moment), has_undo.then_some(was), "{edit}");
    }
}

#[tokio::test]
async fn a_mass_erase_stays_in_sight_among_pokes_and_after_a_restart() {
    let server = Server::start("--width 20 --height 20 --paused").await;
    let mut eraser = server.join("").await;
    eraser.tell(serde_json::from_str(FULL).unwrap()).await;
    let cells = eraser.cells();
    let undo = eraser.tell(json!({"type": "set", "cells": cells, "alive": false})).await["undo"].clone();
    for x in 0..60 {
        eraser.tell(json!({"type": "set", "cells": [[x % 20, x / 20]], "alive": true})).await;
    }
    let in_the_log = async |server: &Server| {
        let mut reader = server.join("protocol=2&feeds=log").await;
        reader.until("the erasing", |reader| reader.log().any(|event| event["undo"] == undo)).await;
    };
    in_the_log(&server).await;

    let launch = server.launch.clone();
    server.kill().await;
    let server = launch.start("").await;
    in_the_log(&server).await;
    let timeline = server.get("/api/jars/main/timeline?pokes=false").await.expect(200);
    let last = timeline["events"].as_array().unwrap().last().unwrap();
    assert_eq!(pick(last, &["action", "undo"]), json!(["set", undo]));
    assert_eq!(server.cells("main", Some(moment(&undo))).await, Some(cells));
}

#[tokio::test]
async fn protocol_2_hears_of_every_edit_with_its_values_and_protocol_1_of_repeats_once() {
    let server = Server::start("--width 20 --height 20 --paused --seed 1").await;
    let (mut new, mut old) = (server.join("protocol=2&feeds=log").await, server.join("feeds=log").await);
    for command in [
        json!({"type": "set", "cells": [[1, 1], [2, 2]], "alive": true}),
        json!({"type": "set", "cells": [[1, 1]], "alive": false}),
        json!({"type": "patch", "x": 1, "y": 2, "width": 3, "height": 4}),
        json!({"type": "configure", "on_stale": "reseed", "width": 21, "rate": 10}),
    ] {
        new.tell(command).await;
    }
    for reader in [&mut new, &mut old] {
        reader.until("the last entry", |reader| reader.log().any(|event| event["action"] == "configure")).await;
    }
    assert_eq!(
        new.log().map(|event| event["values"].clone()).collect::<Value>(),
        json!([
            {"cells": 2, "alive": true},
            {"cells": 1, "alive": false},
            {"x": 1, "y": 2, "width": 3, "height": 4, "population": 0},
            {"size": {"width": 21, "height": 20}, "on_stale": "reseed"},
        ])
    );
    let details: Value = old.log().map(|event| event["detail"].clone()).collect();
    assert_eq!(details, json!(["2", "3×4", "size 21×20, on_stale reseed"]));
}

//! The HTTP routes that read, write and explain patterns.

use lifejar_protocol::Replica;
use lifejar_tests::{Cells, GLIDER, KEY, Launch, Server, gzip, pick};
use serde_json::json;

#[tokio::test]
async fn a_jar_describes_itself_and_takes_commands() {
    let server = Server::start("--width 20 --height 10 --rule 23/36 --rate 2.5 --paused").await;
    let _viewer = server.join("").await;
    server.order("main", json!({"type": "load", "pattern": GLIDER})).await;
    let ack = server.order("main", json!({"type": "step", "count": 3, "id": "x"})).await;
    assert_eq!(ack, json!({"type": "ack", "id": "x", "seq": 2, "generation": 3}));
    let jar = server.describe("main").await;
    assert_eq!(
        jar,
        json!({"name": "main", "title": null, "listed": true, "running": false, "reason": "user", "rested": false,
            "rate": 2.5, "width": 20, "height": 10, "edge": "torus", "rule": "B36/S23", "policy": "open",
            "on_still": "stop", "on_stale": "keep", "available": true, "epoch": jar["epoch"].as_str().unwrap(),
            "seq": 2, "generation": 3, "population": 5, "viewers": 1, "actual_rate": 0.0, "coloured": true,
            "allowance": 0, "max_cells": 1 << 20, "tally": [5, 0, 0, 0, 0, 0, 0, 0, 0]})
    );
    let as_notepad_saves_it = "\u{feff}{\"type\": \"stop\"}\r\n";
    server.http("POST /api/jars/main/commands", &[], as_notepad_saves_it).await.expect(200);
    assert_eq!(server.metric("lifejar_commands_total").await, 3.0);
    assert_eq!(server.get("/healthz").await.status, 200);
    assert_eq!(server.get("/readyz").await.status, 200);
}

#[tokio::test]
async fn every_error_is_json_with_a_fitting_status() {
    let server = Server::start("--paused").await;
    for (request, body, status, code) in [
        ("GET /nowhere", "", 404, "not_found"),
        ("GET /assets/../Cargo.toml", "", 404, "not_found"),
        ("GET /api/jars/nowhere", "", 404, "not_found"),
        ("GET /api/jars/No_Such", "", 400, "bad_message"),
        ("GET /api/jars/%ff", "", 400, "bad_message"),
        ("GET /api/jars/main/commands", "", 405, "bad_message"),
        ("GET /api/jars/main/pattern?format=bmp", "", 400, "bad_message"),
        ("GET /api/jars/main/pattern?seq=0", "", 400, "bad_message"),
        ("GET /api/jars/main/pattern?seq=9&generation=0", "", 404, "not_found"),
        ("GET /api/jars/main/overview?size=1", "", 400, "bad_message"),
        ("GET /api/jars/main/timeline?limit=0", "", 400, "bad_message"),
        ("POST /api/jars/main/commands", r#"{"type":"auth","key":"k"}"#, 400, "bad_message"),
        ("PUT /api/jars/main/pattern", "", 422, "bad_pattern"),
        ("PUT /api/jars/main/pattern", "200o!", 413, "too_large"),
        ("POST /api/identify", "what is this?", 422, "bad_pattern"),
        ("POST /api/jars", r#"["attic"]"#, 400, "bad_message"),
        ("POST /api/jars", r#"{"name":"attic","colour":"green"}"#, 400, "bad_message"),
        ("POST /api/jars", r#"{"name":"main"}"#, 409, "exists"),
    ] {
        let error = server.http(request, &[], body).await.expect(status);
        assert!(error["code"] == code && error["message"].is_string(), "{request}: {error}");
    }
}

#[tokio::test]
async fn an_export_loads_back_as_the_same_world() {
    let server = Server::start("--width 37 --height 21 --edge dead --rule B36/S23 --paused").await;
    server.create(json!({"name": "copy"})).await;
    server.order("main", json!({"type": "reseed", "size": 9, "seed": 3})).await;
    let cells = server.cells("main", None).await.unwrap();
    let export = async |format| server.get(&format!("/api/jars/main/pattern?format={format}")).await.body;

    server.http("PUT /api/jars/copy/pattern", &[], gzip(&export("rle").await)).await.expect(200);
    let shape = pick(&server.describe("copy").await, &["width", "height", "edge", "rule"]);
    assert_eq!((shape, server.cells("copy", None).await.unwrap()), (json!([37, 21, "dead", "B36/S23"]), cells.clone()));

    let from_corner = |cells: Cells| -> Cells {
        let (left, top) = cells.iter().fold((u32::MAX, u32::MAX), |(left, top), &(x, y)| (left.min(x), top.min(y)));
        cells.iter().map(|(x, y)| (x - left, y - top)).collect()
    };
    for format in ["cells", "life106", "json"] {
        server.order("copy", json!({"type": "clear"})).await;
        server.http("PUT /api/jars/copy/pattern", &[], export(format).await).await.expect(200);
        assert_eq!(from_corner(server.cells("copy", None).await.unwrap()), from_corner(cells.clone()), "{format}");
    }
}

#[tokio::test]
async fn a_vast_jar_is_exported_only_in_formats_that_suit_it() {
    let server = Server::start("--paused").await;
    server
        .call("POST /api/jars", Some(KEY), json!({"name": "vast", "width": 16_384, "height": 16_384}))
        .await
        .expect(201);
    server.order("vast", json!({"type": "toggle", "x": 16_383, "y": 16_383})).await;
    assert!(server.get("/api/jars/vast/pattern").await.text().contains(":T16384,16384"));
    assert_eq!(server.get("/api/jars/vast/pattern?format=json").await.expect(413)["code"], "too_large");
}

#[tokio::test]
async fn the_overview_and_a_binary_moment_show_the_cells() {
    let server = Server::start("--width 64 --height 4 --paused").await;
    server.order("main", json!({"type": "load", "pattern": "4o$4o$4o$5o!", "x": 0, "y": 0})).await;
    assert_eq!(
        server.get("/api/jars/main/overview?size=16").await.expect(200),
        json!({"seq": 1, "generation": 0, "width": 64, "height": 4, "scale": 4, "columns": 16, "rows": 1,
            "density": "/xAAAAAAAAAAAAAAAAAAAA==", "x": 0, "y": 0, "live_box": {"x": 0, "y": 0, "width": 5, "height": 4}})
    );
    let cells = server.cells("main", None).await.unwrap();
    server.order("main", json!({"type": "clear"})).await;
    let mut replica = Replica::default();
    replica.apply_binary(&server.get("/api/jars/main/moment?seq=1&generation=0").await.body).unwrap();
    assert_eq!(replica.live_cells().collect::<Cells>(), cells);
}

#[tokio::test]
async fn the_census_includes_every_acknowledged_command() {
    let server = Server::start("--width 100 --height 100 --paused").await;
    server.order("main", json!({"type": "load", "pattern": GLIDER})).await;
    for blocks in 1..=4 {
        // The first lies across both seams.
        let ack = server
            .order("main", json!({"type": "stamp", "pattern": "2o$2o!", "x": (89 + blocks * 10) % 100, "y": 99}))
            .await;
        let found = server.get("/api/jars/main/census").await.expect(200);
        assert_eq!(pick(&found, &["seq", "census"]), json!([ack["seq"], {"xq4_153": 1, "xs4_33": blocks}]));
    }
}

#[tokio::test]
async fn a_stranger_may_identify_convert_and_browse() {
    let server = Launch::limited().start("--paused").await;
    let library = server.get("/api/patterns").await.expect(200);
    let rabbits = library["patterns"].as_array().unwrap().iter().find(|entry| entry["slug"] == "rabbits").unwrap();
    let found = server.http("POST /api/identify", &[], rabbits["rle"].as_str().unwrap()).await.expect(200);
    assert_eq!(pick(&found, &["kind", "lifespan"]), json!(["settles", 17_331]));
    let found = server.http("POST /api/identify?rule=B/S", &[], GLIDER).await.expect(200);
    assert_eq!(found["kind"], "dies");

    let converted = server.http("POST /api/convert?format=json", &[], GLIDER).await.expect(200);
    let matrix: Vec<Vec<u8>> = serde_json::from_str(converted["text"].as_str().unwrap()).unwrap();
    assert_eq!(matrix, [[0, 1, 0], [0, 0, 1], [1, 1, 1]]);
}

#[tokio::test]
async fn the_page_is_served_for_every_jar_and_revalidates() {
    let server = Server::start("--paused").await;
    let page = server.get("/").await;
    assert!(page.status == 200 && page.text().contains("<script"));
    for (path, status) in [
        ("/j/main", 200),
        ("/j/nowhere", 404),
        ("/j/Main?lang=tr", 200),
        ("/j/main/", 200),
        ("/j/main).", 200),
        ("/j/Nowhere/", 404),
        ("/j/%C3%A7ay", 400),
        ("/j/main/more", 400),
    ] {
        let reply = server.get(path).await;
        assert_eq!(reply.status, status, "{path}");
        // Only the head tells of the jar.
        assert_eq!(reply.text().split_once("<body>").unwrap().1, page.text().split_once("<body>").unwrap().1);
    }
    let tag = page.headers["etag"].to_str().unwrap();
    for (known, status) in [(tag, 304), (&format!("\"old\", {tag}"), 304), ("*", 304), ("\"old\"", 200)] {
        assert_eq!(server.http("GET /", &[("if-none-match", known)], "").await.status, status, "{known}");
    }
}

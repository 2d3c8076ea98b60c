//! Rare objects that come about in a jar, and patterns that are given by name.

use lifejar_tests::{Launch, Server, moment, pick};
use serde_json::json;

#[tokio::test]
async fn a_rare_object_is_a_find_if_it_came_about_and_not_if_it_was_put_there() {
    let launch = Launch::unlimited();
    let server = launch.start("--paused --rate 60 --log debug").await;
    let mut viewer = server.join("protocol=2&colour=7&feeds=log").await;
    let loaded = viewer.tell(json!({"type": "load", "pattern": "figure eight", "x": 100, "y": 100})).await;
    server.until_logged(&format!(r#"looked for finds jar="main" seq={}"#, loaded["seq"])).await;
    viewer.tell(json!({"type": "start"})).await;
    for (pattern, x) in [("pulsar", 10), ("block", 30), ("10o!", 60)] {
        viewer.tell(json!({"type": "stamp", "pattern": pattern, "x": x, "y": 40})).await;
    }
    // The row of ten has become a pentadecathlon.
    viewer.until("a find", |viewer| viewer.log().any(|event| event["action"] == "find")).await;
    let event = viewer.log().find(|event| event["action"] == "find").unwrap().clone();
    let find = &event["find"];
    assert_eq!(pick(&event, &["detail", "colour", "actor"]), json!(["pentadecathlon", 7, null]));
    assert_eq!(pick(find, &["apgcode", "kind", "period"]), json!(["xp15_4r4z4r4", "oscillator", 15]));
    viewer.tell(json!({"type": "clear"})).await;
    server.kill().await;

    let server = launch.start("").await;
    assert_eq!(server.get("/api/jars/main/finds").await.expect(200), json!({"finds": [find]}));
    let [x, y, width, height] = ["x", "y", "width", "height"].map(|field| find[field].as_u64().unwrap() as u32);
    let mut cells = server.cells("main", Some(moment(find))).await.unwrap();
    cells.retain(|cell| (x..x + width).contains(&cell.0) && (y..y + height).contains(&cell.1));
    assert!(cells.len() >= 12 && (55..=62).contains(&x), "{find}");
}

#[tokio::test]
async fn a_pattern_may_be_a_name_from_the_library() {
    let server = Server::start("--paused").await;
    let mut viewer = server.join("").await;
    for (command, population) in [
        (json!({"type": "load", "pattern": "Gosper glider gun"}), 36),
        (json!({"type": "stamp", "pattern": " boat\n", "x": 1, "y": 1}), 41),
        (json!({"type": "patch", "pattern": "r-pentomino", "x": 9, "y": 9, "width": 3, "height": 3}), 46),
    ] {
        viewer.tell(command).await;
        assert_eq!(viewer.cells().len(), population);
    }
    let refusal = viewer.ask(json!({"type": "stamp", "pattern": "glidder", "x": 1, "y": 1})).await;
    assert_eq!(refusal["code"], "bad_pattern");
    assert!(refusal["message"].as_str().unwrap().starts_with("the library has no pattern called glidder"));
}

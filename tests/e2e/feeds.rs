//! Presence, hands, the log and vital signs, and the reseeding or sowing of a stale jar.

use lifejar_tests::{GLIDER, Launch, Server, Viewer, pick};
use serde_json::{Value, json};

fn entries(viewer: &Viewer) -> Vec<Value> {
    viewer.log().map(|entry| pick(entry, &["actor", "action"])).collect()
}

#[tokio::test]
async fn presence_and_hands_go_only_to_those_who_ask() {
    let server = Server::start("--paused").await;
    let mut watcher = server.join("name=Ada&feeds=presence,hands,weather").await;
    let mut poker = server.join("name=Bo&colour=4").await;
    let names = |viewer: &Viewer| -> Value {
        viewer.last("presence")["visitors"].as_array().into_iter().flatten().map(|one| one["name"].clone()).collect()
    };
    watcher.until("both names", |viewer| names(viewer) == json!(["Ada", "Bo"])).await;

    poker.tell(json!({"type": "rename", "name": "Cem"})).await;
    poker.tell(json!({"type": "cursor", "x": 1, "y": 2})).await;
    poker.tell(json!({"type": "toggle", "x": 3, "y": 4})).await;
    let hand = |x, y| json!([{"id": poker.last("welcome")["you"]["id"], "name": "Cem", "x": x, "y": y, "colour": 4}]);
    watcher.until("the poke", |viewer| viewer.last("hands")["pokes"] == hand(3, 4)).await;
    assert!(watcher.all("hands").any(|hands| hands["cursors"] == hand(1, 2)));

    poker.tell(json!({"type": "stop"})).await;
    assert!(["presence", "hands", "log", "vitals"].iter().all(|feed| poker.last(feed).is_null()));
    drop(poker);
    watcher.until("one to leave", |viewer| names(viewer) == json!(["Ada"])).await;
}

#[tokio::test]
async fn the_log_mentions_drawing_once_and_recalls_the_rest_after_a_restart() {
    let launch = Launch::unlimited();
    let server = launch.start("--paused").await;
    let mut ada = server.join("name=Ada&feeds=log").await;
    for x in 0..3 {
        ada.post(json!({"type": "toggle", "x": x, "y": 0})).await;
    }
    ada.tell(json!({"type": "clear"})).await;
    ada.tell(json!({"type": "start"})).await;
    let told = [json!(["Ada", "toggle"]), json!(["Ada", "clear"]), json!(["Ada", "start"]), json!([null, "extinct"])];
    ada.until("the log", |viewer| entries(viewer).last() == told.last()).await;
    assert_eq!(entries(&ada), told);
    drop(ada);
    server.stop().await;

    let server = launch.start("").await;
    let mut newcomer = server.join("feeds=log").await;
    newcomer.until("the log", |viewer| !entries(viewer).is_empty()).await;
    assert_eq!(entries(&newcomer), told[1..]);
    assert_eq!(newcomer.last("log")["entries"][0]["undo"], json!({"seq": 3, "generation": 0}));
}

#[tokio::test]
async fn vital_signs_follow_the_jar() {
    let server = Server::start("--paused --seed 1").await;
    let mut viewer = server.join("feeds=vitals").await;
    viewer.until("a mood", |viewer| viewer.last("vitals")["mood"] == "hatching").await;
    let soup = viewer.cells().len();

    viewer.tell(json!({"type": "load", "pattern": "3o!"})).await;
    viewer.until("the blinker", |viewer| viewer.last("vitals")["history"] == json!([soup, 3])).await;
    assert_eq!(
        *viewer.last("vitals"),
        json!({"type": "vitals", "seq": 1, "generation": 0, "population": 3, "mood": "dozing", "births": 2,
            "deaths": 2, "period": 2, "stale": true, "history": [soup, 3], "reseed_in_ms": null})
    );
}

#[tokio::test]
async fn a_stale_jar_announces_and_reseeds_unless_someone_stopped_it() {
    let server = Server::start("--on-stale reseed --pattern glider --paused").await;
    let reseeds = async |name: &str, pattern: &str| {
        server.create(json!({"name": name, "width": 64, "height": 64, "on_stale": "reseed"})).await;
        let mut viewer = server.join(&format!("jar={name}&feeds=vitals,log")).await;
        viewer.tell(json!({"type": "load", "pattern": pattern})).await;
        viewer.tell(json!({"type": "start"})).await;
        viewer.until("the notice", |viewer| viewer.last("vitals")["reseed_in_ms"].is_u64()).await;
        viewer.until("a soup to run", |viewer| viewer.moment().0 > 2 && viewer.moment().1 > 0).await;
        viewer.until("the log to tell", |viewer| entries(viewer).contains(&json!([null, "reseed"]))).await;
        assert!(viewer.cells().len() > 100);
    };
    tokio::join!(reseeds("extinct", "o!"), reseeds("still", "2o$2o!"), reseeds("circling", GLIDER));
    assert_eq!(pick(&server.describe("main").await, &["seq", "population"]), json!([0, 5]));
}

#[tokio::test]
async fn a_stale_jar_is_sown_on_empty_ground_and_runs_on() {
    let server = Server::start("--on-stale sow --paused --rate 0.1").await;
    let mut viewer = server.join("protocol=2&colour=3&feeds=log,vitals").await;
    let mut old = server.join("feeds=log").await;
    viewer.tell(json!({"type": "clear"})).await;
    viewer.tell(json!({"type": "stamp", "pattern": "block", "x": 60, "y": 60})).await;
    let block = viewer.colours();
    let started = viewer.tell(json!({"type": "start"})).await["seq"].as_u64().unwrap();
    viewer.reach(started + 1).await;
    assert_eq!(viewer.colours(), block, "what is sown is wild, and nothing is erased");
    assert!(viewer.cells().len() > block.len());
    assert_eq!(server.describe("main").await["running"], true);

    viewer.until("the log to tell", |viewer| entries(viewer).contains(&json!([null, "sow"]))).await;
    assert!(viewer.all("vitals").all(|vitals| vitals["reseed_in_ms"].is_null()));
    old.until("the stand-in", |viewer| entries(viewer).contains(&json!([null, "stamp"]))).await;
    assert_eq!(pick(old.last("status"), &["on_stale", "actual"]), json!(["keep", {"on_stale": "sow"}]));
}

//! Reading, restoring and forking the past, the timeline, and forgetting.

use std::fs;

use lifejar_tests::{GLIDER, Launch, Server, eventually, moment, pick};
use serde_json::{Value, json};

fn restore((seq, generation): (u64, u64)) -> Value {
    json!({"type": "restore", "seq": seq, "generation": generation})
}

#[tokio::test]
async fn every_frame_names_a_moment_that_can_be_read_after_a_crash() {
    let launch = Launch::unlimited();
    let server = launch.start("--width 48 --height 48 --seed 9 --rate 60").await;
    let mut viewer = server.join("").await;
    for turn in 0..12 {
        let command = match turn {
            4 => json!({"type": "reseed"}),
            8 => json!({"type": "configure", "width": 31, "edge": "dead", "rule": "B36/S23"}),
            _ => json!({"type": "stamp", "pattern": GLIDER, "x": turn * 2, "y": turn * 3}),
        };
        let after = moment(&viewer.tell(command).await);
        viewer.until("running", |viewer| viewer.moment() > after).await;
        assert_eq!(server.cells("main", Some(viewer.moment())).await, Some(viewer.cells()), "a moment not yet saved");
    }
    // Enough commands for a checkpoint, so that there are moments on both sides of one.
    let mut busy = server.join("").await;
    for _ in 0..2100 {
        busy.post(json!({"type": "start"})).await;
    }
    busy.tell(json!({"type": "step", "count": 5})).await;
    let (seq, generation) = busy.moment();
    server.kill().await;

    let server = launch.start("").await;
    for (&moment, cells) in viewer.moments.iter().chain(busy.moments.iter().rev().take(10)) {
        assert_eq!(server.cells("main", Some(moment)).await.as_ref(), Some(cells), "at {moment:?}");
    }
    for never in [(seq, generation - 1), (seq, generation + 1), (seq + 1, generation), (1, 1 << 60), (u64::MAX, 0)] {
        assert_eq!(server.cells("main", Some(never)).await, None, "{never:?}");
    }
}

#[tokio::test]
async fn anyone_can_undo_a_clear_and_undo_the_undoing() {
    let server = Server::start("--width 30 --height 20 --seed 2 --paused").await;
    let (mut vandal, mut mender) = (server.join("").await, server.join("").await);
    vandal.tell(json!({"type": "step", "count": 7})).await;
    let work = vandal.cells();
    let cleared = vandal.tell(json!({"type": "clear"})).await;
    vandal.tell(json!({"type": "configure", "width": 3, "edge": "dead", "rule": "B2/S", "rate": 99})).await;

    let undone = mender.tell(restore(moment(&cleared["undo"]))).await;
    assert_eq!((mender.cells(), mender.moment()), (work, (4, 7)));
    let shape = |status: &Value| pick(status, &["width", "edge", "rule", "rate", "running"]);
    assert_eq!(shape(mender.last("status")), json!([30, "torus", "B3/S23", 99.0, false]));
    mender.tell(restore(moment(&undone["undo"]))).await;
    assert_eq!((mender.cells(), shape(mender.last("status"))), ([].into(), json!([3, "dead", "B2/S", 99.0, false])));
}

#[tokio::test]
async fn a_fork_starts_from_a_moment_and_goes_its_own_way() {
    let server = Server::start("--width 30 --height 20 --rule B36/S23 --policy watch --paused").await;
    let (seq, generation) = moment(&server.order_as_operator("main", json!({"type": "step", "count": 7})).await);
    let then = server.cells("main", None).await;
    server.order_as_operator("main", json!({"type": "clear"})).await;

    server.create(json!({"name": "fork", "from": {"jar": "main", "seq": seq, "generation": generation}})).await;
    let fork = pick(&server.describe("fork").await, &["seq", "generation", "width", "rule", "policy", "running"]);
    assert_eq!((fork, server.cells("fork", None).await), (json!([0, 7, 30, "B36/S23", "open", false]), then));
    server.order("fork", json!({"type": "step"})).await;
    assert_eq!(server.describe("main").await["population"], 0);
    let from = json!({"jar": "main", "seq": 99, "generation": 0});
    server.call("POST /api/jars", None, json!({"name": "never", "from": from})).await.expect(404);
}

#[tokio::test]
async fn the_timeline_says_who_did_what_in_pages_that_miss_nothing() {
    let server = Server::start("--width 8 --height 8 --rate 1000 --paused").await;
    let mut ada = server.join("name=Ada").await;
    ada.tell(json!({"type": "load", "pattern": "#N Block\n2o$2o!"})).await;
    ada.tell(json!({"type": "start"})).await;
    ada.until("rest", |viewer| viewer.last("status")["reason"] == "still").await;
    ada.tell(json!({"type": "toggle", "x": 0, "y": 1})).await;
    server
        .call("POST /api/jars/main/commands?name=Bo", None, json!({"type": "configure", "rate": 5}))
        .await
        .expect(200);
    let all = [
        json!([1, "Ada", "load", "Block"]),
        json!([2, "Ada", "start", null]),
        json!([2, null, "still", null]),
        json!([3, "Ada", "toggle", "0, 1"]),
        json!([4, "Bo", "configure", "rate 5"]),
    ];
    let read = async |query: &str| server.get(&format!("/api/jars/main/timeline?{query}")).await.expect(200);
    let events = |page: &Value| -> Vec<Value> {
        let events = page["events"].as_array().unwrap().iter();
        events.map(|event| pick(event, &["seq", "actor", "action", "detail"])).collect()
    };
    for limit in 1..=5 {
        let (mut found, mut before) = (Vec::new(), Some(99));
        while let Some(seq) = before {
            let page = read(&format!("limit={limit}&before={seq}")).await;
            found.splice(..0, events(&page));
            before = page["next_before"].as_u64();
            assert!(before < Some(seq));
        }
        assert_eq!(found, all, "in pages of {limit}");
    }

    let timeline = read("pokes=false").await;
    assert_eq!((events(&timeline).len(), moment(&timeline["oldest"]), moment(&timeline["now"])), (4, (0, 0), (4, 0)));
    let samples = timeline["samples"].as_array().unwrap();
    assert!(samples.len() >= 4);
    for sample in samples {
        assert_eq!(sample["population"], server.cells("main", Some(moment(sample))).await.unwrap().len());
    }
}

#[tokio::test]
async fn retention_by_bytes_keeps_the_disk_flat() {
    let launch = Launch::unlimited();
    let mut sizes = Vec::new();
    for _ in 0..2 {
        let server = launch.start("--width 1024 --height 1024 --paused --history-bytes 3MiB").await;
        let mut last = moment(&server.describe("main").await);
        // Each stores the whole soup again: 13 MB in all.
        for _ in 0..100 {
            last = moment(&server.order("main", restore(last)).await);
        }
        let mut kept = Vec::new();
        for seq in (last.0 - 99..=last.0).step_by(9) {
            let reply = server.get(&format!("/api/jars/main/moment?seq={seq}&generation=0")).await;
            kept.push(reply.status != 404);
        }
        assert!(kept.ends_with(&[true; 2]) && kept.contains(&false), "{kept:?}");
        server.stop().await;
        sizes.push(fs::metadata(launch.folder().join("lifejar.db")).unwrap().len());
    }
    // Of 26 MB, there is what fits, the first span, and up to three for the last minute and a half.
    assert!(sizes[0] < 11 << 20 && sizes[1] < 11 << 20, "{sizes:?}");
}

#[tokio::test]
async fn retention_by_age_forgets_the_past_of_an_idle_jar_but_not_its_present() {
    let launch = Launch::unlimited();
    let server = launch.start("--width 1024 --height 1024 --paused --history-age 1s").await;
    for _ in 0..12 {
        server.order("main", restore(moment(&server.describe("main").await))).await;
    }
    let population = server.describe("main").await["population"].clone();
    let is_forgotten = async || server.get("/api/jars/main/moment?seq=0&generation=0").await.status == 404;
    eventually("forgetting", async || is_forgotten().await.then_some(())).await;
    server.kill().await;
    assert_eq!(launch.start("").await.describe("main").await["population"], population);
}

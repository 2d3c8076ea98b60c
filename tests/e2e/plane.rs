//! Jars with no edge in reach.

use lifejar_tests::{GLIDER, KEY, Launch, Nats, Server, Viewer, eventually, glider_at, moment, pick};
use serde_json::{Value, json};

pub const ORIGIN: u32 = 1_000_000_000;
const FAR: u32 = ORIGIN + 1_000_000;

fn stamp(x: u32, y: u32) -> Value {
    json!({"type": "stamp", "pattern": GLIDER, "x": x, "y": y})
}

async fn far_viewer(server: &Server, frames: &str) -> Viewer {
    server.join(&format!("protocol=2&colour=3&frames={frames}&view={FAR},{FAR},20,20")).await
}

async fn describe(server: &Server, jar: &str) -> Value {
    server.get(&format!("/api/jars/{jar}?protocol=2")).await.expect(200)
}

#[tokio::test]
async fn far_from_the_origin_every_encoding_history_a_fork_and_a_restart_keep_cells_and_colours() {
    let server = Server::start("--edge plane --pattern blinker --paused").await;
    let mut viewers = Vec::new();
    for frames in ["json", "packed", "predicted"] {
        viewers.push(far_viewer(&server, frames).await);
    }
    let stamped = moment(&viewers[0].tell(stamp(FAR, FAR)).await);
    let seq = moment(&viewers[0].tell(json!({"type": "step", "count": 4})).await).0;
    let is_moved = |viewer: &Viewer| {
        viewer.colours().into_iter().eq(glider_at(FAR + 1, FAR + 1).into_iter().map(|cell| (cell, 3)))
    };
    for viewer in &mut viewers {
        viewer.reach(seq).await;
        assert!(is_moved(viewer) && viewer.replica.stamp().population == 8);
    }
    assert_eq!(server.join("protocol=2").await.cells(), [ORIGIN - 1, ORIGIN, ORIGIN + 1].map(|x| (x, ORIGIN)).into());

    let launch = server.launch.clone();
    server.kill().await;
    let server = launch.start("").await;
    assert!(is_moved(&far_viewer(&server, "packed").await));
    server.create(json!({"name": "fork", "from": {"jar": "main", "seq": stamped.0, "generation": 0}})).await;
    assert_eq!(server.join(&format!("jar=fork&protocol=2&view={FAR},{FAR},9,9")).await.cells(), glider_at(FAR, FAR));
    assert_eq!(server.get("/api/jars/main/census").await.expect(200)["census"], json!({"xp2_7": 1, "xq4_153": 1}));
    assert!(server.stop().await.success());
    assert!(is_moved(&far_viewer(&launch.start("").await, "json").await));
}

#[tokio::test]
async fn files_count_from_the_origin_and_load_back_in_place() {
    let server = Launch::limited().start("--edge plane --paused").await;
    let mut viewer = far_viewer(&server, "json").await;
    viewer.tell(json!({"type": "load", "pattern": "x = 3, y = 1, rule = B36/S23:T9,9\n3o!"})).await;
    assert_eq!(pick(viewer.last("status"), &["edge", "rule"]), json!(["plane", "B36/S23"]));
    viewer.tell(stamp(FAR, FAR)).await;
    let export = server.get("/api/jars/main/pattern").await.text();
    assert!(export.starts_with("#CXRLE Pos=-1,0\n") && export.contains("rule = B36/S23\n"), "{export}");
    assert!(
        server
            .get("/api/jars/main/pattern?format=life106")
            .await
            .text()
            .contains("\n-1 0\n0 0\n1 0\n1000001 1000000\n")
    );
    assert_eq!(
        server.get("/api/jars/main/pattern?format=json").await.expect(413)["cause"]["type"],
        "too_large_to_spell"
    );

    viewer.tell(json!({"type": "clear"})).await;
    let loaded = server.http("PUT /api/jars/main/pattern", &[], export).await.expect(200);
    viewer.reach(moment(&loaded).0).await;
    assert_eq!(viewer.cells(), glider_at(FAR, FAR));
    let beyond = json!({"type": "load", "pattern": "#CXRLE Pos=999999999,0\nx = 3, y = 1\n3o!"});
    assert_eq!(viewer.ask(beyond).await["cause"]["type"], "plane_rim_reached");
}

#[tokio::test]
async fn the_overview_finds_the_life_or_shows_any_view() {
    let server = Server::start("--edge plane --pattern block --paused").await;
    server.order("main", stamp(FAR, ORIGIN)).await;
    let all = server.get("/api/jars/main/overview?size=16").await.expect(200);
    assert_eq!(all["live_box"], json!({"x": ORIGIN - 1, "y": ORIGIN - 1, "width": 1_000_004, "height": 4}));
    assert!(all["x"].as_u64() < Some(ORIGIN.into()) && all["columns"].as_u64() <= Some(16));
    let part = server.get(&format!("/api/jars/main/overview?size=16&view={FAR},{ORIGIN},3,3")).await.expect(200);
    assert_eq!(pick(&part, &["width", "scale", "columns"]), json!([128, 8, 16]));
    assert!(server.get("/api/jars/main/picture.png").await.body.starts_with(b"\x89PNG"));
    let whole = server.get("/api/jars/main/overview?size=16&view=0,0,2000000000,2000000000").await.expect(200);
    assert_eq!(whole["scale"], 1 << 27);
    assert_eq!(
        Viewer::join(&server.address, "protocol=2&frames=packed&view=0,0,1000000,1", &[]).await.err(),
        Some(413)
    );
}

#[tokio::test]
async fn only_a_keeper_makes_or_unmakes_a_plane_and_protocol_1_is_told() {
    let server = Server::start("--width 20 --height 20 --pattern block --paused").await;
    let (mut old, mut visitor) = (server.join("").await, server.join("protocol=2").await);
    let endless = json!({"type": "configure", "edge": "plane"});
    assert_eq!(visitor.ask(endless.clone()).await["cause"]["type"], "keeper_sets_plane");
    let made = server.order_as_operator("main", endless).await;
    assert_eq!(old.until_closed().await, 4002);
    assert_eq!(Viewer::join(&server.address, "", &[]).await.err(), Some(400));
    assert_eq!(server.get("/api/jars/main/moment").await.expect(400)["cause"]["type"], "needs_protocol_2");
    let stand_in = server.describe("main").await;
    assert_eq!(pick(&stand_in, &["edge", "width"]), json!(["dead", 16_384]));
    assert_eq!(stand_in["actual"], json!({"edge": "plane", "width": 2 * ORIGIN, "height": 2 * ORIGIN}));

    visitor.reach(moment(&made).0).await;
    assert_eq!(visitor.cells().first(), Some(&(ORIGIN - 1, ORIGIN - 1)));
    assert_eq!(visitor.ask(json!({"type": "restore", "seq": 0, "generation": 0})).await["code"], "forbidden");
    assert_eq!(visitor.ask(json!({"type": "configure", "width": 9})).await["cause"]["type"], "plane_has_no_size");
    visitor.tell(json!({"type": "restore", "seq": made["seq"], "generation": 0})).await;
    server.order_as_operator("main", json!({"type": "configure", "edge": "dead", "width": 4, "height": 2})).await;
    assert_eq!(server.cells("main", None).await, Some([(1, 0), (2, 0), (1, 1), (2, 1)].into()));
}

#[tokio::test]
async fn a_plane_that_passes_its_limit_stops_and_loses_nothing() {
    let server = Launch::limited().start("--paused --guest-side 128").await;
    server.create(json!({"name": "boom", "edge": "plane", "rule": "B2/S", "rate": 1000})).await;
    let mut viewer =
        server.join(&format!("jar=boom&protocol=2&view={ORIGIN},{ORIGIN},1,1&frames=packed&feeds=log")).await;
    assert_eq!(
        viewer.ask(json!({"type": "reseed", "size": 600})).await["cause"],
        json!({"type": "plane_full", "most": 1 << 18})
    );
    viewer.tell(json!({"type": "reseed", "seed": 1})).await;
    assert_eq!(viewer.ask(json!({"type": "step", "count": 1000})).await["cause"]["type"], "plane_full");
    viewer.tell(json!({"type": "start"})).await;
    viewer.until("the limit", |viewer| viewer.log().any(|event| event["action"] == "outgrown")).await;
    let stopped = describe(&server, "boom").await;
    assert!(stopped["reason"] == "outgrown" && stopped["area"].as_u64() > stopped["max_area"].as_u64(), "{stopped}");
    assert_eq!(server.describe("boom").await["reason"], "user");
    assert_eq!(viewer.ask(stamp(FAR, FAR)).await["cause"]["type"], "plane_full");

    let launch = server.launch.clone();
    assert!(server.stop().await.success());
    let server = launch.start("").await;
    let fields = ["reason", "generation", "population"];
    assert_eq!(pick(&describe(&server, "boom").await, &fields), pick(&stopped, &fields));
}

#[tokio::test]
async fn a_glider_stops_whole_at_the_rim_and_sowing_stays_near_the_origin() {
    let server = Server::start("--edge plane --rate 1000 --paused").await;
    let corner = 2 * ORIGIN - 20;
    server.order("main", json!({"type": "load", "pattern": GLIDER, "x": corner, "y": corner})).await;
    server.order("main", json!({"type": "start"})).await;
    let stopped =
        eventually("the rim", async || Some(describe(&server, "main").await).filter(|jar| jar["running"] == false))
            .await;
    assert_eq!(pick(&stopped, &["reason", "population"]), json!(["outgrown", 5]));

    for command in
        [json!({"type": "clear"}), json!({"type": "configure", "on_stale": "sow", "rate": 1}), json!({"type": "start"})]
    {
        server.order("main", command).await;
    }
    server.join("protocol=2").await.until("the sowing", |viewer| !viewer.cells().is_empty()).await;
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_mirror_follows_a_plane_and_its_jumps() {
    let nats = Nats::start("").await;
    let nodes = nats.nodes(2, "--edge plane --pattern block --paused").await;
    let (mut near, mut far) = (far_viewer(&nodes[0], "json").await, far_viewer(&nodes[1], "predicted").await);
    far.tell(json!({"type": "auth", "key": KEY})).await;
    far.tell(stamp(ORIGIN + 10, ORIGIN + 10)).await;
    near.reach(moment(&far.tell(json!({"type": "jump", "generation": 4 * 999_990})).await).0).await;
    assert_eq!([near.cells(), far.cells()], [glider_at(FAR, FAR), glider_at(FAR, FAR)]);
}

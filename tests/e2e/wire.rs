//! Encodings, views, and viewers that are many or slow.

use futures_util::future::join_all;
use lifejar_engine::Rect;
use lifejar_tests::{Cells, GLIDER, Server, Viewer, eventually};
use serde_json::json;

const ENCODINGS: [&str; 3] = ["json", "packed", "predicted"];
const LAGGED: &str = r#"lifejar_resyncs_total{cause="lagged"}"#;

fn within_view(viewer: &Viewer, cells: &Cells) -> Cells {
    cells.iter().copied().filter(|&(x, y)| viewer.replica.view().contains(x, y)).collect()
}

/// Stops the jar, and checks each viewer against the server's export.
async fn assert_all_agree(server: &Server, viewers: &mut [Viewer]) {
    let stop = server.order("main", json!({"type": "stop"})).await;
    let truth = server.cells("main", None).await.unwrap();
    assert!(!truth.is_empty());
    for viewer in viewers {
        viewer.reach(stop["seq"].as_u64().unwrap()).await;
        assert!(viewer.cells() == within_view(viewer, &truth), "the view {:?} differs", viewer.replica.view());
    }
}

#[tokio::test]
async fn every_encoding_and_view_follows_edits_by_deltas_alone() {
    let server = Server::start("--width 300 --height 140 --paused --seed 2 --rate 30").await;
    let views = ["0,0,300,140", "128,0,100,100", "0,128,300,12"];
    let queries = ENCODINGS.iter().flat_map(|frames| views.map(|view| format!("frames={frames}&view={view}")));
    let mut viewers = join_all(queries.map(async |query| server.join(&query).await)).await;
    let mut driver = server.join("frames=packed").await;
    driver.tell(json!({"type": "start"})).await;
    for round in 0..12 {
        let stamp = driver.tell(json!({"type": "stamp", "pattern": GLIDER, "x": 122 + round, "y": 138})).await;
        let later = stamp["generation"].as_u64().unwrap() + 1;
        for viewer in &mut viewers {
            viewer.until("a generation", |viewer| viewer.moment().1 >= later).await;
        }
    }
    driver.tell(json!({"type": "step", "count": 300})).await;
    assert_all_agree(&server, &mut viewers).await;
    assert!(viewers.iter().all(|viewer| viewer.all("snapshot").count() == 1));
}

#[tokio::test]
async fn predictions_survive_a_change_of_rule_edge_size_and_cells() {
    let server = Server::start("--width 90 --height 70 --paused --seed 3").await;
    let mut viewers = [server.join("frames=predicted").await];
    for change in [
        json!({"type": "configure", "rule": "B36/S23"}),
        json!({"type": "configure", "edge": "dead"}),
        json!({"type": "configure", "width": 200, "height": 33}),
        json!({"type": "reseed", "seed": 4}),
        json!({"type": "restore", "seq": 2, "generation": 3}),
    ] {
        viewers[0].tell(change).await;
        viewers[0].tell(json!({"type": "step", "count": 3})).await;
        assert_all_agree(&server, &mut viewers).await;
        assert_eq!(viewers[0].replica.picture().unwrap().shape, viewers[0].replica.status().unwrap().shape());
    }
}

#[tokio::test]
async fn a_view_moves_and_outlives_a_shrinking_jar() {
    let server = Server::start("--width 1500 --height 300 --paused --seed 4").await;
    let mut viewers = [server.join("frames=predicted&view=0,0,50,50").await];
    assert_eq!(viewers[0].replica.view(), Rect::new(0, 0, 128, 128));
    let view = |x, side| json!({"type": "view", "x": x, "y": 200, "width": side, "height": side});
    for (refused, code) in [(view(1500, 9), "out_of_bounds"), (view(0, 4097), "too_large"), (view(0, 0), "bad_message")]
    {
        assert_eq!(viewers[0].ask(refused).await["code"], code);
    }
    viewers[0].tell(view(1400, 500)).await;
    viewers[0].until("the new view", |viewer| viewer.replica.view() == Rect::new(1280, 128, 220, 172)).await;
    assert_all_agree(&server, &mut viewers).await;
    viewers[0].tell(json!({"type": "configure", "width": 200})).await;
    assert_eq!(viewers[0].replica.view(), Rect::new(0, 0, 200, 300));
    assert_all_agree(&server, &mut viewers).await;
}

#[tokio::test]
async fn a_reported_mismatch_brings_a_snapshot_and_is_counted() {
    let server = Server::start("--paused").await;
    let mut viewer = server.join("frames=predicted").await;
    viewer.tell(json!({"type": "resync", "mismatch": true})).await;
    viewer.until("another snapshot", |viewer| viewer.all("snapshot").count() == 2).await;
    viewer.tell(json!({"type": "step"})).await;
    assert_eq!(viewer.all("delta").count(), 1);
    assert_eq!(server.metric(r#"lifejar_resyncs_total{cause="mismatch"}"#).await, 1.0);
}

#[tokio::test]
async fn a_viewer_that_stalls_gets_a_snapshot_and_no_backlog() {
    let server = Server::start("--width 1024 --height 1024 --rule B1357/S1357 --paused --seed 1").await;
    let mut stalled = [server.join("frames=packed").await];
    let mut brisk = server.join("frames=packed").await;
    // Each delta is 140 KB, so these are far more than sockets and log hold.
    for _ in 0..200 {
        brisk.tell(json!({"type": "step"})).await;
    }
    assert_eq!((brisk.all("snapshot").count(), brisk.all("delta").count()), (1, 200));
    assert_all_agree(&server, &mut stalled).await;
    assert!(stalled[0].all("snapshot").count() > 1 && stalled[0].all("delta").count() < 100);
    assert!(server.metric(LAGGED).await >= 1.0);
}

#[tokio::test]
async fn a_crowd_that_joins_at_once_shares_one_channel_and_misses_nothing() {
    let server = Server::start("--width 32 --height 32 --rule B1357/S02468 --seed 1 --paused --rate 30").await;
    let mut crowd = join_all((0..300).map(|_| server.join("frames=predicted"))).await;
    assert_eq!((server.metric("lifejar_viewers").await, server.metric("lifejar_channels").await), (300.0, 1.0));
    crowd[0].tell(json!({"type": "start"})).await;
    crowd[0].until("ten generations", |viewer| viewer.moment().1 >= 10).await;
    assert_all_agree(&server, &mut crowd).await;
    for viewer in &crowd {
        assert!((1..=10).all(|generation| viewer.moments.contains_key(&(1, generation))));
    }
    // Those behind the front row move up into it, while frames are on their way.
    crowd[299].tell(json!({"type": "start"})).await;
    crowd.drain(..200);
    assert_all_agree(&server, &mut crowd).await;
    drop(crowd);
    eventually("the channel to close", async || (server.metric("lifejar_channels").await == 0.0).then_some(())).await;
}

#[tokio::test]
async fn many_distinct_views_all_come_right() {
    let server = Server::start("--width 1024 --height 768 --seed 5 --rate 30").await;
    let query = |n: usize| format!("frames={}&view={},{},200,99", ENCODINGS[n % 3], n % 8 * 128, n / 8 * 128);
    let mut viewers = join_all((0..48).map(async |n| server.join(&query(n)).await)).await;
    let start = viewers[0].moment().1;
    viewers[0].until("some generations", |viewer| viewer.moment().1 > start + 5).await;
    assert_all_agree(&server, &mut viewers).await;
}

#[cfg(unix)]
#[tokio::test]
async fn out_of_descriptors_it_serves_those_already_here() {
    let launch = lifejar_tests::Launch::unlimited();
    let serve = launch.command("--paused");
    let mut limited = tokio::process::Command::new("sh");
    limited.args(["-c", r#"ulimit -n 200 && exec "$0" "$@""#]).arg(serve.as_std().get_program());
    limited
        .args(serve.as_std().get_args())
        .envs(serve.as_std().get_envs().filter_map(|(name, value)| Some((name, value?))));
    limited.kill_on_drop(true).stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::piped());
    let server = launch.spawn(&mut limited).await;

    let mut early = server.join("").await;
    let flood = join_all((0..300).map(|_| tokio::net::TcpStream::connect(&server.address))).await;
    assert_eq!(Viewer::join(&server.address, "", &[]).await.err(), Some(503));
    let toggle = early.tell(json!({"type": "toggle", "x": 1, "y": 1})).await;
    drop(flood);
    let late = eventually("room", async || Viewer::join(&server.address, "", &[]).await.ok()).await;
    assert_eq!(late.moment().0, toggle["seq"]);
}

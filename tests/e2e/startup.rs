//! Starting and stopping the server, and which of its flags apply when.

use std::fs;

use lifejar_tests::{Cells, GLIDER, Launch, Server, pick};
use serde_json::{Value, json};

#[tokio::test]
async fn a_plain_start_runs_a_default_soup() {
    let server = Server::start("").await;
    let jar = pick(&server.describe("main").await, &["running", "width", "height", "edge", "rule", "rate", "policy"]);
    assert_eq!(jar, json!([true, 128, 128, "torus", "B3/S23", 10.0, "open"]));
    let soup = server.cells("main", Some((0, 0))).await.unwrap();
    assert!((0.3..0.4).contains(&(soup.len() as f64 / 16_384.0)));
    server.until_logged("--lan").await;
}

#[tokio::test]
async fn a_restart_keeps_the_visitors_work_and_a_changed_flag_does_what_it_says() {
    let launch = Launch::unlimited();
    let settings = async |server: &Server| pick(&server.describe("main").await, &["seq", "width", "rate", "policy"]);
    let server = launch.start("--width 20 --rate 5 --seed 1 --paused").await;
    let (soup, epoch) = (server.cells("main", None).await, server.describe("main").await["epoch"].clone());
    server.order("main", json!({"type": "configure", "rate": 7})).await;
    server.order("main", json!({"type": "load", "pattern": GLIDER})).await;
    let work = server.cells("main", None).await;
    server.stop().await;

    let server = launch.start("--width 20 --rate 5 --seed 1").await;
    assert_eq!((settings(&server).await, &server.cells("main", None).await), (json!([2, 20, 7.0, "open"]), &work));
    server.until_logged("--seed is passed over").await;
    assert!(server.log().contains("--rate is passed over") && !server.log().contains("--width"));
    server.stop().await;

    let server = launch.start("--rate 30 --policy draw").await;
    assert_eq!((settings(&server).await, &server.cells("main", None).await), (json!([3, 20, 30.0, "draw"]), &work));
    server.stop().await;

    let server = launch.start("--width 20 --rate 5 --seed 1 --paused --fresh").await;
    assert_eq!(server.cells("main", None).await, soup);
    assert_eq!(pick(&server.describe("main").await, &["rate", "epoch"]), json!([5.0, epoch]));
    assert_eq!(server.cells("main", Some((2, 0))).await, work, "--fresh lost the history");
}

#[tokio::test]
async fn paused_and_policy_apply_at_every_start() {
    let launch = Launch::unlimited();
    let mut started_at = 0;
    for _ in 0..2 {
        let server = launch.start("--paused --policy draw --rate 0.1").await;
        let jar = server.describe("main").await;
        assert_eq!(pick(&jar, &["running", "policy"]), json!([false, "draw"]));
        assert!(jar["seq"].as_u64() >= Some(started_at));
        server.order_as_operator("main", json!({"type": "configure", "policy": "open"})).await;
        started_at = server.order("main", json!({"type": "start"})).await["seq"].as_u64().unwrap();
        server.stop().await;
    }
}

#[tokio::test]
async fn a_pattern_applies_when_its_content_changes_and_flags_win_over_it() {
    let launch = Launch::unlimited();
    let file = launch.folder().join("start.rle");
    let start = async |content: &str| {
        fs::write(&file, format!("x = 3, y = 1, rule = B36/S23:P9,5\n{content}")).unwrap();
        launch.spawn(launch.command("--paused --width 7").arg("--pattern").arg(&file)).await
    };
    let server = start("3o!").await;
    let shape = pick(&server.describe("main").await, &["width", "height", "edge", "rule"]);
    assert_eq!(shape, json!([7, 5, "dead", "B36/S23"]));
    server.order("main", json!({"type": "toggle", "x": 0, "y": 0})).await;
    server.stop().await;

    for (content, cells) in [("3o!", Cells::from([(0, 0), (2, 2), (3, 2), (4, 2)])), ("obo!", [(2, 2), (4, 2)].into())]
    {
        let server = start(content).await;
        assert_eq!(server.cells("main", None).await, Some(cells));
        server.stop().await;
    }
    assert!(launch.refusal("--pattern gosper-glider-gun --width 9 --rate 77").await.contains("needs a jar of"));
    assert_eq!(launch.start("").await.describe("main").await["rate"], 10.0, "a refused start changed the jar");
}

#[tokio::test]
async fn a_new_pattern_applies_in_a_jar_that_was_started_as_a_plane_and_has_an_edge_since() {
    let launch = Launch::unlimited();
    let server = launch.start("--edge plane --pattern block --paused").await;
    server.order_as_operator("main", json!({"type": "configure", "edge": "dead"})).await;
    server.stop().await;
    let server = launch.start("--edge plane --pattern glider").await;
    assert_eq!(pick(&server.describe("main").await, &["edge", "population"]), json!(["dead", 5]));
    server.until_logged("--edge is passed over").await;
}

#[tokio::test]
async fn an_ephemeral_server_has_history_but_stores_nothing() {
    let launch = Launch::unlimited();
    let server = launch.spawn(launch.command("--paused").env("LIFEJAR_EPHEMERAL", "1").env_remove("LIFEJAR_KEY")).await;
    let soup = server.cells("main", None).await;
    server.order("main", json!({"type": "clear"})).await;
    assert_eq!(server.cells("main", Some((0, 0))).await, soup);
    assert!(server.stop().await.success());
    assert_eq!(fs::read_dir(launch.folder()).unwrap().count(), 0);
}

#[tokio::test]
async fn a_bad_flag_or_a_taken_port_is_named() {
    let (launch, other) = (Launch::unlimited(), Server::start("").await);
    for (flags, cause) in [
        ("--width 16385", "--width"),
        ("--rate 0", "0.1 to 1000"),
        ("--rule B03/S23", "B0"),
        ("--listen 8080", "127.0.0.1:8080"),
        ("--allow-origin example.org", "https://"),
        ("--log loud", "--log"),
        ("--history-age 7", "7d"),
        (concat!("--data ", env!("CARGO_MANIFEST_PATH")), "is a file"),
        ("--pattern missing.rle", "missing.rle"),
        (&format!("--listen {}", other.address), &format!("{} is already in use", other.address)),
    ] {
        let said = launch.refusal(flags).await;
        assert!(said.lines().next().unwrap().contains(cause), "{flags}: {said}");
    }
    assert_eq!(fs::read_dir(launch.folder()).unwrap().count(), 0);
}

#[tokio::test]
async fn an_empty_variable_is_unset() {
    let launch = Launch::unlimited();
    let empty = ["LIFEJAR_WIDTH", "LIFEJAR_KEY", "LIFEJAR_NATS", "LIFEJAR_LAN"].map(|name| (name, ""));
    let server = launch.spawn(launch.command("--expire-after never").envs(empty)).await;
    assert_eq!(server.describe("main").await["width"], 128);
    assert!(launch.folder().join("operator.key").exists());
}

#[tokio::test]
async fn json_logs_are_all_that_standard_error_holds() {
    let launch = Launch::unlimited();
    let server = launch.start("--log-json --lan --key short").await;
    server.until_logged("guessed").await;
    server.until_logged("network").await;
    for line in server.log().lines() {
        assert!(serde_json::from_str::<Value>(line).is_ok_and(|line| line["level"].is_string()), "{line}");
    }
}

#[tokio::test]
async fn lan_listens_everywhere_and_shows_the_address_if_there_is_one() {
    let mut server = Server::start("--lan").await;
    server.address = format!("127.0.0.1:{}", server.address.strip_prefix("0.0.0.0:").unwrap());
    match server.get("/api/server").await.expect(200)["lan_url"].as_str() {
        Some(url) => {
            server.until_logged(url).await;
            server.until_logged("█").await;
        }
        None => server.until_logged("no network address").await,
    }
}

#[tokio::test]
async fn either_signal_saves_the_jar_says_goodbye_and_exits_cleanly() {
    let (launch, mut seen) = (Launch::unlimited(), (0, 0));
    for (signal, seq) in [("INT", 1), ("TERM", 2)] {
        let server = launch.start("--pattern glider --rate 200").await;
        let mut viewer = server.join("").await;
        assert!(viewer.moment() >= seen, "running was lost");
        let started = viewer.tell(json!({"type": "start"})).await;
        assert_eq!(started["seq"], seq, "a clean restart left a gap in seq");
        viewer.until("running", |viewer| Some(viewer.moment().1) > started["generation"].as_u64()).await;
        let (status, code) = tokio::join!(server.stop_by(signal), viewer.until_closed());
        assert_eq!((status.code(), code), (Some(0), 1001));
        seen = viewer.moment();
    }
    assert!(!launch.folder().join("lifejar.db-wal").exists(), "the database is not whole in its one file");
}

//! A server that is killed, and a disk that is full.

use futures_util::future::join_all;
use lifejar_tests::{Cells, Launch, Viewer, eventually, moment};
use serde_json::{Value, json};

fn light((x, y): (u32, u32)) -> Value {
    json!({"type": "set", "cells": [[x, y]], "alive": true})
}

/// Lights the cells of a row one by one, and returns those that were acknowledged.
async fn write_until_cut_off(viewer: &mut Viewer, y: u32) -> Cells {
    let mut acknowledged = Cells::new();
    for cell in (0..4096).cycle().map(|x| (x, y)) {
        match viewer.ask(light(cell)).await {
            Value::Null => break,
            ack => assert_eq!(ack["type"], "ack"),
        }
        acknowledged.insert(cell);
    }
    acknowledged
}

#[tokio::test]
async fn kill_9_loses_nothing_acknowledged_and_no_seq_is_used_twice() {
    let (launch, mut acknowledged, mut seen) = (Launch::unlimited(), Cells::new(), 0);
    for round in 0..6 {
        let server = launch.start("--width 4096 --height 32 --pattern block --paused").await;
        let mut viewers = join_all((0..4).map(|_| server.join(""))).await;
        assert!(viewers[0].cells().is_superset(&acknowledged), "lost in round {round}");
        let first = moment(&viewers[0].tell(json!({"type": "stop"})).await).0;
        assert!(first > seen, "seq {first} was given out before");

        let mut killer = server.join("").await;
        let kill = async {
            killer.reach(first + 50 + 17 * u64::from(round)).await;
            server.kill().await;
            killer.until_closed().await;
        };
        let writing = viewers.iter_mut().zip(round * 4..).map(|(viewer, y)| write_until_cut_off(viewer, y));
        acknowledged.extend(tokio::join!(join_all(writing), kill).0.into_iter().flatten());
        seen = viewers.iter().chain([&killer]).map(|viewer| viewer.moment().0).max().unwrap();
    }
    assert!(acknowledged.len() > 250);
}

#[tokio::test]
async fn a_running_jar_resumes_by_itself_near_where_it_was() {
    let (launch, flags) = (Launch::unlimited(), "--width 20 --height 20 --pattern glider --rate 100");
    let server = launch.start(flags).await;
    let mut before = server.join("").await;
    let start = server.cells("main", Some((0, 0))).await.unwrap();
    let commits = server.metric("lifejar_commit_seconds_count").await;
    let reached = server.describe("main").await["generation"].as_u64().unwrap();
    // Running is saved with no command to prompt it. The first save may have been under way already.
    eventually("saves", async || (server.metric("lifejar_commit_seconds_count").await > commits + 1.0).then_some(()))
        .await;
    server.kill().await;
    before.until_closed().await;

    let server = launch.start(&format!("{flags} --policy draw")).await;
    let mut after = server.join("").await;
    assert_eq!(after.last("status")["running"], true);
    let timeline = server.get("/api/jars/main/timeline").await.expect(200);
    let resumed_at = timeline["events"][0]["generation"].as_u64().unwrap();
    assert!(resumed_at > reached);
    after.until("a lap", |viewer| viewer.moment().1 > resumed_at.next_multiple_of(80)).await;
    let lap = (after.moment().0, resumed_at.next_multiple_of(80));
    assert_eq!(server.cells("main", Some(lap)).await, Some(start), "a glider is home every 80 generations");
    assert_eq!(server.cells("main", Some((0, resumed_at + 1))).await, None, "a lost moment can be read");
}

#[cfg(target_os = "linux")]
mod full_disk {
    use std::process::Stdio;

    use lifejar_tests::{GLIDER, KEY, Server, program};
    use rlimit::{INFINITY, Resource};
    use tokio::process::Command;

    use super::*;

    /// A limit on the size of the server's files fails its writes as a full disk does, and takes no privilege.
    fn set_full(server: &Server, is_full: bool) {
        let limit = Some((if is_full { 0 } else { INFINITY }, INFINITY));
        rlimit::prlimit(server.pid() as i32, Resource::FSIZE, limit, None).unwrap();
    }

    async fn until_available(viewer: &mut Viewer, available: bool) {
        viewer.until("the status to say so", |viewer| viewer.last("status")["available"] == available).await;
    }

    #[tokio::test]
    async fn commands_are_refused_viewers_watch_on_and_it_recovers() {
        let launch = Launch::unlimited();
        let server = launch.start("--width 32 --height 32 --pattern glider --rate 50").await;
        let mut viewer = server.join("").await;
        set_full(&server, true);
        until_available(&mut viewer, false).await;
        assert_eq!(viewer.ask(json!({"type": "clear"})).await["code"], "unavailable");
        server.http("PUT /api/jars/main/pattern", &[], GLIDER).await.expect(503);
        server.call("POST /api/jars", None, json!({"name": "attic"})).await.expect(503);
        let mut newcomer = server.join("").await;
        let joined = newcomer.moment();
        newcomer.until("the jar to run on", |viewer| viewer.moment().1 > joined.1 + 5).await;

        set_full(&server, false);
        until_available(&mut viewer, true).await;
        server.create(json!({"name": "attic"})).await;
        let stopped = viewer.tell(json!({"type": "stop"})).await;
        assert_eq!((&stopped["seq"], viewer.cells().len()), (&json!(1), 5));
        server.kill().await;
        let server = launch.start("").await;
        assert_eq!(server.cells("main", None).await, Some(viewer.cells()));
        assert_eq!(server.cells("main", Some(joined)).await.as_ref(), newcomer.moments.get(&joined));
    }

    /// Makes the jar `hog`, and has it store a soup again and again until that fails.
    async fn fill(server: &Server) {
        let hog = json!({"name": "hog", "width": 2048, "height": 2048});
        server.call("POST /api/jars", Some(KEY), hog).await.expect(201);
        let mut last = server.order("hog", json!({"type": "reseed"})).await;
        while last["type"] == "ack" {
            let restore = json!({"type": "restore", "seq": last["seq"], "generation": 0});
            last =
                serde_json::from_slice(&server.call("POST /api/jars/hog/commands", None, restore).await.body).unwrap();
        }
        assert_eq!(last["code"], "outcome_unknown");
    }

    #[tokio::test]
    async fn deleting_a_jar_makes_room_in_a_file_that_may_not_grow() {
        let server = Server::start("--paused").await;
        rlimit::prlimit(server.pid() as i32, Resource::FSIZE, Some((3 << 20, INFINITY)), None).unwrap();
        for _ in 0..2 {
            fill(&server).await;
            server.call("DELETE /api/jars/hog", Some(KEY), Value::Null).await.expect(204);
        }
    }

    /// On a file system of 12 MiB that only the server sees. It fills up again and again, so nothing may be used up.
    #[tokio::test]
    #[ignore = "needs unshare, and user namespaces"]
    async fn deleting_a_jar_makes_room() {
        let launch = Launch::unlimited();
        let script = r#"mount -t tmpfs -o size=12m none "$1" && exec "$0" --data "$1" --key "$2" \
                        --listen 127.0.0.1:0 --no-rate-limits --paused"#;
        let mut serve = Command::new("unshare");
        serve.args(["--user", "--map-root-user", "--mount", "sh", "-c", script]);
        serve.arg(program("lifejar")).arg(launch.folder()).arg(KEY);
        let server = launch.spawn(serve.kill_on_drop(true).stdout(Stdio::piped()).stderr(Stdio::piped())).await;
        let filler = |name: &str| format!("/proc/{}/root{}/{name}", server.pid(), launch.folder().display());
        // First it is another program that fills the disk, while the log has no room to spare.
        server.create(json!({"name": "attic"})).await;
        std::fs::write(filler("another's"), vec![0; 12 << 20]).unwrap_err();
        server.call("DELETE /api/jars/attic", Some(KEY), Value::Null).await.expect(204);
        std::fs::remove_file(filler("another's")).unwrap();
        for round in 0..3 {
            fill(&server).await;
            // What is too small for a soup is taken too.
            std::fs::write(filler(&round.to_string()), vec![0; 12 << 20]).unwrap_err();
            server.call("DELETE /api/jars/hog", Some(KEY), Value::Null).await.expect(204);
            eventually("room", async || {
                (server.call("POST /api/jars/main/commands", None, light((round, 0))).await.status == 200).then_some(())
            })
            .await;
        }
    }

    #[tokio::test]
    async fn a_command_whose_save_failed_is_applied_once_or_not_at_all() {
        let launch = Launch::unlimited();
        let toggle = json!({"type": "toggle", "x": 0, "y": 0});
        for space_returns in [false, true] {
            let server = launch.start("--width 8 --height 8 --pattern block --paused").await;
            let mut viewer = server.join("").await;
            set_full(&server, true);
            assert_eq!(viewer.ask(toggle.clone()).await["code"], "outcome_unknown");
            until_available(&mut viewer, false).await;
            viewer.until("the provisional frame", |viewer| viewer.cells().contains(&(0, 0))).await;
            if space_returns {
                set_full(&server, false);
                until_available(&mut viewer, true).await;
            }
            assert!(server.stop().await.success());

            let server = launch.start("").await;
            assert_eq!(server.cells("main", None).await.unwrap().contains(&(0, 0)), space_returns);
            assert_eq!(server.cells("main", Some(viewer.moment())).await.is_some(), space_returns);
            assert!(moment(&server.order("main", json!({"type": "stop"})).await) > viewer.moment());
            server.stop().await;
        }
    }
}

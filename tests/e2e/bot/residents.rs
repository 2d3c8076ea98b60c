//! The commands that stay: `watch`, `garden` and `swarm`.

use lifejar_tests::{KEY, Launch, Server, eventually, signal, within};
use serde_json::{Value, json};

use super::{Said, bot, complaint, printed, restart, run};

#[tokio::test]
async fn watch_prints_each_frame_and_outlives_its_server() {
    let server = Server::start("--width 200 --height 9 --paused").await;
    run(&server, "clear").await;
    let mut watch = bot(&server.url(), "watch --json --view 0,0,9,9").spawn().unwrap();
    let mut lines = Said::new(&mut watch.stdout);
    let mut next = async || serde_json::from_str::<Value>(&lines.line_with("seq").await).unwrap();
    let tally = [0; 9];
    let first = json!({"seq": 1, "generation": 0, "population": 0, "alive": 0, "tally": tally, "snapshot": true});
    assert_eq!(next().await, first);
    run(&server, "toggle 199 0").await;
    let second = json!({"seq": 2, "generation": 0, "population": 1, "alive": 0, "tally": tally, "snapshot": false});
    assert_eq!(next().await, second);
    run(&server, "toggle 0 0").await;
    assert_eq!(next().await["alive"], 1);

    let _server = restart(server, "--paused").await;
    let again = next().await;
    assert_eq!((&again["snapshot"], &again["alive"]), (&json!(true), &json!(1)));
    signal(watch.id().unwrap(), "TERM");
    assert!(within("watch to end", watch.wait()).await.unwrap().success());
}

#[tokio::test]
async fn watch_draws_plainly_into_a_pipe_and_ends_with_it() {
    let server = Server::start("--width 6 --height 4 --pattern block --paused --on-still continue").await;
    let picture = printed(&mut bot(&server.url(), "watch --count 1")).await;
    assert_eq!(picture, "main · generation 0 · 4 alive · stopped (user)\n  ▄▄  \n  ▀▀  \n");
    run(&server, "start").await;
    let mut watch = bot(&server.url(), "watch").spawn().unwrap();
    Said::new(&mut watch.stdout).line_with("running").await;
    assert!(within("watch to end", watch.wait()).await.unwrap().success());
}

#[tokio::test]
async fn the_gardener_revives_a_jar_also_after_a_restart() {
    let server = Launch::limited().start("--width 64 --height 64 --policy draw --paused --rate 0.1").await;
    let kill_everything = async |server: &Server| {
        run(server, &format!("--key {KEY} reseed --ratio 0")).await;
        run(server, &format!("--key {KEY} start")).await;
    };
    let revived = async |server: &Server| {
        let jar = async || server.describe("main").await;
        eventually("life", async || Some(jar().await).filter(|jar| jar["running"] == true && jar["population"] != 0))
            .await
    };
    kill_everything(&server).await;
    let mut garden = bot(&server.url(), "garden --every 0.2 --seed 1").spawn().unwrap();
    let mut log = Said::new(&mut garden.stderr);
    log.line_with("planted").await;
    revived(&server).await;

    let server = restart(server, "--policy draw").await;
    kill_everything(&server).await;
    log.line_with("connected again").await;
    revived(&server).await;
}

#[tokio::test]
async fn the_gardener_leaves_alone_what_is_not_its_to_touch() {
    for (flags, excuse) in [
        ("--paused --pattern block", "someone has stopped the jar"),
        ("--rate 0.1", "lively enough"),
        ("--pattern block --policy watch", "only watch"),
        ("--pattern block --width 6 --height 6", "no empty ground"),
    ] {
        let server = Server::start(flags).await;
        let mut garden = bot(&server.url(), "garden").spawn().unwrap();
        let said = Said::new(&mut garden.stderr).line_with("").await;
        assert!(said.contains(excuse), "{flags}: {said}");
        assert_eq!(server.describe("main").await["seq"], 0);
    }
}

#[tokio::test]
async fn a_swarm_reports_what_it_saw() {
    let swarm = async |frames| {
        let server = Server::start("--width 48 --height 48 --rule B1357/S02468 --rate 20").await;
        let words = format!("--frames {frames} swarm --viewers 20 --pokers 2 --poke-rate 20 --seconds 2 --json");
        let report = run(&server, &words).await;
        let count = |name: &str| report[name].as_u64().unwrap();
        assert_eq!((count("mirrors_right"), count("mirrors_wrong"), count("lost")), (3, 0, 0), "{report}");
        assert!(count("generations_seen") >= 20 && count("pokes") > 0, "{report}");
        assert!(report["late_ms"]["p99"].is_f64() && report["poke_ms"]["p50"].as_f64() > Some(0.0), "{report}");
    };
    tokio::join!(swarm("predicted"), swarm("json"));
}

#[tokio::test]
async fn a_swarm_that_is_turned_away_or_cut_off_fails() {
    let server = Server::start("--paused").await;
    assert!(complaint(&mut bot(&server.url(), "swarm --viewers 50001")).await.contains("50000"));
    let mut swarm = bot(&server.url(), "swarm --viewers 5 --verify 0 --seconds 2").spawn().unwrap();
    let mut log = Said::new(&mut swarm.stderr);
    eventually("the crowd", async || (server.metric("lifejar_viewers").await >= 5.0).then_some(())).await;
    server.stop().await;
    log.line_with("shutting down").await;
    assert_eq!(within("the swarm to end", swarm.wait()).await.unwrap().code(), Some(1));
}

//! Recovering from `kill -9` and reading a moment, as a jar grows older and larger.

use std::fs;

use futures_util::future::join_all;
use lifejar_tests::usage::{cpu_seconds, peak_kib, percentile};
use lifejar_tests::{Launch, Server, moment};
use serde_json::json;

use crate::timed;

const WRITERS: u32 = 10;
const POKES_A_ROUND: u32 = 200;
const MOMENTS_READ: usize = 300;

pub async fn measure() {
    println!(
        "| Jar | Generations | Commands | Disk MB | CPU s to live it | Recovery ms | Moment p50 ms | Slowest ms | Peak MB |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    // A week at the default rate is six million generations.
    for (side, rounds, generations) in [(128, 10, 10_000), (128, 600, 10_000), (128, 6000, 10_000), (1280, 600, 1000)] {
        let (launch, flags) = (Launch::unlimited(), format!("--width {side} --height {side} --history-bytes 2GiB"));
        let server = launch.start(&flags).await;
        let mut moments = join_all((0..WRITERS).map(|writer| age(&server, writer, rounds, generations))).await.concat();
        moments.sort();
        let (lived, peak) = (cpu_seconds(server.pid()), peak_kib(server.pid()));
        server.kill().await;

        let (server, recovery) = timed(launch.start(&flags)).await;
        let mut waits = Vec::new();
        for n in 0..MOMENTS_READ {
            let (seq, generation) = moments[n * (moments.len() - 1) / (MOMENTS_READ - 1)];
            let path = format!("/api/jars/main/moment?seq={seq}&generation={generation}");
            let (reply, wait) = timed(server.get(&path)).await;
            assert_eq!(reply.status, 200, "{}", reply.text());
            waits.push(wait);
        }
        let peak = peak.max(peak_kib(server.pid()));
        server.stop().await;
        println!(
            "| {side}² | {} | {} | {:.1} | {lived:.1} | {recovery:.0} | {:.1} | {:.1} | {:.0} |",
            rounds * generations,
            moments.len(),
            fs::metadata(launch.folder().join("lifejar.db")).unwrap().len() as f64 / 1e6,
            percentile(&mut waits, 0.5),
            percentile(&mut waits, 1.0),
            peak / 1000.0,
        );
    }
}

/// Does one writer's rounds of stepping and poking, and returns each command's moment. Every tenth has a new soup.
async fn age(server: &Server, writer: u32, rounds: u32, generations: u32) -> Vec<(u64, u64)> {
    let (mut viewer, mut moments) = (server.join("frames=predicted&view=0,0,1,1").await, Vec::new());
    for round in (writer..rounds).step_by(WRITERS as usize) {
        if writer == 0 {
            viewer.post(json!({"type": "reseed", "seed": round})).await;
        }
        viewer.post(json!({"type": "step", "count": generations})).await;
        for n in round * POKES_A_ROUND..(round + 1) * POKES_A_ROUND {
            viewer.post(json!({"type": "toggle", "x": n * 7 % 127, "y": n * 13 % 113})).await;
        }
        assert_eq!(viewer.ask(json!({"type": "start"})).await["type"], "ack");
        moments.extend(viewer.all("ack").map(moment));
        viewer.seen.clear();
    }
    moments
}

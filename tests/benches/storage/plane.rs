//! A Gosper gun on the plane, when it is new and after a million generations.

use lifejar_engine::PLANE_ORIGIN;
use lifejar_tests::usage::percentile;
use lifejar_tests::{Launch, eventually};
use rusqlite::Connection;
use serde_json::json;

use crate::timed;

const POKES: u32 = 300;

pub async fn measure() {
    println!("| Generation | Population | Jump ms | Ack p50 ms | p99 | Checkpoint KB |\n|---|---|---|---|---|---|");
    for generation in [0, 1_000_000] {
        let launch = Launch::unlimited();
        let server = launch.start("--edge plane --pattern gosper-glider-gun --rate 30 --paused").await;
        let jump = json!({"type": "jump", "generation": generation});
        let (_, jumping) = timed(server.order_as_operator("main", jump)).await;
        let population = server.describe("main").await["population"].clone();

        let near = PLANE_ORIGIN - 256;
        let mut viewer = server.join(&format!("protocol=2&frames=predicted&view={near},{near},512,512")).await;
        viewer.tell(json!({"type": "start"})).await;
        let mut waits = Vec::new();
        for _ in 0..POKES {
            let (ack, wait) = timed(viewer.ask(json!({"type": "toggle", "x": near, "y": near}))).await;
            waits.push(wait);
            viewer.until("a generation", |viewer| Some(viewer.moment().1) > ack["generation"].as_u64()).await;
        }

        let database = Connection::open(launch.folder().join("lifejar.db")).unwrap();
        let newest = "SELECT length(image) FROM checkpoints WHERE generation >= ?1 ORDER BY position DESC";
        let bytes: u32 =
            eventually("a checkpoint", async || database.query_row(newest, [generation], |row| row.get(0)).ok()).await;
        let (median, slow) = (percentile(&mut waits, 0.5), percentile(&mut waits, 0.99));
        let kilobytes = f64::from(bytes) / 1000.0;
        println!("| {generation} | {population} | {jumping:.0} | {median:.1} | {slow:.1} | {kilobytes:.1} |");
    }
}

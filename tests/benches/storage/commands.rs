//! Acknowledged commands a second, beside plain SQLite with one synced commit for each.

use std::collections::VecDeque;
use std::time::Duration;

use futures_util::future::{join_all, try_join_all};
use futures_util::{SinkExt, StreamExt};
use lifejar_tests::usage::{cpu_seconds, percentile};
use lifejar_tests::{Launch, Viewer};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tokio::time::{Instant, sleep_until};
use tokio_tungstenite::tungstenite::Message;

const CLIENTS: u32 = 100;
const SPAN: Duration = Duration::from_secs(5);
const TARGET_RATE: u32 = 5000;

pub async fn measure() {
    let peer = plain_sqlite();
    println!("Plain SQLite, one synced commit a command: {peer:.0} a second\n");
    println!("| {CLIENTS} clients | Acknowledged a second | × plain SQLite | p50 ms | p99 ms | Server CPU µs each |");
    println!("|---|---|---|---|---|---|");
    for (frames, is_paced) in [("predicted", true), ("json", true), ("predicted", false)] {
        let launch = Launch::unlimited();
        let server = launch.start("--seed 1").await;
        let query = format!("frames={frames}");
        let viewers = join_all((0..CLIENTS).map(|_| server.join(&query))).await;
        let (cpu_before, began) = (cpu_seconds(server.pid()), Instant::now());
        let clients = viewers.into_iter().zip(0..).map(|(viewer, n)| tokio::spawn(poke(viewer, n, began, is_paced)));
        let mut waits = try_join_all(clients).await.unwrap().concat();
        let (rate, cpu) = (waits.len() as f64 / began.elapsed().as_secs_f64(), cpu_seconds(server.pid()) - cpu_before);
        assert_eq!(server.describe("main").await["seq"], waits.len());
        println!(
            "| {}, `{frames}` frames | {rate:.0} | {:.1} | {:.1} | {:.1} | {:.0} |",
            if is_paced { "on a timetable" } else { "each as fast as it is answered" },
            rate / peer,
            percentile(&mut waits, 0.5),
            percentile(&mut waits, 0.99),
            cpu * 1e6 / waits.len() as f64,
        );
    }
}

/// Toggles cells, and returns the milliseconds until each `ack`. On a timetable they count from when the command was
/// due, so a stall cannot hide by holding commands back.
async fn poke(Viewer { mut socket, .. }: Viewer, client: u32, began: Instant, is_paced: bool) -> Vec<f64> {
    let gap = Duration::from_secs(1) / TARGET_RATE;
    let (mut random, mut due) = (ChaCha8Rng::seed_from_u64(client.into()), began + gap * client);
    let (mut unanswered, mut waits) = (VecDeque::new(), Vec::new());
    while due < began + SPAN || !unanswered.is_empty() {
        tokio::select! {
            () = sleep_until(due), if due < began + SPAN && (is_paced || unanswered.is_empty()) => {
                let (x, y) = (random.random_range(0..128), random.random_range(0..128));
                socket.send(format!(r#"{{"type":"toggle","x":{x},"y":{y}}}"#).into()).await.unwrap();
                unanswered.push_back(due);
                due += gap * CLIENTS;
            }
            message = socket.next() => if let Message::Text(text) = message.unwrap().unwrap() {
                assert!(!text.starts_with(r#"{"type":"error""#), "{text}");
                if text.starts_with(r#"{"type":"ack""#) {
                    waits.push(unanswered.pop_front().unwrap().elapsed().as_secs_f64() * 1e3);
                    due = if is_paced { due } else { Instant::now() };
                }
            }
        }
    }
    waits
}

/// With the server's own settings for the log and for syncing.
fn plain_sqlite() -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let database = rusqlite::Connection::open(folder.path().join("plain.db")).unwrap();
    let setup = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE commands (x INTEGER, y INTEGER)";
    database.execute_batch(setup).unwrap();
    let mut insert = database.prepare("INSERT INTO commands VALUES (?1, ?1)").unwrap();
    let began = Instant::now();
    let commits = (0..).take_while(|_| began.elapsed() < SPAN / 2).map(|n: i32| insert.execute([n]).unwrap());
    commits.sum::<usize>() as f64 / began.elapsed().as_secs_f64()
}

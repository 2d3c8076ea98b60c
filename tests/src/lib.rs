//! What the end-to-end tests and benchmarks share: the real programs, started on loopback, and clients for them.
#![allow(missing_docs, clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod hog;
mod nats;
mod programs;
mod sections;
mod server;
pub mod usage;
mod viewer;

use std::io::Write;
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;
pub use hog::Hog;
pub use nats::Nats;
pub use programs::{command, program, signal};
pub use sections::run_sections;
use serde_json::Value;
pub use server::{KEY, Launch, Reply, Server};
pub use viewer::{Cells, Viewer};

/// How long any condition may take to come true. Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub const GLIDER: &str = "bo$2bo$3o!";

/// The cells of [`GLIDER`] with its top-left here.
pub fn glider_at(x: u32, y: u32) -> Cells {
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(dx, dy)| (x + dx, y + dy)).into()
}

/// The `(seq, generation)` of an `ack`, or of anything else that has those fields.
#[track_caller]
pub fn moment(message: &Value) -> (u64, u64) {
    message["seq"].as_u64().zip(message["generation"].as_u64()).unwrap_or_else(|| panic!("no moment in {message}"))
}

/// Some fields of an object, as an array.
pub fn pick(object: &Value, fields: &[&str]) -> Value {
    fields.iter().map(|&field| object[field].clone()).collect()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// Asks again and again until there is an answer.
pub async fn eventually<T>(what: &str, mut ask: impl AsyncFnMut() -> Option<T>) -> T {
    let asking = async {
        loop {
            match ask().await {
                Some(answer) => return answer,
                None => tokio::time::sleep(Duration::from_millis(25)).await,
            }
        }
    };
    within(what, asking).await
}

pub async fn within<T>(what: &str, work: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, work).await.unwrap_or_else(|_| panic!("waited {PATIENCE:?} for {what}"))
}

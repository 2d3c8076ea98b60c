//! Durable commands, reading the past, recovery, a thousand jars and a plane, all through the real server.
//!
//! `cargo bench -p lifejar-tests --bench storage [-- commands|history|jars|plane]`. Needs Linux. The data goes to the
//! temporary folder, so point `TMPDIR` at the disk that is to be measured.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod commands;
mod history;
mod jars;
mod plane;

use std::time::Instant;

use anyhow::Result;

fn main() -> Result<()> {
    rlimit::increase_nofile_limit(4096)?;
    lifejar_tests::run_sections(&[
        ("commands", || run(commands::measure())),
        ("history", || run(history::measure())),
        ("jars", || run(jars::measure())),
        ("plane", || run(plane::measure())),
    ])
}

fn run(section: impl Future<Output = ()>) -> Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(section);
    Ok(())
}

/// What some work gives, and the milliseconds that it took.
async fn timed<T>(work: impl Future<Output = T>) -> (T, f64) {
    let began = Instant::now();
    (work.await, began.elapsed().as_secs_f64() * 1e3)
}

//! Several nodes on real NATS servers.

mod brokers;
mod credentials;
mod failures;
mod refusals;
mod setup;
mod sharing;
mod writers;

use lifejar_tests::{Server, Viewer, eventually};
use serde_json::Value;

const SMALL: &str = "--width 64 --height 64 --paused";

async fn owner_of(node: &Server, jar: &str) -> Value {
    node.describe(jar).await["owner"].clone()
}

/// Sends a command that does no harm twice, until it is accepted.
async fn insist(viewer: &mut Viewer, command: Value) -> Value {
    let ack = eventually("a command to be accepted", async || {
        Some(viewer.ask(command.clone()).await).filter(|answer| answer["type"] == "ack")
    })
    .await;
    viewer.reach(ack["seq"].as_u64().unwrap()).await;
    ack
}

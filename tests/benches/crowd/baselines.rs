//! Two servers that do nothing but write one predicted delta to every viewer, once a tick.
//!
//! Both hold an empty jar, and start ticking when the whole crowd is in.

use std::io::Write;
use std::net::TcpListener;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result};
use lifejar_engine::{Bitmap, Edge, Rule, Shape};
use lifejar_protocol::{
    Encoding, Picture, Role, ServerMessage, Stamp, Status, Visitor, Welcome, encode_delta, encode_snapshot,
};
use serde_json::json;
use tokio_tungstenite::tungstenite::{self, Message};

use crate::process::{SERVER_CORE, Server, on_core};

/// With this set to a number of viewers, the benchmark's own program is the write loop.
pub const WRITE_LOOP: &str = "LIFEJAR_BENCH_WRITE_LOOP";

const RATE: u32 = 30;
/// No run is longer than this.
const TICKS: u64 = 60 * RATE as u64;
const SHAPE: Shape = Shape { width: 8, height: 8, edge: Edge::Torus, rule: Rule::LIFE };

pub fn start_write_loop(viewers: u32) -> Result<Server> {
    let mut command = on_core(SERVER_CORE, env::current_exe()?);
    command.env(WRITE_LOOP, viewers.to_string());
    Server::start(command)
}

pub fn start_bun(viewers: u32) -> Result<Server> {
    let deltas: Vec<_> = (0..TICKS).map(delta).collect();
    let script =
        json!({ "viewers": viewers, "rate": RATE, "texts": texts(), "snapshot": snapshot(), "deltas": deltas });
    let mut command = on_core(SERVER_CORE, "bun");
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/crowd/publish.js")).arg(script.to_string());
    Server::start(command).context("Bun did not start; install it with `npm install --global bun`")
}

pub fn write_loop(viewers: usize) -> Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    println!("listening on http://{}", listener.local_addr()?);
    let mut sockets = Vec::new();
    // A swarm tries the address with one connection before its crowd comes.
    for socket in listener.incoming().take(viewers + 1) {
        let mut socket = tungstenite::accept(socket?)?;
        socket.get_ref().set_nodelay(true)?;
        texts().into_iter().try_for_each(|text| socket.write(Message::text(text)))?;
        socket.send(Message::binary(snapshot()))?;
        sockets.push(socket.into_inner());
    }
    let start = Instant::now();
    for tick in 0..TICKS {
        thread::sleep((Duration::from_secs(tick) / RATE).saturating_sub(start.elapsed()));
        let payload = delta(tick);
        let framed = [&[0x82, payload.len() as u8], &payload[..]].concat();
        sockets.retain_mut(|socket| socket.write_all(&framed).is_ok());
    }
    Ok(())
}

fn texts() -> [String; 2] {
    let welcome = ServerMessage::Welcome(Welcome::new("main", "baseline", Visitor::new(1, "viewer", Role::Visitor)));
    [welcome.to_json(), ServerMessage::Status(Status::new(SHAPE, RATE.into(), None)).to_json()]
}

fn snapshot() -> Vec<u8> {
    encode_snapshot(Encoding::Predicted, &picture(0))
}

fn delta(tick: u64) -> Vec<u8> {
    encode_delta(Encoding::Predicted, &picture(tick), &picture(tick + 1))
}

fn picture(tick: u64) -> Picture {
    let stamp = Stamp { frame: tick, generation: tick, ..Stamp::default() };
    Picture { stamp, view: SHAPE.rect(), shape: SHAPE, cells: Bitmap::new(SHAPE.width, SHAPE.height) }
}

//! Clients who send commands, and remember each one that was acknowledged.
//!
//! Life soon wipes out a poke, so those in the running jar are looked up in its timeline. In a second jar, which is
//! stopped, each command sets a cell of its own, which must then be alive for good.

use std::collections::HashSet;
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::SinkExt;
use lifejar_engine::format::{self, Limits};
use lifejar_tests::{KEY, Server};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::crowd::{Crowd, Socket, receive};

const LEDGER_SIDE: u32 = 1024;

#[derive(Clone, Default)]
pub struct Pokers(Arc<Mutex<Promises>>);

#[derive(Default)]
struct Promises {
    /// The `seq` and the cell of each toggle that has not been audited yet.
    toggles: Vec<(u64, String)>,
    audited_toggles: usize,
    ledger: Vec<(u32, u32)>,
    cells_taken: u32,
}

impl Pokers {
    pub async fn start(server: &Server, crowd: &Crowd) -> Pokers {
        let ledger = json!({"name": "ledger", "width": LEDGER_SIDE, "height": LEDGER_SIDE});
        server.call("POST /api/jars", Some(KEY), ledger).await.expect(201);
        let pokers = Pokers::default();
        for _ in 0..5 {
            let (this, crowd_here) = (pokers.clone(), crowd.clone());
            tokio::spawn(async move { crowd_here.haunt("frames=packed", |socket| this.toggle(socket)).await });
        }
        for _ in 0..2 {
            let (this, crowd) = (pokers.clone(), crowd.clone());
            // In two colours a cell of the ledger would take a byte of each checkpoint, and look like a leak.
            let query = "jar=ledger&frames=packed&view=0,0,1,1&colour=1";
            tokio::spawn(async move { crowd.haunt(query, |socket| this.enter(socket)).await });
        }
        pokers
    }

    async fn toggle(&self, mut socket: Socket) -> Result<(), String> {
        loop {
            let (x, y) = (rand::random_range(0..64), rand::random_range(0..64));
            let seq = tell(&mut socket, json!({"type": "toggle", "x": x, "y": y})).await?;
            self.0.lock().unwrap().toggles.push((seq, format!("{x}, {y}")));
            tokio::time::sleep(Duration::from_millis(rand::random_range(0..2000))).await;
        }
    }

    /// Hardly pauses, so that a kill finds commands under way.
    async fn enter(&self, mut socket: Socket) -> Result<(), String> {
        loop {
            let cell = {
                let taken = &mut self.0.lock().unwrap().cells_taken;
                *taken += 1;
                (*taken % LEDGER_SIDE, *taken / LEDGER_SIDE % LEDGER_SIDE)
            };
            tell(&mut socket, json!({"type": "set", "cells": [cell], "alive": true})).await?;
            self.0.lock().unwrap().ledger.push(cell);
            tokio::time::sleep(Duration::from_millis(rand::random_range(0..40))).await;
        }
    }

    /// Checks that the server still has every command that it has acknowledged.
    pub async fn audit(&self, server: &Server) {
        let (toggles, ledger) = {
            let promises = &mut *self.0.lock().unwrap();
            promises.audited_toggles += promises.toggles.len();
            (std::mem::take(&mut promises.toggles), promises.ledger.clone())
        };
        let timeline = server.get("/api/jars/main/timeline?limit=1000").await.expect(200);
        let events = timeline["events"].as_array().unwrap();
        for (seq, cell) in toggles {
            let is_kept = events.iter().any(|event| event["seq"] == seq && event["detail"] == cell);
            assert!(is_kept, "the toggle of {cell} at seq {seq} is lost; the past begins at {}", timeline["oldest"]);
        }
        let file = server.get("/api/jars/ledger/pattern?format=rle").await.body;
        let placed = format::read(&file, &Limits::default()).unwrap().place(LEDGER_SIDE, LEDGER_SIDE, None, true);
        let alive: HashSet<_> = placed.unwrap().cells().collect();
        assert_eq!(ledger.iter().find(|cell| !alive.contains(cell)), None, "a cell of the ledger is lost");
    }
}

/// Sends a command, and returns its `seq`.
async fn tell(socket: &mut Socket, command: Value) -> Result<u64, String> {
    socket.send(command.to_string().into()).await.map_err(|error| error.to_string())?;
    loop {
        let Message::Text(text) = receive(socket).await? else { continue };
        let message: Value = serde_json::from_str(&text).unwrap();
        assert_ne!(message["type"], "error", "{command} got {message}");
        if message["type"] == "ack" {
            return Ok(message["seq"].as_u64().unwrap());
        }
    }
}

impl fmt::Display for Pokers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let promises = self.0.lock().unwrap();
        write!(f, "{} commands acknowledged and kept", promises.audited_toggles + promises.ledger.len())
    }
}

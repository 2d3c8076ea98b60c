//! A server on the first core, and what the kernel says of it.

use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use lifejar_protocol::DEFAULT_RATIO;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const SERVER_CORE: &str = "0";
pub const CLIENT_CORE: &str = "1";

/// A program that is ended when this is dropped.
pub struct Running(pub Child);

pub struct Server {
    process: Running,
    pub address: String,
    _data: Option<TempDir>,
}

pub fn on_core(core: &str, program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("taskset");
    command.args(["--cpu-list", core]).arg(program).stdout(Stdio::piped());
    command
}

/// Keeps the benchmark's own viewers off the server's core. The programs are built first, on all cores.
pub fn pin_self_to_client_core() -> Result<()> {
    lifejar_tests::program("lifejar");
    let words = ["--pid", "--cpu-list", CLIENT_CORE, &std::process::id().to_string()];
    let output = Command::new("taskset").args(words).output().context("cannot run taskset")?;
    ensure!(output.status.success(), "cannot use the second core: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

impl Server {
    /// A real server that stores its jar, which holds a soup.
    pub fn lifejar(side: u32, flags: &str) -> Result<Server> {
        let (data, mut command) = (TempDir::new()?, on_core(SERVER_CORE, lifejar_tests::program("lifejar")));
        let flags =
            format!("--listen 127.0.0.1:0 --no-rate-limits --seed 1 --rate 30 --width {side} --height {side} {flags}");
        command.args(flags.split_whitespace()).arg("--data").arg(data.path()).stderr(Stdio::null());
        Ok(Server { _data: Some(data), ..Server::start(command).context("lifejar did not start")? })
    }

    /// A stopped soup of 1,024², in which each cell has any of the eight colours. That is the hardest to step.
    pub fn coloured() -> Result<Server> {
        let server = Server::lifejar(1024, "--paused")?;
        server.order(0, json!({"type": "clear"}))?;
        let mut cells: Vec<_> = lifejar_engine::soup(1024, 1024, DEFAULT_RATIO, 1).cells().collect();
        cells.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
        for (cells, colour) in cells.chunks(cells.len().div_ceil(8)).zip(1..) {
            server.order(colour, json!({"type": "set", "cells": cells, "alive": true}))?;
        }
        Ok(server)
    }

    pub fn order(&self, colour: u8, command: Value) -> Result<()> {
        let agent = ureq::config::Config::builder().proxy(None).build().new_agent();
        let url = format!("http://{}/api/jars/main/commands?colour={colour}", self.address);
        Ok(agent.post(url).send(command.to_string()).map(drop)?)
    }

    /// Runs a program that prints its address once it listens.
    pub fn start(mut command: Command) -> Result<Server> {
        let mut process = Running(command.spawn().context("cannot run taskset")?);
        let mut lines = BufReader::new(process.0.stdout.as_mut().context("no pipe")?).lines().map_while(Result::ok);
        let address = lines.find_map(|line| Some(line.split_once("listening on http://")?.1.to_owned()));
        Ok(Server { address: address.context("it printed no address")?, process, _data: None })
    }

    pub fn pid(&self) -> u32 {
        self.process.0.id()
    }

    /// What the kernel holds, unsent, in the sockets of its port.
    pub fn queued_kib(&self) -> Result<f64> {
        let port: u16 = self.address.rsplit_once(':').context("no port")?.1.parse()?;
        let queued = |line: &str| {
            let fields: Vec<_> = line.split_whitespace().collect();
            let unsent = u64::from_str_radix(fields.get(4)?.split_once(':')?.0, 16).ok()?;
            fields[1].ends_with(&format!(":{port:04X}")).then_some(unsent)
        };
        Ok(fs::read_to_string("/proc/net/tcp")?.lines().filter_map(queued).sum::<u64>() as f64 / 1024.0)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

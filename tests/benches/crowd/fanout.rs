//! A swarm on the second core against each server on the first.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::panic::resume_unwind;
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use lifejar_tests::usage;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::handshake::client::generate_request;

use crate::process::{CLIENT_CORE, Running, Server, on_core};
use crate::{baselines, footprint};

const SIDE: u32 = 1024;
const SECONDS: u32 = 10;

/// A swarm that has joined, and is measuring.
pub struct Swarm {
    process: Running,
}

impl Swarm {
    pub fn join(server: &Server, flags: &str) -> Result<Swarm> {
        let mut command = on_core(CLIENT_CORE, lifejar_tests::program("lifejar-bot"));
        command.args(["--url", &server.address, "swarm", "--json"]).args(flags.split(' ')).stderr(Stdio::piped());
        let (mut process, mut line) = (Running(command.spawn()?), String::new());
        BufReader::new(process.0.stderr.as_mut().context("no pipe")?).read_line(&mut line)?;
        ensure!(line.contains("measuring"), "the swarm did not start: {line}");
        Ok(Swarm { process })
    }

    pub fn report(mut self) -> Result<Value> {
        let (child, mut report, mut complaint) = (&mut self.process.0, String::new(), String::new());
        child.stdout.take().context("no pipe")?.read_to_string(&mut report)?;
        child.stderr.take().context("no pipe")?.read_to_string(&mut complaint)?;
        if !child.wait()?.success() {
            bail!("the swarm failed: {complaint}");
        }
        Ok(serde_json::from_str(&report)?)
    }
}

pub fn latency() -> Result<()> {
    // The pokers share a thread, so each of five also waits while the others work out their copies of the view.
    let runs = [
        ("lifejar", ""),
        ("lifejar, 1 poker", " --pokers 1 --poke-rate 50"),
        ("lifejar, 5 pokers", " --pokers 5 --poke-rate 10"),
        ("lifejar, 5 pokers, all viewing 128²", " --pokers 5 --poke-rate 10 --view 0,0,128,128"),
    ];
    heading(1);
    for (name, flags) in [("the whole jar", ""), ("128² of it", " --view 0,0,128,128")] {
        let flags = format!("--verify 0 --pokers 1 --poke-rate 50{flags}");
        measure(&format!("lifejar, 1 poker viewing {name}"), &Server::lifejar(SIDE, "")?, 1, &flags)?;
    }
    compare(1000, &runs)
}

pub fn crowd() -> Result<()> {
    compare(10_000, &[("lifejar", "")])
}

/// As many as a process with 20,000 descriptors can hold.
pub fn full() -> Result<()> {
    compare(19_000, &[("lifejar", "")])
}

/// What modest viewers get while others ask for far more than the core can encode.
pub fn views() -> Result<()> {
    const MODEST: u32 = 10;
    const MODEST_FLAGS: &str = "--verify 1 --pokers 1 --view 0,0,128,128";
    heading(MODEST);
    for (name, count, frames, side) in [
        ("alone", 0, "", 0),
        ("beside 400 views of 256², predicted", 400, "predicted", 256),
        ("beside 40 views of 1,024², JSON", 40, "json", 1024),
        ("beside 40 views of 3,072², packed", 40, "packed", 3072),
    ] {
        let server = Server::lifejar(4096, "")?;
        let across = (4096 - side) / 128 + 1;
        let query = |n| format!("frames={frames}&view={},{},{side},{side}", n % across * 128, n / across * 128);
        thread::scope(|scope| {
            let greedy: Vec<_> = (0..count).map(|n| scope.spawn(drain(&server, query(n)))).collect();
            let measured = measure(name, &server, MODEST, MODEST_FLAGS);
            drop(server);
            greedy.into_iter().try_for_each(joined).and(measured)
        })?;
    }
    let server = Server::lifejar(4096, "")?;
    thread::scope(|scope| {
        let crowd = scope.spawn(|| stampede(&server.address, 5000));
        measure("while 5,000 join at once", &server, MODEST, MODEST_FLAGS).and(joined(crowd).map(drop))
    })
}

fn joined<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
}

/// In the middle of a measurement, sends many handshakes without waiting for any answer.
fn stampede(address: &str, count: usize) -> Result<Vec<TcpStream>> {
    thread::sleep(Duration::from_secs(SECONDS.into()) / 2);
    let request = format!("ws://{address}/ws?frames=predicted&view=0,0,512,512").into_client_request()?;
    let (handshake, _key) = generate_request(request)?;
    let sockets = (0..count).map(|_| TcpStream::connect(address)).collect::<Result<Vec<_>, _>>()?;
    sockets.iter().try_for_each(|mut socket| socket.write_all(&handshake))?;
    Ok(sockets)
}

/// A viewer that reads until its server is gone.
fn drain(server: &Server, query: String) -> impl FnOnce() -> Result<()> + use<> {
    let address = server.address.clone();
    move || {
        let mut viewer = footprint::join(&address, &query)?;
        while viewer.read().is_ok() {}
        Ok(())
    }
}

fn compare(viewers: u32, runs: &[(&str, &str)]) -> Result<()> {
    heading(viewers);
    for (name, flags) in runs {
        measure(name, &Server::lifejar(SIDE, "")?, viewers, &format!("--verify 1{flags}"))?;
    }
    let coloured = Server::coloured()?;
    coloured.order(0, json!({"type": "start"}))?;
    measure("lifejar, eight colours", &coloured, viewers, "--verify 1")?;
    drop(coloured);
    measure("`write()` loop", &baselines::start_write_loop(viewers)?, viewers, "--verify 0")?;
    measure("Bun", &baselines::start_bun(viewers)?, viewers, "--verify 0")
}

fn heading(viewers: u32) {
    println!("{viewers} viewers, 30 generations a second, {SECONDS} s");
    print!("| Server | Generations a second | Skipped | Late p50, ms | p99 | Poke p99 ");
    println!("| Cores | Viewer-generations per CPU second |\n|---|---|---|---|---|---|---|---|");
}

fn measure(name: &str, server: &Server, viewers: u32, flags: &str) -> Result<()> {
    let swarm = Swarm::join(server, &format!("--viewers {viewers} --seconds {SECONDS} {flags}"))?;
    let (start, before) = (Instant::now(), usage::cpu_seconds(server.pid()));
    // The swarm's parting is no part of the measurement.
    thread::sleep(Duration::from_secs(SECONDS.into()).mul_f64(0.98));
    let cores = (usage::cpu_seconds(server.pid()) - before) / start.elapsed().as_secs_f64();
    let report = swarm.report()?;
    let seen = report["generations_seen"].as_f64().context("no count")? / f64::from(SECONDS);
    let ms = |times: &str, share: &str| report[times][share].as_f64().map_or(String::new(), |ms| format!("{ms:.1}"));
    println!(
        "| {name} | {:.1} | {} | {} | {} | {} | {cores:.2} | {:.0} |",
        seen / f64::from(viewers),
        report["generations_skipped"],
        ms("late_ms", "p50"),
        ms("late_ms", "p99"),
        ms("poke_ms", "p99"),
        seen / cores,
    );
    Ok(())
}

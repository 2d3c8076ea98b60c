//! What one viewer costs in bytes on the wire, and in the server's memory.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};
use lifejar_protocol::Stamp;
use lifejar_tests::usage;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::fanout::Swarm;
use crate::process::Server;

/// The youngest generations of a soup, which cost the most.
const GENERATIONS: u64 = 100;

/// A socket that counts what it receives, WebSocket headers and pings included.
pub struct Metered {
    socket: TcpStream,
    received: usize,
}

pub fn bytes() -> Result<()> {
    println!("| Bytes a generation, over a soup's first {GENERATIONS} | |\n|---|---|");
    let wild = |side| Server::lifejar(side, "--paused");
    for (name, server, query) in [
        ("1,024², predicted", wild(1024)?, "frames=predicted"),
        ("1,024² in eight colours, predicted", Server::coloured()?, "protocol=2&frames=predicted"),
        ("1,024², packed", wild(1024)?, "frames=packed"),
        ("a 1,024² view into 4,096², predicted", wild(4096)?, "frames=predicted&view=1024,1024,1024,1024"),
    ] {
        let mut viewer = join(&server.address, query)?;
        let mut generation = next_generation(&mut viewer)?;
        let before = viewer.get_ref().received;
        viewer.send(Message::text(r#"{"type":"start"}"#))?;
        while generation < GENERATIONS {
            generation = next_generation(&mut viewer)?;
        }
        println!("| {name} | {} |", (viewer.get_ref().received - before) as u64 / generation);
    }
    Ok(())
}

pub fn memory() -> Result<()> {
    println!("| KiB a viewer | In the server | Unsent, in the kernel |\n|---|---|---|");
    let row = |name: &str, server: &Server, before: f64, viewers: u32| -> Result<()> {
        let (resident, queued) = (usage::resident_kib(server.pid()) - before, server.queued_kib()?);
        println!("| {name} | {:.1} | {:.1} |", resident / f64::from(viewers), queued / f64::from(viewers));
        Ok(())
    };

    // Stopped, the soup stays as dense as it gets.
    let server = Server::lifejar(1024, "--paused")?;
    let before = with_one_viewer(&server, "frames=predicted")?;
    let swarm = Swarm::join(&server, "--viewers 10000 --seconds 1 --verify 0")?;
    row("10,000 that each had a 140 KB snapshot", &server, before, 10_000)?;
    swarm.report()?;

    // This rule never settles, so every delta is about 140 KB.
    let server = Server::lifejar(1024, "--rule B1357/S1357")?;
    let before = with_one_viewer(&server, "frames=predicted")?;
    let stalled = (0..100).map(|_| join(&server.address, "frames=packed")).collect::<Result<Vec<_>>>()?;
    thread::sleep(Duration::from_secs(8));
    row("100 that have read nothing of 4 MB a second for 8 s", &server, before, stalled.len() as u32)
}

/// The server's size once it has served someone.
fn with_one_viewer(server: &Server, query: &str) -> Result<f64> {
    next_generation(&mut join(&server.address, query)?)?;
    Ok(usage::resident_kib(server.pid()))
}

pub fn join(address: &str, query: &str) -> Result<WebSocket<Metered>> {
    let socket = Metered { socket: TcpStream::connect(address)?, received: 0 };
    let attempt = tungstenite::client(format!("ws://{address}/ws?{query}"), socket);
    Ok(attempt.map_err(|error| anyhow!("cannot join: {error}"))?.0)
}

fn next_generation(viewer: &mut WebSocket<Metered>) -> Result<u64> {
    loop {
        if let Message::Binary(frame) = viewer.read()?
            && let Some(stamp) = Stamp::of_frame(&frame)
        {
            return Ok(stamp.generation);
        }
    }
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.socket.read(buffer).inspect(|count| self.received += count)
    }
}

impl Write for Metered {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.socket.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.socket.flush()
    }
}

//! A client library for lifejar: connect, mirror the cells, send commands and await their answers, reconnect.
//!
//! ```no_run
//! use lifejar_bot::{Client, Options, protocol::Command};
//!
//! # async fn poke() -> Result<(), lifejar_bot::Error> {
//! let mut client = Client::connect(Options::new("ws://127.0.0.1:8080")?.name("Ada")).await?;
//! let ack = client.send(Command::Toggle { x: 3, y: 4 }).await?;
//! client.reach(ack.seq).await?;
//! println!("{} cells are alive", client.replica().stamp().population);
//! # Ok(())
//! # }
//! ```

mod allowance;
mod client;
mod error;
mod link;
mod options;

pub use client::Client;
pub use error::Error;
pub use lifejar_engine as engine;
pub use lifejar_protocol as protocol;
pub use options::Options;

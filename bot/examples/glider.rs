//! Stamps a glider, and prints how many cells are alive once the frames show it.

use lifejar_bot::protocol::Command;
use lifejar_bot::{Client, Error, Options};

#[tokio::main]
async fn main() -> Result<(), Error> {
    let url = std::env::args().nth(1).unwrap_or("ws://127.0.0.1:8080".into());
    let mut client = Client::connect(Options::new(&url)?.name("Rusty")).await?;
    let ack = client.send_patiently(Command::stamp("bo$2bo$3o!", 4, 4)).await?;
    client.reach(ack.seq).await?;
    println!("{} alive", client.replica().cells().population());
    Ok(())
}

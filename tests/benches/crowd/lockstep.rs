//! The loop of a bot that steps a jar itself, beside a message that is only answered.

use std::time::{Duration, Instant};

use anyhow::Result;
use lifejar_bot::{Client, Options};
use lifejar_protocol::{Ask, Command, Encoding};
use lifejar_tests::usage::percentile;

use crate::process::Server;

const SPAN: Duration = Duration::from_secs(2);

pub fn lockstep() -> Result<()> {
    println!(
        "| A default jar, and no disk | Answered, p50 µs | A `step`, its `ack` and its frame | Against answered |"
    );
    println!("|---|---|---|---|");
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        for (name, watched_in) in [
            ("alone", None),
            ("watched in another encoding", Some(Encoding::Packed)),
            ("watched in its own", Some(Encoding::Predicted)),
        ] {
            let server = Server::lifejar(128, "--paused --ephemeral")?;
            let options = Options::new(&server.address)?;
            if let Some(encoding) = watched_in {
                let mut watcher = Client::connect(options.clone().frames(encoding)).await?;
                tokio::spawn(async move { watcher.until(|_| false).await });
            }
            let mut bot = Client::connect(options).await?;
            let answered = median_micros(&mut bot, Ask::Cursor { x: None, y: None }).await?;
            let stepped = median_micros(&mut bot, Command::Step { count: 1 }.into()).await?;
            println!("| {name} | {answered:.0} | {stepped:.0} | {:.1}× |", stepped / answered);
        }
        Ok(())
    })
}

/// Sends the request over and over, each time once its answer has come and the frames show it.
async fn median_micros(bot: &mut Client, ask: Ask) -> Result<f64> {
    let began = Instant::now();
    let mut waits = Vec::new();
    while began.elapsed() < SPAN {
        let sent = Instant::now();
        let ack = bot.send(ask.clone()).await?;
        bot.reach(ack.seq).await?;
        waits.push(sent.elapsed().as_secs_f64() * 1e6);
    }
    Ok(percentile(&mut waits, 0.5))
}

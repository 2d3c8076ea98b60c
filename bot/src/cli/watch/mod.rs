//! `watch`: follows a jar for as long as it is there, through lost connections.

mod drawing;
mod terminal;

use std::io::{self, IsTerminal, Write};

use lifejar_bot::{Client, Options};
use lifejar_engine::Rect;
use lifejar_protocol::{Feed, Update};
use serde_json::json;

use self::drawing::Window;
use super::flags;
use super::recovery::recover;

#[derive(clap::Args)]
#[command(after_help = "Keys: arrows pan, space starts and stops, n steps, q quits.

Examples:
  lifejar-bot watch --view 0,0,80,40
  lifejar-bot watch --json --count 100")]
pub struct Args {
    /// Print a line for each frame: seq, generation, population, alive and tally (in the view), snapshot
    #[arg(long)]
    json: bool,
    /// The part of the jar to watch [default: all of it, or its centre]
    #[arg(long, value_name = "X,Y,W,H", value_parser = flags::view, allow_hyphen_values = true)]
    view: Option<Rect>,
    /// Print this many frames, then exit
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
}

pub async fn execute(args: Args, options: Options) -> anyhow::Result<()> {
    let options = options.view(args.view);
    if !args.json && args.count.is_none() && io::stdout().is_terminal() {
        return terminal::show(Client::connect(options.feed(Feed::Tally)).await?, args.view).await;
    }
    let mut client = Client::connect(options).await?;
    for number in 0..args.count.unwrap_or(u64::MAX) {
        let snapshot = number == 0 || next_frame(&mut client).await? == Update::Snapshot;
        let text = if args.json { json_line(&client, snapshot) } else { plain_picture(&client, args.view) };
        let mut out = io::stdout().lock();
        writeln!(out, "{text}").and_then(|()| out.flush())?;
    }
    client.close().await;
    Ok(())
}

async fn next_frame(client: &mut Client) -> anyhow::Result<Update> {
    loop {
        match client.next().await {
            Ok(frame @ (Update::Snapshot | Update::Delta)) => return Ok(frame),
            Ok(_) => {}
            Err(error) => {
                recover(client, error).await?;
                return Ok(Update::Snapshot);
            }
        }
    }
}

fn json_line(client: &Client, snapshot: bool) -> String {
    let replica = client.replica();
    let line = json!({
        "seq": replica.stamp().seq,
        "generation": replica.stamp().generation,
        "population": replica.stamp().population,
        "alive": replica.cells().population(),
        "tally": replica.tally(),
        "snapshot": snapshot,
    });
    line.to_string()
}

/// For a pipe or a log: no escape sequences.
fn plain_picture(client: &Client, view: Option<Rect>) -> String {
    let area = view.and_then(|view| view.intersection(client.replica().view())).unwrap_or(client.replica().view());
    let window = Window::fit(area, (80, 40), &mut (0, 0));
    let mut text = drawing::caption(client);
    for line in window.draw(drawing::cells_of(client)) {
        text.push('\n');
        text.extend(line.iter().map(|glyph| glyph.symbol));
    }
    text
}

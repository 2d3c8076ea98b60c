//! What the members of a swarm do.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use futures_util::{Stream, StreamExt};
use lifejar_bot::{Client, Error};
use lifejar_engine::Rect;
use lifejar_protocol::{Command, PROTOCOL, Replica, ServerMessage, Stamp, Update};
use tokio::time::{Instant, timeout};
use tokio_tungstenite::connect_async_with_config;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};

use super::measurements::Measurements;
use crate::cli::http::Api;

const HANDSHAKE: Duration = Duration::from_secs(30);
const MAX_SNAPSHOT_BYTES: u64 = 8 << 20;

/// Connects one viewer and leaves it reading. It decodes no cells: ten thousand must fit on one core.
pub async fn join(url: String, measurements: Arc<Measurements>) -> anyhow::Result<()> {
    let config = WebSocketConfig::default().read_buffer_size(2048).write_buffer_size(0);
    let attempt = timeout(HANDSHAKE, connect_async_with_config(url, Some(config), true)).await.context("no answer")?;
    let (socket, _) = attempt.map_err(|error| anyhow::anyhow!("{error}"))?;
    tokio::spawn(async move { measurements.lose(read(socket, &measurements).await) });
    Ok(())
}

/// Returns why the connection ended.
async fn read(
    mut socket: impl Stream<Item = tungstenite::Result<Message>> + Unpin,
    measurements: &Measurements,
) -> String {
    let mut last_generation = None;
    while let Some(message) = socket.next().await {
        let bytes = match message {
            Ok(Message::Close(Some(close))) => return Error::Closed(close.code.into()).to_string(),
            Ok(message @ (Message::Binary(_) | Message::Text(_))) => message.into_data(),
            Ok(_) => continue,
            Err(error) => return error.to_string(),
        };
        if let Some(Stamp { generation, .. }) = Stamp::of_frame(&bytes) {
            let advance = last_generation.replace(generation).map_or(0, |last| generation.saturating_sub(last));
            measurements.frame(generation, advance, bytes.len());
        } else if let Ok(ServerMessage::Status(status)) = serde_json::from_slice(&bytes) {
            measurements.set_rate(status.rate);
        }
    }
    "closed".into()
}

/// Toggles random cells of its view, and times each poke until the frame that shows it.
pub async fn poke(client: &mut Client, pause: Duration, measurements: &Measurements) -> Result<(), Error> {
    loop {
        // At random, or the pokes would fall into step with the jar's ticks.
        client.idle(pause.mul_f64(rand::random_range(0.5..1.5))).await?;
        let view = client.replica().view();
        let x = rand::random_range(view.x..view.x + view.width).into();
        let y = rand::random_range(view.y..view.y + view.height).into();
        let sent = Instant::now();
        client.post(Command::Toggle { x, y }).await?;
        // The frame may come before the ack that tells which one it is.
        let mut frames = Vec::new();
        let mut seq = None;
        let shown = loop {
            match client.next().await? {
                Update::Snapshot | Update::Delta => frames.push((client.replica().stamp().seq, sent.elapsed())),
                Update::Message(ServerMessage::Ack(ack)) => seq = Some(ack.seq),
                Update::Message(ServerMessage::Error(refusal)) => {
                    client.idle(refusal.retry_after().unwrap_or_default()).await?;
                    break None;
                }
                _ => {}
            }
            if let Some(&(_, delay)) = frames.iter().find(|frame| seq.is_some_and(|seq| frame.0 >= seq)) {
                break Some(delay);
            }
        };
        measurements.poke(shown);
    }
}

/// Whether a mirror took every frame, and now equals the server's record of the same moment.
pub fn verify(mirror: &Client, view: Option<Rect>, api: &Api) -> anyhow::Result<bool> {
    let Stamp { seq, generation, .. } = mirror.replica().stamp();
    let view = view.map(|Rect { x, y, width, height }| format!("&view={x},{y},{width},{height}")).unwrap_or_default();
    let protocol = if mirror.welcome().protocol > PROTOCOL { "&protocol=2" } else { "" };
    let answer = api.get("moment", &format!("seq={seq}&generation={generation}{view}{protocol}"))?;
    let mut snapshot = Vec::new();
    answer.take(MAX_SNAPSHOT_BYTES).read_to_end(&mut snapshot)?;
    let mut record = Replica::new();
    record.apply_binary(&snapshot)?;
    let copy = mirror.replica();
    let same_colours = record.live_cells().all(|(x, y)| record.colour(x, y) == copy.colour(x, y));
    let same_cells = record.live_cells().eq(copy.live_cells()) && record.dying() == copy.dying();
    Ok(mirror.faults() == 0 && same_cells && same_colours)
}

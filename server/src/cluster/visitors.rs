//! Tells other nodes who is at a jar here, and carries a keeper's sanctions to wherever a visitor is.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::{Message, Request};
use bytes::Bytes;
use futures_util::StreamExt;
use serde::{Deserialize, Serialize};

use super::wire;
use crate::broker::Broker;
use crate::room::Room;
use crate::room::feeds::{Sanction, VisitorSample};

/// Changes go out this often, and everything once in [`REMINDER`] for as long as anyone is here.
const BEAT: Duration = Duration::from_millis(100);
const REMINDER: Duration = Duration::from_secs(1);

/// How long the node that has a visitor gets to say so.
const SEARCH: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
enum VisitorNews {
    Here {
        speaker: u64,
        #[serde(with = "crate::jar::as_json")]
        sample: VisitorSample,
    },
    /// A request, which only the node that has the visitor answers.
    Sanction { visitor: u64, sanction: Sanction },
    /// So that a reload that lands on another node does not lift it.
    SanctionDevice { device: String, sanction: Sanction },
}

fn subject(room: &Room) -> String {
    format!("lifejar.visitors.{}", room.epoch())
}

pub async fn exchange(broker: Broker, room: Arc<Room>) {
    let Ok(mut talk) = broker.client.subscribe(subject(&room)).await else { return };
    let me: u64 = rand::random();
    let listen = async {
        while let Some(message) = talk.next().await {
            hear(&broker, &room, me, message).await;
        }
    };
    let speak = async {
        let mut told = VisitorSample::default();
        let mut told_at = Instant::now();
        loop {
            tokio::time::sleep(BEAT).await;
            let sample = room.feeds.visitors.share(Instant::now());
            if (sample != told || sample.presence.count > 0 && told_at.elapsed() > REMINDER) && broker.is_connected() {
                told = sample.clone();
                told_at = Instant::now();
                let _ = broker
                    .client
                    .publish(subject(&room), wire::encode(&VisitorNews::Here { speaker: me, sample }))
                    .await;
            }
        }
    };
    tokio::join!(listen, speak);
}

async fn hear(broker: &Broker, room: &Room, me: u64, message: Message) {
    let visitors = &room.feeds.visitors;
    match wire::decode(&message.payload) {
        Some(VisitorNews::Here { speaker, sample }) if speaker != me => visitors.hear(speaker, sample),
        Some(VisitorNews::SanctionDevice { device, sanction }) => visitors.sanction_device(&device, sanction),
        Some(VisitorNews::Sanction { visitor, sanction }) => {
            let Some((device, reply)) = visitors.sanction(visitor, sanction).zip(message.reply) else { return };
            if let Some(device) = device {
                let _ = broker
                    .client
                    .publish(subject(room), wire::encode(&VisitorNews::SanctionDevice { device, sanction }))
                    .await;
            }
            let _ = broker.client.publish(reply, Bytes::new()).await;
        }
        Some(VisitorNews::Here { .. }) | None => {}
    }
}

/// False if no node has the visitor.
pub async fn sanction(broker: &Broker, room: &Room, visitor: u64, sanction: Sanction) -> bool {
    if !broker.is_connected() {
        return room.feeds.visitors.sanction(visitor, sanction).is_some();
    }
    let request =
        Request::new().payload(wire::encode(&VisitorNews::Sanction { visitor, sanction })).timeout(Some(SEARCH));
    broker.client.send_request(subject(room), request).await.is_ok()
}

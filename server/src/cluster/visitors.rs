//! Tells other nodes who is at a jar here, and carries a keeper's searches and sanctions to wherever a visitor is.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::{Message, Request};
use futures_util::StreamExt;
use lifejar_protocol::Visitor;
use serde::{Deserialize, Serialize};

use super::wire;
use crate::broker::Broker;
use crate::room::Room;
use crate::room::feeds::{Offender, Sanction, VisitorQuery, VisitorSample};

/// Changes go out this often, and everything once in [`REMINDER`] for as long as anyone is here.
const BEAT: Duration = Duration::from_millis(100);
const REMINDER: Duration = Duration::from_secs(1);

/// How long the node that has a visitor gets to say so.
const SEARCH: Duration = Duration::from_secs(1);

/// Nobody knows how many nodes have a jar awake, so their lists are gathered for this long.
const GATHERING: Duration = Duration::from_millis(300);

#[derive(Serialize, Deserialize)]
enum VisitorNews {
    Here {
        speaker: u64,
        #[serde(with = "crate::jar::as_json")]
        sample: VisitorSample,
    },
    /// A request, which only the node that has the visitor answers.
    Sanction { visitor: u64, sanction: Option<Sanction> },
    /// A request, which every node answers with JSON.
    List(VisitorQuery),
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
    let answer = match wire::decode(&message.payload) {
        Some(VisitorNews::Here { speaker, sample }) if speaker != me => return visitors.hear(speaker, sample),
        Some(VisitorNews::Sanction { visitor, sanction }) => {
            visitors.sanction(visitor, sanction).as_ref().map(wire::encode)
        }
        Some(VisitorNews::List(query)) => serde_json::to_vec(&visitors.list(&query)).ok().map(Into::into),
        Some(VisitorNews::Here { .. }) | None => None,
    };
    if let Some((reply, answer)) = message.reply.zip(answer) {
        let _ = broker.client.publish(reply, answer).await;
    }
}

/// `None` if no node has the visitor.
pub async fn sanction(broker: &Broker, room: &Room, visitor: u64, sanction: Option<Sanction>) -> Option<Offender> {
    let here = room.feeds.visitors.sanction(visitor, sanction);
    if here.is_some() || !broker.is_connected() {
        return here;
    }
    let request =
        Request::new().payload(wire::encode(&VisitorNews::Sanction { visitor, sanction })).timeout(Some(SEARCH));
    wire::decode(&broker.client.send_request(subject(room), request).await.ok()?.payload)
}

pub async fn list(broker: &Broker, room: &Room, query: VisitorQuery) -> Vec<Visitor> {
    let mut found = room.feeds.visitors.list(&query);
    let gather = async {
        let inbox = broker.client.new_inbox();
        let mut answers = broker.client.subscribe(inbox.clone()).await.ok()?;
        broker
            .client
            .publish_with_reply(subject(room), inbox, wire::encode(&VisitorNews::List(query.clone())))
            .await
            .ok()?;
        while let Some(answer) = answers.next().await {
            found.extend(serde_json::from_slice::<Vec<Visitor>>(&answer.payload).unwrap_or_default());
        }
        Some(())
    };
    let _ = tokio::time::timeout(GATHERING, gather).await;
    found.sort_by_key(|visitor| visitor.id);
    found.dedup_by_key(|visitor| visitor.id);
    found.truncate(query.limit);
    found
}

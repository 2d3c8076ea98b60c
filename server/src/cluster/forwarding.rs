//! Commands on their way from a mirror to the owner, and their answers on the way back.
//!
//! A mirror has one parcel of orders under way at a time, which keeps their order. It never sends one twice.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::{RequestErrorKind, Subscriber};
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::sync::oneshot;

use super::wire::{self, Orders, Piece};
use crate::broker::{Broker, PIECE};
use crate::room::Room;
use crate::shares::in_place;
use crate::task::{Answer, Bill, Submission, not_taking_orders};

/// Long enough for the largest load. The death of an owner is noticed sooner, by its pings.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(30);

/// An order whose reply is dropped is told that its outcome is unknown.
pub async fn send(broker: Broker, subject: String, submissions: Vec<Submission>) {
    let (orders, replies): (Orders, Vec<_>) = submissions
        .into_iter()
        .map(|Submission { order, sender, reply, bill }| ((order, sender), (reply, bill)))
        .unzip();
    let parcel = wire::encode(&orders);
    let transfer = rand::random();
    let mut answers = vec![(Err(not_taking_orders()), Duration::ZERO); replies.len()];
    for (index, bytes) in parcel.chunks(PIECE).enumerate().take_while(|_| broker.is_connected()) {
        let offset = index * PIECE;
        let bytes = parcel.slice_ref(bytes);
        let is_last = offset + bytes.len() == parcel.len();
        let piece = wire::encode(&Piece { transfer, offset: offset as u64, is_last, bytes });
        let request = async_nats::Request::new().payload(piece).timeout(Some(ANSWER_TIMEOUT));
        match broker.client.send_request(subject.clone(), request).await {
            Ok(reply) if is_last => answers = serde_json::from_slice(&reply.payload).unwrap_or_default(),
            Ok(_) => {}
            Err(error) if is_last && error.kind() != RequestErrorKind::NoResponders => return,
            Err(_) => break,
        }
    }
    for ((reply, bill), (answer, took)) in replies.into_iter().zip(answers) {
        bill.into_iter().for_each(|bill| bill(took));
        let _ = reply.send(answer);
    }
}

/// Queues the orders that mirrors send, in the order of their arrival.
pub async fn receive(broker: Broker, mut pieces: Subscriber, room: Arc<Room>) {
    let mut unfinished: HashMap<u64, (Vec<u8>, Instant)> = HashMap::new();
    while let Some(message) = pieces.next().await {
        let (Some(piece), Some(reply)) = (wire::decode::<Piece>(&message.payload), message.reply) else { continue };
        unfinished.retain(|_, (_, heard)| heard.elapsed() < ANSWER_TIMEOUT);
        let mut parcel = unfinished.remove(&piece.transfer).map(|(parcel, _)| parcel).unwrap_or_default();
        let is_whole = parcel.len() as u64 == piece.offset;
        parcel.extend_from_slice(&piece.bytes);
        if !piece.is_last {
            unfinished.insert(piece.transfer, (parcel, Instant::now()));
            let _ = broker.client.publish(reply, Bytes::new()).await;
            continue;
        }
        // Decoding reads any patterns in it.
        let orders = is_whole.then(|| in_place(parcel.len() > 4096, || wire::decode::<Orders>(&parcel))).flatten();
        let mut pending = Vec::new();
        for (order, sender) in orders.unwrap_or_default() {
            let (tell, took) = oneshot::channel();
            let bill: Bill = Box::new(move |time| _ = tell.send(time));
            pending.push((room.submit(order, sender, Some(bill)).await, took));
        }
        let client = broker.client.clone();
        tokio::spawn(async move {
            let mut answers: Vec<(Answer, Duration)> = Vec::new();
            for (queued, took) in pending {
                answers.push((async { queued?.get().await }.await, took.await.unwrap_or_default()));
            }
            let _ = client.publish(reply, serde_json::to_vec(&answers).unwrap_or_default().into()).await;
        });
    }
}

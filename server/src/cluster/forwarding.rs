//! Commands on their way from a mirror to the owner, and their answers on the way back.
//!
//! A mirror has one parcel of orders under way at a time, which keeps their order. It never sends one twice. An order
//! that may wait for a generation is answered *late*, apart from its parcel, so that it holds up nobody else's.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::{RequestErrorKind, Subject, Subscriber};
use bytes::Bytes;
use futures_util::StreamExt;
use lifejar_protocol::Refusal;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::wire::{self, Parcel, Piece};
use crate::broker::{Broker, PIECE};
use crate::room::{PendingAnswer, Room};
use crate::shares::in_place;
use crate::task::{Answer, Bill, MOST_SECONDS_AHEAD, Reply, Submission, not_taking_orders};

/// Long enough for the largest load. The death of an owner is noticed sooner, by its pings.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(30);

/// A jar may run slower than its rate.
const LATE_ANSWER_TIMEOUT: Duration = Duration::from_secs(3 * MOST_SECONDS_AHEAD as u64);

#[derive(Serialize, Deserialize)]
struct Answered {
    /// The order's place in its parcel.
    index: usize,
    answer: Answer,
    took: Duration,
}

/// The senders of a parcel's orders. Those who are left when this is dropped are told that the outcome is unknown.
pub struct Unanswered {
    senders: HashMap<usize, (Reply, Option<Bill>)>,
    late_answers: Option<Subscriber>,
}

impl Unanswered {
    /// Passes on the late answers as they come.
    pub async fn wait(mut self) {
        let Some(mut messages) = self.late_answers.take() else { return };
        while !self.senders.is_empty()
            && let Ok(Some(message)) = tokio::time::timeout(LATE_ANSWER_TIMEOUT, messages.next()).await
        {
            self.pass_on(&message.payload);
        }
    }

    fn pass_on(&mut self, answers: &[u8]) {
        for Answered { index, answer, took } in serde_json::from_slice::<Vec<_>>(answers).unwrap_or_default() {
            if let Some((reply, bill)) = self.senders.remove(&index) {
                bill.into_iter().for_each(|bill| bill(took));
                let _ = reply.send(answer);
            }
        }
    }

    /// For a parcel that has certainly not arrived.
    fn refuse(self) -> Option<Unanswered> {
        self.senders.into_values().for_each(|(reply, _)| drop(reply.send(Err(not_taking_orders()))));
        None
    }
}

/// Returns once the next parcel may follow, with those who wait for a late answer.
pub async fn send(broker: Broker, subject: String, submissions: Vec<Submission>) -> Option<Unanswered> {
    let mut parcel = Parcel::default();
    let mut unanswered = Unanswered { senders: HashMap::new(), late_answers: None };
    for (index, Submission { order, sender, timing, reply, bill }) in submissions.into_iter().enumerate() {
        parcel.orders.push((order, sender, timing));
        unanswered.senders.insert(index, (reply, bill));
    }
    if parcel.orders.iter().any(|(_, _, timing)| timing.line.is_some()) {
        parcel.late_answers = broker.client.new_inbox();
        let Ok(messages) = broker.client.subscribe(parcel.late_answers.clone()).await else {
            return unanswered.refuse();
        };
        unanswered.late_answers = Some(messages);
    }
    let parcel = wire::encode(&parcel);
    let transfer = rand::random();
    for (index, bytes) in parcel.chunks(PIECE).enumerate().take_while(|_| broker.is_connected()) {
        let offset = index * PIECE;
        let bytes = parcel.slice_ref(bytes);
        let is_last = offset + bytes.len() == parcel.len();
        let piece = wire::encode(&Piece { transfer, offset: offset as u64, is_last, bytes });
        let request = async_nats::Request::new().payload(piece).timeout(Some(ANSWER_TIMEOUT));
        match broker.client.send_request(subject.clone(), request).await {
            Ok(reply) if is_last => {
                unanswered.pass_on(&reply.payload);
                return Some(unanswered);
            }
            Ok(_) => {}
            Err(error) if is_last && error.kind() != RequestErrorKind::NoResponders => return None,
            Err(_) => break,
        }
    }
    unanswered.refuse()
}

/// Queues the orders that mirrors send, in the order of their arrival.
pub async fn receive(broker: Broker, mut pieces: Subscriber, room: Arc<Room>) {
    let mut unfinished: HashMap<u64, (Vec<u8>, Instant)> = HashMap::new();
    while let Some(message) = pieces.next().await {
        let (Some(piece), Some(reply)) = (wire::decode::<Piece>(&message.payload), message.reply) else { continue };
        unfinished.retain(|_, (_, heard)| heard.elapsed() < ANSWER_TIMEOUT);
        let mut bytes = unfinished.remove(&piece.transfer).map(|(bytes, _)| bytes).unwrap_or_default();
        let is_whole = bytes.len() as u64 == piece.offset;
        bytes.extend_from_slice(&piece.bytes);
        if !piece.is_last {
            unfinished.insert(piece.transfer, (bytes, Instant::now()));
            let _ = broker.client.publish(reply, Bytes::new()).await;
            continue;
        }
        // Decoding reads any patterns in it.
        let parcel = is_whole.then(|| in_place(bytes.len() > 4096, || wire::decode::<Parcel>(&bytes))).flatten();
        let Parcel { orders, late_answers } = parcel.unwrap_or_default();
        let mut prompt = Vec::new();
        for (index, (order, sender, timing)) in orders.into_iter().enumerate() {
            let (tell, took) = oneshot::channel();
            let bill: Bill = Box::new(move |time| _ = tell.send(time));
            let queued = Queued { index, answer: room.submit(order, sender, timing, Some(bill)).await, took };
            match timing.line {
                Some(_) => drop(tokio::spawn(answer(broker.clone(), late_answers.as_str().into(), vec![queued]))),
                None => prompt.push(queued),
            }
        }
        tokio::spawn(answer(broker.clone(), reply, prompt));
    }
}

struct Queued {
    index: usize,
    answer: Result<PendingAnswer, Refusal>,
    took: oneshot::Receiver<Duration>,
}

async fn answer(broker: Broker, subject: Subject, orders: Vec<Queued>) {
    let mut answers = Vec::new();
    for Queued { index, answer, took } in orders {
        let answer = async { answer?.get().await }.await;
        answers.push(Answered { index, answer, took: took.await.unwrap_or_default() });
    }
    let _ = broker.client.publish(subject, serde_json::to_vec(&answers).unwrap_or_default().into()).await;
}

//! The few things that the store does with a JetStream stream.
//!
//! Reads ask the stream's leader for one message at a time. A consumer would be quicker in bulk, but it may be placed
//! on a replica that is behind, or on one that has just died.
//!
//! Messages are deleted one at a time too, and never purged. Before 2.9.18, a replica that restarts after a crash replays
//! a purge of one subject as a purge of all.
//!
//! In 2.9.10, once the last of a subject's messages in one of the broker's files has been deleted, deleting the others
//! can hide the one that remains from a search by subject. So what is to go is found first, and deleted afterwards.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Display;
use std::time::Duration;

use anyhow::Context as _;
use async_nats::jetstream::message::{PublishMessage, StreamMessage};
use async_nats::jetstream::response::Response;
use async_nats::jetstream::stream::{Config, RawMessageError, RawMessageErrorKind, RetentionPolicy, StorageType};
use async_nats::jetstream::{self, Context, ErrorCode};
use bytes::Bytes;
use futures_util::future::try_join_all;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::broker::{Broker, STARTING, TIMEOUT};
use crate::store::{StoreError, StoreResult};

/// A long scan is split into this many stretches that are read at once.
const LANES: u64 = 16;

/// No stream gets this far.
pub const LAST_SEQUENCE: u64 = 1 << 62;

/// How long a write waits for another to the same subject to be settled.
const RIVAL_PAUSE: Duration = Duration::from_millis(10);

/// The account, the server or the stream has no room.
const FULL: [ErrorCode; 4] = [
    ErrorCode::ACCOUNT_RESOURCES_EXCEEDED,
    ErrorCode::INSUFFICIENT_RESOURCES,
    ErrorCode::STORAGE_RESOURCES_EXCEEDED,
    ErrorCode::STREAM_STORE_FAILED,
];

pub struct Stream {
    broker: Broker,
    context: Context,
    stream: jetstream::stream::Stream<()>,
    name: String,
}

impl Stream {
    /// Finds or makes the stream, and waits until it can be read.
    pub async fn open(broker: &Broker, config: Config, replicas: Option<u8>) -> anyhow::Result<Stream> {
        let mut context = jetstream::new(broker.client.clone());
        context.set_timeout(TIMEOUT);
        let config = Config { num_replicas: replicas.unwrap_or(1).into(), ..config };
        let name = config.name.clone();
        let stream = context.get_stream_no_info(&name).await.context("cannot use the stream")?;
        let prepare = async || {
            let found = context.get_or_create_stream(config.clone()).await?.cached_info().config.clone();
            if replicas.is_some() && found.num_replicas != config.num_replicas {
                context.update_stream(Config { num_replicas: config.num_replicas, ..found.clone() }).await?;
            }
            // A new stream describes itself before it has a leader, but only a leader answers this.
            if_found(stream.get_raw_message(LAST_SEQUENCE).await)?;
            anyhow::Ok(found)
        };
        let is_clustered = broker.client.server_info().cluster.is_some();
        let deadline = Instant::now() + if is_clustered { STARTING } else { Duration::from_secs(1) };
        let found = loop {
            let error = match prepare().await {
                Ok(found) => break found,
                Err(error) => error,
            };
            if let Some(denial) = broker.denials.recent() {
                anyhow::bail!("cannot set up the stream {name}: {denial}");
            }
            let hint = if broker.client.server_info().jetstream { "" } else { " (is NATS run with -js?)" };
            anyhow::ensure!(Instant::now() < deadline, "cannot set up the stream {name}{hint}: {error}");
            sleep(Duration::from_millis(200)).await;
        };
        for setting in unsupported(&found, &config) {
            tracing::error!("the stream {name} has its {setting} set, which is not supported and can lose jars");
        }
        Ok(Stream { broker: broker.clone(), context, stream, name })
    }

    fn check(&self) -> StoreResult<()> {
        if self.broker.is_connected() { Ok(()) } else { Err(unavailable("NATS is away")) }
    }

    fn failure(&self, cause: impl Display) -> StoreError {
        unavailable(self.broker.denials.recent().unwrap_or_else(|| cause.to_string()))
    }

    /// Stores a message, provided that its subject's last one is `after`, and returns its sequence.
    pub async fn publish(&self, subject: String, after: Option<u64>, payload: Bytes) -> StoreResult<u64> {
        let deadline = Instant::now() + TIMEOUT;
        loop {
            self.check()?;
            let message = PublishMessage::build().payload(payload.clone());
            let message = after.into_iter().fold(message, PublishMessage::expected_last_subject_sequence);
            let error = match self.context.send_publish(subject.clone(), message).await.map_err(unavailable)?.await {
                Ok(stored) => return Ok(stored.sequence),
                Err(error) => error,
            };
            let Some(answer) = error.source().and_then(|source| source.downcast_ref::<jetstream::Error>()) else {
                return Err(self.failure(error));
            };
            match answer.error_code() {
                ErrorCode::STREAM_WRONG_LAST_SEQUENCE => return Err(StoreError::Conflict),
                // From 2.11 on: a rival's write is in flight, and may yet fail.
                ErrorCode::STREAM_WRONG_LAST_SEQUENCE_CONSTANT if Instant::now() < deadline => sleep(RIVAL_PAUSE).await,
                code if FULL.contains(&code) => {
                    self.broker.denials.note(format!("NATS has no room in {}: {answer}", self.name));
                    return Err(self.failure(answer));
                }
                _ => return Err(unavailable(answer)),
            }
        }
    }

    pub async fn get(&self, sequence: u64) -> StoreResult<Option<StreamMessage>> {
        self.check()?;
        self.found(self.stream.get_raw_message(sequence).await)
    }

    pub async fn last(&self, subject: &str) -> StoreResult<Option<StreamMessage>> {
        self.check()?;
        self.found(self.stream.get_last_raw_message_by_subject(subject).await)
    }

    pub async fn first_after(&self, subject: &str, after: u64) -> StoreResult<Option<StreamMessage>> {
        self.check()?;
        self.found(self.stream.get_first_raw_message_by_subject(subject, after + 1).await)
    }

    fn found(&self, outcome: Result<StreamMessage, RawMessageError>) -> StoreResult<Option<StreamMessage>> {
        if_found(outcome).map_err(|error| self.failure(error))
    }

    /// The subjects that match a filter and have messages.
    pub async fn subjects(&self, filter: &str) -> StoreResult<Vec<String>> {
        let counts = self.stream.info_with_subjects(filter).await.map_err(unavailable)?;
        counts.map_ok(|(subject, _)| subject).try_collect().await.map_err(unavailable)
    }

    /// A subject's messages after `after`, up to and including `until`.
    pub async fn scan(&self, subject: &str, after: u64, until: u64) -> StoreResult<Vec<StreamMessage>> {
        self.collect(subject, after, until, |message| message).await
    }

    /// The sequences of those same messages.
    pub async fn sequences(&self, subject: &str, after: u64, until: u64) -> StoreResult<Vec<u64>> {
        self.collect(subject, after, until, |message| message.sequence).await
    }

    async fn collect<T>(
        &self,
        subject: &str,
        after: u64,
        until: u64,
        take: fn(StreamMessage) -> T,
    ) -> StoreResult<Vec<T>> {
        const FEW: usize = 4;
        let walk = |mut after: u64, until: u64, most: usize| async move {
            let mut results = Vec::new();
            while after < until
                && results.len() < most
                && let Some(message) = self.first_after(subject, after).await?.filter(|next| next.sequence <= until)
            {
                after = message.sequence;
                results.push(take(message));
            }
            StoreResult::Ok((after, results))
        };
        let (start, mut results) = walk(after, until, FEW).await?;
        if results.len() < FEW {
            return Ok(results);
        }
        let end = self.stream.get_info().await.map_err(unavailable)?.state.last_sequence.clamp(start, until);
        let bound = |lane| start + (end - start) * lane / LANES;
        let lanes = (0..LANES).map(|lane| walk(bound(lane), bound(lane + 1), usize::MAX));
        results.extend(try_join_all(lanes).await?.into_iter().flat_map(|(_, results)| results));
        // Last, so that a document that was rewritten meanwhile is found in its new place.
        results.extend(walk(end, until, usize::MAX).await?.1);
        Ok(results)
    }

    pub async fn delete_all(&self, sequences: BTreeSet<u64>) -> StoreResult<()> {
        let delete = |sequence| async move { self.delete(sequence).await.map(drop) };
        stream::iter(sequences).map(Ok).try_for_each_concurrent(LANES as usize, delete).await
    }

    /// False if there is no such message.
    pub async fn delete(&self, sequence: u64) -> StoreResult<bool> {
        self.check()?;
        // The library's call would have the broker overwrite the message on its disk.
        let request = json!({"seq": sequence, "no_erase": true});
        let answer = self.context.request(format!("STREAM.MSG.DELETE.{}", self.name), &request).await;
        match answer.map_err(|error| self.failure(error))? {
            Response::Ok(IgnoredAny) => Ok(true),
            // Brokers have several ways of saying that it is not there.
            Response::Err { .. } if self.get(sequence).await?.is_none() => Ok(false),
            Response::Err { error } => Err(unavailable(format_args!("{}: {error}", self.name))),
        }
    }
}

/// The settings by which a broker would drop messages by itself, or not let a node drop them.
fn unsupported(found: &Config, wanted: &Config) -> impl Iterator<Item = &'static str> {
    let settings = [
        ("max_age", !found.max_age.is_zero()),
        ("max_bytes", found.max_bytes > 0),
        ("max_msgs", found.max_messages > 0),
        ("max_msgs_per_subject", found.max_messages_per_subject.max(0) != wanted.max_messages_per_subject),
        ("retention", found.retention != RetentionPolicy::Limits),
        ("storage", found.storage != StorageType::File),
        ("deny_delete", found.deny_delete),
    ];
    settings.into_iter().filter_map(|(name, is_set)| is_set.then_some(name))
}

fn if_found(outcome: Result<StreamMessage, RawMessageError>) -> Result<Option<StreamMessage>, RawMessageError> {
    match outcome {
        Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

pub fn unavailable(cause: impl Display) -> StoreError {
    StoreError::Unavailable(cause.to_string())
}

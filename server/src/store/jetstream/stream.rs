//! The few things that the store does with a JetStream stream.
//!
//! Reads ask the stream's leader for one message at a time. A consumer would be quicker in bulk, but it may be placed
//! on a replica that is behind, or on one that has just died.

use std::fmt::Display;
use std::time::Duration;

use anyhow::Context as _;
use async_nats::jetstream::context::PublishErrorKind;
use async_nats::jetstream::message::{PublishMessage, StreamMessage};
use async_nats::jetstream::stream::{Config, RawMessageError, RawMessageErrorKind};
use async_nats::jetstream::{self, Context};
use bytes::Bytes;
use futures_util::future::try_join_all;
use tokio::time::Instant;

use crate::broker::{Broker, TIMEOUT};
use crate::store::{StoreError, StoreResult};

/// A long scan is split into this many stretches that are read at once.
const LANES: u64 = 16;

/// How long NATS servers that have just started get to choose a leader.
const STARTING: Duration = Duration::from_secs(15);

pub struct Stream {
    broker: Broker,
    context: Context,
    stream: jetstream::stream::Stream<()>,
    name: String,
}

impl Stream {
    /// Finds or makes the stream.
    pub async fn open(broker: &Broker, config: Config, replicas: Option<u8>) -> anyhow::Result<Stream> {
        let mut context = jetstream::new(broker.client.clone());
        context.set_timeout(TIMEOUT);
        let config = Config { num_replicas: replicas.unwrap_or(1).into(), ..config };
        let prepare = async || {
            let found = context.get_or_create_stream(config.clone()).await?.cached_info().config.clone();
            if replicas.is_some() && found.num_replicas != config.num_replicas {
                context.update_stream(Config { num_replicas: config.num_replicas, ..found }).await?;
            }
            anyhow::Ok(())
        };
        let is_clustered = broker.client.server_info().cluster.is_some();
        let deadline = Instant::now() + if is_clustered { STARTING } else { Duration::from_secs(1) };
        while let Err(error) = prepare().await {
            let name = &config.name;
            let hint = if broker.client.server_info().jetstream { "" } else { " (is NATS run with -js?)" };
            anyhow::ensure!(Instant::now() < deadline, "cannot set up the stream {name}{hint}: {error}");
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        let stream = context.get_stream_no_info(&config.name).await.context("cannot use the stream")?;
        Ok(Stream { broker: broker.clone(), context, stream, name: config.name })
    }

    fn check(&self) -> StoreResult<()> {
        if self.broker.is_connected() { Ok(()) } else { Err(unavailable("NATS is away")) }
    }

    /// Stores a message, provided that its subject's last one is `after`, and returns its sequence.
    pub async fn publish(&self, subject: String, after: Option<u64>, payload: Bytes) -> StoreResult<u64> {
        self.check()?;
        let message = PublishMessage::build().payload(payload);
        let message = after.into_iter().fold(message, PublishMessage::expected_last_subject_sequence);
        match self.context.send_publish(subject, message).await.map_err(unavailable)?.await {
            Ok(stored) => Ok(stored.sequence),
            Err(error) if error.kind() == PublishErrorKind::WrongLastSequence => Err(StoreError::Conflict),
            Err(error) => Err(unavailable(error)),
        }
    }

    pub async fn get(&self, sequence: u64) -> StoreResult<Option<StreamMessage>> {
        self.check()?;
        found(self.stream.get_raw_message(sequence).await)
    }

    pub async fn last(&self, subject: &str) -> StoreResult<Option<StreamMessage>> {
        self.check()?;
        found(self.stream.get_last_raw_message_by_subject(subject).await)
    }

    pub async fn first_after(&self, subject: &str, after: u64) -> StoreResult<Option<StreamMessage>> {
        self.check()?;
        found(self.stream.get_first_raw_message_by_subject(subject, after + 1).await)
    }

    /// A subject's messages after `after`, up to and including `until`.
    pub async fn scan(&self, subject: &str, after: u64, until: u64) -> StoreResult<Vec<StreamMessage>> {
        const FEW: usize = 4;
        let mut messages = self.walk(subject, after, until, FEW).await?;
        let Some(start) = messages.get(FEW - 1).map(|message| message.sequence) else { return Ok(messages) };
        let end = self.stream.get_info().await.map_err(unavailable)?.state.last_sequence.clamp(start, until);
        let bound = |lane| start + (end - start) * lane / LANES;
        let lanes = (0..LANES).map(|lane| self.walk(subject, bound(lane), bound(lane + 1), usize::MAX));
        messages.extend(try_join_all(lanes).await?.into_iter().flatten());
        // Last, so that a document that was rewritten meanwhile is found in its new place.
        messages.extend(self.walk(subject, end, until, usize::MAX).await?);
        Ok(messages)
    }

    async fn walk(&self, subject: &str, mut after: u64, until: u64, most: usize) -> StoreResult<Vec<StreamMessage>> {
        let mut messages = Vec::new();
        while after < until
            && messages.len() < most
            && let Some(message) = self.first_after(subject, after).await?.filter(|message| message.sequence <= until)
        {
            after = message.sequence;
            messages.push(message);
        }
        Ok(messages)
    }

    /// Drops a subject's messages: those before a sequence, or all.
    pub async fn purge(&self, subject: String, before: Option<u64>) -> StoreResult<()> {
        self.check()?;
        let purge = self.stream.purge().filter(subject);
        match before {
            // NATS would take these for "all".
            Some(0 | 1) => return Ok(()),
            Some(sequence) => purge.sequence(sequence).await,
            None => purge.await,
        }
        .map(drop)
        .map_err(|error| unavailable(format_args!("{}: {error}", self.name)))
    }
}

fn found(outcome: Result<StreamMessage, RawMessageError>) -> StoreResult<Option<StreamMessage>> {
    match outcome {
        Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(None),
        outcome => outcome.map(Some).map_err(unavailable),
    }
}

pub fn unavailable(cause: impl Display) -> StoreError {
    StoreError::Unavailable(cause.to_string())
}

//! The store of a cluster: two JetStream streams that every node reads and writes.
//!
//! | Subject | Holds |
//! |---|---|
//! | `lifejar.jar.ID.log` | a batch; its sequence in the stream is its position |
//! | `lifejar.jar.ID.piece` | a part of a batch that is too long for one message |
//! | `lifejar.jar.ID.mark` | a checkpoint's mark, and the sequences of its parts |
//! | `lifejar.jar.ID.image` | such a part |
//! | `lifejar.doc.KIND.NAME` | a document; its sequence is its revision |

mod stream;

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use async_nats::jetstream::message::StreamMessage;
use async_nats::jetstream::stream::Config;
use async_trait::async_trait;
use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use lifejar_protocol::Moment;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::stream::{Stream, unavailable};
use super::{Document, Expect, JarId, Mark, Position, Store, StoreError, StoreResult};
use crate::broker::{Broker, PIECE};

const DOCUMENTS: &str = "lifejar.doc.";

/// Not stored: says that a document has been written or deleted.
const NOTICES: &str = "lifejar.changed";

/// A notice can be lost, so those who follow them start afresh this often.
const NOTICES_TRUSTED: Duration = Duration::from_secs(120);

/// The marks of at most this many jars are remembered.
const MOST_REMEMBERED: usize = 256;

pub struct JetStreamStore {
    broker: Broker,
    jars: Stream,
    documents: Stream,
    /// Marks never change, so only new ones are fetched. By sequence.
    known_marks: Mutex<HashMap<JarId, BTreeMap<u64, CheckpointEnvelope>>>,
}

/// Part of the stored format.
#[derive(Serialize, Deserialize)]
enum BatchEnvelope {
    Whole(Bytes),
    Pieces(Vec<u64>),
}

/// Part of the stored format.
#[derive(Clone, Serialize, Deserialize)]
struct CheckpointEnvelope {
    position: u64,
    seq: u64,
    generation: u64,
    time: u64,
    population: u64,
    bytes: u64,
    pieces: Vec<u64>,
}

impl CheckpointEnvelope {
    fn new(Mark { position, moment, time, population, bytes }: Mark, pieces: Vec<u64>) -> CheckpointEnvelope {
        CheckpointEnvelope { position, seq: moment.seq, generation: moment.generation, time, population, bytes, pieces }
    }

    fn mark(&self) -> Mark {
        let CheckpointEnvelope { position, seq, generation, time, population, bytes, .. } = *self;
        Mark { position, moment: Moment { seq, generation }, time, population, bytes }
    }
}

impl JetStreamStore {
    pub async fn open(broker: &Broker, replicas: Option<u8>) -> anyhow::Result<JetStreamStore> {
        let config = |name: &str, subject: &str| Config {
            name: name.into(),
            subjects: vec![subject.into()],
            ..Config::default()
        };
        let documents = Config { max_messages_per_subject: 1, ..config("LIFEJAR_DOCUMENTS", "lifejar.doc.>") };
        Ok(JetStreamStore {
            jars: Stream::open(broker, config("LIFEJAR_JARS", "lifejar.jar.>"), replicas).await?,
            documents: Stream::open(broker, documents, replicas).await?,
            broker: broker.clone(),
            known_marks: Mutex::default(),
        })
    }

    async fn put_pieces(&self, subject: String, bytes: Bytes) -> StoreResult<Vec<u64>> {
        let mut sequences = Vec::new();
        for piece in bytes.chunks(PIECE) {
            sequences.push(self.jars.publish(subject.clone(), None, bytes.slice_ref(piece)).await?);
        }
        Ok(sequences)
    }

    /// `None` if they have been forgotten.
    async fn join_pieces(&self, sequences: &[u64]) -> StoreResult<Option<Bytes>> {
        let mut whole = Vec::new();
        for &sequence in sequences {
            let Some(piece) = self.jars.get(sequence).await? else { return Ok(None) };
            whole.extend_from_slice(&piece.payload);
        }
        Ok(Some(whole.into()))
    }

    /// By position, each with its sequence. A later one replaces an earlier one at the same position.
    async fn checkpoints(&self, jar: JarId) -> StoreResult<BTreeMap<Position, (u64, CheckpointEnvelope)>> {
        let subject = subject(jar, "mark");
        let mut known = self.known_marks.lock().get(&jar).cloned().unwrap_or_default();
        let newest = known.last_key_value().map_or(0, |(&sequence, _)| sequence);
        let (oldest, new) =
            tokio::try_join!(self.jars.first_after(&subject, 0), self.jars.scan(&subject, newest, u64::MAX))?;
        known = known.split_off(&oldest.map_or(u64::MAX, |oldest| oldest.sequence));
        for message in new {
            known.insert(message.sequence, decode(&message)?);
        }
        let mut remembered = self.known_marks.lock();
        if remembered.len() >= MOST_REMEMBERED {
            remembered.clear();
        }
        remembered.insert(jar, known.clone());
        Ok(known.into_iter().map(|(sequence, found)| (found.position, (sequence, found))).collect())
    }

    async fn announce(&self, key: &str) {
        let _ = self.broker.client.publish(NOTICES, key.to_owned().into()).await;
    }
}

#[async_trait]
impl Store for JetStreamStore {
    async fn append(&self, jar: JarId, after: Position, batch: Bytes) -> StoreResult<Position> {
        let batch = match batch.len() {
            ..=PIECE => BatchEnvelope::Whole(batch),
            _ => BatchEnvelope::Pieces(self.put_pieces(subject(jar, "piece"), batch).await?),
        };
        self.jars.publish(subject(jar, "log"), Some(after), encode(&batch)?).await
    }

    async fn batches(&self, jar: JarId, after: Position, until: Position) -> StoreResult<Vec<(Position, Bytes)>> {
        let mut batches = Vec::new();
        for message in self.jars.scan(&subject(jar, "log"), after, until).await? {
            let batch = match decode(&message)? {
                BatchEnvelope::Whole(bytes) => Some(bytes),
                BatchEnvelope::Pieces(pieces) => self.join_pieces(&pieces).await?,
            };
            batches.push((message.sequence, batch.ok_or_else(|| unavailable("a batch was forgotten as it was read"))?));
        }
        Ok(batches)
    }

    async fn put_checkpoint(&self, jar: JarId, mark: Mark, image: Bytes) -> StoreResult<()> {
        let pieces = self.put_pieces(subject(jar, "image"), image).await?;
        self.jars.publish(subject(jar, "mark"), None, encode(&CheckpointEnvelope::new(mark, pieces))?).await.map(drop)
    }

    async fn marks(&self, jar: JarId) -> StoreResult<Vec<Mark>> {
        Ok(self.checkpoints(jar).await?.into_values().map(|(_, checkpoint)| checkpoint.mark()).collect())
    }

    async fn checkpoint(&self, jar: JarId, position: Position) -> StoreResult<Option<Bytes>> {
        match self.checkpoints(jar).await?.get(&position) {
            Some((_, checkpoint)) => self.join_pieces(&checkpoint.pieces).await,
            None => Ok(None),
        }
    }

    async fn forget(&self, jar: JarId, before: Position) -> StoreResult<()> {
        let kept = self.checkpoints(jar).await?.split_off(&before);
        let Some(first_mark) = kept.values().map(|(sequence, _)| *sequence).min() else { return Ok(()) };
        let first_image = kept.values().flat_map(|(_, checkpoint)| &checkpoint.pieces).copied().min();
        let first_piece = match self.jars.get(before).await?.as_ref().map(decode).transpose()? {
            Some(BatchEnvelope::Pieces(pieces)) => pieces.first().copied(),
            _ => None,
        };
        let firsts = [("mark", Some(first_mark)), ("image", first_image), ("log", None), ("piece", first_piece)];
        for (kind, first) in firsts {
            self.jars.purge(subject(jar, kind), Some(first.unwrap_or(before))).await?;
        }
        Ok(())
    }

    async fn erase(&self, jar: JarId) -> StoreResult<()> {
        for kind in ["mark", "image", "log", "piece"] {
            self.jars.purge(subject(jar, kind), None).await?;
        }
        Ok(())
    }

    async fn document(&self, key: &str) -> StoreResult<Option<Document>> {
        Ok(self.documents.last(&format!("{DOCUMENTS}{key}")).await?.map(document))
    }

    async fn documents(&self, kind: &str) -> StoreResult<Vec<Document>> {
        let found = self.documents.scan(&format!("{DOCUMENTS}{kind}.*"), 0, u64::MAX).await?;
        let newest: BTreeMap<_, _> = found.into_iter().map(document).map(|found| (found.key.clone(), found)).collect();
        Ok(newest.into_values().collect())
    }

    async fn put_document(&self, key: &str, expect: Expect, bytes: Bytes) -> StoreResult<u64> {
        let after = match expect {
            Expect::Absent => Some(0),
            Expect::Revision(revision) => Some(revision),
            Expect::Anything => None,
        };
        let revision = self.documents.publish(format!("{DOCUMENTS}{key}"), after, bytes).await?;
        self.announce(key).await;
        Ok(revision)
    }

    async fn delete_document(&self, key: &str) -> StoreResult<()> {
        self.documents.purge(format!("{DOCUMENTS}{key}"), None).await?;
        self.announce(key).await;
        Ok(())
    }

    /// Ends whenever notices may have been missed.
    async fn changes(&self) -> StoreResult<BoxStream<'static, String>> {
        let mut connected = self.broker.connected.clone();
        connected.mark_unchanged();
        let doubt = async move { drop(tokio::time::timeout(NOTICES_TRUSTED, connected.changed()).await) };
        let notices = self.broker.client.subscribe(NOTICES).await.map_err(unavailable)?;
        Ok(notices.map(|notice| String::from_utf8_lossy(&notice.payload).into_owned()).take_until(doubt).boxed())
    }
}

fn subject(jar: JarId, kind: &str) -> String {
    format!("lifejar.jar.{jar:016x}.{kind}")
}

fn document(message: StreamMessage) -> Document {
    let key = message.subject.strip_prefix(DOCUMENTS).unwrap_or_default().to_owned();
    Document { key, revision: message.sequence, bytes: message.payload }
}

fn encode(value: &impl Serialize) -> StoreResult<Bytes> {
    postcard::to_stdvec(value).map(Bytes::from).map_err(|error| StoreError::Damaged(error.to_string()))
}

fn decode<T: DeserializeOwned>(message: &StreamMessage) -> StoreResult<T> {
    postcard::from_bytes(&message.payload).map_err(|error| StoreError::Damaged(format!("{}: {error}", message.subject)))
}

#[cfg(test)]
mod tests {
    use std::process::Stdio;

    use tokio::io::{AsyncBufReadExt, BufReader};
    use tokio::process::Command;

    use super::*;
    use crate::broker::Options;
    use crate::store::conformance;

    #[test]
    fn the_stored_envelopes_never_change() {
        let moment = Moment { seq: 2, generation: 3 };
        let mark = Mark { position: 1, moment, time: 4, population: 5, bytes: 6 };
        assert_eq!(*encode(&BatchEnvelope::Whole("ab".into())).unwrap(), *b"\0\x02ab");
        assert_eq!(*encode(&BatchEnvelope::Pieces(vec![7, 300])).unwrap(), [1, 2, 7, 0xAC, 2]);
        assert_eq!(*encode(&CheckpointEnvelope::new(mark, vec![9])).unwrap(), [1, 2, 3, 4, 5, 6, 1, 9]);
        assert_eq!(subject(0xAB, "log"), "lifejar.jar.00000000000000ab.log");
    }

    #[tokio::test]
    #[ignore = "needs nats-server"]
    async fn conforms() {
        let folder = tempfile::tempdir().unwrap();
        let mut nats = Command::new("nats-server");
        nats.args(["-js", "-a", "127.0.0.1", "-p", "-1", "-sd"]).arg(folder.path());
        let mut nats = nats.stderr(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
        let mut log = BufReader::new(nats.stderr.take().unwrap()).lines();
        let mut options = Options::default();
        while options.nats.is_empty() {
            let line = log.next_line().await.unwrap().unwrap();
            options.nats.extend(line.split_once("client connections on ").map(|(_, address)| address.parse().unwrap()));
        }
        let broker = Broker::connect(&options, "test").await.unwrap();
        conformance::check(&JetStreamStore::open(&broker, None).await.unwrap()).await;
    }
}

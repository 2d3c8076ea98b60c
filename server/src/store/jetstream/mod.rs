//! The store of a cluster: two JetStream streams that every node reads and writes.
//!
//! | Subject | Holds |
//! |---|---|
//! | `lifejar.jar.ID.log` | a batch; its sequence in the stream is its position |
//! | `lifejar.jar.ID.piece` | a part of a batch that is too long for one message |
//! | `lifejar.jar.ID.mark.POSITION` | a checkpoint's mark, and the sequences of its parts |
//! | `lifejar.jar.ID.image` | such a part |
//! | `lifejar.jar.ID.mark` | a mark of format 1 |
//! | `lifejar.doc.KIND.NAME` | a document; its sequence is its revision |
//!
//! Each mark has a subject to itself, so that thinning, which deletes some among others, can [hide](stream) none.

mod stream;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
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

use self::stream::{LAST_SEQUENCE, Stream, unavailable};
use super::{Document, Expect, JarId, Mark, Position, Store, StoreError, StoreResult};
use crate::broker::{Broker, PIECE};

const JARS_STREAM: &str = "LIFEJAR_JARS";
const DOCUMENTS_STREAM: &str = "LIFEJAR_DOCUMENTS";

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
    /// Marks never change, so only new ones are fetched.
    known_marks: Mutex<HashMap<JarId, Checkpoints>>,
}

type Checkpoints = BTreeMap<Position, StoredMark>;

#[derive(Clone)]
struct StoredMark {
    sequence: u64,
    has_own_subject: bool,
    envelope: CheckpointEnvelope,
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
        let documents = Config { max_messages_per_subject: 1, ..config(DOCUMENTS_STREAM, "lifejar.doc.>") };
        Ok(JetStreamStore {
            jars: Stream::open(broker, config(JARS_STREAM, "lifejar.jar.>"), replicas).await?,
            documents: Stream::open(broker, documents, replicas).await?,
            broker: broker.clone(),
            known_marks: Mutex::default(),
        })
    }

    /// Opens it without making it.
    pub async fn existing(broker: &Broker) -> anyhow::Result<JetStreamStore> {
        let context = async_nats::jetstream::new(broker.client.clone());
        for name in [JARS_STREAM, DOCUMENTS_STREAM] {
            context
                .get_stream(name)
                .await
                .map_err(|error| anyhow::anyhow!("cannot find the stream {name}: {error}"))?;
        }
        JetStreamStore::open(broker, None).await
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

    /// A later mark replaces an earlier one at the same position.
    async fn checkpoints(&self, jar: JarId) -> StoreResult<Checkpoints> {
        let mut known = self.known_marks.lock().get(&jar).cloned().unwrap_or_default();
        let newest = known.values().map(|known| known.sequence).max().unwrap_or(0);
        for (kind, has_own_subject) in [("mark", false), ("mark.*", true)] {
            // Nothing is added to the first any more.
            if has_own_subject || newest == 0 {
                for message in self.jars.scan(&subject(jar, kind), newest, u64::MAX).await? {
                    let found = StoredMark { sequence: message.sequence, has_own_subject, envelope: decode(&message)? };
                    known.insert(found.envelope.position, found);
                }
            }
        }
        // Marks are only forgotten from the beginning on, or from a gap on, so only there need they be looked for.
        let mut is_in_doubt = true;
        let mut kept = Checkpoints::new();
        for (position, found) in known {
            if !is_in_doubt || found.sequence > newest || self.jars.get(found.sequence).await?.is_some() {
                is_in_doubt = found.envelope.mark().is_gap();
                kept.insert(position, found);
            }
        }
        let mut remembered = self.known_marks.lock();
        if remembered.len() >= MOST_REMEMBERED {
            remembered.clear();
        }
        remembered.insert(jar, kept.clone());
        Ok(kept)
    }

    async fn put_mark(&self, jar: JarId, envelope: &CheckpointEnvelope) -> StoreResult<()> {
        let subject = subject(jar, &format!("mark.{}", envelope.position));
        self.jars.publish(subject, None, encode(envelope)?).await.map(drop)
    }

    /// Deletes the checkpoints at some positions, and then the batches.
    ///
    /// What is stored for a position has about that sequence, so the same range also catches what a failed write left.
    async fn delete(&self, jar: JarId, positions: Range<Position>, checkpoints: Checkpoints) -> StoreResult<()> {
        let (dropped, kept): (Vec<_>, Vec<_>) =
            checkpoints.into_values().partition(|found| positions.contains(&found.envelope.position));
        let (gaps, dropped): (Vec<_>, Vec<_>) = dropped.into_iter().partition(|found| found.envelope.mark().is_gap());
        let marks_of = |marks: &[StoredMark]| marks.iter().map(|found| found.sequence).collect::<BTreeSet<_>>();
        let images_of =
            |marks: &[StoredMark]| marks.iter().flat_map(|it| it.envelope.pieces.clone()).collect::<BTreeSet<_>>();
        let find = async |kinds: &[&str], mut found: BTreeSet<u64>| {
            for kind in kinds {
                let (after, until) = (positions.start.saturating_sub(1), positions.end.saturating_sub(1));
                found.extend(self.jars.sequences(&subject(jar, kind), after, until).await?);
            }
            StoreResult::Ok(found)
        };

        let marks = find(&["mark", "mark.*"], marks_of(&dropped)).await?;
        self.jars.delete_all(&(&marks - &marks_of(&kept)) - &marks_of(&gaps)).await?;
        // A gap outlasts the checkpoint before it, whose history would otherwise seem to go on.
        self.jars.delete_all(marks_of(&gaps)).await?;

        let mut spared = images_of(&kept);
        if let Some(Ok(BatchEnvelope::Pieces(pieces))) = self.jars.get(positions.end).await?.as_ref().map(decode) {
            spared.extend(pieces);
        }
        self.jars.delete_all(&find(&["image", "log", "piece"], images_of(&dropped)).await? - &spared).await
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
            batches.push((message.sequence, batch.ok_or_else(|| StoreError::damaged("part of a batch is missing"))?));
        }
        Ok(batches)
    }

    async fn put_checkpoint(&self, jar: JarId, mark: Mark, image: Bytes) -> StoreResult<()> {
        let pieces = self.put_pieces(subject(jar, "image"), image).await?;
        self.put_mark(jar, &CheckpointEnvelope::new(mark, pieces)).await
    }

    async fn marks(&self, jar: JarId) -> StoreResult<Vec<Mark>> {
        Ok(self.checkpoints(jar).await?.into_values().map(|found| found.envelope.mark()).collect())
    }

    async fn checkpoint(&self, jar: JarId, position: Position) -> StoreResult<Option<Bytes>> {
        match self.checkpoints(jar).await?.get(&position) {
            Some(found) => self.join_pieces(&found.envelope.pieces).await,
            None => Ok(None),
        }
    }

    async fn forget(&self, jar: JarId, since: Option<Mark>, before: Position) -> StoreResult<()> {
        if let Some(mark) = since.filter(|mark| !mark.is_gap()) {
            // Those of format 1 that stay must leave the subject that they share with those that go.
            for (_, found) in self.checkpoints(jar).await?.range(..mark.position).filter(|(_, it)| !it.has_own_subject)
            {
                self.put_mark(jar, &found.envelope).await?;
                self.jars.delete(found.sequence).await?;
            }
            self.put_mark(jar, &CheckpointEnvelope::new(mark.gap(), Vec::new())).await?;
        }
        self.delete(jar, since.map_or(0, |mark| mark.position + 1)..before, self.checkpoints(jar).await?).await
    }

    async fn erase(&self, jar: JarId) -> StoreResult<()> {
        // A jar whose marks are damaged can be erased too.
        self.delete(jar, 0..LAST_SEQUENCE, self.checkpoints(jar).await.unwrap_or_default()).await?;
        self.known_marks.lock().remove(&jar);
        Ok(())
    }

    async fn jars(&self) -> StoreResult<Vec<JarId>> {
        let subjects = self.jars.subjects("lifejar.jar.*.image").await?;
        Ok(subjects.iter().filter_map(|subject| JarId::from_str_radix(subject.split('.').nth(2)?, 16).ok()).collect())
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

    /// A document that is rewritten loses its old message, so deleting that one by its sequence is a compare-and-delete.
    async fn delete_document(&self, key: &str, revision: Option<u64>) -> StoreResult<()> {
        match revision {
            Some(revision) => self.documents.delete(revision).await?.then_some(()).ok_or(StoreError::Conflict)?,
            None => {
                while let Some(found) = self.document(key).await? {
                    self.documents.delete(found.revision).await?;
                }
            }
        }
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
    postcard::to_stdvec(value).map(Bytes::from).map_err(StoreError::damaged)
}

fn decode<T: DeserializeOwned>(message: &StreamMessage) -> StoreResult<T> {
    postcard::from_bytes(&message.payload).map_err(|error| StoreError::Damaged(format!("{}: {error}", message.subject)))
}

#[cfg(test)]
mod tests {
    use std::process::Stdio;

    use tempfile::TempDir;
    use tokio::io::{AsyncBufReadExt, BufReader};
    use tokio::process::{Child, Command};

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

    async fn start_nats() -> (Broker, Child, TempDir) {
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
        tokio::spawn(async move { while let Ok(Some(_)) = log.next_line().await {} });
        (Broker::connect(&options, "test").await.unwrap(), nats, folder)
    }

    #[tokio::test]
    #[ignore = "needs nats-server"]
    async fn conforms_and_leaves_nothing_of_a_jar_that_is_erased() {
        let (broker, _nats, _folder) = start_nats().await;
        let store = JetStreamStore::open(&broker, None).await.unwrap();
        conformance::check(&store).await;
        for jar in store.jars().await.unwrap().into_iter().chain([2]) {
            store.erase(jar).await.unwrap();
        }
        assert_eq!(store.jars.subjects(">").await.unwrap(), [""; 0]);
    }

    #[tokio::test]
    #[ignore = "needs nats-server"]
    async fn thinning_hides_no_mark_from_another_node_not_even_of_format_1() {
        let (broker, _nats, _folder) = start_nats().await;
        let store = JetStreamStore::open(&broker, None).await.unwrap();
        let mut marks: Vec<Mark> = Vec::new();
        for _ in 0..8 {
            let position = store.append(1, marks.last().map_or(0, |mark| mark.position), "a".into()).await.unwrap();
            let mark = Mark { position, moment: Moment::default(), time: 0, population: 0, bytes: 1 };
            let envelope = encode(&CheckpointEnvelope::new(mark, Vec::new())).unwrap();
            store.jars.publish(subject(1, "mark"), None, envelope).await.unwrap();
            marks.push(mark);
        }
        let seen = async || JetStreamStore::open(&broker, None).await.unwrap().marks(1).await.unwrap();
        store.forget(1, Some(marks[2]), marks[6].position).await.unwrap();
        assert_eq!(seen().await, [marks[0], marks[1], marks[2].gap(), marks[6], marks[7]]);
        store.forget(1, None, marks[7].position).await.unwrap();
        assert_eq!((seen().await, store.marks(1).await.unwrap()), (vec![marks[7]], vec![marks[7]]));
    }

    /// Debian's broker never gives this answer, so a subscriber gives it.
    #[tokio::test]
    #[ignore = "needs nats-server"]
    async fn a_write_waits_for_a_rivals_to_be_settled() {
        let (broker, _nats, _folder) = start_nats().await;
        let store = JetStreamStore::open(&broker, None).await.unwrap();
        let mut writes = broker.client.subscribe("newer.broker").await.unwrap();
        let refusal = |code| format!(r#"{{"error": {{"code": 400, "err_code": {code}}}}}"#);
        let answers = [refusal(10164), r#"{"stream": "S", "seq": 8}"#.into(), refusal(10164), refusal(10071)];
        tokio::spawn(async move {
            for answer in answers {
                broker.client.publish(writes.next().await.unwrap().reply.unwrap(), answer.into()).await.unwrap();
            }
        });
        let write = async || store.jars.publish("newer.broker".into(), Some(7), Bytes::new()).await;
        assert_eq!(write().await.unwrap(), 8);
        assert!(matches!(write().await, Err(StoreError::Conflict)));
    }
}

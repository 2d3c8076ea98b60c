//! The store of a single server: one SQLite database, on disk or in memory.
//!
//! SQLite believes its indexes, so each row that is found through one is checked to be the row that was asked for.

mod backup;
mod committer;
mod file;
mod space;
mod wal;

use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use lifejar_protocol::Moment;
use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Row, params};

pub use self::backup::backup;
use self::committer::Committer;
use self::space::Space;
use super::{Document, Expect, JarId, Mark, Position, Store, StoreError, StoreResult};

/// Rows are deleted so many at a time, so that other jars' writes get a turn, and so that a full disk has room to log it.
const DELETED_AT_ONCE: u32 = 256;

pub struct SqliteStore {
    /// On disk this is a connection of its own, so that reading history never delays a commit.
    reader: Arc<Mutex<Connection>>,
    committer: Committer,
    _lock: Option<File>,
}

impl SqliteStore {
    /// Opens or creates the database in a folder, and keeps other processes out of it.
    pub fn open(folder: &Path) -> anyhow::Result<SqliteStore> {
        let lock = file::lock(folder)?;
        let (writer, reader) = file::open(folder)?;
        let committer = Committer::start(Arc::new(Mutex::new(writer)), Some(Space::of(&file::existing(folder)?)?))?;
        tracing::info!(folder = %folder.display(), "keeping jars");
        Ok(SqliteStore { reader: Arc::new(Mutex::new(reader)), committer, _lock: Some(lock) })
    }

    /// Opens it for reading alone, also beside a server, with whatever SQLite finds wrong in the file.
    pub fn examine(folder: &Path) -> anyhow::Result<(SqliteStore, Vec<String>)> {
        let (connection, faults) = file::examine(folder)?;
        Ok((SqliteStore::on(connection)?, faults))
    }

    /// The same, while no server has it and none can take it.
    pub fn examine_stopped(folder: &Path) -> anyhow::Result<(SqliteStore, Vec<String>)> {
        file::existing(folder)?;
        let lock = file::lock(folder)?;
        let (store, faults) = SqliteStore::examine(folder)?;
        Ok((SqliteStore { _lock: Some(lock), ..store }, faults))
    }

    pub fn in_memory() -> anyhow::Result<SqliteStore> {
        SqliteStore::on(file::in_memory()?)
    }

    fn on(connection: Connection) -> anyhow::Result<SqliteStore> {
        let connection = Arc::new(Mutex::new(connection));
        Ok(SqliteStore { reader: connection.clone(), committer: Committer::start(connection, None)?, _lock: None })
    }

    async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> StoreResult<T> {
        let reader = self.reader.clone();
        let done = tokio::task::spawn_blocking(move || query(&reader.lock())).await;
        Ok(done.map_err(|error| StoreError::Unavailable(error.to_string()))??)
    }

    /// Deletes a jar's checkpoints and then its batches, oldest first.
    async fn delete(&self, jar: JarId, positions: Range<Position>) -> StoreResult<()> {
        let bounds = (signed(jar), signed(positions.start), signed(positions.end), DELETED_AT_ONCE);
        for table in ["checkpoints", "batches"] {
            let work = move |db: &Connection| {
                let oldest = format!(
                    "SELECT rowid FROM {table} WHERE jar = ?1 AND position >= ?2 AND position < ?3 ORDER BY position LIMIT ?4"
                );
                db.execute(&format!("DELETE FROM {table} WHERE rowid IN ({oldest}) AND +jar = ?1"), bounds)
            };
            while self.committer.delete(work).await? == DELETED_AT_ONCE as usize {}
        }
        Ok(())
    }
}

#[async_trait]
impl Store for SqliteStore {
    async fn append(&self, jar: JarId, after: Position, batch: Bytes) -> StoreResult<Position> {
        const APPEND: &str = "INSERT INTO batches (jar, position, bytes) SELECT ?1, ?2 + 1, ?3
                              WHERE ?2 = coalesce((SELECT max(position) FROM batches WHERE jar = ?1), 0)";
        const NOTE_END: &str = "REPLACE INTO log_ends (jar, position) VALUES (?1, ?2 + 1)";
        let (jar, end) = (signed(jar), signed(after));
        let work = move |db: &Connection| match db.prepare_cached(APPEND)?.execute((jar, end, &*batch))? {
            0 => Ok(0),
            _ => db.prepare_cached(NOTE_END)?.execute((jar, end)),
        };
        match self.committer.write(work).await? {
            0 => Err(StoreError::Conflict),
            _ => Ok(after + 1),
        }
    }

    /// Positions grow by one here, so a batch that is missing shows.
    async fn batches(&self, jar: JarId, after: Position, until: Position) -> StoreResult<Vec<(Position, Bytes)>> {
        const END: &str = "SELECT max(coalesce((SELECT max(position) FROM batches WHERE jar = ?1), 0),
                                      coalesce((SELECT position FROM log_ends WHERE jar = ?1), 0))";
        const BATCHES: &str = "SELECT own.position, own.bytes
                               FROM batches AS found CROSS JOIN batches AS own NOT INDEXED ON own.rowid = found.rowid
                               WHERE found.jar = ?1 AND found.position > ?2 AND found.position <= ?3 AND +own.jar = ?1
                               ORDER BY found.position";
        let read = move |db: &Connection| {
            let snapshot = db.unchecked_transaction()?;
            let end = snapshot.prepare_cached(END)?.query_row([signed(jar)], |row| unsigned(row, 0))?;
            let mut batches = snapshot.prepare_cached(BATCHES)?;
            let rows = batches.query_map([jar, after, until].map(signed), |row| Ok((unsigned(row, 0)?, blob(row, 1)?)));
            Ok((end, rows?.collect::<Result<Vec<_>, _>>()?))
        };
        let (end, batches) = self.read(read).await?;
        let is_whole = after <= end && batches.iter().map(|(position, _)| *position).eq(after + 1..=until.min(end));
        if is_whole { Ok(batches) } else { Err(StoreError::Damaged(format!("batches after {after} are missing"))) }
    }

    async fn put_checkpoint(&self, jar: JarId, mark: Mark, image: Bytes) -> StoreResult<()> {
        const SQL: &str = "REPLACE INTO checkpoints (jar, position, seq, generation, time, population, bytes, image)
                           VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        let Mark { position, moment, time, population, bytes } = mark;
        let [jar, position, seq, generation, time, population, bytes] =
            [jar, position, moment.seq, moment.generation, time, population, bytes].map(signed);
        let work = move |db: &Connection| {
            db.execute(SQL, params![jar, position, seq, generation, time, population, bytes, &*image])
        };
        self.committer.write(work).await.map(drop)
    }

    async fn marks(&self, jar: JarId) -> StoreResult<Vec<Mark>> {
        const SQL: &str = "SELECT position, seq, generation, time, population, bytes FROM checkpoints WHERE jar = ? ORDER BY position";
        let mark = |row: &Row| {
            Ok(Mark {
                position: unsigned(row, 0)?,
                moment: Moment { seq: unsigned(row, 1)?, generation: unsigned(row, 2)? },
                time: unsigned(row, 3)?,
                population: unsigned(row, 4)?,
                bytes: unsigned(row, 5)?,
            })
        };
        self.read(move |db| db.prepare_cached(SQL)?.query_map([signed(jar)], mark)?.collect()).await
    }

    async fn checkpoint(&self, jar: JarId, position: Position) -> StoreResult<Option<Bytes>> {
        const SQL: &str = "SELECT own.image
                           FROM checkpoints AS found CROSS JOIN checkpoints AS own NOT INDEXED ON own.rowid = found.rowid
                           WHERE found.jar = ?1 AND found.position = ?2 AND +own.jar = ?1 AND +own.position = ?2";
        self.read(move |db| db.query_row(SQL, [jar, position].map(signed), |row| blob(row, 0)).optional()).await
    }

    async fn forget(&self, jar: JarId, since: Option<Mark>, before: Position) -> StoreResult<()> {
        const SQL: &str = "UPDATE checkpoints SET bytes = 0, image = x'' WHERE jar = ? AND position = ?";
        if let Some(mark) = since.filter(|mark| !mark.is_gap()) {
            self.committer.delete(move |db| db.execute(SQL, [jar, mark.position].map(signed))).await?;
        }
        self.delete(jar, since.map_or(0, |mark| mark.position + 1)..before).await
    }

    async fn erase(&self, jar: JarId) -> StoreResult<()> {
        self.delete(jar, 0..Position::MAX).await?;
        self.committer.delete(move |db| db.execute("DELETE FROM log_ends WHERE jar = ?", [signed(jar)])).await.map(drop)
    }

    async fn jars(&self) -> StoreResult<Vec<JarId>> {
        const SQL: &str = "SELECT DISTINCT jar FROM checkpoints";
        self.read(|db| db.prepare(SQL)?.query_map([], |row| unsigned(row, 0))?.collect()).await
    }

    async fn document(&self, key: &str) -> StoreResult<Option<Document>> {
        const SQL: &str = "SELECT key, revision, bytes FROM documents WHERE key = ?";
        let key = key.to_owned();
        self.read(move |db| db.query_row(SQL, [key], document).optional()).await
    }

    async fn documents(&self, kind: &str) -> StoreResult<Vec<Document>> {
        const SQL: &str = "SELECT key, revision, bytes FROM documents NOT INDEXED WHERE key GLOB ?";
        let glob = format!("{kind}.*");
        self.read(move |db| db.prepare(SQL)?.query_map([glob], document)?.collect()).await
    }

    async fn put_document(&self, key: &str, expect: Expect, bytes: Bytes) -> StoreResult<u64> {
        let key = key.to_owned();
        let work = move |db: &Connection| {
            let revision = |row: &Row| unsigned(row, 0);
            let found = db.query_row("SELECT revision FROM documents WHERE key = ?", [&key], revision).optional()?;
            let as_expected = match expect {
                Expect::Absent => found.is_none(),
                Expect::Revision(wanted) => found == Some(wanted),
                Expect::Anything => true,
            };
            const SQL: &str = "REPLACE INTO documents (key, bytes) VALUES (?, ?) RETURNING revision";
            as_expected.then(|| db.query_row(SQL, (&key, &*bytes), revision)).transpose()
        };
        self.committer.write(work).await?.ok_or(StoreError::Conflict)
    }

    async fn delete_document(&self, key: &str, revision: Option<u64>) -> StoreResult<()> {
        const SQL: &str = "DELETE FROM documents WHERE key = ? AND revision = coalesce(?, revision)";
        let key = key.to_owned();
        match self.committer.delete(move |db| db.execute(SQL, (&key, revision.map(signed)))).await? {
            0 if revision.is_some() => Err(StoreError::Conflict),
            _ => Ok(()),
        }
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> StoreError {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) | None => StoreError::Damaged(error.to_string()),
            Some(_) => StoreError::Unavailable(error.to_string()),
        }
    }
}

/// Takes whatever the row holds, so that it is this document that is found damaged and not the whole list.
fn document(row: &Row) -> rusqlite::Result<Document> {
    let bytes = |column| row.get_ref(column).map(|value| value.as_bytes().unwrap_or_default());
    let key = String::from_utf8_lossy(bytes(0)?).into_owned();
    Ok(Document { key, revision: unsigned(row, 1)?, bytes: Bytes::copy_from_slice(bytes(2)?) })
}

fn blob(row: &Row, column: usize) -> rusqlite::Result<Bytes> {
    row.get::<_, Vec<u8>>(column).map(Bytes::from)
}

/// SQLite's integers are signed. Only open-ended bounds are ever large enough to be clamped.
fn signed(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

fn unsigned(row: &Row, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::conformance;

    #[tokio::test]
    async fn conforms_on_disk() {
        let folder = tempfile::tempdir().unwrap();
        conformance::check(&SqliteStore::open(folder.path()).unwrap()).await;
    }

    #[tokio::test]
    async fn conforms_in_memory() {
        conformance::check(&SqliteStore::in_memory().unwrap()).await;
    }

    /// As in a database that is too large to be scanned at start.
    #[tokio::test]
    async fn an_index_that_leads_to_other_rows_is_not_believed() {
        let store = SqliteStore::in_memory().unwrap();
        let mark = Mark { position: 0, moment: Moment::default(), time: 0, population: 0, bytes: 1 };
        for jar in [1, 2] {
            store.put_checkpoint(jar, mark, "image".into()).await.unwrap();
            store.append(jar, 0, "batch".into()).await.unwrap();
        }
        // A table takes the pages of a copy in which the two jars have changed places, and its indexes stay.
        for table in ["batches", "checkpoints"] {
            let swap = format!(
                "CREATE TABLE swapped_{table} AS SELECT * FROM {table} ORDER BY jar DESC; PRAGMA writable_schema = ON;
                 UPDATE sqlite_schema SET rootpage = (SELECT rootpage FROM sqlite_schema WHERE name = 'swapped_{table}')
                 WHERE name = '{table}';
                 DELETE FROM sqlite_schema WHERE name = 'swapped_{table}'; PRAGMA writable_schema = RESET;"
            );
            store.reader.lock().execute_batch(&swap).unwrap();
        }
        assert!(matches!(store.batches(1, 0, Position::MAX).await, Err(StoreError::Damaged(_))));
        assert_eq!(store.checkpoint(1, 0).await.unwrap(), None);
    }

    #[tokio::test]
    async fn a_write_that_fails_spares_those_that_share_its_sync() {
        let store = SqliteStore::in_memory().unwrap();
        let fail = "CREATE TRIGGER fail BEFORE INSERT ON batches WHEN new.jar = 5 BEGIN SELECT raise(ABORT, 'no'); END";
        store.reader.lock().execute_batch(fail).unwrap();
        let outcomes = futures_util::future::join_all((0..50).map(|jar| store.append(jar, 0, "batch".into()))).await;
        assert_eq!((0..50).filter(|&jar| outcomes[jar].is_err()).collect::<Vec<_>>(), [5]);
    }
}

//! The database as a file: its schema, the checks before it is opened, and its lock.

use std::fs::{self, File, TryLockError};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::wal::{self, Verdict};

const FILE_NAME: &str = "lifejar.db";

/// "LJar": marks the file as ours.
const APPLICATION_ID: i32 = 0x4C4A_6172;
/// The newest stored format that the database may hold. An earlier release refuses the file by this, before it reads any.
const VERSION: i32 = 2;

/// A larger file is not scanned at start, which would slow recovery. Damage in it shows when the part is read.
const LARGEST_SCANNED: u64 = 32 << 20;

/// How every SQLite database begins.
const MAGIC: &[u8] = b"SQLite format 3\0";

/// The index `marks` lets a jar's checkpoints be listed without a page being read for each.
const SCHEMA: &str = "
    CREATE TABLE documents (
        revision INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, bytes BLOB NOT NULL
    ) STRICT;
    CREATE TABLE batches (
        jar INTEGER NOT NULL, position INTEGER NOT NULL, bytes BLOB NOT NULL, UNIQUE (jar, position)
    ) STRICT;
    CREATE TABLE checkpoints (
        jar INTEGER NOT NULL, position INTEGER NOT NULL, seq INTEGER NOT NULL, generation INTEGER NOT NULL,
        time INTEGER NOT NULL, population INTEGER NOT NULL, bytes INTEGER NOT NULL, image BLOB NOT NULL,
        UNIQUE (jar, position)
    ) STRICT;
    CREATE INDEX marks ON checkpoints (jar, position, seq, generation, time, population, bytes);";

/// A second record of where each log ends, without which a log that has lost its tail would look whole.
const LOG_ENDS: &str = "TABLE log_ends (jar INTEGER PRIMARY KEY, position INTEGER NOT NULL) STRICT";

/// Takes the folder for this process. The system lets go of it when the process ends, however it ends.
pub fn lock(folder: &Path) -> anyhow::Result<File> {
    let unusable = || format!("cannot use the data folder {}", folder.display());
    fs::create_dir_all(folder).with_context(unusable)?;
    // Windows cannot lock a file that is open only for appending.
    let file = File::options().write(true).create(true).truncate(false).open(folder.join("lifejar.lock"));
    let file = file.with_context(unusable)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => {
            bail!("the data folder {} is in use by another lifejar; stop it, or pass another --data", folder.display())
        }
        Err(TryLockError::Error(error)) => Err(error).with_context(unusable),
    }
}

/// The database in a folder that must have one.
pub fn existing(folder: &Path) -> anyhow::Result<PathBuf> {
    let path = folder.join(FILE_NAME);
    ensure!(path.exists(), "there is no database in {}", folder.display());
    Ok(path)
}

/// A connection for writing and one for reading.
pub fn open(folder: &Path) -> anyhow::Result<(Connection, Connection)> {
    let path = &folder.join(FILE_NAME);
    if !path.exists() {
        create(path).with_context(|| format!("cannot create the database {}", path.display()))?;
    }
    let index_fault = inspect(path)?;
    let connect = || -> rusqlite::Result<_> {
        let writer = Connection::open(path)?;
        writer.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
             PRAGMA journal_size_limit = 8388608; PRAGMA temp_store = MEMORY;",
        )?;
        upgrade(&writer)?;
        if let Some(fault) = index_fault {
            match writer.execute_batch("REINDEX") {
                Ok(()) => tracing::error!(fault, "an index or a row was damaged; the indexes were rebuilt"),
                Err(error) => tracing::error!(fault, %error, "an index or a row is damaged, and was not mended"),
            }
        }
        let reader = read_only(path)?;
        // SQLite opens the write-ahead log at the first read. Do that now, while descriptors are to be had.
        for connection in [&writer, &reader] {
            pragma(connection, "user_version")?;
        }
        Ok((writer, reader))
    };
    connect().with_context(|| format!("cannot open the database {}", path.display()))
}

pub fn in_memory() -> rusqlite::Result<Connection> {
    let connection = Connection::open_in_memory()?;
    create_schema(&connection)?;
    Ok(connection)
}

/// A connection that changes nothing, beside a server or without one, and what SQLite finds wrong in the whole file.
pub fn examine(folder: &Path) -> anyhow::Result<(Connection, Vec<String>)> {
    let path = &existing(folder)?;
    inspect(path)?;
    let connect = || -> rusqlite::Result<_> {
        let connection = untouching(path)?;
        if !connection.table_exists(None, "log_ends")? {
            connection.execute_batch(&format!("PRAGMA temp_store = MEMORY; CREATE TEMP {LOG_ENDS}"))?;
        }
        let faults = faults(&connection, "integrity_check(20)").unwrap_or_else(|error| vec![error.to_string()]);
        Ok((connection, faults))
    };
    connect().with_context(|| format!("cannot read the database {}", path.display()))
}

/// Version 2 adds one table. The rows of version 1 stay as they are, since each says which version it is.
fn upgrade(writer: &Connection) -> rusqlite::Result<()> {
    if writer.table_exists(None, "log_ends")? {
        return Ok(());
    }
    writer.execute_batch(&format!(
        "BEGIN; CREATE {LOG_ENDS};
         INSERT INTO log_ends SELECT jar, max(position) FROM (
             SELECT jar, position FROM batches NOT INDEXED UNION ALL SELECT jar, max(position) FROM batches GROUP BY jar
         ) GROUP BY jar;
         PRAGMA user_version = {VERSION}; COMMIT;"
    ))
}

/// Made aside and renamed, so that a database is whole from the first, and an empty file can be taken for a damaged one.
fn create(path: &Path) -> anyhow::Result<()> {
    let aside = beside(path, ".new");
    // The log of a database that was moved away would be replayed into this one.
    for leftover in [&aside, &beside(path, "-wal"), &beside(path, "-shm")].into_iter().filter(|file| file.exists()) {
        fs::remove_file(leftover)?;
    }
    let connection = Connection::open(&aside)?;
    create_schema(&connection)?;
    connection.execute_batch("PRAGMA journal_mode = WAL")?;
    connection.close().map_err(|(_, error)| error)?;
    // SQLite syncs the folder, and so this new name, before the first commit to the log counts.
    Ok(fs::rename(&aside, path)?)
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    path.with_file_name(format!("{FILE_NAME}{suffix}"))
}

fn create_schema(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute_batch(&format!(
        "BEGIN; {SCHEMA} CREATE {LOG_ENDS};
         PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}; COMMIT;"
    ))
}

/// Refuses, without writing to it, a database that this release cannot use.
///
/// An index that disagrees with its table is no reason to, and is returned.
pub fn inspect(path: &Path) -> anyhow::Result<Option<String>> {
    let name = path.display();
    let damaged = |cause: &str| {
        anyhow::anyhow!(
            "the database {name} is damaged ({cause}) and was left as it is; restore a backup or move it away"
        )
    };
    let explain = |error: rusqlite::Error| match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => damaged(&error.to_string()),
        _ => anyhow::anyhow!("cannot read the database {name}: {error}"),
    };
    // Asked first, since SQLite would read on from the log beside it, or delete the log of an empty file.
    let mut start = Vec::new();
    let length = File::open(path)
        .and_then(|file| (&file).take(MAGIC.len() as u64).read_to_end(&mut start).and(file.metadata()))
        .with_context(|| format!("cannot read the database {name}"))?
        .len();
    ensure!(start == MAGIC, damaged("it does not begin as an SQLite file does"));
    inspect_log(&beside(path, "-wal"))?;
    let connection = untouching(path).map_err(explain)?;
    let read = |name| pragma(&connection, name).map_err(explain);
    let application = read("application_id")?;
    let version = read("user_version")?;
    ensure!(application == APPLICATION_ID, "the database {name} was not made by lifejar, and was left as it is");
    ensure!(
        version <= VERSION,
        "the database {name} is from a newer lifejar (format {version}; this one reads up to {VERSION}), and was left \
         as it is"
    );
    let (thorough, quick) = match length {
        ..=LARGEST_SCANNED => ("integrity_check(1)", "quick_check"),
        _ => ("integrity_check(documents)", "quick_check(documents)"),
    };
    let Some(fault) = faults(&connection, thorough).map_err(explain)?.pop() else { return Ok(None) };
    // The quick check compares an index with its table only by their lengths.
    let mut of_structure = faults(&connection, quick).map_err(explain)?.into_iter();
    let of_structure = of_structure.find(|fault| !fault.starts_with("wrong # of entries in index"));
    of_structure.map_or(Ok(Some(fault)), |fault| Err(damaged(&fault)))
}

fn inspect_log(path: &Path) -> anyhow::Result<()> {
    let name = path.display();
    match wal::judge(path).with_context(|| format!("cannot read {name}"))? {
        Verdict::Sound => {}
        Verdict::Torn => tracing::warn!("the last write in {name} is not whole, and is dropped"),
        Verdict::Damaged(frame) => bail!(
            "the database's log {name} is damaged at frame {frame} and was left as it is; restore a backup, or give up \
             the writes from there on with: sqlite3 {FILE_NAME} 'PRAGMA wal_checkpoint(TRUNCATE)'"
        ),
    }
    Ok(())
}

fn faults(connection: &Connection, check: &str) -> rusqlite::Result<Vec<String>> {
    let mut check = connection.prepare(&format!("PRAGMA main.{check}"))?;
    let lines = check.query_map([], |row| Ok(row.get::<_, String>(0)?.replace('\n', " ")))?;
    lines.filter(|line| !line.as_ref().is_ok_and(|line| line == "ok")).collect()
}

/// Even a read-only connection makes the files of a log, unless it is told that nobody writes. With no log, nobody does.
fn untouching(path: &Path) -> rusqlite::Result<Connection> {
    let url = std::path::absolute(path).ok().and_then(|path| url::Url::from_file_path(path).ok());
    match url.filter(|_| !beside(path, "-wal").exists()) {
        Some(url) => {
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
            Connection::open_with_flags(format!("{url}?immutable=1"), flags)
        }
        None => read_only(path),
    }
}

pub fn read_only(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.busy_timeout(Duration::from_secs(5))?;
    Ok(connection)
}

fn pragma(connection: &Connection, name: &str) -> rusqlite::Result<i32> {
    connection.pragma_query_value(None, name, |row| row.get(0))
}

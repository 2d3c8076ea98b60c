//! The database as a file: its schema, the checks before it is opened for writing, its lock, and copies of it.

use std::fs::{self, File, TryLockError};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags};

pub const FILE_NAME: &str = "lifejar.db";

/// "LJar": marks the file as ours.
const APPLICATION_ID: i32 = 0x4C4A_6172;
/// The newest stored format that the database may hold. An earlier release refuses the file by this, before it reads any.
const VERSION: i32 = 2;

/// A larger file is not scanned at start, which would slow recovery. Damage in it shows when the part is read, since
/// every batch and checkpoint carries a CRC.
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

/// Takes the folder for this process. The system lets go of it when the process ends, however it ends.
pub fn lock(folder: &Path) -> anyhow::Result<File> {
    let unusable = || format!("cannot use the data folder {}", folder.display());
    fs::create_dir_all(folder).with_context(unusable)?;
    let file = File::options().append(true).create(true).open(folder.join("lifejar.lock")).with_context(unusable)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => {
            bail!("the data folder {} is in use by another lifejar; stop it, or pass another --data", folder.display())
        }
        Err(TryLockError::Error(error)) => Err(error).with_context(unusable),
    }
}

/// A connection for writing and one for reading.
pub fn open(path: &Path) -> anyhow::Result<(Connection, Connection)> {
    match path.exists() {
        true => inspect(path)?,
        false => create(path).with_context(|| format!("cannot create the database {}", path.display()))?,
    }
    let connect = || -> rusqlite::Result<_> {
        let writer = Connection::open(path)?;
        writer.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
             PRAGMA journal_size_limit = 8388608; PRAGMA temp_store = MEMORY;",
        )?;
        // The tables are those of version 1, and each batch and checkpoint says which version it is.
        if pragma(&writer, "user_version")? < VERSION {
            writer.pragma_update(None, "user_version", VERSION)?;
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

/// Copies the database in `folder` to a new file, as one consistent state, while a server may be writing to it.
pub fn backup(folder: &Path, target: &Path) -> anyhow::Result<()> {
    let source = folder.join(FILE_NAME);
    ensure!(source.exists(), "there is no database in {}", folder.display());
    inspect(&source)?;
    let unwritable = || format!("cannot write the backup to {}", target.display());
    let name = target.to_str().with_context(unwritable)?;
    let file = File::create_new(target).with_context(unwritable)?;
    let copied = read_only(&source).and_then(|source| source.execute("VACUUM INTO ?", [name]));
    let synced = copied.map_err(anyhow::Error::from).and_then(|_| Ok(file.sync_all()?));
    if synced.is_err() {
        let _ = fs::remove_file(target);
    }
    synced.with_context(unwritable)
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
        "BEGIN; {SCHEMA} PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}; COMMIT;"
    ))
}

/// Refuses, without writing to it, a database that this release cannot use.
fn inspect(path: &Path) -> anyhow::Result<()> {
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
    if length <= LARGEST_SCANNED {
        let verdict: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)).map_err(explain)?;
        ensure!(verdict == "ok", damaged(&verdict.replace('\n', " ")));
    }
    Ok(())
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

fn read_only(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.busy_timeout(Duration::from_secs(5))?;
    Ok(connection)
}

fn pragma(connection: &Connection, name: &str) -> rusqlite::Result<i32> {
    connection.pragma_query_value(None, name, |row| row.get(0))
}

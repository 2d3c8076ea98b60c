//! Disk space, kept so that a full disk can be emptied: SQLite needs room in its log even to delete.
//!
//! The log is used again once all of it is in the database. So the database is given its room before a write counts,
//! and a reserve is held for a log that is too short.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use fs4::FileExt;
use rusqlite::{Connection, ffi};

const RESERVE: u64 = 8 << 20;

/// So much more free space than was left counts as relief.
const RELIEF: u64 = 1 << 20;

/// SQLite's own limit.
const MOST_PAGES: u32 = u32::MAX - 1;

pub struct Space {
    folder: PathBuf,
    /// Closing it drops this process's locks on the file, so it must outlive the connections.
    database: File,
    reserve: Reserve,
}

enum Reserve {
    /// A file with no name, which is gone when it is dropped. `None` where the file system cannot allocate.
    Held(Option<File>),
    /// The database may not grow meanwhile, so the space stays with the log, and the next deletion has it too.
    Spent { free_after: u64 },
}

impl Space {
    pub fn of(database: &Path) -> io::Result<Space> {
        let folder = std::path::absolute(database)?.with_file_name("");
        Ok(Space { database: File::options().append(true).open(database)?, reserve: take_reserve(&folder), folder })
    }

    /// Lengthens the database's file to hold all the pages of a transaction that is about to be committed.
    pub fn make_room(&self, db: &Connection) -> rusqlite::Result<()> {
        let read = |pragma| db.prepare_cached(pragma)?.query_row([], |row| row.get::<_, u32>(0).map(u64::from));
        let needed = read("PRAGMA page_count")? * read("PRAGMA page_size")?;
        let lengthened = self
            .database
            .metadata()
            .and_then(|file| io::copy(&mut io::repeat(0).take(needed.saturating_sub(file.len())), &mut &self.database));
        let full = |error: io::Error| {
            rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_FULL), Some(error.to_string()))
        };
        lengthened.map(drop).map_err(full)
    }

    pub fn spend_reserve(&mut self, db: &Connection) {
        if let Reserve::Held(file) = &mut self.reserve {
            drop(file.take());
            self.reserve = Reserve::Spent { free_after: free_space(&self.folder) };
            // SQLite takes too low a limit for the pages that it has.
            let _ = db.pragma_update(None, "max_page_count", 1);
            tracing::warn!("the disk is full; the space that was set aside is used for deleting");
        }
    }

    /// Takes it again once the disk has room.
    pub fn renew_reserve(&mut self, db: &Connection) {
        if let Reserve::Spent { free_after } = self.reserve
            && free_space(&self.folder) >= (free_after + RELIEF).min(2 * RESERVE)
            && db.pragma_update(None, "max_page_count", MOST_PAGES).is_ok()
        {
            self.reserve = take_reserve(&self.folder);
        }
    }
}

fn take_reserve(folder: &Path) -> Reserve {
    let bytes = RESERVE.min(free_space(folder) / 4);
    let file = tempfile::tempfile_in(folder).and_then(|file| file.allocate(bytes).map(|()| file));
    let file = file.inspect_err(|error| tracing::warn!(%error, "no disk space is set aside for deleting"));
    Reserve::Held(file.ok())
}

fn free_space(folder: &Path) -> u64 {
    fs4::available_space(folder).unwrap_or(0)
}

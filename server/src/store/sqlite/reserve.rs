//! Disk space that is set aside, since SQLite needs room in its log even to delete.

use std::fs::File;
use std::path::{Path, PathBuf};

use fs4::FileExt;
use rusqlite::Connection;

/// Enough to move a full log into the database, and then to log a deletion.
const BYTES: u64 = 8 << 20;

/// A disk with less than this is full, and so much more than was left counts as relief.
const RELIEF: u64 = 1 << 20;

/// SQLite's own limit.
const MOST_PAGES: u32 = u32::MAX - 1;

pub struct Reserve {
    folder: PathBuf,
    state: State,
}

enum State {
    /// A file with no name, which is gone when it is dropped. `None` where the file system cannot allocate.
    Held { _file: Option<File> },
    /// The database may not grow meanwhile, so the space stays with the log, and the next deletion has it too.
    Spent { free_after: u64 },
}

impl Reserve {
    pub fn take(folder: &Path) -> Reserve {
        let bytes = BYTES.min(free_space(folder) / 2);
        let file = tempfile::tempfile_in(folder).and_then(|file| file.allocate(bytes).map(|()| file));
        let file = file.inspect_err(|error| tracing::warn!(%error, "no disk space is set aside for deleting")).ok();
        Reserve { folder: folder.to_owned(), state: State::Held { _file: file } }
    }

    pub fn is_needed(&self) -> bool {
        matches!(self.state, State::Held { .. }) && free_space(&self.folder) < RELIEF
    }

    pub fn spend(&mut self, db: &Connection) {
        if let State::Held { .. } = self.state {
            // The file must be gone before the space is measured.
            self.state = State::Spent { free_after: 0 };
            self.state = State::Spent { free_after: free_space(&self.folder) };
            // SQLite takes too low a limit for the pages that it has.
            let _ = db.pragma_update(None, "max_page_count", 1);
            tracing::warn!("the disk is full; the space that was set aside is used for deleting");
        }
    }

    /// Takes it again once the disk has room.
    pub fn renew(&mut self, db: &Connection) {
        if let State::Spent { free_after } = self.state
            && free_space(&self.folder) >= (free_after + RELIEF).min(2 * BYTES)
            && db.pragma_update(None, "max_page_count", MOST_PAGES).is_ok()
        {
            *self = Reserve::take(&self.folder);
        }
    }
}

fn free_space(folder: &Path) -> u64 {
    fs4::available_space(folder).unwrap_or(0)
}

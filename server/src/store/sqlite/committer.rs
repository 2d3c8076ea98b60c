//! Group commit: one thread runs the writes of every jar, and those that wait together share one sync.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::{io, iter, slice};

use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode};
use tokio::sync::{mpsc, oneshot};

use super::space::Space;
use crate::store::{StoreError, StoreResult};

/// The most writes that wait, and so the most in one transaction. Further writers wait their turn.
const QUEUE: usize = 1024;

/// They may be run again, after a transaction that failed.
type Statements = Box<dyn Fn(&Connection) -> rusqlite::Result<()> + Send>;

struct Write {
    work: Statements,
    is_deletion: bool,
    committed: oneshot::Sender<StoreResult<()>>,
}

pub struct Committer {
    running: Option<(mpsc::Sender<Write>, JoinHandle<()>)>,
}

impl Committer {
    pub fn start(connection: Arc<Mutex<Connection>>, mut space: Option<Space>) -> io::Result<Committer> {
        let (queue, mut waiting) = mpsc::channel::<Write>(QUEUE);
        let thread = thread::Builder::new().name("sqlite".into()).spawn(move || {
            while let Some(first) = waiting.blocking_recv() {
                let group = iter::once(first).chain(iter::from_fn(|| waiting.try_recv().ok())).take(QUEUE);
                commit_group(&mut connection.lock(), group.collect(), &mut space);
            }
            drop((connection, space));
        })?;
        Ok(Committer { running: Some((queue, thread)) })
    }

    /// Runs `work` in a transaction, and answers once that has been synced.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl Fn(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> StoreResult<T> {
        self.submit(work, false).await
    }

    /// The same for work that makes room, which is done even on a full disk.
    pub async fn delete<T: Send + 'static>(
        &self,
        work: impl Fn(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> StoreResult<T> {
        self.submit(work, true).await
    }

    async fn submit<T: Send + 'static>(
        &self,
        work: impl Fn(&Connection) -> rusqlite::Result<T> + Send + 'static,
        is_deletion: bool,
    ) -> StoreResult<T> {
        let closed = || StoreError::Unavailable("the database is closed".into());
        let (queue, _) = self.running.as_ref().ok_or_else(closed)?;
        let result = Arc::new(Mutex::new(None));
        let latest = result.clone();
        let (committed, outcome) = oneshot::channel();
        let work = Box::new(move |db: &Connection| work(db).map(|value| *latest.lock() = Some(value)));
        queue.send(Write { work, is_deletion, committed }).await.map_err(|_| closed())?;
        outcome.await.map_err(|_| closed())??;
        result.lock().take().ok_or_else(closed)
    }
}

/// If the group fails, each write is tried alone, so that one jar's damaged page fails no other jar.
fn commit_group(db: &mut Connection, group: Vec<Write>, space: &mut Option<Space>) {
    if let Some(space) = space {
        space.renew_reserve(db);
    }
    let is_done = group.len() > 1 && commit(db, &group, space).is_ok();
    for write in group {
        let outcome = if is_done { Ok(()) } else { commit_alone(db, &write, space) };
        let _ = write.committed.send(outcome.map_err(StoreError::from));
    }
}

fn commit_alone(db: &mut Connection, write: &Write, space: &mut Option<Space>) -> rusqlite::Result<()> {
    let outcome = commit(db, slice::from_ref(write), space);
    // A quota, or a limit on a file's size, shows as the second.
    let code = outcome.as_ref().err().and_then(rusqlite::Error::sqlite_error_code);
    if !matches!(code, Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure)) {
        return outcome;
    }
    if let Some(space) = space.as_mut().filter(|_| write.is_deletion) {
        space.spend_reserve(db);
    }
    // Once all of the log is in the database, the next write starts it afresh, in the space that it already has.
    let _ = db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)");
    commit(db, slice::from_ref(write), space)
}

fn commit(db: &mut Connection, writes: &[Write], space: &Option<Space>) -> rusqlite::Result<()> {
    let transaction = db.transaction()?;
    writes.iter().try_for_each(|write| (write.work)(&transaction))?;
    if let Some(space) = space.as_ref().filter(|_| writes.iter().any(|write| !write.is_deletion)) {
        space.make_room(&transaction)?;
    }
    transaction.commit()
}

impl Drop for Committer {
    /// Waits for the thread, so that the folder's lock outlives the last write.
    fn drop(&mut self) {
        if let Some((queue, thread)) = self.running.take() {
            drop(queue);
            let _ = thread.join();
        }
    }
}

//! Group commit: one thread runs the writes of every jar, and those that wait together share one sync.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::{io, iter};

use parking_lot::Mutex;
use rusqlite::Connection;
use tokio::sync::{mpsc, oneshot};

use crate::store::{StoreError, StoreResult};

/// The most writes that wait, and so the most in one transaction. Further writers wait their turn.
const QUEUE: usize = 1024;

type Statements = Box<dyn FnOnce(&Connection) -> rusqlite::Result<()> + Send>;

struct Write {
    work: Statements,
    committed: oneshot::Sender<StoreResult<()>>,
}

pub struct Committer {
    running: Option<(mpsc::Sender<Write>, JoinHandle<()>)>,
}

impl Committer {
    pub fn start(connection: Arc<Mutex<Connection>>) -> io::Result<Committer> {
        let (queue, mut waiting) = mpsc::channel::<Write>(QUEUE);
        let thread = thread::Builder::new().name("sqlite".into()).spawn(move || {
            while let Some(first) = waiting.blocking_recv() {
                let group = iter::once(first).chain(iter::from_fn(|| waiting.try_recv().ok())).take(QUEUE);
                let (works, listeners): (Vec<_>, Vec<_>) = group.map(|write| (write.work, write.committed)).unzip();
                let outcome = connection.lock().transaction().and_then(|transaction| {
                    works.into_iter().try_for_each(|work| work(&transaction))?;
                    transaction.commit()
                });
                let outcome = outcome.map_err(StoreError::from);
                for listener in listeners {
                    let _ = listener.send(outcome.clone());
                }
            }
        })?;
        Ok(Committer { running: Some((queue, thread)) })
    }

    /// Runs `work` in a transaction, and answers once that has been synced.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> StoreResult<T> {
        let closed = || StoreError::Unavailable("the database is closed".into());
        let (queue, _) = self.running.as_ref().ok_or_else(closed)?;
        let (result, resulted) = oneshot::channel();
        let (committed, outcome) = oneshot::channel();
        let work = Box::new(move |db: &Connection| work(db).map(|value| drop(result.send(value))));
        queue.send(Write { work, committed }).await.map_err(|_| closed())?;
        outcome.await.map_err(|_| closed())??;
        resulted.await.map_err(|_| closed())
    }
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

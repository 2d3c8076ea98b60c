//! The seam between jars and whatever keeps them: a log and checkpoints for each jar, and a few small documents.
//!
//! A store holds opaque bytes. What they mean is the business of `journal` and `shelf`.

#[cfg(test)]
pub mod conformance;
mod documents;
pub mod jetstream;
pub mod sqlite;

use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use futures_util::stream::{self, BoxStream, StreamExt};
use lifejar_protocol::{Moment, Refusal};

use crate::why::Why;

pub use self::documents::{Revised, Stored};

pub type SharedStore = Arc<dyn Store>;

/// Names one life of a jar: a jar that is deleted and made again gets another. Clients see it as the epoch.
pub type JarId = u64;

/// Where a batch stands in its jar's log. Positions grow, not always by one; 0 is before the first batch.
pub type Position = u64;

/// What is known of a checkpoint without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// The last batch that the checkpoint includes.
    pub position: Position,
    pub moment: Moment,
    /// Milliseconds since 1970.
    pub time: u64,
    pub population: u64,
    /// The size of the checkpoint, and of the batches since the one before it.
    pub bytes: u64,
}

impl Mark {
    /// What stands in a checkpoint's place once the history from it to the next mark has been dropped.
    pub fn gap(self) -> Mark {
        Mark { bytes: 0, ..self }
    }

    /// A gap has no image. Its mark says where the stretch of history before it ends.
    pub fn is_gap(&self) -> bool {
        self.bytes == 0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub key: String,
    pub revision: u64,
    pub bytes: Bytes,
}

/// What must hold of a document for a write to replace it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    Absent,
    Revision(u64),
    Anything,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    /// Someone else wrote first. Nothing was written.
    #[error("the stored data was changed by another writer")]
    Conflict,
    /// A write that fails like this may or may not have happened.
    #[error("storage is unavailable: {0}")]
    Unavailable(String),
    #[error("the stored data is damaged: {0}")]
    Damaged(String),
}

impl StoreError {
    pub fn damaged(cause: impl ToString) -> StoreError {
        StoreError::Damaged(cause.to_string())
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Refusal {
        let text = error.to_string();
        match error {
            StoreError::Damaged(_) => Why::StorageDamaged { text }.into(),
            _ => Why::StorageFailed { text }.into(),
        }
    }
}

pub type StoreResult<T> = Result<T, StoreError>;

/// Every write is durable by the time it returns.
#[async_trait]
pub trait Store: Send + Sync {
    /// Adds a batch to a jar's log, provided that the log still ends at `after`. That proviso is the fence that keeps
    /// a deposed owner from forking a jar's history.
    async fn append(&self, jar: JarId, after: Position, batch: Bytes) -> StoreResult<Position>;

    /// The batches after `after`, up to and including `until`, in order. To a store, one that is missing among them may
    /// look like damage even if it has been forgotten.
    async fn batches(&self, jar: JarId, after: Position, until: Position) -> StoreResult<Vec<(Position, Bytes)>>;

    /// Stores a checkpoint, replacing any at the same position.
    async fn put_checkpoint(&self, jar: JarId, mark: Mark, image: Bytes) -> StoreResult<()>;

    /// The marks of a jar's checkpoints, oldest first.
    async fn marks(&self, jar: JarId) -> StoreResult<Vec<Mark>>;

    async fn checkpoint(&self, jar: JarId, position: Position) -> StoreResult<Option<Bytes>>;

    /// Drops the checkpoints, and then the batches, before a position: all of them, or those after the mark `since`,
    /// which first becomes a [gap](Mark::gap). The batch at `before` stays, since it may end the log.
    async fn forget(&self, jar: JarId, since: Option<Mark>, before: Position) -> StoreResult<()>;

    /// Drops a jar's whole log and all its checkpoints.
    async fn erase(&self, jar: JarId) -> StoreResult<()>;

    /// Every jar that has a checkpoint.
    async fn jars(&self) -> StoreResult<Vec<JarId>>;

    /// Keys are `kind.name`, both parts of `[a-z0-9-]+`.
    async fn document(&self, key: &str) -> StoreResult<Option<Document>>;

    /// Every document of one kind, in no particular order.
    async fn documents(&self, kind: &str) -> StoreResult<Vec<Document>>;

    /// Writes a document and returns its new revision.
    async fn put_document(&self, key: &str, expect: Expect, bytes: Bytes) -> StoreResult<u64>;

    /// Given a revision, it deletes that one and no other: anything else is a conflict.
    async fn delete_document(&self, key: &str, revision: Option<u64>) -> StoreResult<()>;

    /// The keys of documents that another process may have written or deleted since this call.
    async fn changes(&self) -> StoreResult<BoxStream<'static, String>> {
        Ok(stream::pending().boxed())
    }
}

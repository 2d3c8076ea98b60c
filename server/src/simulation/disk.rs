//! The real store, behind a layer that makes it fail. A write that fails may have landed all the same.

use async_trait::async_trait;
use bytes::Bytes;
use parking_lot::Mutex;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use crate::store::sqlite::SqliteStore;
use crate::store::{Document, Expect, JarId, Mark, Position, Store, StoreError, StoreResult};

pub struct Disk {
    /// What is truly stored.
    pub sound: SqliteStore,
    /// The chance that a call fails, and what decides it.
    faults: Mutex<(f64, Xoshiro256PlusPlus)>,
    end: Mutex<Position>,
}

impl Disk {
    pub fn new(seed: u64) -> Disk {
        let faults = Mutex::new((0.0, Xoshiro256PlusPlus::seed_from_u64(seed)));
        Disk { sound: SqliteStore::in_memory().unwrap(), faults, end: Mutex::new(0) }
    }

    pub fn set_faults(&self, chance: f64) {
        self.faults.lock().0 = chance;
    }

    /// Where the log truly ends.
    pub fn end(&self) -> Position {
        *self.end.lock()
    }

    /// A failure comes as often before the call as after it.
    async fn attempt<T>(&self, call: impl Future<Output = StoreResult<T>>) -> StoreResult<T> {
        let risk = || {
            let (chance, rng) = &mut *self.faults.lock();
            if rng.random_bool(*chance / 2.0) { Err(StoreError::Unavailable("simulated".into())) } else { Ok(()) }
        };
        risk()?;
        let outcome = call.await;
        risk().and(outcome)
    }
}

#[async_trait]
impl Store for Disk {
    async fn append(&self, jar: JarId, after: Position, batch: Bytes) -> StoreResult<Position> {
        self.attempt(async { self.sound.append(jar, after, batch).await.inspect(|&end| *self.end.lock() = end) }).await
    }

    async fn batches(&self, jar: JarId, after: Position, until: Position) -> StoreResult<Vec<(Position, Bytes)>> {
        self.attempt(self.sound.batches(jar, after, until)).await
    }

    async fn put_checkpoint(&self, jar: JarId, mark: Mark, image: Bytes) -> StoreResult<()> {
        self.attempt(self.sound.put_checkpoint(jar, mark, image)).await
    }

    async fn marks(&self, jar: JarId) -> StoreResult<Vec<Mark>> {
        self.attempt(self.sound.marks(jar)).await
    }

    async fn checkpoint(&self, jar: JarId, position: Position) -> StoreResult<Option<Bytes>> {
        self.attempt(self.sound.checkpoint(jar, position)).await
    }

    async fn forget(&self, jar: JarId, since: Option<Mark>, before: Position) -> StoreResult<()> {
        self.attempt(self.sound.forget(jar, since, before)).await
    }

    async fn erase(&self, jar: JarId) -> StoreResult<()> {
        self.sound.erase(jar).await
    }

    async fn jars(&self) -> StoreResult<Vec<JarId>> {
        self.sound.jars().await
    }

    async fn document(&self, key: &str) -> StoreResult<Option<Document>> {
        self.sound.document(key).await
    }

    async fn documents(&self, kind: &str) -> StoreResult<Vec<Document>> {
        self.sound.documents(kind).await
    }

    async fn put_document(&self, key: &str, expect: Expect, bytes: Bytes) -> StoreResult<u64> {
        self.sound.put_document(key, expect, bytes).await
    }

    async fn delete_document(&self, key: &str, revision: Option<u64>) -> StoreResult<()> {
        self.sound.delete_document(key, revision).await
    }
}

/// `None` for a simulated failure. Any other is a finding.
#[track_caller]
pub fn unless_unavailable<T>(outcome: StoreResult<T>) -> Option<T> {
    match outcome {
        Err(StoreError::Unavailable(cause)) if cause == "simulated" => None,
        outcome => Some(outcome.unwrap()),
    }
}

//! Reading everything in a store, to say what of it is damaged.

use std::time::Duration;

use super::leftovers::{PendingJar, strays};
use super::{JarMeta, Listing, MAIN, read_meta};
use crate::guard::ApiKey;
use crate::journal::{Journal, Retention};
use crate::store::{SharedStore, StoreError, StoreResult, Stored};

/// Returns how many jars it has read, and a line for each fault. It changes nothing.
pub async fn audit(store: &SharedStore) -> StoreResult<(usize, Vec<String>)> {
    let mut faults = Vec::new();
    let metas = documents::<JarMeta>(store, &mut faults).await?;
    documents::<Listing>(store, &mut faults).await?;
    documents::<ApiKey>(store, &mut faults).await?;
    documents::<PendingJar>(store, &mut faults).await?;
    if store.revision::<JarMeta>(MAIN).await?.is_none()
        && let Err(StoreError::Damaged(cause)) = read_meta(store, MAIN).await
    {
        faults.push(format!("document {cause}"));
    }
    for (name, meta) in &metas {
        let journal = Journal::new(store.clone(), meta.id, name, Retention { age: Duration::MAX, bytes: u64::MAX });
        let found = journal.audit().await?;
        // One that was deleted meanwhile is not damaged.
        if !found.is_empty() && store.get::<JarMeta>(name).await?.is_some_and(|now| now.value.id == meta.id) {
            faults.extend(found.into_iter().map(|fault| format!("jar {name}: {fault}")));
        }
    }
    faults.extend(strays(store).await?.into_iter().map(|id| format!("history {id:016x}: no jar owns it")));
    Ok((metas.len(), faults))
}

/// The sound documents of a kind, by name.
async fn documents<T: Stored>(store: &SharedStore, faults: &mut Vec<String>) -> StoreResult<Vec<(String, T)>> {
    let mut sound = Vec::new();
    for (name, found) in store.survey::<T>().await? {
        match found {
            Err(StoreError::Damaged(cause)) => faults.push(format!("document {cause}")),
            found => sound.push((name, found?.value)),
        }
    }
    sound.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(sound)
}

//! What every [`Store`] must do, as one suite that each of them runs.

use bytes::Bytes;
use lifejar_protocol::Moment;

use super::{Expect, JarId, Mark, Position, Store, StoreError};

pub async fn check(store: &dyn Store) {
    logs_keep_their_order_and_stay_apart(store).await;
    long_logs_and_lists_come_back_whole(store).await;
    only_one_of_two_rival_appends_wins(store).await;
    large_batches_and_checkpoints_come_back_whole(store).await;
    forgetting_keeps_the_fence(store).await;
    forgetting_in_the_middle_leaves_a_gap(store).await;
    erasing_spares_other_jars(store).await;
    documents_compare_and_set(store).await;
}

fn mark(position: Position) -> Mark {
    Mark { position, moment: Moment { seq: position, generation: 7 }, time: 1 << 41, population: 5, bytes: 99 }
}

/// Appends batches to an empty log, each with a checkpoint of the same bytes.
async fn fill(store: &dyn Store, jar: JarId, batches: &[&'static str]) -> Vec<(Position, Bytes)> {
    let mut written: Vec<(Position, Bytes)> = Vec::new();
    for &batch in batches {
        let end = written.last().map_or(0, |(position, _)| *position);
        let position = store.append(jar, end, batch.into()).await.unwrap();
        assert!(position > end);
        store.put_checkpoint(jar, mark(position), batch.into()).await.unwrap();
        written.push((position, batch.into()));
    }
    written
}

async fn logs_keep_their_order_and_stay_apart(store: &dyn Store) {
    let (log, other) = tokio::join!(fill(store, 1, &["a", "b", "c"]), fill(store, 11, &["x"]));
    assert_eq!(store.batches(1, 0, Position::MAX).await.unwrap(), log);
    assert_eq!(store.batches(1, log[0].0, log[1].0).await.unwrap(), log[1..2]);
    assert_eq!(store.batches(1, log[2].0, Position::MAX).await.unwrap(), []);
    assert_eq!(store.batches(11, 0, Position::MAX).await.unwrap(), other);
    assert_eq!(store.batches(12, 0, Position::MAX).await.unwrap(), []);
    assert_eq!(store.marks(1).await.unwrap(), log.iter().map(|(position, _)| mark(*position)).collect::<Vec<_>>());
    assert_eq!(store.checkpoint(1, log[1].0).await.unwrap().unwrap(), "b");
    assert_eq!(store.checkpoint(1, log[2].0 + 1).await.unwrap(), None);
}

async fn long_logs_and_lists_come_back_whole(store: &dyn Store) {
    let (log, _) = tokio::join!(fill(store, 6, &["a"; 50]), fill(store, 66, &["b"; 30]));
    assert_eq!(store.batches(6, 0, Position::MAX).await.unwrap(), log);
    assert_eq!(store.batches(6, log[2].0, log[40].0).await.unwrap(), log[3..=40]);
    assert_eq!(store.marks(6).await.unwrap().len(), 50);
    for n in 0..60 {
        store.put_document(&format!("many.{}", n % 40), Expect::Anything, "text".into()).await.unwrap();
    }
    assert_eq!(store.documents("many").await.unwrap().len(), 40);
}

async fn only_one_of_two_rival_appends_wins(store: &dyn Store) {
    let mut end = 0;
    for _ in 0..3 {
        end = match tokio::join!(store.append(2, end, "a".into()), store.append(2, end, "b".into())) {
            (Ok(end), Err(StoreError::Conflict)) | (Err(StoreError::Conflict), Ok(end)) => end,
            other => panic!("expected one winner: {other:?}"),
        };
    }
    assert_eq!(store.batches(2, 0, Position::MAX).await.unwrap().len(), 3);
}

async fn large_batches_and_checkpoints_come_back_whole(store: &dyn Store) {
    let large: Bytes = (0..3_500_000_u32).map(|n| (n % 251) as u8).collect();
    let position = store.append(3, 0, large.clone()).await.unwrap();
    assert!(store.batches(3, 0, position).await.unwrap() == [(position, large.clone())]);
    store.put_checkpoint(3, mark(position), "to be replaced".into()).await.unwrap();
    store.put_checkpoint(3, mark(position), large.clone()).await.unwrap();
    assert_eq!(store.marks(3).await.unwrap(), [mark(position)]);
    assert!(store.checkpoint(3, position).await.unwrap() == Some(large));
}

async fn forgetting_keeps_the_fence(store: &dyn Store) {
    let log = fill(store, 4, &["a", "b", "c"]).await;
    store.forget(4, None, log[2].0).await.unwrap();
    assert_eq!(store.marks(4).await.unwrap(), [mark(log[2].0)]);
    assert_eq!(store.checkpoint(4, log[1].0).await.unwrap(), None);
    assert!(is_forgotten(store, 4, 0, log[1].0).await);
    assert_eq!(store.batches(4, log[1].0, Position::MAX).await.unwrap(), log[2..]);
    assert!(matches!(store.append(4, 0, "stale".into()).await, Err(StoreError::Conflict)));
    store.append(4, log[2].0, "d".into()).await.unwrap();
}

async fn is_forgotten(store: &dyn Store, jar: JarId, after: Position, until: Position) -> bool {
    match store.batches(jar, after, until).await {
        Ok(batches) => batches.is_empty(),
        Err(error) => matches!(error, StoreError::Damaged(_)),
    }
}

async fn forgetting_in_the_middle_leaves_a_gap(store: &dyn Store) {
    let log = fill(store, 7, &["a"; 30]).await;
    let at = |index: usize| mark(log[index].0);
    let forget = async |since: Option<Mark>, before: usize| {
        store.forget(7, since, log[before].0).await.unwrap();
        store.marks(7).await.unwrap()
    };
    forget(Some(at(1)), 20).await;
    assert_eq!(forget(Some(at(21)), 27).await, [at(0), at(1).gap(), at(20), at(21).gap(), at(27), at(28), at(29)]);
    assert_eq!(store.checkpoint(7, log[1].0).await.unwrap().unwrap(), "");
    assert_eq!(store.batches(7, log[20].0, log[21].0).await.unwrap(), log[21..22]);
    assert!(is_forgotten(store, 7, log[1].0, log[19].0).await && is_forgotten(store, 7, log[21].0, log[26].0).await);
    assert_eq!(forget(Some(at(1).gap()), 28).await, [at(0), at(1).gap(), at(28), at(29)]);
    assert_eq!(store.checkpoint(7, log[0].0).await.unwrap().unwrap(), "a");
    assert_eq!(forget(None, 28).await, [at(28), at(29)]);
}

async fn erasing_spares_other_jars(store: &dyn Store) {
    let erased = fill(store, 5, &["a"]).await;
    let spared = fill(store, 55, &["b"]).await;
    assert!(store.jars().await.unwrap().contains(&5));
    store.erase(5).await.unwrap();
    assert!(!store.jars().await.unwrap().contains(&5));
    assert_eq!(store.marks(5).await.unwrap(), []);
    assert_eq!(store.batches(5, 0, Position::MAX).await.unwrap(), []);
    assert!(matches!(store.append(5, erased[0].0, "late".into()).await, Err(StoreError::Conflict)));
    assert_eq!(store.batches(55, 0, Position::MAX).await.unwrap(), spared);
}

async fn documents_compare_and_set(store: &dyn Store) {
    let put = async |expect, text: &'static str| store.put_document("jar.a-1", expect, text.into()).await;
    let first = put(Expect::Absent, "one").await.unwrap();
    assert!(matches!(put(Expect::Absent, "twin").await, Err(StoreError::Conflict)));
    let second = put(Expect::Revision(first), "two").await.unwrap();
    assert!(matches!(put(Expect::Revision(first), "stale").await, Err(StoreError::Conflict)));
    store.put_document("jars.b", Expect::Anything, "another kind".into()).await.unwrap();

    let found = store.document("jar.a-1").await.unwrap().unwrap();
    assert_eq!((found.key.as_str(), found.revision, &*found.bytes), ("jar.a-1", second, &b"two"[..]));
    assert_eq!(store.documents("jar").await.unwrap(), [found]);

    assert!(matches!(store.delete_document("jar.a-1", Some(first)).await, Err(StoreError::Conflict)));
    store.delete_document("jar.a-1", Some(second)).await.unwrap();
    assert_eq!(store.document("jar.a-1").await.unwrap(), None);
    assert_eq!(store.documents("jar").await.unwrap(), []);
    assert!(matches!(put(Expect::Revision(second), "ghost").await, Err(StoreError::Conflict)));
    assert!(put(Expect::Absent, "reborn").await.unwrap() > second);
    assert!(matches!(store.delete_document("jar.a-1", Some(second)).await, Err(StoreError::Conflict)));
    assert_eq!(store.document("jar.a-1").await.unwrap().unwrap().bytes, "reborn");
    for _ in 0..2 {
        store.delete_document("jar.a-1", None).await.unwrap();
        assert_eq!(store.document("jar.a-1").await.unwrap(), None);
    }
}

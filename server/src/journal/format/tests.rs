use lifejar_protocol::Moment;
use serde_json::json;

use super::*;
use crate::jar::Jar;

type Value = (u64, String);

#[test]
fn any_flipped_bit_or_lost_tail_is_noticed() {
    let sound = encode(&(7_u64, "text")).unwrap().to_vec();
    assert_eq!(decode::<Value, Value>(&sound).unwrap(), (7, "text".into()));
    for bit in 0..sound.len() * 8 {
        let mut flipped = sound.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(decode::<Value, Value>(&flipped).is_err());
        assert!(decode::<Value, Value>(&sound[..bit / 8]).is_err());
    }
}

/// `v2.hex` has a checkpoint, a batch with every kind of record, and the checkpoint after it. It is never written again.
#[test]
fn what_version_2_has_stored_still_means_the_same() {
    let stored: Vec<_> =
        include_str!("v2.hex").split("\n\n").map(|part| hex::decode(part.replace('\n', "")).unwrap()).collect();
    let batch = decode_batch(&stored[1]).unwrap();
    assert_eq!(encode_batch(&batch).unwrap(), stored[1]);

    let mut jar = Jar::from_image(decode_checkpoint(&stored[0]).unwrap().jar).unwrap();
    let mut told = String::new();
    for record in &batch.records {
        jar.replay(record).unwrap();
        if let Some(event) = record.event() {
            let undo = event.undo.map(|undo| undo.seq);
            let facts = json!([event.actor, event.colour, event.detail, undo, jar.tally()[..3], jar.status().reason]);
            told += &format!("{} {} {} {facts}\n", event.seq, event.generation, event.action);
        }
    }
    batch.finish(&mut jar).unwrap();
    assert_eq!(told, include_str!("v2.txt"));

    let last = decode_checkpoint(&stored[2]).unwrap();
    let (found, replayed) = (last.jar, jar.image());
    assert_eq!(
        (last.reserved, last.keeper, batch.keeper.work),
        (batch.reserved, batch.keeper, Some(Moment { seq: 2, generation: 0 }))
    );
    assert_eq!((found.moment, found.shape, found.tuning), (replayed.moment, replayed.shape, replayed.tuning));
    assert_eq!((found.motion, found.cells, found.finds), (replayed.motion, replayed.cells, replayed.finds));
}

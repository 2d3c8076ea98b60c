//! The bytes of a batch and of a checkpoint: a version, the value in postcard, and a CRC-32 of both.

use bytes::Bytes;
use flate2::Crc;
use lifejar_protocol::Moment;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::jar::{Image, Jar, Record, ReplayError};
use crate::store::{StoreError, StoreResult};

const VERSION: u8 = 1;

/// What happened since the batch before, and where that left the jar. Running needs no record.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    pub time: u64,
    /// No client has seen, or will see before the next batch, a `seq` above this.
    pub reserved: u64,
    pub head: Moment,
    pub population: u64,
    pub checksum: u32,
    pub records: Vec<Record>,
}

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    pub reserved: u64,
    pub jar: Image,
}

impl Batch {
    pub fn new(jar: &mut Jar, records: Vec<Record>, reserved: u64, time: u64) -> Batch {
        Batch { time, reserved, head: jar.moment(), population: jar.population(), checksum: jar.checksum(), records }
    }

    /// Runs a jar that has had the records on to the batch's head, and checks that it came out the same.
    pub fn finish(&self, jar: &mut Jar) -> Result<(), ReplayError> {
        jar.run_to(self.head)?;
        if jar.checksum() == self.checksum {
            Ok(())
        } else {
            Err(ReplayError::new("replay gives other cells than it gave"))
        }
    }

    /// Roughly how large it is.
    pub fn bytes(&self) -> usize {
        size_of::<Batch>() + self.records.iter().map(Record::bytes).sum::<usize>()
    }
}

pub fn encode(value: &impl Serialize) -> StoreResult<Bytes> {
    let mut bytes = postcard::to_extend(value, vec![VERSION]).map_err(damaged)?;
    bytes.extend(crc(&bytes));
    Ok(bytes.into())
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> StoreResult<T> {
    match bytes.split_last_chunk() {
        Some((body @ [VERSION, value @ ..], sum)) if crc(body) == *sum => postcard::from_bytes(value).map_err(damaged),
        Some((body, sum)) if crc(body) == *sum => Err(damaged("part of it was written by a newer lifejar")),
        _ => Err(damaged("a CRC does not match")),
    }
}

fn crc(bytes: &[u8]) -> [u8; 4] {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

pub fn damaged(cause: impl ToString) -> StoreError {
    StoreError::Damaged(cause.to_string())
}

impl From<ReplayError> for StoreError {
    fn from(error: ReplayError) -> StoreError {
        damaged(error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_flipped_bit_or_lost_tail_is_noticed() {
        let sound = encode(&(7_u64, "text")).unwrap().to_vec();
        assert_eq!(decode::<(u64, String)>(&sound).unwrap(), (7, "text".into()));
        for bit in 0..sound.len() * 8 {
            let mut flipped = sound.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert!(decode::<(u64, String)>(&flipped).is_err());
            assert!(decode::<(u64, String)>(&sound[..bit / 8]).is_err());
        }
    }
}

//! The bytes of a batch and of a checkpoint: a version, the value in postcard, and a CRC-32 of both.
//!
//! Postcard writes fields by position and variants by number. So each version has types of its own, made of numbers,
//! text and bytes alone, and no other type can change what is on disk by growing. An old version is only ever read, by
//! turning it into the next.

mod convert;
#[cfg(test)]
mod tests;
mod v1;
mod v2;

use bytes::Bytes;
use flate2::Crc;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Batch;
use super::keeper::KeeperMoments;
use crate::jar::{Image, ReplayError};
use crate::store::{StoreError, StoreResult};

const VERSION: u8 = 2;

pub struct Checkpoint {
    pub reserved: u64,
    pub keeper: KeeperMoments,
    pub jar: Image,
}

pub fn encode_batch(batch: &Batch) -> StoreResult<Bytes> {
    encode(&v2::Batch::from(batch))
}

pub fn decode_batch(bytes: &[u8]) -> StoreResult<Batch> {
    Ok(decode::<v1::Batch, v2::Batch>(bytes)?.try_into()?)
}

pub fn encode_checkpoint(checkpoint: &Checkpoint) -> StoreResult<Bytes> {
    encode(&v2::Checkpoint::from(checkpoint))
}

pub fn decode_checkpoint(bytes: &[u8]) -> StoreResult<Checkpoint> {
    Ok(decode::<v1::Checkpoint, v2::Checkpoint>(bytes)?.try_into()?)
}

/// Between nodes a batch travels in its stored form too.
impl Serialize for Batch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        v2::Batch::from(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Batch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Batch, D::Error> {
        v2::Batch::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
    }
}

fn encode(value: &impl Serialize) -> StoreResult<Bytes> {
    let mut bytes = postcard::to_extend(value, vec![VERSION]).map_err(StoreError::damaged)?;
    bytes.extend(crc(&bytes));
    Ok(bytes.into())
}

fn decode<V1: DeserializeOwned + Into<V2>, V2: DeserializeOwned>(bytes: &[u8]) -> StoreResult<V2> {
    match bytes.split_last_chunk().filter(|(body, sum)| crc(body) == **sum) {
        Some(([1, value @ ..], _)) => postcard::from_bytes(value).map(V1::into).map_err(StoreError::damaged),
        Some(([VERSION, value @ ..], _)) => postcard::from_bytes(value).map_err(StoreError::damaged),
        Some(_) => Err(StoreError::damaged("part of it was written by a newer lifejar")),
        None => Err(StoreError::damaged("a CRC does not match")),
    }
}

fn crc(bytes: &[u8]) -> [u8; 4] {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

impl From<ReplayError> for StoreError {
    fn from(error: ReplayError) -> StoreError {
        StoreError::damaged(error)
    }
}

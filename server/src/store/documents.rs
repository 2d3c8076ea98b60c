//! Documents as typed values, kept as JSON objects.
//!
//! The first field is `crc`, a CRC-32 of the key and of all that follows the field. Format 1 has none.

use flate2::Crc;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Document, Expect, Store, StoreError, StoreResult};

const CRC_FIELD: &[u8] = br#"{"crc":""#;

/// A struct that is stored under the keys `KIND.name`.
pub trait Stored: Serialize + DeserializeOwned + Sync {
    const KIND: &str;

    /// The name in a key of this kind.
    fn name_in(key: &str) -> Option<&str> {
        key.strip_prefix(Self::KIND)?.strip_prefix('.')
    }
}

pub struct Revised<T> {
    pub revision: u64,
    pub value: T,
}

impl dyn Store {
    pub async fn get<T: Stored>(&self, name: &str) -> StoreResult<Option<Revised<T>>> {
        self.document(&key::<T>(name)).await?.as_ref().map(parse).transpose()
    }

    /// Every document of a kind, sound or not, with its name.
    pub async fn survey<T: Stored>(&self) -> StoreResult<Vec<(String, StoreResult<Revised<T>>)>> {
        let named = |found: &Document| (T::name_in(&found.key).unwrap_or_default().to_owned(), parse(found));
        Ok(self.documents(T::KIND).await?.iter().map(named).collect())
    }

    /// Every sound value of a kind, with its name. The others are logged, so that one stops none of the rest.
    pub async fn all<T: Stored>(&self) -> StoreResult<Vec<(String, Revised<T>)>> {
        let sound = |(name, found): (String, StoreResult<_>)| {
            found.inspect_err(|error| tracing::error!(%error, "a document is passed over")).ok().map(|it| (name, it))
        };
        Ok(self.survey().await?.into_iter().filter_map(sound).collect())
    }

    pub async fn put<T: Stored>(&self, name: &str, expect: Expect, value: &T) -> StoreResult<u64> {
        let key = key::<T>(name);
        self.put_document(&key, expect, encode(&key, value)?.into()).await
    }

    /// The revision of a document, even of one that is damaged.
    pub async fn revision<T: Stored>(&self, name: &str) -> StoreResult<Option<u64>> {
        Ok(self.document(&key::<T>(name)).await?.map(|found| found.revision))
    }

    pub async fn delete<T: Stored>(&self, name: &str) -> StoreResult<()> {
        self.delete_document(&key::<T>(name), None).await
    }

    /// A conflict if the document has been rewritten or deleted since.
    pub async fn delete_revision<T: Stored>(&self, name: &str, revision: u64) -> StoreResult<()> {
        self.delete_document(&key::<T>(name), Some(revision)).await
    }
}

fn key<T: Stored>(name: &str) -> String {
    format!("{}.{name}", T::KIND)
}

fn encode(key: &str, value: &impl Serialize) -> StoreResult<Vec<u8>> {
    let object = serde_json::to_vec(value).map_err(StoreError::damaged)?;
    let fields = &object[1..];
    Ok([CRC_FIELD, &crc_value(key, fields), fields].concat())
}

/// What stands between [`CRC_FIELD`] and the other fields.
fn crc_value(key: &str, fields: &[u8]) -> Vec<u8> {
    let mut crc = Crc::new();
    crc.update(key.as_bytes());
    crc.update(fields);
    format!(r#"{:08x}","#, crc.sum()).into()
}

fn parse<T: DeserializeOwned>(Document { key, revision, bytes }: &Document) -> StoreResult<Revised<T>> {
    let signed = bytes.strip_prefix(CRC_FIELD).and_then(|rest| rest.split_at_checked(r#"01234567","#.len()));
    if signed.is_some_and(|(crc, fields)| crc != crc_value(key, fields)) {
        return Err(StoreError::Damaged(format!("{key}: a CRC does not match")));
    }
    let value = serde_json::from_slice(bytes).map_err(|error| StoreError::Damaged(format!("{key}: {error}")))?;
    Ok(Revised { revision: *revision, value })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(PartialEq, Serialize, serde::Deserialize)]
    struct Note {
        id: u64,
        title: Option<String>,
    }

    #[test]
    fn no_flipped_bit_and_no_other_key_gives_another_value() {
        let note = Note { id: 1234, title: Some("The attic".into()) };
        let sound = encode("note.a", &note).unwrap();
        let read = |key: &str, bytes: Vec<u8>| {
            parse::<Note>(&Document { key: key.into(), revision: 1, bytes: bytes.into() }).ok().map(|it| it.value)
        };
        assert!(read("note.a", sound.clone()).unwrap() == note && read("note.b", sound.clone()).is_none());
        for bit in 0..sound.len() * 8 {
            let mut flipped = sound.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert!(read("note.a", flipped).is_none_or(|read| read == note), "bit {bit}");
        }
    }
}

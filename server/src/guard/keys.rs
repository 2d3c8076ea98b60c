//! Secret keys, which are only ever kept and compared as hashes.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// 128 random bits, as text that survives a URL fragment and a double click.
pub fn generate_key() -> String {
    hex::encode(rand::random::<[u8; 16]>())
}

/// Stored keys are random and long, so a fast hash protects them as well as a slow one would.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct KeyHash(#[serde(with = "hex")] [u8; 32]);

impl KeyHash {
    pub fn of(key: &str) -> KeyHash {
        KeyHash(Sha256::digest(key).into())
    }

    /// A public name for the key, by which it is found and revoked.
    pub fn id(&self) -> String {
        hex::encode(&self.0[..8])
    }
}

impl PartialEq for KeyHash {
    fn eq(&self, other: &KeyHash) -> bool {
        self.0.ct_eq(&other.0).into()
    }
}

impl fmt::Debug for KeyHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("KeyHash(..)")
    }
}

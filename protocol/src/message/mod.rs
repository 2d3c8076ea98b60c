//! The JSON messages. [`client`] and [`server`] are the whole conversation.

pub mod cause;
pub mod client;
pub mod feeds;
pub(crate) mod parse;
pub mod refusal;
pub mod server;
pub mod status;
pub mod words;

fn to_json(message: &impl serde::Serialize) -> String {
    // Writing JSON fails only on a map whose keys are not strings, and no message holds one.
    serde_json::to_string(message).unwrap_or_default()
}

/// Reads a value that a later release may have more of, and takes the default for one that is not known.
fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: serde::Deserializer<'de>,
    T: serde::de::DeserializeOwned + Default,
{
    let value: serde_json::Value = serde::Deserialize::deserialize(deserializer)?;
    Ok(T::deserialize(value).unwrap_or_default())
}

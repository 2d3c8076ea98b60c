//! The messages and frames that a lifejar server and its clients exchange.
//!
//! A client sends [`Request`]s and reads [`ServerMessage`]s. Cells travel as *frames*: a server makes them with
//! [`encode_snapshot`] and [`encode_delta`], and a [`Replica`] turns them back into cells. Nothing here knows of
//! sockets or clocks.

pub mod close;
mod frame;
mod message;
mod version;
pub mod view;

pub use frame::*;
pub use message::cause::*;
pub use message::client::*;
pub use message::feeds::*;
pub use message::refusal::*;
pub use message::server::*;
pub use message::status::*;
pub use message::words::*;
pub use version::{Version, VersionError};

/// The number of the default [`Version`], as in `/ws?protocol=1`.
pub const PROTOCOL: u32 = 1;

/// The longest message that a client may send, in bytes.
pub const MAX_MESSAGE_BYTES: usize = 1 << 20;

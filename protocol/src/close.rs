//! The codes with which a server closes a WebSocket.

/// The server is shutting down.
pub const SHUTDOWN: u16 = 1001;
/// The client broke the WebSocket protocol.
pub const PROTOCOL_ERROR: u16 = 1002;
/// The client sent a binary message.
pub const BINARY_MESSAGE: u16 = 1003;
/// The client sent text that is not UTF-8.
pub const NOT_UTF8: u16 = 1007;
/// The client sent a message longer than [`MAX_MESSAGE_BYTES`](crate::MAX_MESSAGE_BYTES).
pub const TOO_BIG: u16 = 1009;
/// The server is overloaded; try later.
pub const OVERLOADED: u16 = 1013;
/// The client stopped reading, or answering pings.
pub const UNRESPONSIVE: u16 = 4000;
/// The jar has become a plane, which protocol 1 cannot show.
pub const PROTOCOL_TOO_OLD: u16 = 4002;
/// A keeper removed this visitor.
pub const REMOVED: u16 = 4003;
/// The jar was deleted.
pub const JAR_DELETED: u16 = 4004;

/// Whether a client that is closed with this code should stay away.
pub const fn is_final(code: u16) -> bool {
    matches!(code, PROTOCOL_TOO_OLD | REMOVED | JAR_DELETED)
}

/// What a code means, for people.
pub const fn meaning(code: u16) -> &'static str {
    match code {
        SHUTDOWN => "the server is shutting down",
        PROTOCOL_ERROR => "the client broke the WebSocket protocol",
        BINARY_MESSAGE => "the client sent a binary message",
        NOT_UTF8 => "the client sent text that is not UTF-8",
        TOO_BIG => "the client sent too long a message",
        OVERLOADED => "the server is overloaded",
        UNRESPONSIVE => "the client stopped answering",
        PROTOCOL_TOO_OLD => "the jar has become a plane, which needs protocol 2",
        REMOVED => "a keeper removed this visitor",
        JAR_DELETED => "the jar was deleted",
        _ => "no cause was given",
    }
}

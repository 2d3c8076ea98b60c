//! Messages as they go on the wire. A server's frames are unmasked, so the same bytes serve every viewer.

use bytes::Bytes;
use lifejar_protocol::ServerMessage;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

/// A whole frame: the final bit and the opcode, and a length of 0.
pub const PING: &[u8] = &[0x89, 0];

pub fn frame(kind: Data, payload: &[u8]) -> Bytes {
    let header = FrameHeader { opcode: OpCode::Data(kind), ..FrameHeader::default() };
    let length = payload.len() as u64;
    let mut framed = Vec::with_capacity(header.len(length) + payload.len());
    // Writing to a vector cannot fail.
    let _ = header.format(length, &mut framed);
    framed.extend_from_slice(payload);
    framed.into()
}

pub fn message(message: &ServerMessage) -> Bytes {
    frame(Data::Text, message.to_json().as_bytes())
}

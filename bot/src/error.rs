//! What can go wrong between a client and a server.

use lifejar_protocol::{ErrorCode, FrameError, Refusal, close};
use tokio_tungstenite::tungstenite;

/// Why a client could not do what it was asked.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a server's address.
    #[error("{0}")]
    Address(String),
    /// The server said no. A connection that was open stays open.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The server closed the connection, with a code from [`close`].
    #[error("closed with code {code}: {meaning}", code = .0, meaning = close::meaning(*.0))]
    Closed(u16),
    /// The connection could not be made, or broke. A command that was on its way may or may not have been applied.
    #[error("{0}")]
    Network(String),
    /// The server sent something that cannot be read.
    #[error(transparent)]
    Frame(#[from] FrameError),
}

impl Error {
    /// Whether trying again later could succeed.
    pub fn is_transient(&self) -> bool {
        match self {
            Error::Address(_) | Error::Frame(_) => false,
            Error::Refused(refusal) => matches!(refusal.code, ErrorCode::RateLimited | ErrorCode::Unavailable),
            Error::Closed(code) => !close::is_final(*code),
            Error::Network(_) => true,
        }
    }

    /// The error for an HTTP answer that is no success. A proxy's, unlike the server's, has no refusal for a body.
    pub fn from_http(status: u16, body: &[u8]) -> Error {
        let code = match status {
            401 | 403 => ErrorCode::Forbidden,
            404 => ErrorCode::NotFound,
            413 => ErrorCode::TooLarge,
            429 => ErrorCode::RateLimited,
            500.. => ErrorCode::Unavailable,
            _ => ErrorCode::BadMessage,
        };
        let refusal = serde_json::from_slice(body);
        Error::Refused(refusal.unwrap_or_else(|_| Refusal::new(code, format!("the server answered HTTP {status}"))))
    }

    pub(crate) fn from_socket(doing: &str, error: tungstenite::Error) -> Error {
        match error {
            tungstenite::Error::Http(answer) => {
                Error::from_http(answer.status().as_u16(), answer.body().as_deref().unwrap_or_default())
            }
            tungstenite::Error::Io(error) if is_not_tls(&error) => {
                Error::Network(format!("{doing}: the answer is not TLS; try ws:// in place of wss://"))
            }
            tungstenite::Error::Io(error) => Error::Network(format!("{doing}: {error}")),
            error => Error::Network(format!("{doing}: {error}")),
        }
    }
}

fn is_not_tls(error: &std::io::Error) -> bool {
    let cause = error.get_ref().and_then(|cause| cause.downcast_ref());
    matches!(cause, Some(rustls::Error::InvalidMessage(rustls::InvalidMessage::InvalidContentType)))
}

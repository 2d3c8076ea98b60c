//! The answer to a request that was not carried out.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Cause, ErrorCode, Id};

/// The `error` message, and the body of every HTTP error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[error("{message} ({code})")]
#[non_exhaustive]
pub struct Refusal {
    /// The request's id, where it could be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    /// The kind of cause, for programs.
    pub code: ErrorCode,
    /// The cause, for people.
    pub message: String,
    /// The cause, for a program to word in its own way.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>))]
    pub cause: Option<Box<Cause>>,
    /// With `rate_limited`: how long to wait.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
    /// With `too_large` from a `load`: the jar that would hold the pattern.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs: Option<Size>,
    /// Where the jar's allowance is the cause: the cells that the sender may edit now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowance_left: Option<u32>,
}

/// A number of columns and rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[allow(missing_docs)]
pub struct Size {
    pub width: u64,
    pub height: u64,
}

impl Refusal {
    /// A refusal with no id and no details.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Refusal {
        let message = message.into();
        Refusal { id: None, code, message, cause: None, retry_after_ms: None, needs: None, allowance_left: None }
    }

    /// As the answer to the request with this id.
    pub fn with_id(self, id: Option<Id>) -> Refusal {
        Refusal { id, ..self }
    }

    /// With its cause in a form for programs.
    pub fn with_cause(self, cause: impl Into<Cause>) -> Refusal {
        Refusal { cause: Some(Box::new(cause.into())), ..self }
    }

    /// With a time to wait, rounded up to whole milliseconds.
    pub fn with_retry_after(self, wait: Duration) -> Refusal {
        let milliseconds = wait.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(u64::MAX);
        Refusal { retry_after_ms: Some(milliseconds), ..self }
    }

    /// With the size that would do.
    pub fn with_needs(self, width: u64, height: u64) -> Refusal {
        Refusal { needs: Some(Size { width, height }), ..self }
    }

    /// How long to wait before asking again, if the server said.
    pub fn retry_after(&self) -> Option<Duration> {
        self.retry_after_ms.map(Duration::from_millis)
    }
}

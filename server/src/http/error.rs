//! Refusals as HTTP answers, also those that axum's own extractors would give as plain text.

use std::time::Duration;

use axum::Json;
use axum::extract::{FromRequestParts, Path, Query};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use lifejar_protocol::{ErrorCode, Refusal};
use serde::de::DeserializeOwned;

use crate::metrics::METRICS;
use crate::store::StoreError;
use crate::why::{Why, bad_request};

pub type ApiResult<T> = Result<T, ApiError>;

pub struct ApiError(StatusCode, Refusal);

impl ApiError {
    pub fn with_status(status: StatusCode, refusal: Refusal) -> ApiError {
        ApiError(status, refusal)
    }
}

impl From<Refusal> for ApiError {
    fn from(refusal: Refusal) -> ApiError {
        let status = match refusal.code {
            ErrorCode::BadMessage => StatusCode::BAD_REQUEST,
            ErrorCode::OutOfBounds | ErrorCode::BadPattern => StatusCode::UNPROCESSABLE_ENTITY,
            ErrorCode::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            ErrorCode::Forbidden => StatusCode::FORBIDDEN,
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::Exists | ErrorCode::TooLate => StatusCode::CONFLICT,
            ErrorCode::OutcomeUnknown => StatusCode::GATEWAY_TIMEOUT,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        ApiError(status, refusal)
    }
}

impl From<Why> for ApiError {
    fn from(why: Why) -> ApiError {
        Refusal::from(why).into()
    }
}

impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> ApiError {
        Refusal::from(error).into()
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let ApiError(status, refusal) = self;
        METRICS.refused(&refusal);
        let seconds = |wait: Duration| (header::RETRY_AFTER, wait.as_secs() + 1);
        (status, AppendHeaders(refusal.retry_after().map(seconds)), Json(refusal)).into_response()
    }
}

/// The query string.
pub struct Params<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Params<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> ApiResult<Params<T>> {
        let query = Query::try_from_uri(&parts.uri).map_err(|rejection| {
            bad_request(rejection.body_text().replace("Failed to deserialize query string", "in the query"))
        });
        Ok(Params(query?.0))
    }
}

/// The variable parts of the path.
pub struct Named<T = String>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Named<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> ApiResult<Named<T>> {
        let path = Path::from_request_parts(parts, state).await;
        Ok(Named(path.map_err(|rejection| bad_request(rejection.body_text()))?.0))
    }
}

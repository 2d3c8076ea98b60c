//! Request and response bodies, within bounds of size, time and their caller's share of memory.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use bytes::Bytes;
use futures_util::StreamExt;
use lifejar_protocol::Refusal;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, timeout_at};

use super::{ApiResult, Caller};
use crate::shares::Payer;
use crate::why::{Why, bad_request};

const LONGEST_JSON: u64 = 16 << 10;

/// A body must come at [`SLOWEST`] bytes a second, and may fall this far behind that.
const GRACE: Duration = Duration::from_secs(10);
const SLOWEST: f64 = 8192.0;

pub async fn read(body: Body, most: u64, payer: &Payer) -> Result<Bytes, Refusal> {
    let check = |length: u64| match length <= most {
        true => Ok(()),
        false => Err(Why::BodyTooLarge { bytes: most }),
    };
    check(body.size_hint().lower())?;
    let mut deadline = Instant::now() + GRACE;
    let mut chunks = body.into_data_stream();
    let mut whole = Vec::new();
    let mut held = payer.hold_nothing();
    loop {
        let next = timeout_at(deadline, chunks.next()).await.map_err(|_| bad_request("the body came too slowly"))?;
        let Some(chunk) = next.transpose().map_err(bad_request)? else { return Ok(held.attach(whole)) };
        let length = (whole.len() + chunk.len()) as u64;
        check(length)?;
        held.resize(length)?;
        whole.extend_from_slice(&chunk);
        // A fast start earns no right to stall later.
        deadline = (deadline + Duration::from_secs_f64(chunk.len() as f64 / SLOWEST)).min(Instant::now() + GRACE);
    }
}

/// The text of a body, without the byte order mark that some editors and shells put in front.
pub fn text(bytes: &[u8]) -> Result<&str, Refusal> {
    Ok(str::from_utf8(bytes).map_err(bad_request)?.trim_start_matches('\u{feff}'))
}

pub async fn json<T: DeserializeOwned>(body: Body, payer: &Payer) -> Result<T, Refusal> {
    let bytes = read(body, LONGEST_JSON, payer).await?;
    // Serde would also take an array, as the fields in order.
    match text(&bytes)?.trim_ascii_start() {
        object if object.starts_with('{') => serde_json::from_str(object).map_err(bad_request),
        _ => Err(bad_request("expected a JSON object")),
    }
}

/// Holds an answer's memory for its caller until they have read it, or refuses it if they have too much unread.
pub async fn hold_answer(caller: Caller, request: Request, next: Next) -> ApiResult<Response> {
    let (head, body) = next.run(request).await.into_parts();
    // Every answer is whole in memory by now, so this neither waits nor copies.
    let bytes = axum::body::to_bytes(body, usize::MAX).await.map_err(bad_request)?;
    let held = caller.payer.hold(bytes.len() as u64)?;
    Ok(Response::from_parts(head, held.attach(bytes).into()))
}

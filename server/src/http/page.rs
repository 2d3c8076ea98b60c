//! The page's own files.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use lifejar_protocol::{ErrorCode, Refusal};
use sha2::{Digest, Sha256};

use super::error::{ApiResult, Named};
use crate::app::App;
use crate::shelf::check_name;

const INDEX: &str = "index.html";

pub async fn main(headers: HeaderMap) -> ApiResult<Response> {
    file(INDEX, &headers)
}

/// A jar that does not exist gets the page too, which says so and offers the shelf.
pub async fn jar(State(app): State<Arc<App>>, Named(jar): Named, headers: HeaderMap) -> ApiResult<Response> {
    check_name(&jar)?;
    match app.shelf.slot(&jar).await {
        Err(refusal) if refusal.code == ErrorCode::NotFound => {
            Ok((StatusCode::NOT_FOUND, file(INDEX, &HeaderMap::new())?).into_response())
        }
        _ => file(INDEX, &headers),
    }
}

pub async fn asset(Named(path): Named, headers: HeaderMap) -> ApiResult<Response> {
    file(&path, &headers)
}

fn file(path: &str, headers: &HeaderMap) -> ApiResult<Response> {
    let asset =
        lifejar_web::asset(path).ok_or_else(|| Refusal::new(ErrorCode::NotFound, "the page has no such file"))?;
    let bytes = working_copy(path).unwrap_or(Bytes::from_static(asset.bytes));
    let tag = format!("W/\"{}\"", hex::encode(&Sha256::digest(&bytes)[..8]));
    let conditions = headers.typed_get::<IfNoneMatch>().zip(tag.parse::<ETag>().ok());
    if conditions.is_some_and(|(known, tag)| !known.precondition_passes(&tag)) {
        return Ok((StatusCode::NOT_MODIFIED, [(header::ETAG, tag)]).into_response());
    }
    Ok(([(header::CONTENT_TYPE, asset.content_type), (header::ETAG, &tag)], bytes).into_response())
}

/// With `LIFEJAR_PAGE_DIR`, a debug build shows edits to the page's files without being rebuilt.
fn working_copy(embedded_path: &str) -> Option<Bytes> {
    let folder = std::env::var_os("LIFEJAR_PAGE_DIR").filter(|_| cfg!(debug_assertions))?;
    std::fs::read(std::path::Path::new(&folder).join(embedded_path)).ok().map(Bytes::from)
}

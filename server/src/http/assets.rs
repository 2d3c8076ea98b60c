//! The page's own files.

use std::path::{Component, Path};

use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use sha2::{Digest, Sha256};

use super::error::{ApiResult, Named};
use crate::why::Why;

pub async fn serve(Named(path): Named, headers: HeaderMap) -> ApiResult<Response> {
    let (content_type, bytes) = find(&path)?;
    Ok(tagged(content_type, bytes, &headers))
}

/// A file's content type and its bytes.
pub fn find(path: &str) -> Result<(&'static str, Bytes), Why> {
    let embedded = || lifejar_web::asset(path).map(|asset| Bytes::from_static(asset.bytes));
    lifejar_web::content_type(path).zip(working_copy(path).or_else(embedded)).ok_or(Why::NoSuchFile)
}

/// An answer with an `ETag`, and without its body if the browser has that already.
pub fn tagged(content_type: &str, bytes: Bytes, headers: &HeaderMap) -> Response {
    let tag = format!("W/\"{}\"", hex::encode(&Sha256::digest(&bytes)[..8]));
    let conditions = headers.typed_get::<IfNoneMatch>().zip(tag.parse::<ETag>().ok());
    if conditions.is_some_and(|(known, tag)| !known.precondition_passes(&tag)) {
        return (StatusCode::NOT_MODIFIED, [(header::ETAG, tag)]).into_response();
    }
    ([(header::CONTENT_TYPE, content_type), (header::ETAG, &tag)], bytes).into_response()
}

/// With `LIFEJAR_PAGE_DIR`, a debug build shows edits to the page's files without being rebuilt.
fn working_copy(path: &str) -> Option<Bytes> {
    let folder = std::env::var_os("LIFEJAR_PAGE_DIR").filter(|_| cfg!(debug_assertions))?;
    let stays_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    stays_inside.then(|| std::fs::read(Path::new(&folder).join(path)).ok().map(Bytes::from))?
}

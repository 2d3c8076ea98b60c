//! The page's own files: joined, as its HTML asks for them, and as they are written.

use std::path::{Component, Path};

use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use lifejar_web::JoinedAsset;
use sha2::{Digest, Sha256};

use super::error::{ApiResult, Named};
use crate::why::Why;

const LASTING: &str = "public, max-age=31536000, immutable";

pub async fn serve(Named(path): Named, headers: HeaderMap) -> ApiResult<Response> {
    if let Some(file) = lifejar_web::joined_asset(&path) {
        return Ok(joined(file, &headers));
    }
    let embedded = || lifejar_web::asset(&path).map(|asset| Bytes::from_static(asset.bytes));
    let found = lifejar_web::content_type(&path).zip(working_copy(&path).or_else(embedded));
    let (content_type, bytes) = found.ok_or(Why::NoSuchFile)?;
    Ok(tagged(content_type, bytes, &headers))
}

/// A page's HTML. The working copy's loads each file as it is written.
pub fn html(file: &str) -> Result<Bytes, Why> {
    working_copy(file).or_else(|| lifejar_web::joined_page(file).map(Bytes::from)).ok_or(Why::NoSuchFile)
}

fn joined(file: JoinedAsset, request: &HeaderMap) -> Response {
    let mut headers = HeaderMap::new();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(file.asset.content_type));
    headers.insert(header::VARY, header::ACCEPT_ENCODING.into());
    if file.is_lasting {
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static(LASTING));
    }
    if !accepts_gzip(request) {
        return (headers, file.asset.bytes).into_response();
    }
    headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    (headers, file.gzip).into_response()
}

/// Browsers name it bare. Whoever gives it a weight is left to the router's own compression, which weighs it.
fn accepts_gzip(request: &HeaderMap) -> bool {
    let accepted = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    accepted.is_some_and(|codings| codings.split(',').any(|coding| coding.trim() == "gzip"))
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

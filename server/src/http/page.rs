//! The page's own files.

use std::path::{Component, Path};
use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use bytes::Bytes;
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use lifejar_protocol::ErrorCode;
use sha2::{Digest, Sha256};

use super::error::{ApiResult, Named};
use crate::app::App;
use crate::shelf::check_name;
use crate::why::Why;

const INDEX: &str = "index.html";

pub async fn main(headers: HeaderMap) -> ApiResult<Response> {
    file(INDEX, &headers)
}

/// A jar that does not exist gets the page too, which says so and offers the shelf.
pub async fn jar(State(app): State<Arc<App>>, Named(link): Named, uri: Uri, headers: HeaderMap) -> ApiResult<Response> {
    // A link that was typed, or that ended a sentence, has capitals or punctuation which no name can have.
    let name = link.trim_end_matches(|last: char| !last.is_alphanumeric() && last != '-').to_ascii_lowercase();
    let status = match check_name(&name) {
        Err(_) => StatusCode::BAD_REQUEST,
        Ok(()) if name != link => {
            let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
            return Ok(Redirect::permanent(&format!("/j/{name}{query}")).into_response());
        }
        Ok(()) if app.shelf.slot(&name).await.is_err_and(|refusal| refusal.code == ErrorCode::NotFound) => {
            StatusCode::NOT_FOUND
        }
        Ok(()) => return file(INDEX, &headers),
    };
    Ok((status, file(INDEX, &HeaderMap::new())?).into_response())
}

pub async fn asset(Named(path): Named, headers: HeaderMap) -> ApiResult<Response> {
    file(&path, &headers)
}

fn file(path: &str, headers: &HeaderMap) -> ApiResult<Response> {
    let embedded = || lifejar_web::asset(path).map(|asset| Bytes::from_static(asset.bytes));
    let found = lifejar_web::content_type(path).zip(working_copy(path).or_else(embedded));
    let (content_type, bytes) = found.ok_or(Why::NoSuchFile)?;
    let tag = format!("W/\"{}\"", hex::encode(&Sha256::digest(&bytes)[..8]));
    let conditions = headers.typed_get::<IfNoneMatch>().zip(tag.parse::<ETag>().ok());
    if conditions.is_some_and(|(known, tag)| !known.precondition_passes(&tag)) {
        return Ok((StatusCode::NOT_MODIFIED, [(header::ETAG, tag)]).into_response());
    }
    Ok(([(header::CONTENT_TYPE, content_type), (header::ETAG, &tag)], bytes).into_response())
}

/// With `LIFEJAR_PAGE_DIR`, a debug build shows edits to the page's files without being rebuilt.
fn working_copy(path: &str) -> Option<Bytes> {
    let folder = std::env::var_os("LIFEJAR_PAGE_DIR").filter(|_| cfg!(debug_assertions))?;
    let stays_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    stays_inside.then(|| std::fs::read(Path::new(&folder).join(path)).ok().map(Bytes::from))?
}

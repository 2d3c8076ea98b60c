//! The HTTP door: the routes, and what every request passes through first.

mod assets;
mod body;
mod caller;
mod error;
mod handshake;
mod listener;
mod page;
mod routes;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tower_http::compression::CompressionLayer;
use tower_http::compression::predicate::{DefaultPredicate, Predicate};
use tower_http::cors::CorsLayer;

use self::caller::Caller;
use self::error::{ApiError, ApiResult, Params};
pub use self::listener::{bind, serve};
use crate::app::App;
use crate::shares::pace;
use crate::why::{Why, bad_request};

/// The Content-Security-Policy of the one page that other sites may frame.
const FRAMEABLE: &str =
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'none'";

/// For every answer that does not have its own.
const USUAL_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-cache"),
];

/// Compressing a longer answer would hold up a thread that moves frames.
const LONGEST_COMPRESSED: u64 = 256 << 10;

fn router(app: Arc<App>) -> Router {
    let origins = app.origins.allowed.iter().filter_map(|origin| HeaderValue::from_str(origin.as_str()).ok());
    let cors = CorsLayer::new()
        .allow_origin(origins.collect::<Vec<_>>())
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE]);
    let wrong_method = async || {
        ApiError::with_status(StatusCode::METHOD_NOT_ALLOWED, bad_request("this route does not take that method"))
    };
    let router = routes::api()
        .layer(middleware::from_fn(body::hold_answer))
        .route("/", get(page::main))
        .route("/j/{*link}", get(page::jar))
        .route("/embed/{*link}", get(page::embed))
        .route("/assets/{*path}", get(assets::serve))
        .route("/ws", get(handshake::upgrade))
        .fallback(async || ApiError::from(Why::NoSuchRoute))
        .method_not_allowed_fallback(wrong_method)
        .layer(CompressionLayer::new().compress_when(DefaultPredicate::new().and(ShortBodies)));
    let router = if app.origins.allowed.is_empty() { router } else { router.layer(cors) }
        .layer(middleware::from_fn_with_state(app.clone(), screen))
        .with_state(app.clone());
    // A proxy may pass the public path on, or strip it.
    match app.path() {
        "" => router,
        path => Router::new().nest_service(path, router.clone()).fallback_service(router),
    }
}

async fn screen(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Response {
    let mut response = match app.origins.check(request.headers()).and_then(|()| Caller::of(&request, &app)) {
        Ok(caller) => {
            let payer = caller.payer.clone();
            request.extensions_mut().insert(caller);
            pace(&payer).await;
            payer.metered(Box::pin(next.run(request))).await
        }
        Err(refusal) => ApiError::from(refusal).into_response(),
    };
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        for (name, value) in USUAL_HEADERS {
            response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
        }
    }
    response
}

#[derive(Clone, Copy)]
struct ShortBodies;

impl Predicate for ShortBodies {
    fn should_compress<B: axum::body::HttpBody>(&self, response: &axum::http::Response<B>) -> bool {
        response.body().size_hint().exact().is_some_and(|length| length <= LONGEST_COMPRESSED)
    }
}

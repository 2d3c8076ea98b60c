//! The API. Each handler's annotation is its entry in the OpenAPI document, and its route as well.

mod cells;
mod commands;
mod document;
mod jars;
mod keys;
mod knowledge;
mod new_jar;
mod picture;
mod server;
mod visitors;

use std::sync::Arc;

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use lifejar_protocol::Version;
use serde::Deserialize;
use utoipa::{IntoParams, OpenApi, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use self::document::ApiDoc;
use crate::app::App;

type AppState = State<Arc<App>>;

#[derive(IntoParams)]
#[into_params(parameter_in = Path)]
#[expect(dead_code, reason = "only describes the path")]
struct JarPath {
    /// The jar's name.
    #[param(pattern = "^[a-z0-9-]{1,40}$", example = "main")]
    jar: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct VersionParams {
    /// With 1, the default, the answer has stand-ins for the values that protocol 1 lacks.
    #[param(value_type = Option<u32>, minimum = 1, maximum = 2)]
    #[serde(default)]
    protocol: Version,
}

#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "only describes a body")]
struct File(Vec<u8>);

pub fn api() -> Router<Arc<App>> {
    let (router, derived) = OpenApiRouter::with_openapi(ApiDoc::openapi())
        .routes(routes!(server::health))
        .routes(routes!(server::readiness))
        .routes(routes!(server::metrics))
        .routes(routes!(server::about))
        .routes(routes!(jars::list, new_jar::create))
        .routes(routes!(jars::describe, jars::change_meta, jars::delete))
        .routes(routes!(jars::replace_key))
        .routes(routes!(visitors::list))
        .routes(routes!(visitors::sanctions))
        .routes(routes!(visitors::lift))
        .routes(routes!(commands::command))
        .routes(routes!(cells::export, commands::upload))
        .routes(routes!(cells::moment))
        .routes(routes!(cells::overview))
        .routes(routes!(picture::picture))
        .routes(routes!(picture::qr_code))
        .routes(routes!(cells::timeline))
        .routes(routes!(knowledge::census))
        .routes(routes!(knowledge::finds))
        .routes(routes!(knowledge::identify))
        .routes(routes!(knowledge::convert))
        .routes(routes!(knowledge::library))
        .routes(routes!(keys::list, keys::issue))
        .routes(routes!(keys::revoke))
        .split_for_parts();
    let document = Arc::new(document::complete(derived));
    router.route("/api/openapi.json", get(async move || Json(document)))
}

//! API keys, which only the operator handles.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use lifejar_protocol::Refusal;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::AppState;
use crate::http::error::Named;
use crate::http::{ApiResult, Caller, body};
use crate::shares::Cost;
use crate::text;
use crate::why::Why;

#[derive(Serialize, ToSchema)]
pub struct Keys {
    keys: Vec<ListedKey>,
}

#[derive(Serialize, ToSchema)]
struct ListedKey {
    id: String,
    label: String,
    /// Milliseconds since 1970.
    created: u64,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewKey {
    /// Whom it is for. Cut to 80 characters.
    label: String,
}

#[derive(Serialize, ToSchema)]
pub struct IssuedKey {
    id: String,
    /// Shown this once.
    key: String,
}

fn operator_only(caller: &Caller) -> Result<(), Refusal> {
    caller.payer.charge(Cost::KEY)?;
    match caller.rights.operator {
        true => Ok(()),
        false => Err(Why::OperatorOnly.into()),
    }
}

/// Lists the API keys.
#[utoipa::path(get, path = "/api/keys", tag = "keys", operation_id = "list_keys", security(("key" = [])),
    responses((status = 200, description = "The keys, without their secrets.", body = Keys)))]
pub async fn list(State(app): AppState, caller: Caller) -> ApiResult<Json<Keys>> {
    operator_only(&caller)?;
    let keys = app.keyring.list().into_iter().map(|(id, key)| ListedKey { id, label: key.label, created: key.created });
    Ok(Json(Keys { keys: keys.collect() }))
}

/// Issues an API key, whose holder may make full-size jars and has larger budgets.
#[utoipa::path(post, path = "/api/keys", tag = "keys", security(("key" = [])), request_body = NewKey,
    responses((status = 201, description = "The key.", body = IssuedKey)))]
pub async fn issue(State(app): AppState, caller: Caller, body: Body) -> ApiResult<(StatusCode, Json<IssuedKey>)> {
    operator_only(&caller)?;
    let NewKey { label } = body::json(body, &caller.payer).await?;
    let (id, key) = app.keyring.issue(text::tidy(&label, 80).unwrap_or_default()).await?;
    Ok((StatusCode::CREATED, Json(IssuedKey { id, key })))
}

/// Revokes an API key, also for connections that have already shown it.
#[utoipa::path(delete, path = "/api/keys/{id}", tag = "keys", security(("key" = [])), params(("id" = String, Path)),
    responses((status = 204, description = "Revoked.")))]
pub async fn revoke(State(app): AppState, caller: Caller, Named(id): Named) -> ApiResult<StatusCode> {
    operator_only(&caller)?;
    match app.keyring.revoke(&id).await? {
        true => Ok(StatusCode::NO_CONTENT),
        false => Err(Why::NoSuchKey.into()),
    }
}

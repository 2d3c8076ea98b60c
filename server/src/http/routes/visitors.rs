//! What a keeper needs to keep order: everyone who is here, and the mutes and removals in force.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use lifejar_engine::Colour;
use lifejar_protocol::Visitor;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{AppState, JarPath};
use crate::clock;
use crate::http::error::Named;
use crate::http::{ApiResult, Caller, Params};
use crate::room::feeds::{DeviceSanction, VisitorQuery};
use crate::shelf::{JarMeta, to_the_end};
use crate::why::Why;

const PAGE: usize = 200;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct VisitorParams {
    /// Only those whose name has this in it, in any case.
    name: Option<String>,
    /// Only those with a higher `id`.
    after: Option<u64>,
}

#[derive(Serialize, ToSchema)]
pub struct VisitorList {
    /// Up to 200, by `id`.
    visitors: Vec<ListedVisitor>,
    /// Pass this as `after` for more. Null when there are none.
    next_after: Option<u64>,
}

#[derive(Serialize, ToSchema)]
struct ListedVisitor {
    /// What `mute` and `remove` take.
    id: u64,
    name: String,
    #[schema(example = "visitor")]
    role: String,
    muted: bool,
    colour: Colour,
}

/// Lists who is at the jar, on every node. The feed `presence` has only a sample of a crowd.
#[utoipa::path(get, path = "/api/jars/{jar}/visitors", tag = "jars", operation_id = "list_visitors",
    security(("key" = [])), params(JarPath, VisitorParams),
    responses((status = 200, description = "One page of them.", body = VisitorList)))]
pub async fn list(
    State(app): AppState,
    caller: Caller,
    Named(name): Named,
    Params(params): Params<VisitorParams>,
) -> ApiResult<Json<VisitorList>> {
    caller.kept(&app, &name).await?;
    let jar = caller.visit(&app, &name).await?;
    let name = params.name.unwrap_or_default().trim().to_lowercase();
    let query = VisitorQuery { name, after: params.after.unwrap_or(0), limit: PAGE + 1 };
    let mut found = app.shelf.host.visitors(&jar, query).await;
    let next_after = (found.len() > PAGE).then(|| found[PAGE - 1].id);
    found.truncate(PAGE);
    let listed = |Visitor { id, name, role, muted, colour, .. }| ListedVisitor {
        id,
        name,
        role: role.to_string(),
        muted,
        colour,
    };
    Ok(Json(VisitorList { visitors: found.into_iter().map(listed).collect(), next_after }))
}

#[derive(Serialize, ToSchema)]
pub struct SanctionList {
    /// Oldest first.
    sanctions: Vec<DeviceSanction>,
}

/// Lists the devices that are muted or removed, whether or not they are here.
#[utoipa::path(get, path = "/api/jars/{jar}/sanctions", tag = "jars", security(("key" = [])), params(JarPath),
    responses((status = 200, description = "Those in force.", body = SanctionList)))]
pub async fn sanctions(State(app): AppState, caller: Caller, Named(name): Named) -> ApiResult<Json<SanctionList>> {
    let slot = caller.kept(&app, &name).await?;
    app.shelf.refresh(&slot).await?;
    Ok(Json(SanctionList { sanctions: slot.meta().sanctions.in_force(clock::unix_ms()).cloned().collect() }))
}

/// Takes a mute or a removal back.
#[utoipa::path(delete, path = "/api/jars/{jar}/sanctions/{id}", tag = "jars", security(("key" = [])),
    params(JarPath, ("id" = String, Path)), responses((status = 204, description = "Lifted.")))]
pub async fn lift(
    State(app): AppState,
    caller: Caller,
    Named((name, id)): Named<(String, String)>,
) -> ApiResult<StatusCode> {
    let slot = caller.kept(&app, &name).await?;
    let lift = move |meta: &mut JarMeta| {
        caller.still_keeps(meta)?;
        let was_there = meta.sanctions.lift(&id, clock::unix_ms());
        was_there.then_some(()).ok_or_else(|| Why::NoSuchSanction.into())
    };
    to_the_end(async move { app.shelf.change_meta(&slot, lift).await }).await?;
    Ok(StatusCode::NO_CONTENT)
}

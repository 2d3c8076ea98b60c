//! Listing, describing, changing and deleting jars.

use std::collections::BTreeMap;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use lifejar_protocol::{Refusal, Status};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{AppState, JarPath, VersionParams};
use crate::guard::{KeyHash, generate_key};
use crate::http::error::Named;
use crate::http::{ApiResult, Caller, Params, body};
use crate::shelf::{JarMeta, LONGEST_TITLE, ListingStats, to_the_end};
use crate::why::Why;
use crate::{downgrade, text};

#[derive(Serialize, ToSchema)]
pub struct Jars {
    jars: Vec<ListedJar>,
}

#[derive(Serialize, ToSchema)]
struct ListedJar {
    name: String,
    title: Option<String>,
    listed: bool,
    asleep: bool,
    #[serde(flatten)]
    stats: ListingStats,
    /// The true value of each field that holds a stand-in.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(value_type = Object, required = false)]
    actual: BTreeMap<String, Value>,
}

/// Lists the jars without waking any. Only the operator sees those that are unlisted.
#[utoipa::path(get, path = "/api/jars", tag = "jars", operation_id = "list_jars", params(VersionParams),
    responses((status = 200, description = "By name.", body = Jars)))]
pub async fn list(
    State(app): AppState,
    caller: Caller,
    Params(VersionParams { protocol }): Params<VersionParams>,
) -> ApiResult<Json<Jars>> {
    let slots = app.shelf.slots();
    let sees_all = caller.rights.operator;
    caller.admit()?;
    let jars = slots.iter().map(|slot| {
        let JarMeta { title, listed, .. } = slot.meta();
        let mut stats = slot.stats();
        let mut actual = BTreeMap::new();
        downgrade::setting(protocol, "width", &mut stats.width, &mut actual);
        downgrade::setting(protocol, "height", &mut stats.height, &mut actual);
        downgrade::setting(protocol, "rule", &mut stats.rule, &mut actual);
        downgrade::setting(protocol, "policy", &mut stats.policy, &mut actual);
        ListedJar { name: slot.name.clone(), title, listed, asleep: slot.is_asleep(), stats, actual }
    });
    Ok(Json(Jars { jars: jars.filter(|jar| jar.listed || sees_all).collect() }))
}

#[derive(Serialize, ToSchema)]
pub struct JarKey {
    pub name: String,
    /// The keeper's key, shown this once.
    pub key: String,
}

/// `None` for a blank one.
pub fn tidy_title(title: &str) -> Result<Option<String>, Refusal> {
    if title.chars().count() > LONGEST_TITLE {
        return Err(Why::TitleTooLong { most: LONGEST_TITLE }.into());
    }
    Ok(text::tidy(title, LONGEST_TITLE))
}

#[derive(Serialize, ToSchema)]
pub struct Description {
    name: String,
    listed: bool,
    #[serde(flatten)]
    status: Status,
    epoch: String,
    seq: u64,
    generation: u64,
    population: u64,
    /// The live cells of each colour, wild first.
    tally: Vec<u64>,
    viewers: u64,
    /// Generations a second, over the last two seconds.
    actual_rate: f64,
    /// In a cluster, the node that runs the jar.
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<String>,
    /// The most cells that whoever asks may grow it to, while the server has room.
    max_cells: u64,
    /// For a plane: the cells of the tiles that hold life.
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<u64>,
    /// For a plane: the area past which it stops.
    #[serde(skip_serializing_if = "Option::is_none")]
    max_area: Option<u64>,
}

/// A jar's status and counters.
#[utoipa::path(get, path = "/api/jars/{jar}", tag = "jars", params(JarPath, VersionParams),
    responses((status = 200, description = "The jar.", body = Description)))]
pub async fn describe(
    State(app): AppState,
    caller: Caller,
    Named(name): Named,
    Params(VersionParams { protocol }): Params<VersionParams>,
) -> ApiResult<Json<Description>> {
    let jar = caller.visit(&app, &name).await?;
    let summary = jar.summary();
    let JarMeta { title, listed, .. } = jar.slot.meta();
    let mut status = downgrade::status(protocol, &summary.status);
    let max_cells = app.limits.most_cells(app.rights(&jar.slot, &caller.keys)).max(summary.area);
    let is_plane = summary.status.shape().is_plane();
    status.title = title;
    Ok(Json(Description {
        name,
        listed,
        status,
        epoch: jar.epoch(),
        seq: summary.moment.seq,
        generation: summary.moment.generation,
        population: summary.population,
        tally: summary.tally.to_vec(),
        viewers: jar.feeds.visitors.count(),
        actual_rate: (summary.actual_rate * 100.0).round() / 100.0,
        owner: summary.owner,
        max_cells,
        area: is_plane.then_some(summary.area),
        max_area: is_plane.then(|| jar.most_area()),
    }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Relabelling)]
struct MetaChange {
    /// An empty one removes it.
    #[schema(max_length = 80)]
    title: Option<String>,
    listed: Option<bool>,
}

/// Changes a jar's title, or whether it is listed.
#[utoipa::path(patch, path = "/api/jars/{jar}", tag = "jars", operation_id = "relabel", security(("key" = [])),
    params(JarPath), request_body = MetaChange,
    responses((status = 204, description = "Changed.")))]
pub async fn change_meta(
    State(app): AppState,
    caller: Caller,
    Named(name): Named,
    body: Body,
) -> ApiResult<StatusCode> {
    let slot = caller.kept(&app, &name).await?;
    let MetaChange { title, listed } = body::json(body, &caller.payer).await?;
    let title = title.as_deref().map(tidy_title).transpose()?;
    let change = move |meta: &mut JarMeta| {
        caller.still_keeps(meta)?;
        meta.title = title.clone().unwrap_or(meta.title.take());
        meta.listed = listed.unwrap_or(meta.listed);
        Ok(())
    };
    to_the_end(async move { app.shelf.change_meta(&slot, change).await }).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Replaces a jar's key. Whoever had the old one is a visitor from then on.
#[utoipa::path(post, path = "/api/jars/{jar}/key", tag = "jars", security(("key" = [])), params(JarPath),
    responses((status = 200, description = "The new key.", body = JarKey)))]
pub async fn replace_key(State(app): AppState, caller: Caller, Named(name): Named) -> ApiResult<Json<JarKey>> {
    let slot = caller.kept(&app, &name).await?;
    let key = generate_key();
    let hash = KeyHash::of(&key);
    let change = move |meta: &mut JarMeta| caller.still_keeps(meta).map(|()| meta.key = Some(hash));
    to_the_end(async move { app.shelf.change_meta(&slot, change).await }).await?;
    Ok(Json(JarKey { name, key }))
}

/// Deletes a jar and its history.
#[utoipa::path(delete, path = "/api/jars/{jar}", tag = "jars", operation_id = "delete_jar", security(("key" = [])),
    params(JarPath), responses((status = 204, description = "Deleted.")))]
pub async fn delete(State(app): AppState, caller: Caller, Named(name): Named) -> ApiResult<StatusCode> {
    if !(caller.rights.operator && app.shelf.delete_if_unreadable(&name).await.map_err(Refusal::from)?) {
        let slot = caller.kept(&app, &name).await?;
        to_the_end(async move { app.shelf.delete(&slot, |meta| caller.still_keeps(meta)).await }).await?;
    }
    tracing::info!(jar = name, "deleted a jar");
    Ok(StatusCode::NO_CONTENT)
}

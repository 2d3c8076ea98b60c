//! The server itself.

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;

use super::AppState;
use crate::http::{ApiResult, Caller};
use crate::metrics::METRICS;
use crate::shares::{POOLS, held_in_all};
use crate::why::Why;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Whether the process is alive.
#[utoipa::path(get, path = "/healthz", tag = "server", responses((status = 200, description = "It is.", body = String)))]
pub async fn health() -> &'static str {
    "ok\n"
}

/// Whether a load balancer should send this node traffic.
#[utoipa::path(get, path = "/readyz", tag = "server", responses((status = 200, description = "It should.", body = String)))]
pub async fn readiness(State(app): AppState) -> ApiResult<&'static str> {
    match app.shelf.is_ready() && !app.shutdown.is_cancelled() {
        true => Ok("ready\n"),
        false => Err(Why::NotReady.into()),
    }
}

/// Metrics for Prometheus.
#[utoipa::path(get, path = "/metrics", tag = "server", responses((status = 200, description = "As OpenMetrics text.", body = String, content_type = "application/openmetrics-text")))]
pub async fn metrics(State(app): AppState) -> impl IntoResponse {
    let slots = app.shelf.slots();
    let rooms: Vec<_> = slots.iter().filter_map(|slot| slot.room()).collect();
    METRICS.jars.set(slots.len() as i64);
    METRICS.held_bytes.set(held_in_all() as i64);
    METRICS.jars_awake.set(rooms.len() as i64);
    METRICS.set_queue_depth("commands", rooms.iter().map(|room| room.waiting_orders()).sum());
    for pool in POOLS {
        METRICS.set_queue_depth(pool.name, pool.waiting());
    }
    ([(header::CONTENT_TYPE, OPEN_METRICS)], METRICS.render())
}

#[derive(Serialize, ToSchema)]
pub struct About {
    version: &'static str,
    /// Where other devices on the network find the page, if the server was started with `--lan`.
    lan_url: Option<String>,
    /// Where visitors find the page, if the server was started with `--public-url`. It ends with a slash.
    public_url: Option<String>,
    limits: YourLimits,
}

#[derive(Serialize, ToSchema)]
struct YourLimits {
    /// The most cells that you may give a jar.
    max_cells: u64,
    /// Whether you may make or fork a jar.
    new_jars: bool,
}

/// The server's version, and what it allows you.
#[utoipa::path(get, path = "/api/server", tag = "server", responses((status = 200, description = "The server.", body = About)))]
pub async fn about(State(app): AppState, caller: Caller) -> Json<About> {
    let new_jars = app.limits.new_jars.check(caller.rights).is_ok();
    let limits = YourLimits { max_cells: app.limits.most_cells(caller.rights), new_jars };
    let public_url = app.public_url.as_ref().map(|url| format!("{}/", url.root()));
    Json(About { version: env!("CARGO_PKG_VERSION"), lan_url: app.lan_url.clone(), public_url, limits })
}

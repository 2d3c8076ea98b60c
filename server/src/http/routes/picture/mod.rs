//! Pictures: of a jar, for link previews and pages that run no script, and of its link.

mod paint;
mod png;

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{AppendHeaders, IntoResponse};
use qrcode::QrCode;
use qrcode::render::svg;
use serde::Deserialize;
use utoipa::IntoParams;

use self::paint::LONGEST_SIDE;
use super::cells::{MomentParams, copy};
use super::{AppState, File, JarPath};
use crate::http::error::Named;
use crate::http::{ApiResult, Caller, Params};
use crate::jar::{Overview, OverviewQuery};
use crate::shares::FILES;
use crate::why::bad_request;

const NARROWEST: u32 = 16;
/// What services that show previews ask for.
const USUAL_SIDE: u32 = 1200;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PictureParams {
    /// In pixels. By default the picture is up to 1,200 a side, with a whole number of pixels for each cell.
    #[param(minimum = 16, maximum = 2048)]
    width: Option<u32>,
}

/// The whole jar, or all the life of a plane, as a picture with its colours. Without a moment, it does not wake a jar that sleeps.
#[utoipa::path(get, path = "/api/jars/{jar}/picture.png", tag = "cells", params(JarPath, PictureParams, MomentParams),
    responses((status = 200, description = "The picture.", body = File, content_type = "image/png")))]
pub async fn picture(
    State(app): AppState,
    caller: Caller,
    Named(name): Named,
    Params(PictureParams { width }): Params<PictureParams>,
    Params(when): Params<MomentParams>,
) -> ApiResult<impl IntoResponse> {
    if width.is_some_and(|width| !(NARROWEST..=LONGEST_SIDE).contains(&width)) {
        return Err(bad_request(format_args!("`width` must be from {NARROWEST} to {LONGEST_SIDE}")).into());
    }
    let slot = app.shelf.slot(&name).await?;
    let (mut jar, turn) = if when.moment()?.is_none() && slot.room().is_none() {
        caller.admit()?;
        let turn = FILES.turn(&caller.payer).await?;
        (slot.journal.recover_in(&turn).await?.jar, turn)
    } else {
        copy(&app, &caller, &name, when).await?
    };
    let draw = move || {
        let overview = Overview::of(&mut jar, OverviewQuery { size: width.unwrap_or(USUAL_SIDE), view: None });
        let width = width.unwrap_or_else(|| paint::crisp_width(&overview, USUAL_SIDE).max(NARROWEST));
        png::encode(&paint::paint(&overview, jar.world(), width)).map_err(bad_request)
    };
    let robots = (!slot.meta().listed).then_some(("x-robots-tag", "noindex"));
    Ok(([(header::CONTENT_TYPE, "image/png")], AppendHeaders(robots), turn.run(draw).await??))
}

/// A QR code of the link to the jar's page, as other devices reach it.
#[utoipa::path(get, path = "/api/jars/{jar}/qr.svg", tag = "jars", params(JarPath),
    responses((status = 200, description = "The code.", body = File, content_type = "image/svg+xml")))]
pub async fn qr_code(
    State(app): AppState,
    caller: Caller,
    Named(name): Named,
    headers: HeaderMap,
) -> ApiResult<impl IntoResponse> {
    caller.admit()?;
    app.shelf.slot(&name).await?;
    let code = QrCode::new(format!("{}/j/{name}", app.root(&headers))).map_err(bad_request)?;
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], code.render::<svg::Color>().build()))
}

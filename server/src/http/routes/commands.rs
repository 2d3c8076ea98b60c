//! Commands over HTTP. They take the same way as those from a WebSocket.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use lifejar_engine::Colour;
use lifejar_protocol::{Ack, Action, Ask, Command, MAX_MESSAGE_BYTES, MAX_NAME_CHARS, Refusal, Request, ServerMessage};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{AppState, File, JarPath};
use crate::app::App;
use crate::guard::{Purpose, Rights};
use crate::http::error::Named;
use crate::http::{ApiResult, Caller, Params, body};
use crate::intake::{Intake, read_request};
use crate::jar::SenderId;
use crate::shares::{Cost, Payer};
use crate::shelf::Visit;
use crate::task::Timing;
use crate::text;
use crate::why::bad_request;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SenderParams {
    /// Whom the timeline names for it.
    name: Option<String>,
    /// What the cells that an edit brings to life take. By default 0, which is wild.
    #[param(value_type = Option<u8>, maximum = 8)]
    colour: Option<Colour>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct GrowParams {
    /// Enlarge the jar if the pattern does not fit.
    grow: Option<bool>,
}

/// Lets a command in. It has its own payer, so that a flood of other requests stops nobody from drawing.
async fn admit(app: &App, caller: &Caller, name: &str) -> Result<(Visit, Rights, Payer), Refusal> {
    let jar = caller.visit(app, name).await?;
    let rights = caller.rights_in(app, &jar.slot).await?;
    let payer = app.limiter.payer(caller.address, rights, Purpose::HttpCommands)?;
    payer.charge(Cost::MESSAGE)?;
    Ok((jar, rights, payer))
}

fn intake<'a>(
    app: &'a App,
    caller: &Caller,
    (jar, rights, payer): &'a (Visit, Rights, Payer),
    sender: SenderParams,
) -> Intake<'a> {
    let name = sender.name.and_then(|name| text::tidy(&name, MAX_NAME_CHARS));
    let name = name.unwrap_or_else(|| "A program".into());
    let id = SenderId::address(caller.address);
    let colour = sender.colour.unwrap_or(Colour::WILD);
    Intake { app, jar, payer, rights: *rights, id, name, colour, timing: Timing::default() }
}

/// Gives a jar one command, and answers once that is durable.
#[utoipa::path(post, path = "/api/jars/{jar}/commands", tag = "cells", params(JarPath, SenderParams), request_body = Command,
    responses((status = 200, description = "Applied.", body = Ack)))]
pub async fn command(
    State(app): AppState,
    caller: Caller,
    Named(name): Named,
    Params(sender): Params<SenderParams>,
    body: Body,
) -> ApiResult<Json<ServerMessage>> {
    let admitted = admit(&app, &caller, &name).await?;
    let intake = intake(&app, &caller, &admitted, sender);
    let bytes = body::read(body, MAX_MESSAGE_BYTES as u64, intake.payer).await?;
    let Request { id, ask } = read_request(body::text(&bytes)?)?;
    let answer = async {
        let (command, timing) = match ask {
            Ask::Command(command) => (command, Timing::default()),
            // Nothing waits behind it, so it has a line of its own.
            Ask::Timed { at, command, .. } => (command, Timing { at: Some(at), line: Some(rand::random()) }),
            _ => return Err(bad_request("that message is for a WebSocket")),
        };
        Intake { timing, ..intake }.command(command).await?.get().await
    };
    match answer.await {
        Ok(ack) => Ok(Json(ServerMessage::Ack(ack.with_id(id)))),
        Err(refusal) => Err(refusal.with_id(id).into()),
    }
}

/// Loads a pattern file, in any format and perhaps gzipped, in place of the jar's cells.
#[utoipa::path(put, path = "/api/jars/{jar}/pattern", tag = "cells", params(JarPath, GrowParams, SenderParams),
    request_body(content = File, content_type = "application/octet-stream"),
    responses((status = 200, description = "Loaded.", body = Ack)))]
pub async fn upload(
    State(app): AppState,
    caller: Caller,
    Named(name): Named,
    Params(GrowParams { grow }): Params<GrowParams>,
    Params(sender): Params<SenderParams>,
    body: Body,
) -> ApiResult<Json<ServerMessage>> {
    let admitted = admit(&app, &caller, &name).await?;
    let intake = intake(&app, &caller, &admitted, sender);
    intake.permit(Action::Load)?;
    let file = body::read(body, intake.largest_file(), intake.payer).await?;
    Ok(Json(ServerMessage::Ack(intake.upload(file, grow.unwrap_or(false)).await?.get().await?)))
}

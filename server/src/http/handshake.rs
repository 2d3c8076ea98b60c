//! The request that opens a WebSocket.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::response::Response;
use hyper_util::rt::TokioIo;
use lifejar_protocol::{Encoding, Feed, MAX_NAME_CHARS, Version, view};
use serde::Deserialize;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use utoipa::IntoParams;

use super::error::bad_request;
use super::{ApiResult, Caller, Params};
use crate::app::App;
use crate::audience::FrameFormat;
use crate::shelf::MAIN;
use crate::socket::{self, Arrival};
use crate::text;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Wishes {
    /// 1, which is the default, or 2.
    #[param(value_type = Option<u32>, minimum = 1, maximum = 2)]
    protocol: Option<Version>,
    /// `main` by default.
    jar: Option<String>,
    /// What other visitors see.
    name: Option<String>,
    #[param(inline)]
    frames: Option<Encoding>,
    /// `X,Y,W,H`.
    view: Option<String>,
    /// Any of `presence`, `hands`, `log` and `vitals`, with commas between.
    feeds: Option<String>,
    /// A random token that the client keeps. A mute or a removal sticks to it.
    device: Option<String>,
}

/// Opens a WebSocket, on which frames come and commands go. `docs/protocol.md` gives its messages.
#[utoipa::path(get, path = "/ws", tag = "cells", operation_id = "watch", params(Wishes),
    responses((status = 101, description = "`welcome`, `status` and a snapshot follow.")))]
pub async fn upgrade(
    State(app): State<Arc<App>>,
    caller: Caller,
    Params(wishes): Params<Wishes>,
    mut request: Request,
) -> ApiResult<Response> {
    let not_a_handshake = |error| bad_request(format!("expected a WebSocket handshake: {error}"));
    let response = create_response_with_body(&request, Body::empty).map_err(not_a_handshake)?;
    let asked = wishes.view.as_deref().map(view::parse).transpose()?;
    let format =
        FrameFormat { version: wishes.protocol.unwrap_or_default(), encoding: wishes.frames.unwrap_or_default() };

    // Behind a proxy every connection comes from one peer, so only now is it known whose this is.
    let pass = app.proxies.contains(caller.connection.peer).then(|| app.limiter.admit(caller.address)).transpose()?;
    let jar = caller.visit(&app, wishes.jar.as_deref().unwrap_or(MAIN)).await?;
    let seat = jar.audience.seat(asked, format)?;
    caller.charge(&app, socket::snapshot_cost(&seat))?;

    // A feed that this server does not have is passed over, so that newer clients can still join.
    let mut feeds: Vec<Feed> = Vec::new();
    for feed in wishes.feeds.iter().flat_map(|feeds| feeds.split(',')).filter_map(|feed| feed.trim().parse().ok()) {
        feeds.extend((!feeds.contains(&feed)).then_some(feed));
    }
    let name = wishes.name.and_then(|name| text::tidy(&name, MAX_NAME_CHARS));
    let device = wishes.device.and_then(|device| text::tidy(&device, 64));
    let Caller { address, keys, connection } = caller;
    let arrival = Box::new(Arrival { address, keys, connection, pass, jar, seat, asked, feeds, name, device });
    let upgrading = hyper::upgrade::on(&mut request);
    app.connections.clone().spawn(async move {
        let Ok(Ok(parts)) = upgrading.await.map(|upgraded| upgraded.downcast::<TokioIo<TcpStream>>()) else { return };
        socket::welcome(app, parts.io.into_inner(), parts.read_buf.to_vec(), *arrival).await;
    });
    Ok(response)
}

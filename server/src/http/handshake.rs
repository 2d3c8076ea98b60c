//! The request that opens a WebSocket.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::response::Response;
use hyper_util::rt::TokioIo;
use lifejar_engine::Colour;
use lifejar_protocol::{Encoding, Feed, MAX_NAME_CHARS, Version, view};
use serde::Deserialize;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use utoipa::IntoParams;

use super::{ApiResult, Caller, Params};
use crate::app::App;
use crate::audience::FrameFormat;
use crate::guard::Purpose;
use crate::shelf::MAIN;
use crate::socket::{self, Handshake, Introduction};
use crate::text;
use crate::why::bad_request;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct HandshakeParams {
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
    /// Any of `presence`, `hands`, `log`, `tally` and `vitals`, with commas between.
    feeds: Option<String>,
    /// A random token that the client keeps. A mute, a removal and an allowance stick to it.
    device: Option<String>,
    /// What the cells that it brings to life take; 0 is wild. By default, the one from 1 to 8 that the fewest have.
    #[param(value_type = Option<u8>, maximum = 8)]
    colour: Option<Colour>,
}

/// Opens a WebSocket, on which frames come and commands go. `docs/protocol.md` gives its messages.
#[utoipa::path(get, path = "/ws", tag = "cells", operation_id = "watch", params(HandshakeParams),
    responses((status = 101, description = "`welcome`, `status` and a snapshot follow.")))]
pub async fn upgrade(
    State(app): State<Arc<App>>,
    caller: Caller,
    Params(params): Params<HandshakeParams>,
    mut request: Request,
) -> ApiResult<Response> {
    let not_a_handshake = |error| bad_request(format!("expected a WebSocket handshake: {error}"));
    let response = create_response_with_body(&request, Body::empty).map_err(not_a_handshake)?;
    let asked = params.view.as_deref().map(view::parse).transpose()?;
    let format =
        FrameFormat { version: params.protocol.unwrap_or_default(), encoding: params.frames.unwrap_or_default() };

    // Behind a proxy every connection comes from one peer, so only now is it known whose this is.
    let permit = app.proxies.contains(caller.connection.peer).then(|| app.limiter.admit(caller.address)).transpose()?;
    let jar = caller.visit(&app, params.jar.as_deref().unwrap_or(MAIN)).await?;
    caller.payer.check_time()?;
    let frames_payer = app.limiter.payer(caller.address, app.rights(&jar.slot, &caller.keys), Purpose::Frames)?;
    let subscription = jar.audience.subscribe(asked, format, frames_payer)?;

    // A feed that this server does not have is passed over, so that newer clients can still join.
    let mut feeds: Vec<Feed> = Vec::new();
    for feed in params.feeds.iter().flat_map(|feeds| feeds.split(',')).filter_map(|feed| feed.trim().parse().ok()) {
        feeds.extend((!feeds.contains(&feed)).then_some(feed));
    }
    let introduction = Introduction {
        name: params.name.and_then(|name| text::tidy(&name, MAX_NAME_CHARS)),
        device: params.device.and_then(|device| text::tidy(&device, 64)),
        colour: params.colour,
        feeds,
    };
    let Caller { address, keys, payer, connection, .. } = caller;
    let claims = (connection, permit);
    let handshake = Box::new(Handshake { address, keys, payer, claims, jar, subscription, asked, introduction });
    let upgrading = hyper::upgrade::on(&mut request);
    app.connections.clone().spawn(async move {
        let Ok(Ok(parts)) = upgrading.await.map(|upgraded| upgraded.downcast::<TokioIo<TcpStream>>()) else { return };
        socket::welcome(app, parts.io.into_inner(), parts.read_buf.to_vec(), *handshake).await;
    });
    Ok(response)
}

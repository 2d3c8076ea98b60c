//! What patterns are: the census, finds, identification, conversion and the library.

use std::io::{self, Write};

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use bytes::Bytes;
use lifejar_engine::analysis::{self, Census, Effort, Identity};
use lifejar_engine::format::{self, About, Grid, Limits};
use lifejar_engine::{MAX_SIDE, Rule, library};
use lifejar_protocol::{Cause, Find, Moment, Refusal};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::cells::{FormatParams, check_writable};
use super::{AppState, File, JarPath};
use crate::http::error::Named;
use crate::http::{ApiResult, Caller, Params, body};
use crate::intake::LARGEST_FILE;
use crate::room::CancelOnDrop;
use crate::shares::{FILES, IDENTIFYING};
use crate::why::{Why, bad_request, unreadable};

#[derive(Serialize, ToSchema)]
struct CensusAt<'a> {
    #[serde(flatten)]
    moment: Moment,
    #[serde(flatten)]
    census: &'a Census,
}

/// What lives in the jar: `census` maps apgcodes to counts, `objects` says where they are, and `boiling` counts the
/// cells that have not settled.
#[utoipa::path(get, path = "/api/jars/{jar}/census", tag = "knowledge", params(JarPath),
    responses((status = 200, description = "It includes every command acknowledged before the request.", body = CensusAt)))]
pub async fn census(State(app): AppState, caller: Caller, Named(name): Named) -> ApiResult<impl IntoResponse> {
    let jar = caller.visit(&app, &name).await?;
    let taken = jar.census(&caller.payer).await?;
    let write = move || serde_json::to_vec(&CensusAt { moment: taken.0, census: &taken.1 }).map_err(bad_request);
    let json = FILES.assured_turn(&caller.payer).await.run(write).await??;
    Ok(([(header::CONTENT_TYPE, "application/json")], json))
}

#[derive(Serialize, ToSchema)]
pub struct Finds {
    /// The last 100, oldest first.
    finds: Vec<Find>,
}

/// The objects that are rare in soups and have come about in this jar by themselves, each as it first appeared.
#[utoipa::path(get, path = "/api/jars/{jar}/finds", tag = "knowledge", params(JarPath),
    responses((status = 200, description = "The finds.", body = Finds)))]
pub async fn finds(State(app): AppState, caller: Caller, Named(name): Named) -> ApiResult<Json<Finds>> {
    let jar = caller.visit(&app, &name).await?;
    caller.payer.check_time()?;
    Ok(Json(Finds { finds: jar.finds().await? }))
}

async fn receive(caller: &Caller, body: Body) -> Result<Bytes, Refusal> {
    caller.admit()?;
    body::read(body, LARGEST_FILE, &caller.payer).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RuleParams {
    /// In place of the file's own rule.
    #[param(value_type = Option<String>, example = "B36/S23")]
    rule: Option<Rule>,
}

/// Classifies a pattern on the unbounded plane, as `lifejar identify --json` does.
#[utoipa::path(post, path = "/api/identify", tag = "knowledge", params(RuleParams),
    request_body(content = File, content_type = "application/octet-stream"),
    responses((status = 200, description = "`kind` is `unknown` if the work ran out.", body = Identity)))]
pub async fn identify(
    State(app): AppState,
    caller: Caller,
    Params(RuleParams { rule }): Params<RuleParams>,
    body: Body,
) -> ApiResult<Json<Identity>> {
    let file = receive(&caller, body).await?;
    let has_more = caller.rights.member || app.limits.no_rate_limits;
    let effort = CancelOnDrop(if has_more { Effort::default() } else { Effort::quick() });
    let shared = effort.0.clone();
    let identify = move || {
        let pattern = format::read(&file, &Limits::new(LARGEST_FILE)).map_err(unreadable)?;
        Ok::<_, Refusal>(analysis::identify(&pattern, rule.or(pattern.rule()).unwrap_or_default(), &shared))
    };
    Ok(Json(IDENTIFYING.run(&caller.payer, identify).await??))
}

#[derive(Serialize, ToSchema)]
pub struct Converted {
    width: u64,
    height: u64,
    population: u64,
    #[schema(value_type = Option<String>)]
    rule: Option<Rule>,
    grid: Option<Grid>,
    name: Option<String>,
    /// What the reader passed over or had to assume.
    warnings: Vec<String>,
    /// One for each warning.
    #[schema(value_type = Vec<Object>)]
    warning_causes: Vec<Cause>,
    /// The pattern in the format that was asked for.
    text: String,
}

/// Reads a pattern file in any format, says what it holds, and writes it in another.
#[utoipa::path(post, path = "/api/convert", tag = "knowledge", params(FormatParams),
    request_body(content = File, content_type = "application/octet-stream"),
    responses((status = 200, description = "The pattern.", body = Converted)))]
pub async fn convert(
    caller: Caller,
    Params(writing): Params<FormatParams>,
    body: Body,
) -> ApiResult<impl IntoResponse> {
    let file = receive(&caller, body).await?;
    let convert = move || {
        let pattern =
            format::read(&file, &Limits::new(LARGEST_FILE).with_max_side(MAX_SIDE.into())).map_err(unreadable)?;
        let width = pattern.width();
        let height = pattern.height();
        let population = pattern.population();
        let rule = pattern.rule();
        check_writable(writing.format(), width * height, population)?;
        let mut text = BoundedText(Vec::new());
        format::write_pattern(&mut text, writing.format(), &pattern, &About::new(rule.unwrap_or_default()))
            .map_err(|_| Why::ConversionTooLarge { mebibytes: LARGEST_FILE >> 20 })?;
        let grid = pattern.grid();
        let name = pattern.name().map(str::to_owned);
        let dropped = writing.format().warning_for_dying_cells().filter(|_| pattern.has_dying_cells());
        let warnings = pattern.detailed_warnings().iter().chain(&dropped);
        let (warnings, warning_causes) = warnings.map(|warning| (warning.to_string(), Cause::from(warning))).unzip();
        let text = String::from_utf8(text.0).map_err(bad_request)?;
        let json = serde_json::to_vec(&Converted {
            width,
            height,
            population,
            rule,
            grid,
            name,
            warnings,
            warning_causes,
            text,
        });
        json.map_err(bad_request)
    };
    let json = FILES.run(&caller.payer, convert).await??;
    Ok(([(header::CONTENT_TYPE, "application/json")], json))
}

/// A few hundred bytes of macrocell can stand for hundreds of megabytes of RLE, so what is written has the same limit as
/// what is read.
struct BoundedText(Vec<u8>);

impl Write for BoundedText {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.0.len() + bytes.len()) as u64 > LARGEST_FILE {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Serialize, ToSchema)]
pub struct Library {
    patterns: &'static [library::Entry],
}

/// The library of classic patterns.
#[utoipa::path(get, path = "/api/patterns", tag = "knowledge", responses((status = 200, description = "All of it.", body = Library)))]
pub async fn library(caller: Caller) -> ApiResult<Json<Library>> {
    caller.admit()?;
    Ok(Json(Library { patterns: library::all() }))
}

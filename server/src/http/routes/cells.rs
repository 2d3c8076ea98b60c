//! Reading a jar's cells, now or in its past.

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use lifejar_engine::format::{self, About, Format, Pattern};
use lifejar_protocol::{Encoding, Moment, Refusal, Stamp, view};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{AppState, File, JarPath, VersionParams};
use crate::app::App;
use crate::downgrade;
use crate::http::error::Named;
use crate::http::{ApiResult, Caller, Params};
use crate::jar::{Jar, Overview, OverviewQuery};
use crate::journal::{Timeline, TimelineQuery};
use crate::shares::{FILES, Turn};
use crate::why::{Why, bad_request, unreadable};

/// RLE has no such limits.
const MOST_SPELLED_OUT: u64 = 1 << 24;
const MOST_LISTED: u64 = 1 << 22;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct MomentParams {
    /// With `generation`, a moment of the jar's past.
    seq: Option<u64>,
    generation: Option<u64>,
}

impl MomentParams {
    pub fn moment(&self) -> Result<Option<Moment>, Refusal> {
        moment_of(self.seq, self.generation)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct FormatParams {
    /// `rle` by default.
    #[param(value_type = Option<String>, pattern = "^(rle|cells|life106|json)$")]
    format: Option<Format>,
}

impl FormatParams {
    pub fn format(&self) -> Format {
        self.format.unwrap_or(Format::Rle)
    }
}

pub fn moment_of(seq: Option<u64>, generation: Option<u64>) -> Result<Option<Moment>, Refusal> {
    match (seq, generation) {
        (Some(seq), Some(generation)) => Ok(Some(Moment { seq, generation })),
        (None, None) => Ok(None),
        _ => Err(bad_request("a moment needs both `seq` and `generation`")),
    }
}

/// Refuses what would be vast in this format.
pub fn check_writable(format: Format, area: u64, population: u64) -> Result<(), Refusal> {
    let name = format.to_string();
    match format {
        Format::Life106 if population > MOST_LISTED => {
            Err(Why::TooManyToList { format: name, most: MOST_LISTED }.into())
        }
        Format::Cells | Format::Json if area > MOST_SPELLED_OUT => {
            Err(Why::TooLargeToSpell { format: name, side: MOST_SPELLED_OUT.isqrt() }.into())
        }
        _ => Ok(()),
    }
}

/// The jar, and the turn in which it was read. Going on in that turn keeps a caller to one copy at a time.
pub async fn copy(app: &App, caller: &Caller, name: &str, when: MomentParams) -> Result<(Jar, Turn), Refusal> {
    let moment = when.moment()?;
    let jar = caller.visit(app, name).await?;
    let turn = FILES.turn(&caller.payer).await?;
    Ok((jar.jar_at(moment, &turn).await?, turn))
}

/// The whole jar as a pattern file. The RLE loads back, here and in Golly, as the same world. Other formats
/// leave out dying cells, and a `Warning` header then says so.
#[utoipa::path(get, path = "/api/jars/{jar}/pattern", tag = "cells", params(JarPath, FormatParams, MomentParams),
    responses((status = 200, description = "The file.", content((String = "text/plain"), (Vec<Vec<u8>> = "application/json")))))]
pub async fn export(
    State(app): AppState,
    caller: Caller,
    Named(name): Named,
    Params(writing): Params<FormatParams>,
    Params(when): Params<MomentParams>,
) -> ApiResult<impl IntoResponse> {
    let format = writing.format();
    let (mut jar, turn) = copy(&app, &caller, &name, when).await?;
    let shape = jar.shape();
    let generation = jar.moment().generation;
    let title = app.shelf.slot(&name).await?.meta().title;
    let about = About::new(shape.rule)
        .with_edge(shape.edge)
        .with_generation(generation)
        .with_name(title.as_ref().unwrap_or(&name));
    let (file, has_dying_cells) = turn.run(move || write(&mut jar, format, about)).await??;
    let warning = format.warning_for_dying_cells().filter(|_| has_dying_cells);
    let disposition = format!("inline; filename=\"{name}-{generation}.{}\"", format.extension());
    Ok((
        [(header::CONTENT_TYPE, format.content_type().to_owned()), (header::CONTENT_DISPOSITION, disposition)],
        warning.map(|warning| [(header::WARNING, format!("299 - \"{warning}\""))]),
        file,
    ))
}

/// The file, and whether the jar has dying cells. Of a plane it holds the rectangle about its life.
fn write(jar: &mut Jar, format: Format, about: About) -> Result<(Vec<u8>, bool), Refusal> {
    let population = jar.population();
    let world = jar.world();
    let mut file = Vec::new();
    if world.shape().is_plane() {
        let (pattern, (x, y)) = Pattern::of_plane(world).map_err(unreadable)?;
        check_writable(format, pattern.width() * pattern.height(), population)?;
        format::write_pattern(&mut file, format, &pattern, &about.with_position(x, y)).map_err(bad_request)?;
        return Ok((file, pattern.has_dying_cells()));
    }
    let whole = world.shape().rect();
    check_writable(format, whole.area(), population)?;
    let dying = world.read_dying(whole);
    format::write_with_dying(&mut file, format, &world.read(whole), &dying, &about).map_err(bad_request)?;
    Ok((file, !dying.is_empty()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ViewParams {
    /// `X,Y,W,H`, clipped and widened as on a WebSocket.
    #[param(pattern = "^-?[0-9]+,-?[0-9]+,[0-9]+,[0-9]+$", example = "0,0,128,128")]
    view: Option<String>,
}

/// One view of the jar as a binary snapshot frame.
#[utoipa::path(get, path = "/api/jars/{jar}/moment", tag = "cells", params(JarPath, MomentParams, ViewParams, VersionParams),
    responses((status = 200, description = "The frame.", body = File, content_type = "application/octet-stream")))]
pub async fn moment(
    State(app): AppState,
    caller: Caller,
    Named(name): Named,
    Params(when): Params<MomentParams>,
    Params(part): Params<ViewParams>,
    Params(VersionParams { protocol }): Params<VersionParams>,
) -> ApiResult<impl IntoResponse> {
    let asked = part.view.as_deref().map(view::parse).transpose()?;
    let (mut jar, turn) = copy(&app, &caller, &name, when).await?;
    let encode = move || {
        let shape = jar.shape();
        let Moment { seq, generation } = jar.moment();
        downgrade::check_shown(protocol, shape.width)?;
        let view = view::resolve(asked, shape.width, shape.height, Encoding::Packed)?;
        let stamp = Stamp { frame: 0, seq, generation, population: jar.population() };
        Ok::<_, Refusal>(downgrade::picture(protocol, jar.world(), view, stamp).encode_snapshot(Encoding::Packed))
    };
    Ok(([(header::CONTENT_TYPE, "application/octet-stream")], turn.run(encode).await??))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OverviewParams {
    /// The most blocks along a side; 256 by default.
    #[param(minimum = 16, maximum = 512)]
    size: Option<u32>,
    /// `X,Y,W,H`, of any size: only this part, widened to whole blocks.
    #[param(pattern = "^-?[0-9]+,-?[0-9]+,[0-9]+,[0-9]+$", example = "0,0,128,128")]
    view: Option<String>,
}

/// A coarse picture of the jar. It does not wake a jar that sleeps.
#[utoipa::path(get, path = "/api/jars/{jar}/overview", tag = "cells", params(JarPath, OverviewParams),
    responses((status = 200, description = "The picture.", body = Overview)))]
pub async fn overview(
    State(app): AppState,
    caller: Caller,
    Named(name): Named,
    Params(OverviewParams { size, view }): Params<OverviewParams>,
) -> ApiResult<impl IntoResponse> {
    let size = Some(size.unwrap_or(256)).filter(|size| (16..=512).contains(size));
    let size = size.ok_or_else(|| bad_request("`size` must be from 16 to 512"))?;
    let query = OverviewQuery { size, view: view.as_deref().map(view::parse).transpose()? };
    let slot = app.shelf.slot(&name).await?;
    caller.admit()?;
    let turn = FILES.turn(&caller.payer).await?;
    if let Some(room) = slot.room() {
        return Ok(Json(room.overview(query, &caller.payer).await?));
    }
    let mut jar = slot.journal.recover_in(&turn).await?.jar;
    Ok(Json(turn.run(move || Overview::of(&mut jar, query)).await?.into()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TimelineParams {
    /// Only events with a lower `seq`.
    before: Option<u64>,
    /// The most events; 200 by default.
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<usize>,
    /// False leaves out `toggle` and `set`.
    pokes: Option<bool>,
}

/// Who did what and when, and the population over time.
#[utoipa::path(get, path = "/api/jars/{jar}/timeline", tag = "cells", params(JarPath, TimelineParams, VersionParams),
    responses((status = 200, description = "The newest events that match.", body = Timeline)))]
pub async fn timeline(
    State(app): AppState,
    caller: Caller,
    Named(name): Named,
    Params(TimelineParams { before, limit, pokes }): Params<TimelineParams>,
    Params(VersionParams { protocol }): Params<VersionParams>,
) -> ApiResult<Json<Timeline>> {
    let limit = Some(limit.unwrap_or(200)).filter(|limit| (1..=1000).contains(limit));
    let limit = limit.ok_or_else(|| bad_request("`limit` must be from 1 to 1000"))?;
    let jar = caller.visit(&app, &name).await?;
    let turn = FILES.turn(&caller.payer).await?;
    let page = TimelineQuery { before: before.unwrap_or(u64::MAX), limit, pokes: pokes.unwrap_or(true) };
    let timeline = jar.journal.timeline(page, jar.summary().moment, &turn).await?;
    Ok(Json(Timeline { events: downgrade::events(protocol, &timeline.events), ..timeline }))
}

//! Making a jar: an empty one, or a fork of another.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use lifejar_engine::{Edge, Rule};
use lifejar_protocol::{OnStale, OnStill, Policy, Refusal, Settings};
use serde::Deserialize;
use utoipa::ToSchema;

use super::AppState;
use super::cells::moment_of;
use super::jars::{JarKey, tidy_title};
use crate::app::App;
use crate::guard::{KeyHash, generate_key};
use crate::http::{ApiResult, Caller, body};
use crate::jar::{Jar, Order, Sender, Tuning, check_area, configured};
use crate::shares::{Cost, FILES, Turn};
use crate::shelf::{JarMeta, check_name, to_the_end};
use crate::why::Why;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewJar {
    #[schema(pattern = "^[a-z0-9-]{1,40}$")]
    name: String,
    #[schema(max_length = 80)]
    title: Option<String>,
    /// Whether it appears in the list. It does by default.
    listed: Option<bool>,
    /// Start from another jar's cells, size, edge, rule, rate and generation.
    from: Option<Source>,
    #[schema(minimum = 1, maximum = 16_384)]
    width: Option<u32>,
    #[schema(minimum = 1, maximum = 16_384)]
    height: Option<u32>,
    edge: Option<Edge>,
    #[schema(value_type = Option<String>, example = "B3/S23")]
    rule: Option<Rule>,
    #[schema(minimum = 0.1, maximum = 1000)]
    rate: Option<f64>,
    policy: Option<Policy>,
    on_still: Option<OnStill>,
    on_stale: Option<OnStale>,
    /// Whether cells have colours. They do by default, and a fork's do if its source's did.
    coloured: Option<bool>,
    /// The cells a minute that one visitor may edit; 0, for no limit, by default.
    allowance: Option<u32>,
}

impl NewJar {
    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.width = self.width;
        settings.height = self.height;
        settings.edge = self.edge;
        settings.rule = self.rule;
        settings.rate = self.rate;
        settings.policy = self.policy;
        settings.on_still = self.on_still;
        settings.on_stale = self.on_stale;
        settings.coloured = self.coloured;
        settings.allowance = self.allowance;
        settings
    }
}

/// A jar, now or at a moment.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Source {
    #[schema(pattern = "^[a-z0-9-]{1,40}$", example = "main")]
    jar: String,
    seq: Option<u64>,
    generation: Option<u64>,
}

/// Makes a stopped jar: an empty one, or a fork of another.
#[utoipa::path(post, path = "/api/jars", tag = "jars", request_body = NewJar,
    responses((status = 201, description = "The jar.", body = JarKey)))]
pub async fn create(State(app): AppState, caller: Caller, body: Body) -> ApiResult<(StatusCode, Json<JarKey>)> {
    caller.admit()?;
    let new: NewJar = body::json(body, &caller.payer).await?;
    app.limits.new_jars.check(caller.rights)?;
    check_name(&new.name)?;
    let settings = new.settings();
    settings.check()?;
    let rights = caller.rights;
    let key = generate_key();
    let title = new.title.as_deref().map(tidy_title).transpose()?.flatten();
    let meta = JarMeta {
        title,
        listed: new.listed.unwrap_or(true),
        key: Some(KeyHash::of(&key)),
        ..JarMeta::new(rights.member)
    };
    app.shelf.check_vacant(&new.name)?;

    let turn = FILES.turn(&caller.payer).await?;
    let mut jar = match new.from {
        Some(source) => fork(&app, &caller, source, &turn).await?,
        None => Jar::empty()?,
    };
    let shape = configured(jar.shape(), &settings)?;
    let most = app.limits.most_plane_area(rights.member);
    if !shape.is_plane() {
        check_area(shape.width.into(), shape.height.into(), app.limits.most_cells(rights))?;
    } else if jar.area() > most {
        return Err(Why::PlaneFull { most }.into());
    }
    let reservation = app.shelf.reserve_jar(&new.name, if shape.is_plane() { jar.area() } else { shape.area() })?;
    caller.payer.charge(Cost { jars: 1.0, ..Cost::default() })?;
    let set_up = move || jar.obey(Order::Configure(settings), Sender::SERVER, 0).map(|_| jar.reborn());
    let jar = turn.run(set_up).await??;
    drop(turn);
    let name = new.name.clone();
    to_the_end(async move { app.shelf.create(&name, meta, jar).await.map(|()| drop(reservation)) }).await?;
    tracing::info!(jar = new.name, "made a jar");
    Ok((StatusCode::CREATED, Json(JarKey { name: new.name, key })))
}

async fn fork(
    app: &App,
    caller: &Caller,
    Source { jar, seq, generation }: Source,
    turn: &Turn,
) -> Result<Jar, Refusal> {
    let source = caller.visit(app, &jar).await?;
    let past = source.jar_at(moment_of(seq, generation)?, turn).await?;
    let generation = past.moment().generation;
    let tuning = Tuning { rate: past.tuning().rate, coloured: past.tuning().coloured, ..Tuning::default() };
    Ok(Jar::new(past.into_world(), generation, tuning))
}

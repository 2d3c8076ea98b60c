//! Who is asking.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::header;
use axum::http::request::Parts;
use lifejar_protocol::{ErrorCode, Refusal};

use super::error::{ApiError, ApiResult};
use crate::app::App;
use crate::guard::{Address, Connection, Cost, DeferredCharge, KeyHash, Payer, Rights, wrong_key};
use crate::shelf::{Slot, Visit};

pub struct Caller {
    pub address: Address,
    /// The keys that they have shown.
    pub keys: Vec<KeyHash>,
    pub connection: Arc<Connection>,
}

impl FromRequestParts<Arc<App>> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Caller> {
        let connection = parts.extensions.get::<Arc<Connection>>().cloned();
        let connection = connection.ok_or_else(|| Refusal::new(ErrorCode::Unavailable, "the connection is gone"))?;
        let authorization =
            parts.headers.get(header::AUTHORIZATION).and_then(|value| str::from_utf8(value.as_bytes()).ok());
        let bearer = authorization
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let keys = bearer.map(|(_, key)| KeyHash::of(key.trim())).into_iter().collect();
        Ok(Caller { address: app.proxies.client(connection.peer, &parts.headers), keys, connection })
    }
}

impl Caller {
    /// What their key is good for, whatever the jar.
    pub fn rights(&self, app: &App) -> Rights {
        app.keyring.rights(&self.keys)
    }

    /// A key that is good for nothing here is refused, so that its holder is not taken for a visitor unawares.
    pub fn rights_in(&self, app: &App, slot: &Slot) -> Result<Rights, Refusal> {
        let rights = app.rights(slot, &self.keys);
        if rights == Rights::default() && !self.keys.is_empty() {
            self.charge(app, Cost::work(1.0))?;
            return Err(wrong_key());
        }
        Ok(rights)
    }

    pub fn charge(&self, app: &App, cost: Cost) -> Result<(), Refusal> {
        app.limiter.charge(self.address, Payer::AddressOnly, self.rights(app), cost)
    }

    pub fn deferred_charge(&self, app: &App) -> DeferredCharge {
        app.limiter.deferred_charge(self.address, self.rights(app))
    }

    /// Waits until the address has no other slow work under way.
    pub async fn exclusive_charge(&self, app: &App) -> Result<DeferredCharge, Refusal> {
        app.limiter.exclusive_charge(self.address, self.rights(app)).await
    }

    /// Wakes a jar, which shows every command that has been acknowledged so far.
    pub async fn visit(&self, app: &App, name: &str) -> Result<Visit, Refusal> {
        let slot = app.shelf.slot(name).await?;
        let waking = if slot.room().is_none() { Cost::scanning(slot.stats().area()) } else { Cost::default() };
        self.charge(app, Cost { messages: 1.0, ..waking })?;
        let visit = app.shelf.visit(name).await?;
        app.shelf.host.catch_up(&visit).await;
        Ok(visit)
    }

    /// Finds a jar that they keep, without waking it.
    pub async fn kept(&self, app: &App, name: &str) -> Result<Arc<Slot>, Refusal> {
        self.charge(app, Cost::work(1.0))?;
        let slot = app.shelf.slot(name).await?;
        self.rights_in(app, &slot)?.keepers_only().map(|()| slot)
    }
}

//! Who is asking.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{Extensions, header};
use lifejar_protocol::Refusal;
use percent_encoding::percent_decode_str;

use super::error::{ApiError, ApiResult};
use crate::app::App;
use crate::guard::{Address, Connection, KeyHash, Purpose, Rights, wrong_key};
use crate::shares::{Cost, Payer};
use crate::shelf::{JarMeta, Slot, Visit};
use crate::why::Why;

#[derive(Clone)]
pub struct Caller {
    pub address: Address,
    /// The keys that they have shown.
    pub keys: Vec<KeyHash>,
    /// What those are good for, whatever the jar.
    pub rights: Rights,
    /// For every request but a command.
    pub payer: Payer,
    pub connection: Arc<Connection>,
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> ApiResult<Caller> {
        Ok(extension(&parts.extensions)?)
    }
}

fn extension<T: Clone + Send + Sync + 'static>(extensions: &Extensions) -> Result<T, Refusal> {
    extensions.get().cloned().ok_or_else(|| Why::CutShort.into())
}

impl Caller {
    pub fn of(request: &Request, app: &App) -> Result<Caller, Refusal> {
        let connection: Arc<Connection> = extension(request.extensions())?;
        let headers = request.headers();
        let authorization = headers.get(header::AUTHORIZATION).and_then(|value| str::from_utf8(value.as_bytes()).ok());
        let bearer = authorization
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let keys = bearer.map(|(_, key)| spellings(key.trim())).unwrap_or_default();
        let address = app.proxies.client(connection.peer, headers);
        let rights = app.keyring.rights(&keys);
        let payer = app.limiter.payer(address, rights, Purpose::Requests)?;
        Ok(Caller { address, keys, rights, payer, connection })
    }

    /// Counts a request that makes the server do something, and refuses it if earlier ones have taken too long.
    pub fn admit(&self) -> Result<(), Refusal> {
        self.payer.charge(Cost { messages: 1.0, ..Cost::ANY_TIME })
    }

    /// A key that is good for nothing here is refused, so that its holder is not taken for a visitor unawares.
    pub async fn rights_in(&self, app: &App, slot: &Slot) -> Result<Rights, Refusal> {
        let rights = app.current_rights(slot, &self.keys).await?;
        if rights == Rights::default() && !self.keys.is_empty() {
            self.payer.charge(Cost::KEY)?;
            return Err(wrong_key());
        }
        Ok(rights)
    }

    /// Wakes a jar, which shows every command that has been acknowledged so far.
    pub async fn visit(&self, app: &App, name: &str) -> Result<Visit, Refusal> {
        self.payer.charge(Cost::MESSAGE)?;
        let visit = app.shelf.visit(name, &self.payer).await?;
        app.shelf.host.catch_up(&visit).await;
        Ok(visit)
    }

    /// Finds a jar that they keep, without waking it.
    pub async fn kept(&self, app: &App, name: &str) -> Result<Arc<Slot>, Refusal> {
        self.payer.charge(Cost::KEY)?;
        let slot = app.shelf.slot(name).await?;
        self.rights_in(app, &slot).await?.keepers_only().map(|()| slot)
    }

    /// For the moment of a change to the metadata, since the key may have been replaced after it was checked.
    pub fn still_keeps(&self, meta: &JarMeta) -> Result<(), Refusal> {
        let has_key = meta.key.is_some_and(|key| self.keys.contains(&key));
        if self.rights.operator || has_key { Ok(()) } else { Err(wrong_key()) }
    }
}

/// A browser cannot put most letters in a header, so a key may also come percent-encoded.
fn spellings(key: &str) -> Vec<KeyHash> {
    let decoded = percent_decode_str(key).decode_utf8().ok().filter(|decoded| decoded != key);
    [key].into_iter().chain(decoded.as_deref()).map(KeyHash::of).collect()
}

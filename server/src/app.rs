//! What every connection and route shares.

use std::sync::Arc;
use std::time::Duration;

use axum::http::{HeaderMap, header};
use futures_util::StreamExt;
use lifejar_protocol::Refusal;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::guard::{
    ApiKey, KeyHash, Keyring, Limiter, Origin, Origins, Proxies, PublicUrl, Rights, ServerLimits, is_this_machine,
};
use crate::shelf::{Shelf, Slot};
use crate::store::{SharedStore, StoreResult, Stored};

pub struct App {
    pub store: SharedStore,
    pub shelf: Arc<Shelf>,
    pub keyring: Keyring,
    pub limits: ServerLimits,
    pub limiter: Arc<Limiter>,
    pub origins: Origins,
    pub proxies: Proxies,
    /// Where other devices on the network find the page.
    pub lan_url: Option<String>,
    pub public_url: Option<PublicUrl>,
    pub shutdown: CancellationToken,
    /// Connections, which get a moment to say goodbye at shutdown.
    pub connections: TaskTracker,
}

impl App {
    /// The path that the server's links begin with, such as `/life`. It is empty at the root of a site.
    pub fn path(&self) -> &str {
        self.public_url.as_ref().map_or("", PublicUrl::path)
    }

    /// What a link for other people begins with. Without `--public-url`, the host that was asked for is the best guess.
    pub fn root(&self, request: &HeaderMap) -> String {
        let host = request.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or("localhost");
        let public = self.public_url.as_ref().map(PublicUrl::root);
        let lan = self.lan_url.as_deref().filter(|_| is_this_machine(host));
        let known = public.or(lan).or_else(|| self.origins.named(host).map(Origin::as_str));
        known.map_or_else(|| format!("http://{host}"), str::to_owned)
    }

    pub fn rights(&self, slot: &Slot, shown: &[KeyHash]) -> Rights {
        slot.rights(self.keyring.rights(shown), shown)
    }

    /// The same, for something that is about to be done. A node may not have heard yet that the key has been replaced.
    pub async fn current_rights(&self, slot: &Slot, shown: &[KeyHash]) -> Result<Rights, Refusal> {
        let rights = self.rights(slot, shown);
        let rests_on_jars_key = !rights.operator && (rights.keeper || !rights.member);
        if !shown.is_empty() && rests_on_jars_key && self.shelf.host.is_shared() {
            self.shelf.refresh(slot).await?;
            return Ok(self.rights(slot, shown));
        }
        Ok(rights)
    }

    pub async fn reload(&self) -> StoreResult<()> {
        self.keyring.reload().await?;
        self.shelf.reload().await
    }

    /// The work that nobody asks for, until shutdown.
    pub async fn keep_house(&self) {
        let follow = async {
            loop {
                if let Err(error) = self.follow_store().await {
                    tracing::debug!(%error, "lost track of the store's documents");
                }
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        };
        let tidy = async {
            loop {
                tokio::time::sleep(Duration::from_secs(10)).await;
                self.limiter.tidy();
            }
        };
        tokio::join!(
            self.shelf.keep_up(&self.shutdown),
            self.shutdown.run_until_cancelled(follow),
            self.shutdown.run_until_cancelled(tidy)
        );
    }

    /// Keeps up with jars and keys that other nodes make, change and delete.
    async fn follow_store(&self) -> StoreResult<()> {
        let mut changes = self.store.changes().await?;
        self.reload().await?;
        while let Some(key) = changes.next().await {
            match ApiKey::name_in(&key) {
                Some(_) => self.keyring.reload().await?,
                None => self.shelf.notice(&key).await?,
            }
        }
        Ok(())
    }
}

//! The caps on connections: in all, and for each address.

use std::net::IpAddr;
use std::sync::Arc;

use lifejar_protocol::Refusal;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{ConnectionPermit, Limiter, Proxies, ServerLimits};
use crate::why::Why;

/// Descriptors that connections leave for the store, the broker and the process itself.
const SPARE_DESCRIPTORS: u64 = 24;

/// One TCP connection's claims on the limits. A WebSocket keeps them after the upgrade.
pub struct Connection {
    pub peer: IpAddr,
    _place: OwnedSemaphorePermit,
    _permit: Option<ConnectionPermit>,
}

pub struct Gate {
    places: Arc<Semaphore>,
    most: usize,
}

impl Gate {
    /// Also takes as many descriptors for the process as the system allows.
    pub fn new(limits: &ServerLimits) -> Gate {
        let descriptors = rlimit::increase_nofile_limit(1 << 20).unwrap_or(u64::MAX).saturating_sub(SPARE_DESCRIPTORS);
        let wanted = if limits.no_rate_limits { usize::MAX } else { limits.max_connections };
        let most = wanted.min(descriptors.clamp(1, 1 << 24) as usize);
        tracing::debug!(most, "accepting connections");
        Gate { places: Arc::new(Semaphore::new(most)), most }
    }

    /// A proxy's connections are not counted against its own address.
    pub fn admit(&self, peer: IpAddr, limiter: &Arc<Limiter>, proxies: &Proxies) -> Result<Connection, Refusal> {
        let full = |_| Why::ServerFullOfConnections { most: self.most };
        let place = self.places.clone().try_acquire_owned().map_err(full)?;
        let permit = (!proxies.contains(peer)).then(|| limiter.admit(peer.into())).transpose()?;
        Ok(Connection { peer, _place: place, _permit: permit })
    }
}

//! Whether this node can reach JetStream.

use std::time::{Duration, Instant};

use tokio::sync::watch;

use crate::broker::Broker;
use crate::store::SharedStore;

const PROBE_INTERVAL: Duration = Duration::from_millis(500);

/// After NATS has come back, other nodes get this long to find it again before they are taken for dead.
const GRACE: Duration = Duration::from_millis(1500);

#[derive(Clone)]
pub struct Health(watch::Receiver<Reachability>);

#[derive(Clone, Copy, PartialEq)]
enum Reachability {
    Bad,
    Good { recovered: Option<Instant> },
}

impl Health {
    pub fn watch(Broker { mut connected, .. }: Broker, store: SharedStore) -> Health {
        let (announce, state) = watch::channel(Reachability::Good { recovered: None });
        tokio::spawn(async move {
            while !announce.is_closed() {
                let was_connected = *connected.borrow_and_update();
                let probe = async {
                    let is_good = was_connected && store.document("probe.none").await.is_ok();
                    set(&announce, is_good);
                    tokio::time::sleep(PROBE_INTERVAL).await;
                };
                tokio::select! {
                    () = probe => {}
                    Ok(()) = connected.changed() => set(&announce, false),
                }
            }
        });
        Health(state)
    }

    pub fn is_good(&self) -> bool {
        *self.0.borrow() != Reachability::Bad
    }

    /// Whether another node's silence says something about that node.
    pub fn can_judge_others(&self) -> bool {
        matches!(*self.0.borrow(), Reachability::Good { recovered } if recovered.is_none_or(|at| at.elapsed() > GRACE))
    }

    pub async fn until_bad(&self) {
        if self.0.clone().wait_for(|state| *state == Reachability::Bad).await.is_err() {
            std::future::pending().await
        }
    }
}

fn set(announce: &watch::Sender<Reachability>, is_good: bool) {
    let was_good = *announce.borrow() != Reachability::Bad;
    if is_good && !was_good {
        tracing::info!("NATS is back");
        announce.send_replace(Reachability::Good { recovered: Some(Instant::now()) });
    } else if was_good && !is_good {
        tracing::warn!("NATS is away; commands are refused until it is back");
        announce.send_replace(Reachability::Bad);
    }
}

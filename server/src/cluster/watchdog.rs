//! A mirror's pings: they show whether the owner lives, and how far its jar has come.

use std::sync::Arc;
use std::time::Duration;

use async_nats::{Request, RequestErrorKind};
use lifejar_protocol::Moment;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout};

use super::health::Health;
use super::wire::{self, Pong};
use crate::broker::Broker;
use crate::room::Room;

const INTERVAL: Duration = Duration::from_millis(250);
const PING_TIMEOUT: Duration = Duration::from_millis(500);

/// However many ask to catch up, the owner gets no more pings than this allows.
const LEAST_GAP: Duration = Duration::from_millis(5);

/// Failures are counted and not timed, so that a mirror that was itself frozen does not blame the owner. An owner is
/// gone after five pings in a row that time out, or three that NATS says nobody is listening for.
const GONE: u32 = 15;
const TIMED_OUT: u32 = 3;
const UNHEARD: u32 = 5;

/// How long a reader waits for a mirror to catch up, before it takes the jar as it is.
const CATCH_UP: Duration = Duration::from_secs(5);

/// Lets any number of readers share one ping.
#[derive(Default)]
pub struct CatchUp {
    wanted: Notify,
    /// When the last answered ping was sent, and where the jar then was.
    heard: watch::Sender<Option<(Instant, Moment)>>,
}

impl CatchUp {
    pub async fn wait(&self, room: &Room) {
        let asked = Instant::now();
        let mut heard = self.heard.subscribe();
        let mirrored = async {
            self.wanted.notify_one();
            let answer = heard.wait_for(|heard| heard.is_some_and(|(sent, _)| sent >= asked)).await.map(|heard| *heard);
            if let Ok(Some((_, moment))) = answer {
                room.until(CATCH_UP, |summary| summary.moment >= moment && summary.owner.is_some()).await;
            }
        };
        let pointless = room.until(CATCH_UP, |summary| summary.is_owner || !summary.status.available);
        tokio::select! {
            biased;
            _ = pointless => {}
            () = mirrored => {}
        }
    }
}

/// Pings the owner until it is gone.
pub async fn watch(broker: Broker, health: Health, subject: String, catch_up: Arc<CatchUp>) {
    let mut doubt = 0;
    while doubt < GONE {
        let sent = Instant::now();
        let answer = broker.client.send_request(subject.clone(), Request::new().timeout(Some(PING_TIMEOUT))).await;
        match answer.map(|pong| wire::decode::<Pong>(&pong.payload).flatten()).map_err(|error| error.kind()) {
            Ok(Some(moment)) => {
                doubt = 0;
                catch_up.heard.send_replace(Some((sent, moment)));
                sleep(LEAST_GAP).await;
                let _ = timeout(INTERVAL, catch_up.wanted.notified()).await;
            }
            Ok(None) => sleep(LEAST_GAP * 4).await,
            Err(_) if !health.can_judge_others() => sleep(INTERVAL).await,
            Err(RequestErrorKind::TimedOut) => doubt += TIMED_OUT,
            Err(_) => {
                doubt += UNHEARD;
                sleep(INTERVAL / 2).await;
            }
        }
    }
}

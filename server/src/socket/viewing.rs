//! A connection's place in the audience, and getting it a snapshot whenever it needs one.

use std::future::pending;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use lifejar_engine::Rect;
use lifejar_protocol::{ErrorCode, Refusal, Version};

use crate::audience::{AwaitedFrame, FrameFormat, Opening, Outlet, Subscription};
use crate::room::Room;
use crate::shares::Payer;

/// After a command, its sender's frames skip the sweep for this long.
const EAGERNESS: Duration = Duration::from_millis(500);

pub struct Viewing {
    room: Arc<Room>,
    outlet: Arc<Outlet>,
    asked: Option<Rect>,
    format: FrameFormat,
    /// `None` while the viewer is too far behind to be sent frames.
    subscription: Option<Subscription>,
    opening: Option<BoxFuture<'static, Option<Opening>>>,
    /// Until when frames are flushed at once, and the revision of the last that was.
    eager: Option<(Instant, u64)>,
}

impl Viewing {
    pub fn new(
        room: Arc<Room>,
        outlet: Arc<Outlet>,
        asked: Option<Rect>,
        subscription: Subscription,
        payer: Payer,
    ) -> Viewing {
        let format = subscription.channel.format;
        let mut viewing = Viewing { room, outlet, asked, format, subscription: None, opening: None, eager: None };
        viewing.take(asked, subscription, payer);
        viewing
    }

    /// Subscribes to another view, or to the present one: the default, if the jar has shrunk away from that.
    pub fn find(&self, other: Option<Rect>, frames_payer: Payer) -> Result<Subscription, Refusal> {
        match self.room.audience.subscribe(other.or(self.asked), self.format, frames_payer.clone()) {
            Err(refusal) if other.is_none() && refusal.code == ErrorCode::OutOfBounds => {
                self.room.audience.subscribe(None, self.format, frames_payer)
            }
            found => found,
        }
    }

    /// Moves to a subscription from [`Viewing::find`]. A snapshot follows, which `payer` pays for.
    pub fn take(&mut self, other: Option<Rect>, subscription: Subscription, payer: Payer) {
        self.outlet.stop_frames();
        subscription.attach(&self.outlet);
        if subscription.is_outdated() {
            self.outlet.unsubscribe();
        }
        let channel = subscription.channel.clone();
        let revision = self.room.summary().revision;
        self.opening = Some(async move { channel.opening(revision, &payer).await }.boxed());
        self.asked = other.or(self.asked);
        self.subscription = Some(subscription);
    }

    pub fn version(&self) -> Version {
        self.format.version
    }

    pub fn is_subscribed(&self) -> bool {
        self.subscription.is_some()
    }

    pub fn unsubscribe(&mut self) {
        self.outlet.stop_frames();
        self.subscription = None;
        self.opening = None;
    }

    /// Call it before a command is queued, and keep what it returns until that is answered.
    pub fn expect_own_frame(&mut self) -> Option<AwaitedFrame> {
        self.eager = Some((Instant::now() + EAGERNESS, self.eager.map_or(0, |(_, seen)| seen)));
        self.subscription.as_ref().map(|subscription| subscription.channel.await_frame())
    }

    /// Returns when there is something new to flush, with whether that is a snapshot. Cancel safe.
    pub async fn progress(&mut self) -> bool {
        if let Some(opening) = &mut self.opening {
            let opening = opening.await;
            self.opening = None;
            let Some(opening) = opening else {
                self.outlet.unsubscribe();
                return false;
            };
            self.outlet.follow_frames(opening);
            return true;
        }
        let (Some(subscription), Some((until, seen))) = (&self.subscription, self.eager) else {
            return pending().await;
        };
        let revision = Box::pin(subscription.channel.frame_after(seen)).await;
        self.eager = revision.filter(|_| Instant::now() < until).map(|revision| (until, revision));
        false
    }
}

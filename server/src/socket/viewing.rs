//! A connection's place in the audience, and getting it a snapshot whenever it needs one.

use std::future::pending;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use lifejar_engine::Rect;
use lifejar_protocol::{ErrorCode, Refusal};

use crate::audience::{FrameFormat, Opening, Outlet, Seat};
use crate::room::Room;

/// After a command, its sender's frames skip the sweep for this long.
const EAGERNESS: Duration = Duration::from_millis(500);

pub struct Viewing {
    room: Arc<Room>,
    outlet: Arc<Outlet>,
    asked: Option<Rect>,
    format: FrameFormat,
    /// `None` while the viewer is too far behind to be sent frames.
    seat: Option<Seat>,
    opening: Option<BoxFuture<'static, Option<Opening>>>,
    /// Until when frames are flushed at once, and the revision of the last that was.
    eager: Option<(Instant, u64)>,
}

impl Viewing {
    pub fn new(room: Arc<Room>, outlet: Arc<Outlet>, asked: Option<Rect>, seat: Seat) -> Viewing {
        let format = seat.channel.format;
        let mut viewing = Viewing { room, outlet, asked, format, seat: None, opening: None, eager: None };
        viewing.take(asked, seat);
        viewing
    }

    /// A seat for another view, or for the present one. That falls back to the default if the jar has shrunk away.
    pub fn find(&self, other: Option<Rect>) -> Result<Seat, Refusal> {
        match self.room.audience.seat(other.or(self.asked), self.format) {
            Err(refusal) if other.is_none() && refusal.code == ErrorCode::OutOfBounds => {
                self.room.audience.seat(None, self.format)
            }
            found => found,
        }
    }

    /// Moves to a seat from [`Viewing::find`]. A snapshot follows.
    pub fn take(&mut self, other: Option<Rect>, seat: Seat) {
        self.outlet.stop_frames();
        if seat.is_void() {
            self.outlet.unseat();
        }
        let (channel, revision) = (seat.channel.clone(), self.room.summary().revision);
        self.opening = Some(async move { channel.opening(revision).await }.boxed());
        (self.asked, self.seat) = (other.or(self.asked), Some(seat));
    }

    pub fn resynchronise(&mut self) -> Result<(), Refusal> {
        self.find(None).map(|seat| self.take(None, seat))
    }

    pub fn is_seated(&self) -> bool {
        self.seat.is_some()
    }

    pub fn stand_up(&mut self) {
        self.outlet.stop_frames();
        (self.seat, self.opening) = (None, None);
    }

    pub fn expect_own_frame(&mut self) {
        self.eager = Some((Instant::now() + EAGERNESS, self.eager.map_or(0, |(_, seen)| seen)));
    }

    /// Returns when there is something new to flush, with whether that is a snapshot. Cancel safe.
    pub async fn progress(&mut self) -> bool {
        if let Some(opening) = &mut self.opening {
            let opening = opening.await;
            self.opening = None;
            let Some(opening) = opening else {
                self.outlet.unseat();
                return false;
            };
            self.outlet.follow_frames(opening);
            return true;
        }
        let (Some(seat), Some((until, seen))) = (&self.seat, self.eager) else { return pending().await };
        let revision = Box::pin(seat.channel.frame_after(seen)).await;
        self.eager = revision.filter(|_| Instant::now() < until).map(|revision| (until, revision));
        false
    }
}

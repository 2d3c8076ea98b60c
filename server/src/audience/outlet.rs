//! The sending side of one connection, which any task may flush.
//!
//! Everything for the socket passes through one queue of whole WebSocket frames, so a pong or an answer can never
//! land in the middle of a shared frame.

use std::collections::VecDeque;
use std::io::{self, IoSlice};

use bytes::{Buf, Bytes};
use parking_lot::Mutex;
use socket2::SockRef;
use tokio::io::Interest;
use tokio::net::TcpStream;
use tokio::sync::Notify;

use super::Opening;
use super::message_log::{Lagged, LogReader};
use crate::metrics::METRICS;
use crate::shares::Held;

/// One write gathers at most this much from the logs; the rest stays there, shared.
const GATHER_ENTRIES: usize = 32;
const GATHER_BYTES: usize = 64 << 10;

/// With this many messages unsent, the connection stops reading requests.
const CROWDED: usize = 128;

pub struct Outlet {
    socket: TcpStream,
    state: Mutex<OutletState>,
    /// Tells the connection's own task that its [`OutletCondition`] has changed.
    attention: Notify,
}

struct OutletState {
    queue: VecDeque<Bytes>,
    /// How much of the first message has been written. Its memory is not free until the rest is.
    written: usize,
    /// For the queue, while the socket takes no more. The logs soon forget what is in it.
    held: Held,
    frames: Option<LogReader>,
    feeds: Vec<LogReader>,
    condition: OutletCondition,
}

/// What only the connection's own task can deal with.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct OutletCondition {
    /// The socket takes no more. Nothing is written until [`Outlet::unblocked`] returns.
    pub blocked: bool,
    pub crowded: bool,
    /// Frames were missed, or the view no longer exists: the viewer needs a snapshot.
    pub lagged: bool,
    pub broken: bool,
    /// The connection is to be closed with this code.
    pub dismissed: Option<u16>,
}

impl Outlet {
    pub fn new(socket: TcpStream, held: Held) -> Outlet {
        let state = OutletState {
            queue: VecDeque::new(),
            written: 0,
            held,
            frames: None,
            feeds: Vec::new(),
            condition: OutletCondition::default(),
        };
        Outlet { socket, state: Mutex::new(state), attention: Notify::new() }
    }

    pub fn socket(&self) -> &TcpStream {
        &self.socket
    }

    /// Queues whole frames for this viewer alone.
    pub fn queue(&self, framed: Bytes) {
        self.state.lock().queue.push_back(framed);
    }

    /// Queues a snapshot, and from then on follows the frames after it.
    pub fn follow_frames(&self, Opening { framed, rest, .. }: Opening) {
        let mut state = self.state.lock();
        state.queue.push_back(framed);
        state.frames = Some(rest);
    }

    pub fn stop_frames(&self) {
        let mut state = self.state.lock();
        state.frames = None;
        state.condition.lagged = false;
    }

    pub fn follow_feed(&self, opening: Option<Bytes>, rest: LogReader) {
        let mut state = self.state.lock();
        state.queue.extend(opening);
        state.feeds.push(rest);
    }

    /// Stops following every log, so that nothing comes after a closing frame.
    pub fn detach(&self) {
        let mut state = self.state.lock();
        state.frames = None;
        state.feeds.clear();
    }

    /// Has the connection subscribe again, for a snapshot.
    pub fn unsubscribe(&self) {
        self.state.lock().lose_frames();
        self.attention.notify_one();
    }

    pub fn dismiss(&self, code: u16) {
        self.state.lock().condition.dismissed = Some(code);
        self.attention.notify_one();
    }

    pub fn is_drained(&self) -> bool {
        self.state.lock().queue.is_empty()
    }

    pub fn condition(&self) -> OutletCondition {
        let state = self.state.lock();
        OutletCondition { crowded: state.queue.len() >= CROWDED, ..state.condition }
    }

    pub async fn needs_attention(&self) {
        self.attention.notified().await;
    }

    /// Waits until a blocked socket takes bytes again.
    pub async fn unblocked(&self) {
        let broken = self.socket.writable().await.is_err();
        let condition = &mut self.state.lock().condition;
        condition.blocked = false;
        condition.broken |= broken;
    }

    /// Writes what is waiting, as far as the socket takes it. Never waits.
    pub fn flush(&self) {
        let state = &mut *self.state.lock();
        let before = state.condition;
        while !state.condition.blocked && !state.condition.broken && state.gather() {
            match self.write(state) {
                Ok(()) => {}
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => state.condition.blocked = true,
                Err(_) => state.condition.broken = true,
            }
        }
        let unsent = state.written + state.queue.iter().map(Bytes::len).sum::<usize>();
        if state.held.stretch(unsent as u64).is_err() {
            state.condition.broken = true;
            state.queue.clear();
            state.written = 0;
        }
        state.queue.shrink_to(GATHER_ENTRIES / 2);
        if state.condition != before {
            self.attention.notify_one();
        }
    }

    fn write(&self, OutletState { queue, written: begun, .. }: &mut OutletState) -> io::Result<()> {
        let mut slices = [IoSlice::new(&[]); GATHER_ENTRIES];
        let count = slices.iter_mut().zip(&*queue).map(|(slice, framed)| *slice = IoSlice::new(framed)).count();
        // `sendmsg` does without the file layer that `writev` goes through, which is a twentieth of a write.
        let send = || SockRef::from(&self.socket).send_vectored(&slices[..count]);
        let mut written = self.socket.try_io(Interest::WRITABLE, send)?;
        METRICS.sent_bytes.inc_by(written as u64);
        METRICS.writes.inc();
        while let Some(front) = queue.front_mut() {
            if written < front.len() {
                front.advance(written);
                *begun += written;
                break;
            }
            written -= front.len();
            queue.pop_front();
            *begun = 0;
        }
        Ok(())
    }
}

impl OutletState {
    /// Tops the queue up from the logs. False if there is nothing to write.
    fn gather(&mut self) -> bool {
        let mut bytes: usize = self.queue.iter().map(Bytes::len).sum();
        let mut take = |framed: &Bytes| {
            let has_room = self.queue.len() < GATHER_ENTRIES && bytes < GATHER_BYTES;
            if has_room {
                bytes += framed.len();
                self.queue.push_back(framed.clone());
            }
            has_room
        };
        for feed in &mut self.feeds {
            if let Err(Lagged) = feed.read(&mut take) {
                feed.skip_to_oldest();
            }
        }
        if let Some(Err(Lagged)) = self.frames.as_mut().map(|frames| frames.read(take)) {
            METRICS.resync("lagged");
            self.lose_frames();
        }
        !self.queue.is_empty()
    }

    fn lose_frames(&mut self) {
        self.frames = None;
        self.condition.lagged = true;
    }
}

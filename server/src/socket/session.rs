//! One viewer's connection, from its welcome to its closing frame.

use std::collections::VecDeque;
use std::future::pending;
use std::mem;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures_util::FutureExt;
use lifejar_engine::{Colour, Rect};
use lifejar_protocol::{Feed, Id, ServerMessage, Visitor, Welcome, close};
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;

use super::heartbeat::{self, Heartbeat, Verdict};
use super::link::{Disconnect, Link};
use super::requests::revocable;
use super::viewing::Viewing;
use crate::app::App;
use crate::audience::{AwaitedFrame, Subscription, framing};
use crate::guard::{Address, Connection, ConnectionPermit, KeyHash};
use crate::jar::{SenderId, short_hash};
use crate::metrics::METRICS;
use crate::room::PendingAnswer;
use crate::room::feeds::VisitorEntry;
use crate::shares::{Budget, Cost, PER_CONNECTION, Payer, pace};
use crate::shelf::Visit;
use crate::task::Answer;

/// With this many requests unanswered, no more are read.
const MOST_IN_FLIGHT: usize = 64;

/// A longer message takes long enough to read that it waits its address's turn.
const SHORT_MESSAGE: usize = 4 << 10;

/// Starts at random so that the nodes of a cluster give out different ids, and stays exact in JavaScript.
static NEXT_ID: LazyLock<AtomicU64> = LazyLock::new(|| AtomicU64::new(rand::random_range(1..1 << 50)));

/// What the handshake has settled.
pub struct Handshake {
    pub address: Address,
    pub keys: Vec<KeyHash>,
    pub payer: Payer,
    pub claims: Claims,
    pub jar: Visit,
    pub subscription: Subscription,
    pub asked: Option<Rect>,
    pub introduction: Introduction,
}

/// On the limits for connections. The second is for behind a proxy, on those of the true address.
type Claims = (Arc<Connection>, Option<ConnectionPermit>);

/// What a visitor says of themselves, and wants to hear.
pub struct Introduction {
    pub name: Option<String>,
    pub device: Option<String>,
    pub colour: Option<Colour>,
    pub feeds: Vec<Feed>,
}

pub struct Session {
    pub(super) app: Arc<App>,
    pub(super) jar: Visit,
    pub(super) id: u64,
    pub(super) sender: SenderId,
    pub(super) address: Address,
    /// Those that it has shown, newest first.
    pub(super) keys: Vec<KeyHash>,
    pub(super) budget: Arc<Budget>,
    pub(super) viewing: Viewing,
    /// Answers go out in the order of their requests.
    pub(super) replies: VecDeque<(Option<Id>, PendingReply)>,
    link: Link,
    heartbeat: Heartbeat,
    /// Until the first snapshot is out: the feeds to follow after it.
    opening_feeds: Option<Vec<Feed>>,
    refusals: u32,
    _claims: Claims,
}

pub(super) enum PendingReply {
    Ready(Box<Answer>),
    Command {
        answer: PendingAnswer,
        /// The cell to show as the sender's poke, should it be accepted.
        poke: Option<(u32, u32)>,
        is_timed: bool,
        _own_frame: Option<AwaitedFrame>,
    },
    /// Of another view, or of the present one. It waits its turn, since it must follow its own answer.
    Snapshot(Option<Rect>),
}

impl Session {
    pub async fn open(app: Arc<App>, link: Link, handshake: Handshake) -> Session {
        let Handshake { address, keys, payer, claims, jar, subscription, asked, introduction } = handshake;
        let Introduction { name, device, colour, feeds } = introduction;
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let outlet = link.outlet.clone();
        let rights = app.rights(&jar.slot, &keys);
        let device = device.as_deref().map(short_hash);
        let sender = device.map_or(SenderId::Connection(id), SenderId::Device);
        let allowance_left = if rights.keeper { None } else { jar.allowance_left(sender).await };
        let visitor = Visitor::new(id, name.unwrap_or_else(|| format!("Visitor {}", id % 1000)), rights.role());
        let entry = VisitorEntry { visitor, device, keys: revocable(rights, &keys), outlet: outlet.clone() };
        let you = jar.feeds.visitors.join(entry, colour);
        let version = subscription.channel.format.version;
        let mut welcome = Welcome::new(&jar.name, jar.epoch(), you);
        welcome.protocol = version.into();
        welcome.allowance_left = allowance_left;
        outlet.queue(framing::message(&ServerMessage::Welcome(welcome)));
        jar.audience.enter(id, outlet.clone(), version);
        METRICS.viewers.inc();
        let viewing = Viewing::new(jar.room.clone(), outlet, asked, subscription, payer);
        Session {
            app,
            jar,
            id,
            sender,
            address,
            keys,
            budget: Arc::new(Budget::new(&PER_CONNECTION)),
            viewing,
            replies: VecDeque::new(),
            link,
            heartbeat: Heartbeat::default(),
            opening_feeds: Some(feeds),
            refusals: 0,
            _claims: claims,
        }
    }

    pub async fn run(mut self) {
        let Err(disconnect) = self.converse().await;
        while let Some(answer) = next_answer(&mut self.replies).now_or_never() {
            self.answer(answer);
        }
        self.link.outlet.flush();
        self.viewing.unsubscribe();
        self.jar.audience.leave(self.id);
        self.jar.feeds.visitors.leave(self.id);
        METRICS.viewers.dec();
        if let Disconnect::Close(close::OVERLOADED) = disconnect {
            METRICS.overloaded_viewers.inc();
        }
        Box::pin(self.link.part(disconnect)).await;
    }

    async fn converse(&mut self) -> Result<std::convert::Infallible, Disconnect> {
        let outlet = self.link.outlet.clone();
        let beat = tokio::time::sleep(heartbeat::first_interval());
        tokio::pin!(beat);
        // A ping and its pong leave the writing to the sweep, or they would add a tenth to a crowd's writes.
        let mut is_heartbeat = false;
        loop {
            if !mem::take(&mut is_heartbeat) {
                outlet.flush();
            }
            let condition = outlet.condition();
            match condition.dismissed {
                _ if condition.broken => return Err(Disconnect::Lost),
                Some(code) => return Err(Disconnect::Close(code)),
                None if condition.lagged && !self.viewing.is_subscribed() => self.viewing.unsubscribe(),
                None if condition.lagged && !condition.blocked => self.resynchronise()?,
                None => {}
            }
            let listening = self.opening_feeds.is_none() && !condition.crowded && self.replies.len() < MOST_IN_FLIGHT;
            tokio::select! {
                message = self.link.next(), if listening => {
                    is_heartbeat = message.as_ref().is_ok_and(Message::is_pong);
                    Box::pin(self.receive(message?)).await?;
                }
                answer = next_answer(&mut self.replies) => {
                    self.answer(answer);
                    // Those that one commit has made ready share a write.
                    while let Some(answer) = next_answer(&mut self.replies).now_or_never() {
                        self.answer(answer);
                    }
                }
                opened = self.viewing.progress(), if !condition.blocked => if opened {
                    for feed in self.opening_feeds.take().unwrap_or_default() {
                        self.jar.feeds.subscribe(feed, self.viewing.version(), &outlet);
                    }
                },
                () = async { Box::pin(outlet.unblocked()).await }, if condition.blocked => self.heartbeat.heard_from(),
                () = outlet.needs_attention() => {}
                () = &mut beat => {
                    beat.as_mut().reset(Instant::now() + heartbeat::INTERVAL);
                    is_heartbeat = true;
                    self.check_pulse()?;
                }
            }
        }
    }

    async fn receive(&mut self, message: Message) -> Result<(), Disconnect> {
        self.heartbeat.heard_from();
        let refused = match message {
            Message::Text(text) => {
                let payer = self.payer().map_err(|_| Disconnect::Close(close::OVERLOADED))?;
                if text.len() > SHORT_MESSAGE {
                    pace(&payer).await;
                }
                !payer.metered(Box::pin(self.ask(&text, &payer))).await
            }
            Message::Binary(_) => return Err(Disconnect::Close(close::BINARY_MESSAGE)),
            control => {
                if control.is_pong() {
                    self.heartbeat.answered();
                    if !self.viewing.is_subscribed() {
                        self.resynchronise()?;
                    }
                }
                self.payer().and_then(|payer| payer.charge(Cost::MESSAGE)).is_err()
            }
        };
        // Refusing costs little, but a flood of it adds up: read a flood slowly.
        self.refusals += u32::from(refused && !self.app.limits.no_rate_limits);
        if self.refusals >= 8 {
            self.refusals = 0;
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
        tokio::task::coop::consume_budget().await;
        Ok(())
    }

    /// Whether a timed command of this connection has not been answered yet.
    pub(super) fn awaits_generation(&self) -> bool {
        self.replies.iter().any(|(_, reply)| matches!(reply, PendingReply::Command { is_timed: true, .. }))
    }

    fn ping(&self) {
        self.jar.audience.ping(&self.link.outlet);
    }

    fn check_pulse(&mut self) -> Result<(), Disconnect> {
        // Its pongs are not being read, through no fault of its own.
        if self.replies.len() >= MOST_IN_FLIGHT && self.awaits_generation() {
            self.ping();
            return Ok(());
        }
        match self.heartbeat.beat() {
            Verdict::Ping => self.ping(),
            Verdict::Behind if self.viewing.is_subscribed() && self.opening_feeds.is_none() => {
                METRICS.resync("lagged");
                self.viewing.unsubscribe();
            }
            Verdict::Behind => {}
            Verdict::Gone => return Err(Disconnect::Close(close::UNRESPONSIVE)),
        }
        Ok(())
    }

    fn resynchronise(&mut self) -> Result<(), Disconnect> {
        // The jar may have changed into one that this viewer cannot be shown, and said so meanwhile.
        let shown = self.show(None);
        shown.map_err(|_| Disconnect::Close(self.link.outlet.condition().dismissed.unwrap_or(close::OVERLOADED)))
    }

    fn answer(&mut self, (id, due): (Option<Id>, Due)) {
        let answer = match due {
            Due::Snapshot(view) => self.change_view(view),
            Due::Answer(answer, poke) => {
                if let Some(cell) = poke.filter(|_| answer.is_ok()) {
                    self.jar.feeds.visitors.poke(self.id, cell);
                }
                answer
            }
        };
        self.link.outlet.queue(framing::message(&match answer {
            Ok(ack) => ServerMessage::Ack(ack.with_id(id)),
            Err(refusal) => {
                METRICS.refused(&refusal);
                ServerMessage::Error(refusal.with_id(id))
            }
        }));
    }
}

enum Due {
    Answer(Answer, Option<(u32, u32)>),
    Snapshot(Option<Rect>),
}

/// Cancel safe: the request stays in the queue until its answer is there.
async fn next_answer(replies: &mut VecDeque<(Option<Id>, PendingReply)>) -> (Option<Id>, Due) {
    let due = match replies.front_mut() {
        None => pending().await,
        Some((_, PendingReply::Ready(answer))) => Due::Answer(*answer.clone(), None),
        Some((_, PendingReply::Command { answer, poke, .. })) => Due::Answer(answer.get().await, *poke),
        Some((_, PendingReply::Snapshot(view))) => Due::Snapshot(*view),
    };
    (replies.pop_front().and_then(|(id, _)| id), due)
}

//! A jar that is awake on this node: the handle that sockets and routes use, and the tasks behind it.
//!
//! One task holds the [`Stage`], and with it the jar. Alone, that task always runs [`owner::run`]. In a cluster it
//! runs that while it holds the jar's lease, and mirrors another node's jar otherwise.

pub mod feeds;
mod host;
mod memo;
pub mod owner;
mod pace;
mod readings;
mod stage;
mod throttle;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use lifejar_protocol::{Ack, ErrorCode, Moment, Refusal, Status};
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;

use self::feeds::Feeds;
pub use self::host::{Host, Solo};
#[cfg(test)]
pub use self::pace::Pace;
use self::readings::Readings;
pub use self::readings::{CancelOnDrop, Overview};
pub use self::stage::{Relay, Stage, Work};
use crate::audience::Audience;
use crate::clock;
use crate::jar::{Jar, Order, Sender};
use crate::journal::Journal;
use crate::store::JarId;

/// The most orders that wait for a jar. Further senders wait up to [`PATIENCE`], and are then refused.
const INBOX: usize = 1024;
const PATIENCE: Duration = Duration::from_secs(5);

pub type Answer = Result<Ack, Refusal>;

pub struct Room {
    pub name: String,
    pub id: JarId,
    pub journal: Journal,
    pub audience: Arc<Audience>,
    pub feeds: Feeds,
    /// Cancel it to put the jar away.
    pub closing: CancellationToken,
    title: Mutex<Option<String>>,
    inbox: mpsc::Sender<Request>,
    errands: mpsc::Sender<Errand>,
    summary: watch::Receiver<Summary>,
    readings: Readings,
    last_used: AtomicU64,
}

/// An order, and where its answer goes.
pub struct Request {
    pub order: Order,
    pub sender: Sender,
    pub reply: oneshot::Sender<Answer>,
}

impl Request {
    pub fn refuse(self) {
        let _ = self.reply.send(Err(not_taking_orders()));
    }
}

/// Something to do on the jar's task that is not a command.
pub type Errand = Box<dyn FnOnce(&mut Stage) + Send>;

/// The jar without its cells. It includes a command before that command is acknowledged.
#[derive(Clone, Debug)]
pub struct Summary {
    pub revision: u64,
    pub status: Arc<Status>,
    pub moment: Moment,
    pub population: u64,
    pub actual_rate: f64,
    /// The last `seq` that is known to be durable.
    pub saved_seq: u64,
    /// Whether this node runs the jar.
    pub is_owner: bool,
    /// In a cluster, the name of the node that does.
    pub owner: Option<String>,
}

impl Room {
    /// Starts the room's helper tasks. The caller gives the stage a task of its own.
    pub fn open(name: &str, id: JarId, title: Option<String>, journal: Journal, mut jar: Jar) -> (Arc<Room>, Stage) {
        let (inbox, requests) = mpsc::channel(INBOX);
        let (errands, errand_queue) = mpsc::channel(64);
        let (announcer, summary) = watch::channel(Summary {
            revision: 0,
            status: Arc::new(jar.status()),
            moment: jar.moment(),
            population: jar.population(),
            actual_rate: 0.0,
            saved_seq: jar.moment().seq,
            is_owner: false,
            owner: None,
        });
        let audience = Arc::new(Audience::default());
        let room = Arc::new(Room {
            name: name.to_owned(),
            id,
            journal,
            feeds: Feeds::new(audience.clone()),
            audience,
            closing: CancellationToken::new(),
            title: Mutex::new(title),
            inbox,
            errands,
            summary,
            readings: Readings::default(),
            last_used: AtomicU64::new(clock::unix_ms()),
        });
        room.spawn(|room| async move { room.audience.sweep().await });
        room.spawn(feeds::run);
        room.spawn(feeds::take_vitals);
        (room.clone(), Stage::new(room, jar, requests, errand_queue, announcer))
    }

    /// Runs a task for as long as the room is open.
    pub fn spawn<F: Future<Output = ()> + Send + 'static>(self: &Arc<Self>, task: impl FnOnce(Arc<Room>) -> F) {
        tokio::spawn(self.closing.clone().run_until_cancelled_owned(task(self.clone())));
    }

    pub fn epoch(&self) -> String {
        format!("{:016x}", self.id)
    }

    pub fn summary(&self) -> Summary {
        self.summary.borrow().clone()
    }

    /// Waits for a summary that `holds`. False if none came in time.
    pub async fn until(&self, patience: Duration, holds: impl FnMut(&Summary) -> bool) -> bool {
        matches!(tokio::time::timeout(patience, self.summary.clone().wait_for(holds)).await, Ok(Ok(_)))
    }

    /// Queues an order. The jar takes orders in the order in which this returned for them.
    pub async fn submit(&self, order: Order, sender: Sender) -> Result<PendingAnswer, Refusal> {
        let (reply, answer) = oneshot::channel();
        let sent = self.inbox.send_timeout(Request { order, sender, reply }, PATIENCE).await;
        sent.map(|()| PendingAnswer(answer)).map_err(|_| not_taking_orders())
    }

    pub fn waiting_orders(&self) -> usize {
        INBOX - self.inbox.capacity()
    }

    /// Has the jar's task look at the jar between two generations. Keep it short.
    pub async fn peek<T: Send + 'static>(
        &self,
        look: impl FnOnce(&mut Jar) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let (reply, seen) = oneshot::channel();
        let errand = Box::new(move |stage: &mut Stage| drop(reply.send(look(&mut stage.jar))));
        self.errands.send_timeout(errand, PATIENCE).await.map_err(|_| not_taking_orders())?;
        seen.await.map_err(|_| not_taking_orders())
    }

    /// Has the jar's task do something, unless it already has too much to do.
    pub fn try_errand(&self, errand: Errand) {
        let _ = self.errands.try_send(errand);
    }

    pub async fn set_title(&self, title: Option<String>) {
        if std::mem::replace(&mut *self.title.lock(), title.clone()) != title {
            let _ = self.errands.send(Box::new(Stage::touch)).await;
        }
    }

    /// Keeps the jar from falling asleep for another minute.
    pub fn mark_used(&self) {
        self.last_used.store(clock::unix_ms(), Ordering::Relaxed);
    }

    pub fn last_used(&self) -> u64 {
        self.last_used.load(Ordering::Relaxed)
    }
}

/// The answer to an order that has been queued. Waiting for it may be cancelled and taken up again.
pub struct PendingAnswer(oneshot::Receiver<Answer>);

impl PendingAnswer {
    pub async fn get(&mut self) -> Answer {
        (&mut self.0).await.unwrap_or_else(|_| Err(outcome_unknown()))
    }
}

pub fn not_taking_orders() -> Refusal {
    Refusal::new(ErrorCode::Unavailable, "the jar cannot take commands just now; nothing was changed")
}

pub fn outcome_unknown() -> Refusal {
    Refusal::new(
        ErrorCode::OutcomeUnknown,
        "the command could not be confirmed; later frames show whether it was applied",
    )
}

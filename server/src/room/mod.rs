//! A jar that is awake on this node: the handle that sockets and routes use, and the tasks behind it.
//!
//! The [`Driver`] holds the jar's task, and with it the jar. A [`Host`] tells it when to own the jar and when to mirror
//! another node's, and [`supervise`] starts both again if they fail.

mod driver;
pub mod feeds;
mod finder;
mod host;
pub mod jobs;
mod mailbox;
mod memo;
mod readings;
mod supervisor;
mod throttle;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use lifejar_engine::Rule;
use lifejar_protocol::Refusal;
use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;

pub use self::driver::Driver;
use self::feeds::Feeds;
use self::finder::Placed;
pub use self::host::{Host, Solo};
use self::mailbox::{Mailbox, Query};
pub use self::readings::CancelOnDrop;
use self::readings::Readings;
pub use self::supervisor::supervise;
use crate::audience::Audience;
use crate::clock;
use crate::jar::{Jar, Order, Sender};
use crate::journal::{Journal, Recovered};
use crate::store::{JarId, StoreError};
use crate::task::{Answer, Bill, Submission, Summary, Timing, not_taking_orders, outcome_unknown};

/// The most orders that wait for a jar. Further senders wait up to [`PATIENCE`], and are then refused.
const INBOX: usize = 1024;
const PATIENCE: Duration = Duration::from_secs(5);

/// The same for queries.
const QUERIES: usize = 64;

/// Before each try at reading a jar back.
const REREAD_PAUSE: Duration = Duration::from_millis(500);

/// After a try that has met damage, which seldom mends by itself.
pub const DAMAGE_PAUSE: Duration = Duration::from_secs(5);

pub struct Room {
    pub name: String,
    pub id: JarId,
    pub journal: Journal,
    pub audience: Arc<Audience>,
    pub feeds: Feeds,
    /// Cancel it to put the jar away.
    pub closing: CancellationToken,
    title: watch::Sender<Option<String>>,
    inbox: mpsc::Sender<Submission>,
    queries: mpsc::Sender<Query>,
    summary: watch::Receiver<Summary>,
    readings: Readings,
    placed: Placed,
    last_used: AtomicU64,
    most_area: AtomicU64,
    is_recovering: AtomicBool,
}

impl Room {
    /// Starts the room's helper tasks. The caller gives [`supervise`] the mailbox, and a task of its own.
    pub fn open(name: &str, id: JarId, title: Option<String>, journal: Journal, jar: &mut Jar) -> (Arc<Room>, Mailbox) {
        let (inbox, orders) = mpsc::channel(INBOX);
        let (query_sender, queries) = mpsc::channel(QUERIES);
        let summary = watch::Sender::new(Summary::new(jar, title.clone()));
        let audience = Arc::new(Audience::default());
        let room = Arc::new(Room {
            name: name.to_owned(),
            id,
            journal,
            feeds: Feeds::new(audience.clone()),
            audience,
            closing: CancellationToken::new(),
            title: watch::Sender::new(title),
            inbox,
            queries: query_sender,
            summary: summary.subscribe(),
            readings: Readings::default(),
            placed: Placed::default(),
            last_used: AtomicU64::new(clock::unix_ms()),
            most_area: AtomicU64::new(u64::MAX),
            is_recovering: AtomicBool::new(false),
        });
        room.spawn(|room| async move { room.audience.sweep().await });
        room.spawn(feeds::run);
        room.spawn(feeds::take_vitals);
        room.spawn(finder::run);
        let title = room.title.subscribe();
        (room, Mailbox { orders, queries, title, summary, memory: None })
    }

    /// Runs a task for as long as the room is open.
    fn spawn<F: Future<Output = ()> + Send + 'static>(self: &Arc<Self>, task: impl FnOnce(Arc<Room>) -> F) {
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

    /// Queues an order of the server's own.
    pub async fn order(&self, order: Order) -> Result<PendingAnswer, Refusal> {
        self.submit(order, Sender::SERVER, Timing::default(), None).await
    }

    /// Queues an order. The jar takes orders in the order in which this returned for them, unless they are timed.
    pub async fn submit(
        &self,
        order: Order,
        sender: Sender,
        timing: Timing,
        bill: Option<Bill>,
    ) -> Result<PendingAnswer, Refusal> {
        let (reply, answer) = oneshot::channel();
        let sent = self.inbox.send_timeout(Submission { order, sender, timing, reply, bill }, PATIENCE).await;
        sent.map(|()| PendingAnswer(answer)).map_err(|_| not_taking_orders())
    }

    pub fn waiting_orders(&self) -> usize {
        INBOX - self.inbox.capacity()
    }

    async fn ask<T>(&self, query: impl FnOnce(oneshot::Sender<T>) -> Query) -> Result<T, Refusal> {
        let (reply, answer) = oneshot::channel();
        self.queries.send_timeout(query(reply), PATIENCE).await.map_err(|_| not_taking_orders())?;
        answer.await.map_err(|_| not_taking_orders())
    }

    pub fn set_title(&self, title: Option<String>) {
        self.title.send_replace(title);
    }

    /// The most area that the jar may have if it is a plane.
    pub fn most_area(&self) -> u64 {
        self.most_area.load(Ordering::Relaxed)
    }

    pub fn limit_area(&self, most: u64) {
        self.most_area.store(most, Ordering::Relaxed);
    }

    /// Whether its task has failed, and the jar has been neither read back yet nor found to be damaged.
    pub fn is_recovering(&self) -> bool {
        self.is_recovering.load(Ordering::Relaxed)
    }

    /// Reads the jar from the store, however many tries that takes. `None` if the room closes first.
    async fn reread(&self) -> Option<Recovered> {
        let keep_trying = async {
            loop {
                tokio::time::sleep(REREAD_PAUSE).await;
                match self.journal.recover().await {
                    Ok(recovered) => return recovered,
                    Err(StoreError::Damaged(_)) => {
                        // No other node could serve it either, so this one is as ready as any.
                        self.is_recovering.store(false, Ordering::Relaxed);
                        tokio::time::sleep(DAMAGE_PAUSE).await;
                    }
                    Err(error) => tracing::error!(jar = self.name, %error, "cannot read the jar back"),
                }
            }
        };
        self.closing.run_until_cancelled(keep_trying).await
    }

    /// Keeps the jar from falling asleep for another minute.
    pub fn mark_used(&self) {
        self.last_used.store(clock::unix_ms(), Ordering::Relaxed);
    }

    pub fn last_used(&self) -> u64 {
        self.last_used.load(Ordering::Relaxed)
    }
}

/// About the most that a room takes: three bits a cell, twelve more for colours, two for each digit of a dying cell's
/// age, and its tasks.
pub fn memory_of(stepped_cells: u64, rule: Rule, has_colours: bool) -> u64 {
    let bits = 3 + if has_colours { 12 } else { 0 } + 2 * rule.age_digits() as u64;
    stepped_cells * bits / 8 + (80 << 10)
}

/// The answer to an order that has been queued. Waiting for it may be cancelled and taken up again.
pub struct PendingAnswer(oneshot::Receiver<Answer>);

impl PendingAnswer {
    pub async fn get(&mut self) -> Answer {
        (&mut self.0).await.unwrap_or_else(|_| Err(outcome_unknown()))
    }
}

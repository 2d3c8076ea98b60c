//! Heavy work, kept off the threads that move messages.
//!
//! Each kind has a pool of its own, so that a queue of censuses never delays a stamp or a frame. A payer first waits in
//! its own *lane* of a pool, and only then for a thread. So the pool serves payers in turn, however much one has asked for.
//! Whoever waits is a connection, a view or a jar, whose caps bound the queues.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;

use lifejar_protocol::Refusal;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;

use super::{Payer, Standing};
use crate::why::Why;

/// Identifying patterns, which can take seconds.
pub static IDENTIFYING: LazyLock<Pool> = LazyLock::new(|| Pool::new("identifying", cores().div_ceil(2)));
/// Censuses, finds and vital signs.
pub static ANALYSIS: LazyLock<Pool> = LazyLock::new(|| Pool::new("analysis", cores().div_ceil(2)));
/// Reading and writing pattern files, and reading a jar's past.
pub static FILES: LazyLock<Pool> = LazyLock::new(|| Pool::new("files", cores()));
/// Reading short patterns, so that a glider never waits behind a neighbour's upload.
pub static SNIPPETS: LazyLock<Pool> = LazyLock::new(|| Pool::new("snippets", cores()));
/// Replaying a jar that wakes or is restored.
pub static REPLAYS: LazyLock<Pool> = LazyLock::new(|| Pool::new("replays", 4 * cores()));
/// Working out jumps. Each address has one at a time, as it has of any heavy command.
pub static JUMPS: LazyLock<Pool> = LazyLock::new(|| Pool::new("jumps", cores()));
/// Packing checkpoints.
pub static CHECKPOINTS: LazyLock<Pool> = LazyLock::new(|| Pool::new("checkpoints", 2 * cores()));
/// Encoding large frames.
pub static FRAMES: LazyLock<Pool> = LazyLock::new(|| Pool::new("frames", cores()));
/// Commands that take time. Their jars' tasks do the work, so these are only places in those tasks' queues.
pub static HEAVY_COMMANDS: LazyLock<Pool> = LazyLock::new(|| Pool::new("heavy_commands", 256));
/// See [`pace`].
static ARRIVALS: LazyLock<Pool> = LazyLock::new(|| Pool::new("arrivals", 32));

pub static POOLS: [&LazyLock<Pool>; 10] =
    [&IDENTIFYING, &ANALYSIS, &FILES, &SNIPPETS, &REPLAYS, &JUMPS, &CHECKPOINTS, &FRAMES, &HEAVY_COMMANDS, &ARRIVALS];

/// Work is never interrupted, so a pool has these beyond its widest lane: one is left when the server and a guest have
/// taken all that they may.
const SPARE_THREADS: usize = 2;

pub struct Pool {
    pub name: &'static str,
    /// The threads that a member or the server may take. A guest may take one.
    widest_lane: usize,
    threads: Arc<Semaphore>,
    waiting: AtomicUsize,
}

/// A thread of a pool. Taking it before gathering the input keeps those who wait from holding memory.
pub struct Turn {
    payer: Payer,
    /// Work that has begun keeps these, even if nobody waits for it any more.
    permits: Arc<[Option<OwnedSemaphorePermit>; 2]>,
    abandoned: CancellationToken,
}

impl Pool {
    fn new(name: &'static str, widest_lane: usize) -> Pool {
        let threads = Arc::new(Semaphore::new(widest_lane + SPARE_THREADS));
        Pool { name, widest_lane, threads, waiting: AtomicUsize::new(0) }
    }

    pub fn waiting(&self) -> usize {
        self.waiting.load(Ordering::Relaxed)
    }

    /// Runs `work` on a thread when the payer's turn comes.
    pub async fn run<T: Send + 'static>(
        &self,
        payer: &Payer,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        self.turn(payer).await?.run(work).await
    }

    /// Waits for a turn, and refuses it if the payer's earlier work has overdrawn its time.
    pub async fn turn(&self, payer: &Payer) -> Result<Turn, Refusal> {
        payer.check_time()?;
        let turn = self.assured_turn(payer).await;
        payer.check_time().map(|()| turn)
    }

    /// For the server, and for the later steps of a request that has been let in. Were one of those refused for the time
    /// that the first took, so would every retry be.
    pub async fn assured_turn(&self, payer: &Payer) -> Turn {
        let width = if payer.share.standing == Standing::Guest { 1 } else { self.widest_lane };
        let lane = payer.share.lanes.lock().entry(self.name).or_insert_with(|| Arc::new(Semaphore::new(width))).clone();
        let _waiting = Waiter::among(&self.waiting);
        // Neither is ever closed.
        let permits = [lane.acquire_owned().await.ok(), self.threads.clone().acquire_owned().await.ok()];
        Turn { payer: payer.clone(), permits: Arc::new(permits), abandoned: CancellationToken::new() }
    }

    pub async fn servers_turn(&self) -> Turn {
        self.assured_turn(&Payer::server()).await
    }
}

impl Turn {
    /// Bills the time that `work` takes, whatever comes of it.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, Refusal> {
        let payer = self.payer.clone();
        let permits = self.permits.clone();
        let working = tokio::task::spawn_blocking(move || {
            let _permits = permits;
            payer.timed(work)
        });
        working.await.map_err(|_| Why::CutShort.into())
    }

    /// Cancelled once the turn is dropped, which tells long work that nobody waits for it.
    pub fn abandoned(&self) -> CancellationToken {
        self.abandoned.clone()
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.abandoned.cancel();
    }
}

struct Waiter<'a>(&'a AtomicUsize);

impl Waiter<'_> {
    fn among(count: &AtomicUsize) -> Waiter<'_> {
        count.fetch_add(1, Ordering::Relaxed);
        Waiter(count)
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Lets a guest's requests onto the threads that move messages one in each round of the scheduler, so that two thousand
/// of them at once hold up others no more than one does.
pub async fn pace(payer: &Payer) {
    let _turn = ARRIVALS.assured_turn(payer).await;
    tokio::task::yield_now().await;
}

/// Runs `work` in this task, first handing the thread's other tasks to another thread if it is `heavy`.
pub fn in_place<T>(heavy: bool, work: impl FnOnce() -> T) -> T {
    if heavy { tokio::task::block_in_place(work) } else { work() }
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

#[cfg(test)]
mod tests {
    use std::pin::pin;
    use std::sync::mpsc;

    use futures_util::FutureExt;

    use super::*;
    use crate::shares::Share;

    fn guest() -> Payer {
        Payer::without_budgets(Share::new(Standing::Guest))
    }

    #[tokio::test]
    async fn a_guest_has_one_thread_and_a_full_pool_serves_payers_in_turn() {
        let pool = Pool::new("test", 1);
        let hog = guest();
        let other = guest();
        let first = pool.assured_turn(&hog).await;
        let mut second = pin!(pool.assured_turn(&hog));
        assert!(second.as_mut().now_or_never().is_none());

        let _the_other_threads = [pool.assured_turn(&guest()).await, pool.assured_turn(&guest()).await];
        let mut later = pin!(pool.assured_turn(&other));
        assert!(later.as_mut().now_or_never().is_none());
        drop(first);
        assert!(second.as_mut().now_or_never().is_none());
        drop(later.await);
        second.await;
    }

    #[tokio::test]
    async fn work_that_is_abandoned_is_told_and_keeps_its_place_until_it_ends() {
        let pool = Pool::new("test", 1);
        let payer = guest();
        let (finish, finished) = mpsc::channel::<()>();
        let turn = pool.assured_turn(&payer).await;
        let abandoned = turn.abandoned();
        assert!(turn.run(move || finished.recv()).now_or_never().is_none());
        drop(turn);
        let mut next = pin!(pool.assured_turn(&payer));
        assert!(abandoned.is_cancelled() && next.as_mut().now_or_never().is_none());
        drop(finish);
        next.await;
    }
}

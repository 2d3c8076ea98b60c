//! Heavy work, kept off the threads that move messages.
//!
//! Each kind has a pool of its own, so that a queue of censuses never delays a stamp or a frame.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;

use lifejar_protocol::{ErrorCode, Refusal};
use tokio::sync::Semaphore;

/// Identifying patterns, which can take seconds.
pub static IDENTIFYING: LazyLock<Pool> = LazyLock::new(|| Pool::new("identifying", cores().div_ceil(2), 256));
/// Censuses and vital signs.
pub static ANALYSIS: LazyLock<Pool> = LazyLock::new(|| Pool::new("analysis", cores().div_ceil(2), 256));
/// Reading and writing pattern files.
pub static FILES: LazyLock<Pool> = LazyLock::new(|| Pool::new("files", cores(), 256));
/// Reading short patterns.
pub static SNIPPETS: LazyLock<Pool> = LazyLock::new(|| Pool::new("snippets", cores(), 1024));
/// Replaying a jar from its log. Readers of history come by way of [`FILES`], so they leave most of these threads to
/// jars that wake or are restored. Each of those waits for one replay at a time, which bounds the queue.
pub static REPLAYS: LazyLock<Pool> = LazyLock::new(|| Pool::new("replays", 4 * cores(), usize::MAX));
/// Packing checkpoints. Each jar has at most two waiting.
pub static CHECKPOINTS: LazyLock<Pool> = LazyLock::new(|| Pool::new("checkpoints", 2 * cores(), usize::MAX));
/// Encoding large frames. Each channel has at most two waiting, which bounds the queue.
pub static FRAMES: LazyLock<Pool> = LazyLock::new(|| Pool::new("frames", cores(), usize::MAX));

pub static POOLS: [&LazyLock<Pool>; 7] = [&IDENTIFYING, &ANALYSIS, &FILES, &SNIPPETS, &REPLAYS, &CHECKPOINTS, &FRAMES];

pub struct Pool {
    pub name: &'static str,
    threads: Arc<Semaphore>,
    waiting: AtomicUsize,
    most_waiting: usize,
}

impl Pool {
    fn new(name: &'static str, threads: usize, most_waiting: usize) -> Pool {
        Pool { name, threads: Arc::new(Semaphore::new(threads)), waiting: AtomicUsize::new(0), most_waiting }
    }

    pub fn waiting(&self) -> usize {
        self.waiting.load(Ordering::Relaxed)
    }

    /// Runs `work` on a thread when its turn comes.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, Refusal> {
        self.turn().await?.run(work).await
    }

    /// Waits for a turn. Taking it before gathering the input keeps those who wait from holding memory.
    pub async fn turn(&self) -> Result<Turn, Refusal> {
        let place = QueuePlace(&self.waiting);
        if place.0.fetch_add(1, Ordering::Relaxed) >= self.most_waiting {
            return Err(busy());
        }
        self.threads.clone().acquire_owned().await.map(Turn).map_err(|_| busy())
    }
}

pub struct Turn(tokio::sync::OwnedSemaphorePermit);

impl Turn {
    pub async fn run<T: Send + 'static>(self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, Refusal> {
        let working = tokio::task::spawn_blocking(move || {
            let _permit = self.0;
            work()
        });
        working.await.map_err(|_| Refusal::new(ErrorCode::Unavailable, "the work was cut short"))
    }
}

struct QueuePlace<'a>(&'a AtomicUsize);

impl Drop for QueuePlace<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Runs `work` in this task, first handing the thread's other tasks to another thread if it is `heavy`.
pub fn in_place<T>(heavy: bool, work: impl FnOnce() -> T) -> T {
    if heavy { tokio::task::block_in_place(work) } else { work() }
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

fn busy() -> Refusal {
    Refusal::new(ErrorCode::Unavailable, "the server is busy; try again in a moment")
}

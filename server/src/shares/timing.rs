//! Bills work that is done on the caller's own thread.

use std::future::poll_fn;
use std::pin::Pin;

use cpu_time::ThreadTime;

use super::Payer;

impl Payer {
    /// Goes by the thread's CPU time, so that nobody pays for the machine being busy.
    pub fn timed<T>(&self, work: impl FnOnce() -> T) -> T {
        let began = ThreadTime::try_now();
        let done = work();
        self.bill(began.and_then(|began| began.try_elapsed()).unwrap_or_default());
        done
    }

    /// Bills the time that a future runs, and not the time that it waits.
    pub async fn metered<F: Future + ?Sized>(&self, mut work: Pin<Box<F>>) -> F::Output {
        poll_fn(|context| self.timed(|| work.as_mut().poll(context))).await
    }
}

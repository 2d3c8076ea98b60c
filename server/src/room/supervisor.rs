//! Keeps a room's task alive: if it panics, or ends while the room is open, the jar is read from the store again.
//!
//! No acknowledged command is lost by that, since each was durable before its ack.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use futures_util::FutureExt;

use super::{Driver, Host, Mailbox, Room};
use crate::journal::Recovered;
use crate::metrics::METRICS;

/// Returns once the room is closing and the jar has been put away.
pub async fn supervise(host: Arc<dyn Host>, room: Arc<Room>, mut mailbox: Mailbox, mut recovered: Recovered) {
    loop {
        let mut driver = Driver::new(room.clone(), mailbox, recovered.jar.clone());
        // Of all that a panic may have left half changed, only the mailbox is used again.
        let outcome = AssertUnwindSafe(host.run(&mut driver, recovered)).catch_unwind().await;
        mailbox = driver.into_mailbox();
        let cause = match &outcome {
            Ok(()) if room.closing.is_cancelled() => return,
            Ok(()) => "it ended",
            Err(panic) => message_of(panic.as_ref()),
        };
        tracing::error!(jar = room.name, cause, "the jar's task failed; reading the jar from the store again");
        METRICS.task_failures.inc();
        room.is_recovering.store(true, Ordering::Relaxed);
        announce_failure(&room, &mailbox);
        let again = tokio::select! {
            again = room.reread() => again,
            () = mailbox.refuse_all() => None,
        };
        room.is_recovering.store(false, Ordering::Relaxed);
        let Some(again) = again else { return };
        recovered = again;
    }
}

fn announce_failure(room: &Room, mailbox: &Mailbox) {
    mailbox.summary.send_modify(|summary| {
        Arc::make_mut(&mut summary.status).available = false;
        summary.revision += 1;
        summary.is_owner = false;
        summary.actual_rate = 0.0;
    });
    room.audience.interrupt(&room.summary().status);
}

fn message_of(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it panicked")
}

//! What reaches a jar's task from the rest of the server, and the way back. It outlasts a task that fails.

use lifejar_protocol::Find;
use tokio::sync::{mpsc, oneshot, watch};

use crate::jar::{Jar, Overview, OverviewQuery, SenderId};
use crate::shares::{Held, Payer};
use crate::task::{Submission, Summary, not_taking_orders};

pub struct Mailbox {
    pub(super) orders: mpsc::Receiver<Submission>,
    pub(super) queries: mpsc::Receiver<Query>,
    pub(super) title: watch::Receiver<Option<String>>,
    pub(super) summary: watch::Sender<Summary>,
    /// For a guest's jar: its memory, which is held for whoever woke it.
    pub memory: Option<Held>,
}

/// A question that is answered between two turns, and changes nothing.
pub enum Query {
    Copy(oneshot::Sender<Jar>),
    Overview { query: OverviewQuery, payer: Payer, reply: oneshot::Sender<Overview> },
    Finds(oneshot::Sender<Vec<Find>>),
    AllowanceLeft(SenderId, oneshot::Sender<Option<u32>>),
}

impl Mailbox {
    /// For while there is no task. It never returns.
    pub(super) async fn refuse_all(&mut self) {
        loop {
            tokio::select! {
                Some(submission) = self.orders.recv() => refuse(submission),
                Some(_) = self.queries.recv() => {}
                else => std::future::pending().await,
            }
        }
    }
}

impl Drop for Mailbox {
    fn drop(&mut self) {
        self.orders.close();
        while let Ok(submission) = self.orders.try_recv() {
            refuse(submission);
        }
    }
}

/// Tells the sender of an order that it has certainly not been applied.
pub(super) fn refuse(submission: Submission) {
    let _ = submission.reply.send(Err(not_taking_orders()));
}

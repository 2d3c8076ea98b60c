//! Those who have given a node an order, and wait for its answer.

use std::collections::VecDeque;

use lifejar_protocol::{ErrorCode, Moment};
use tokio::sync::oneshot;
use tokio::sync::oneshot::error::TryRecvError;

use super::coverage::count;
use super::ledger::{Ledger, state_at};
use super::orders::RandomOrder;
use crate::task::Answer;

#[derive(Default)]
pub struct Senders {
    /// In the order in which they must be obeyed or refused.
    pub waiting: VecDeque<Waiting>,
    /// With the moments before and after their commands.
    applied: Vec<(Moment, Moment, oneshot::Receiver<Answer>)>,
}

pub struct Waiting {
    pub order: RandomOrder,
    pub answer: oneshot::Receiver<Answer>,
}

impl Senders {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.applied.is_empty()
    }

    /// The first order that waited has taken the jar from one moment to the other.
    pub fn note_applied(&mut self, before: Moment, after: Moment) {
        self.applied.push((before, after, self.waiting.pop_front().unwrap().answer));
    }

    /// The first order that waited, if it has just been refused.
    pub fn take_refused(&mut self) -> Option<(RandomOrder, ErrorCode)> {
        let answer = self.waiting.front_mut()?.answer.try_recv().ok()?;
        let refusal = answer.expect_err("an order that was never applied is acknowledged");
        Some((self.waiting.pop_front()?.order, refusal.code))
    }

    /// Reads the answers to the orders that were applied. An ack is a promise that the store has the command.
    pub fn read_answers(&mut self, ledger: &Ledger) {
        self.applied.retain_mut(|(before, after, answer)| {
            match answer.try_recv() {
                Err(TryRecvError::Empty) => return true,
                Err(TryRecvError::Closed) => {}
                Ok(Err(refusal)) => assert_eq!(refusal.code, ErrorCode::OutcomeUnknown, "{after:?} was applied"),
                Ok(Ok(ack)) => {
                    assert_eq!(ack.moment(), *after);
                    assert!(ack.undo.is_none_or(|undo| undo == *before));
                    assert!(state_at(&ledger.stored, *after).is_some(), "{after:?} is acknowledged before it is saved");
                    count("acknowledged commands", true);
                }
            }
            false
        });
    }
}

//! Takes an owner's next order from the queue, once whatever that needs has been read or worked out.
//!
//! A `restore` or a `jump` stays first in the queue, and the jar stands still, until its cells are there. So its `undo` is
//! the jar that its sender gave up, and commands keep their order without a second queue.

use std::mem;
use std::time::Instant;

use lifejar_protocol::Moment;

use super::state::TaskState;
use super::{Effect, Job, Outcome, Submission};
use crate::jar::Order;
use crate::journal::Recorder;

#[derive(Default)]
pub struct Preparation {
    stage: Stage,
    began: Option<Instant>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Idle,
    /// The commands about the moment to restore are still on their way to the store.
    AwaitingSave,
    UnderWay,
    Ready,
}

impl Preparation {
    pub fn holds_jar(&self) -> bool {
        self.stage != Stage::Idle
    }

    /// The first order in the queue, unless it has to wait, and the time from which its sender pays.
    pub fn next_order(
        &mut self,
        state: &mut TaskState,
        recorder: &Recorder,
        now: Instant,
    ) -> Option<(Submission, Instant)> {
        if self.stage == Stage::UnderWay {
            return None;
        }
        if !state.publisher.is_available() {
            *self = Preparation::default();
            state.refuse_waiting();
        }
        if self.stage == Stage::Idle {
            state.arrange_orders();
        }
        let next = state.orders.front().filter(|_| recorder.has_room(&state.jar))?;
        if self.stage != Stage::Ready && state.jar.permit(&next.sender, next.order.action()).is_ok() {
            match next.order {
                Order::Restore { from, .. } if from <= state.jar.moment() => self.recall(state, from, recorder.saved()),
                Order::Jump { generation, .. } if let Some(jump) = state.jar.plan_jump(generation, &next.sender) => {
                    self.stage = Stage::UnderWay;
                    state.start(Job::Jump(Box::new(jump)));
                }
                _ => {}
            }
            if self.holds_jar() {
                self.began = Some(now);
                return None;
            }
        }
        let began = mem::take(self).began.unwrap_or(now);
        Some((state.orders.pop_front()?, began))
    }

    /// The log can tell of a moment once it has the command after it, or if there is none.
    fn recall(&mut self, state: &mut TaskState, from: Moment, saved: Moment) {
        let now = state.jar.moment();
        self.stage = Stage::AwaitingSave;
        if from.seq < saved.seq || saved.seq == now.seq {
            self.stage = Stage::UnderWay;
            state.start(Job::Recall { from, now });
        }
    }

    /// Gives the first order what its job has found.
    pub fn finish(&mut self, state: &mut TaskState, outcome: Outcome) {
        let began = mem::take(self).began;
        let Some(mut first) = state.orders.pop_front() else { return };
        match (outcome, &mut first.order) {
            (Outcome::Recall(Ok(found)), Order::Restore { past, .. }) => *past = found,
            (Outcome::Jump(found), Order::Jump { landing, .. }) => *landing = Some(found),
            (Outcome::Recall(Err(error)), _) => return state.emit(Effect::Answer(first.reply, Err(error.into()))),
            _ => unreachable!("an order has overtaken one that was being prepared"),
        }
        *self = Preparation { stage: Stage::Ready, began };
        state.orders.push_front(first);
    }
}

//! Those who have given a node an order, and wait for its answer.

use std::collections::{BTreeSet, VecDeque};

use lifejar_protocol::{ErrorCode, Moment};
use tokio::sync::oneshot;
use tokio::sync::oneshot::error::TryRecvError;

use super::coverage::count;
use super::ledger::{Ledger, state_at};
use super::model::Model;
use super::orders::RandomOrder;
use crate::task::{Answer, Timing};

#[derive(Default)]
pub struct Senders {
    /// As they were given. Only those in a line may be overtaken, and only from outside it.
    pub waiting: VecDeque<Waiting>,
    /// With the moments before and after their commands.
    applied: Vec<(Moment, Moment, oneshot::Receiver<Answer>)>,
}

pub struct Waiting {
    pub order: RandomOrder,
    answer: oneshot::Receiver<Answer>,
    /// A later order has been obeyed, so this one is certainly in its line.
    is_overtaken: bool,
    /// The jar has been stopped, or had its cells replaced, since it was given.
    may_be_void: bool,
    /// The same since it was overtaken.
    is_void: bool,
}

impl Waiting {
    pub fn new(order: RandomOrder, answer: oneshot::Receiver<Answer>) -> Waiting {
        Waiting { order, answer, is_overtaken: false, may_be_void: false, is_void: false }
    }

    /// Whether its timing justifies this refusal.
    pub fn has_missed(&self, jar: &Model, code: ErrorCode) -> bool {
        let Some(at) = self.order.timing.at else { return false };
        let now = jar.moment.generation;
        match code {
            ErrorCode::TooLate => self.may_be_void || at < now || at > now && !jar.running,
            ErrorCode::TooLarge => at.saturating_sub(now) as f64 > 60.0 * jar.tuning.rate,
            _ => false,
        }
    }
}

impl Senders {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.applied.is_empty()
    }

    /// The order that an actor has just had obeyed, which must have been its turn.
    pub fn take_obeyed(&mut self, actor: &Option<String>, generation: u64) -> Waiting {
        let index = self.waiting.iter().position(|waiting| waiting.order.sender.name == *actor);
        let index = index.expect("a command that nobody gave");
        let obeyed = self.waiting.remove(index).unwrap();
        let Timing { at, line } = obeyed.order.timing;
        for earlier in self.waiting.range_mut(..index) {
            assert!(![None, line].contains(&earlier.order.timing.line), "an order has overtaken another");
            earlier.is_overtaken = true;
        }
        assert!(at.is_none_or(|at| at == generation && !obeyed.is_void), "it was timed for {at:?}, and is obeyed");
        count(
            if at.is_some() { "timed commands that waited" } else { "commands that waited behind one" },
            obeyed.is_overtaken,
        );
        obeyed
    }

    pub fn note_applied(&mut self, obeyed: Waiting, before: Moment, after: Moment) {
        self.applied.push((before, after, obeyed.answer));
    }

    /// Takes note of a change to the jar. A stop spares the orders for its own generation.
    pub fn note_change(&mut self, before: &Model, after: &Model) {
        for waiting in &mut self.waiting {
            let is_ahead = waiting.order.timing.at > Some(before.moment.generation);
            if after.replaced_at != before.replaced_at || !after.running && is_ahead {
                waiting.may_be_void = true;
                waiting.is_void |= waiting.is_overtaken;
            }
        }
    }

    /// Whether the first order of some line is certainly due at this generation.
    pub fn awaits(&self, generation: u64) -> bool {
        let mut lines = BTreeSet::new();
        let mut firsts = self.waiting.iter().filter(|waiting| lines.insert(waiting.order.timing.line));
        firsts.any(|first| first.is_overtaken && first.order.timing.at == Some(generation))
    }

    /// The order that has just been refused, if any.
    pub fn take_refused(&mut self) -> Option<(Waiting, ErrorCode)> {
        let answered = |(index, waiting): (usize, &mut Waiting)| Some((index, waiting.answer.try_recv().ok()?));
        let (index, answer) = self.waiting.iter_mut().enumerate().find_map(answered)?;
        let code = answer.expect_err("an order that was never applied is acknowledged").code;
        let is_in_turn = self.waiting.range(..index).all(|earlier| earlier.order.timing.line.is_some());
        assert!(is_in_turn, "a refusal has overtaken an order");
        Some((self.waiting.remove(index)?, code))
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

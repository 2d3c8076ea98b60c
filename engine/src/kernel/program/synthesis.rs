//! Finds a short list of gates for a table.
//!
//! Every signal is known by its own table. The rule is split by one signal after another, as in a decision tree, until
//! what is left to tell apart is told by a signal that exists or by one gate on two of them. Each split leaves more
//! blocks that do not matter: among those with two neighbours, few gates tell whether the two touch.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use crate::kernel::AROUND;
use crate::rule::{Block, CENTRE, Table, cell_at};

/// The number of an input, or of a gate's output.
pub(super) type Signal = usize;

/// The inputs, after the eight neighbours in the order of [`AROUND`].
pub(super) const ALIVE: Signal = AROUND.len();
/// The first of the four digits of the number of live neighbours.
pub(super) const COUNT: Signal = ALIVE + 1;
pub(super) const NEVER: Signal = COUNT + 4;
pub(super) const ALWAYS: Signal = NEVER + 1;
pub(super) const INPUTS: usize = ALWAYS + 1;

#[derive(Clone, Copy)]
pub(super) enum Operation {
    And,
    Or,
    Xor,
    /// The first input, unless the second.
    Without,
    /// The second input where the first is set, and elsewhere the third.
    Select,
}

/// An input that the operation does not have is [`NEVER`].
#[derive(Clone, Copy)]
pub(super) struct Gate {
    pub operation: Operation,
    pub inputs: [Signal; 3],
    pub output: Signal,
}

/// Gates in an order in which they can run. The last, if there is one, gives the result.
pub(super) struct Gates {
    pub gates: Vec<Gate>,
    pub result: Signal,
}

/// Which signals to split by first. No one order is best for every rule.
const OPENINGS: [&[Signal]; 3] = [&[], &[COUNT + 2, COUNT + 1, COUNT, ALIVE], &[ALIVE, COUNT + 2, COUNT + 1, COUNT]];

/// The fewest gates that were found for a table. `neighbours` are the cells that the count is of.
pub(super) fn gates_for(table: Table, neighbours: Block) -> Gates {
    let inputs = Network::new(neighbours);
    let attempt = |opening| {
        let mut network = inputs.clone();
        let result = network.build(table, !Table::EMPTY, opening);
        let mut gates = Vec::new();
        network.collect(result, &mut vec![false; network.signals.len()], &mut gates);
        Gates { gates, result }
    };
    let attempts = OPENINGS.into_iter().map(attempt);
    attempts.min_by_key(|attempt| attempt.gates.len()).unwrap_or_else(|| unreachable!("there are openings"))
}

#[derive(Clone)]
struct Network {
    /// The inputs, and then the output of each gate.
    signals: Vec<Table>,
    gates: Vec<Gate>,
}

impl Network {
    fn new(neighbours: Block) -> Network {
        let cells = AROUND.map(|(dx, dy)| cell_at(dx.into(), dy.into())).into_iter().chain([CENTRE]);
        let cells = cells.map(|cell| Table::from_fn(|block| block & cell != 0));
        let digits = (0..4).map(|digit| Table::from_fn(|block| (block & neighbours).count_ones() >> digit & 1 == 1));
        Network { signals: cells.chain(digits).chain([Table::EMPTY, !Table::EMPTY]).collect(), gates: Vec::new() }
    }

    fn gate(&mut self, operation: Operation, a: Signal, b: Signal) -> Signal {
        self.add(operation, [a, b, NEVER])
    }

    fn add(&mut self, operation: Operation, inputs: [Signal; 3]) -> Signal {
        let [a, b, c] = inputs.map(|input| self.signals[input]);
        let output = self.signals.len();
        self.gates.push(Gate { operation, inputs, output });
        self.signals.push(match operation {
            Operation::And => a & b,
            Operation::Or => a | b,
            Operation::Xor => a ^ b,
            Operation::Without => a & !b,
            Operation::Select => a & b | c & !a,
        });
        output
    }

    /// A signal that agrees with `wanted` on the blocks that `matter`.
    fn build(&mut self, wanted: Table, matter: Table, opening: &[Signal]) -> Signal {
        let (set, clear) = (wanted & matter, !wanted & matter);
        let mut constants_first = [NEVER, ALWAYS].into_iter().chain(0..self.signals.len());
        if let Some(signal) = constants_first.find(|&signal| self.signals[signal] & matter == set) {
            return signal;
        }
        if let Some((operation, a, b)) = self.one_gate(set, clear) {
            return self.gate(operation, a, b);
        }
        let planned = opening.iter().copied().find(|&signal| self.divides(signal, matter));
        let split = planned.unwrap_or_else(|| self.best_split(set, clear));
        let if_set = self.build(wanted, matter & self.signals[split], opening);
        let if_clear = self.build(wanted, matter & !self.signals[split], opening);
        match (if_set, if_clear) {
            (_, NEVER) => self.gate(Operation::And, split, if_set),
            (NEVER, _) => self.gate(Operation::Without, if_clear, split),
            (ALWAYS, _) => self.gate(Operation::Or, split, if_clear),
            _ => self.add(Operation::Select, [split, if_set, if_clear]),
        }
    }

    /// A gate on two signals that is set for the blocks of `set` and clear for those of `clear`.
    fn one_gate(&self, set: Table, clear: Table) -> Option<(Operation, Signal, Signal)> {
        let all = || self.signals.iter().copied().enumerate();
        let covering: Vec<_> = all().filter(|&(_, signal)| (set & !signal).is_empty()).collect();
        let within: Vec<_> = all().filter(|&(_, signal)| (clear & signal).is_empty()).collect();
        let apart: Vec<_> = all().filter(|&(_, signal)| (set & signal).is_empty()).collect();
        let xor = || {
            let matter = set | clear;
            let by_table: HashMap<_, _, FixedState> = all().rev().map(|(b, signal)| (signal & matter, b)).collect();
            all().find_map(|(a, signal)| Some((Operation::Xor, a, *by_table.get(&(signal & matter ^ set))?)))
        };
        find_pair(Operation::And, &covering, &covering, |a, b| a & b & clear)
            .or_else(|| find_pair(Operation::Without, &covering, &apart, |a, b| a & !b & clear))
            .or_else(|| find_pair(Operation::Or, &within, &within, |a, b| set & !(a | b)))
            .or_else(xor)
    }

    fn divides(&self, signal: Signal, blocks: Table) -> bool {
        let inside = blocks & self.signals[signal];
        !inside.is_empty() && inside != blocks
    }

    /// The signal that leaves its two sides least mixed, by Gini's measure.
    fn best_split(&self, set: Table, clear: Table) -> Signal {
        let mixture = |side: Table| {
            let (set, clear) = ((set & side).len(), (clear & side).len());
            1024 * set * clear / (set + clear)
        };
        let dividing = (0..self.signals.len()).filter(|&signal| self.divides(signal, set | clear));
        let best = dividing.min_by_key(|&signal| mixture(self.signals[signal]) + mixture(!self.signals[signal]));
        best.unwrap_or_else(|| unreachable!("two blocks differ in some cell"))
    }

    /// Appends the gates that a signal depends on and that are not `done`, each as soon after its inputs as can be.
    fn collect(&self, signal: Signal, done: &mut [bool], gates: &mut Vec<Gate>) {
        if signal >= INPUTS && !std::mem::replace(&mut done[signal], true) {
            let gate = self.gates[signal - INPUTS];
            gate.inputs.into_iter().for_each(|input| self.collect(input, done, gates));
            gates.push(gate);
        }
    }
}

/// The first pair of signals for which an operation gets no block wrong.
fn find_pair(
    operation: Operation,
    firsts: &[(Signal, Table)],
    seconds: &[(Signal, Table)],
    wrong: impl Fn(Table, Table) -> Table,
) -> Option<(Operation, Signal, Signal)> {
    firsts.iter().find_map(|&(a, first)| {
        seconds.iter().find(|&&(_, second)| wrong(first, second).is_empty()).map(|&(b, _)| (operation, a, b))
    })
}

//! Turns gates into instructions, so that most take an input straight from the gate before, and not from memory.

use super::synthesis::{ALIVE, ALWAYS, COUNT, Gate, Gates, INPUTS, NEVER, Operation, Signal};
use super::{ALL_ALIVE, ALL_DEAD, DIGITS, FREE, Instruction, Slot, slot_of_cell};
use crate::kernel::AROUND;
use crate::kernel::tile::VECTORS;

/// The instructions, and the vectors of memory that they need.
pub(super) fn assemble(Gates { gates, result }: &Gates) -> (Vec<Instruction>, usize) {
    let signals = gates.iter().map(|gate| gate.output + 1).max().unwrap_or(INPUTS);
    let mut last_reader = vec![None; signals];
    for (position, gate) in gates.iter().enumerate() {
        for input in gate.inputs.into_iter().filter(|&input| input >= INPUTS) {
            last_reader[input] = Some(position);
        }
    }
    let mut slots: Vec<Slot> = (0..signals).map(slot_of_input).collect();
    // Slots are used again, so that a long program still works within the processor's nearest cache.
    let mut free = Vec::new();
    let mut memory = FREE;
    let mut instructions = Vec::new();
    let mut held = None;
    for (position, gate) in gates.iter().enumerate() {
        let held_input = gate.inputs.iter().position(|&input| Some(input) == held);
        if held_input.is_none() {
            instructions.push(Instruction::Load(slots[gate.inputs[0]]));
        }
        instructions.push(instruction(gate, held_input.unwrap_or(0), gate.inputs.map(|input| slots[input])));
        for input in gate.inputs {
            if last_reader[input].take_if(|reader| *reader == position).is_some() && slots[input] != UNSTORED {
                free.push(slots[input]);
            }
        }
        held = Some(gate.output);
        let is_read_once = |reader: &Gate| reader.inputs.iter().filter(|&&input| input == gate.output).count() == 1;
        if last_reader[gate.output].is_some_and(|reader| reader > position + 1 || !is_read_once(&gates[reader])) {
            let slot = free.pop().unwrap_or(memory as Slot);
            memory = memory.max(usize::from(slot) + VECTORS);
            slots[gate.output] = slot;
            instructions.push(Instruction::Store(slot));
        }
    }
    if gates.is_empty() {
        instructions.push(Instruction::Load(slots[*result]));
    }
    (instructions, memory)
}

/// The slot of a signal that is only ever held.
const UNSTORED: Slot = Slot::MAX;

fn slot_of_input(signal: Signal) -> Slot {
    let slot = match signal {
        ..ALIVE => slot_of_cell(AROUND[signal]),
        ALIVE => slot_of_cell((0, 0)),
        COUNT..NEVER => DIGITS + (signal - COUNT) * VECTORS,
        NEVER => ALL_DEAD,
        ALWAYS => ALL_ALIVE,
        _ => return UNSTORED,
    };
    slot as Slot
}

/// A gate's instruction, given which of its inputs is held and the slots of all.
fn instruction(gate: &Gate, held: usize, [a, b, c]: [Slot; 3]) -> Instruction {
    let other = if held == 0 { b } else { a };
    match (gate.operation, held) {
        (Operation::And, _) => Instruction::And(other),
        (Operation::Or, _) => Instruction::Or(other),
        (Operation::Xor, _) => Instruction::Xor(other),
        (Operation::Without, 0) => Instruction::Without(b),
        (Operation::Without, _) => Instruction::Unless(a),
        (Operation::Select, 0) => Instruction::Select(b, c),
        (Operation::Select, 1) => Instruction::KeepWhere(a, c),
        (Operation::Select, _) => Instruction::TakeWhere(a, b),
    }
}

//! Any rule as a list of gates, derived from its table and run on whole tiles.
//!
//! Each gate works on 2,048 cells, so choosing it at run time costs little beside running it.

mod assembly;
mod synthesis;

use std::collections::VecDeque;
use std::hint::black_box;
use std::sync::{Arc, Mutex, PoisonError};

use bytemuck::{Pod, Zeroable, cast_slice_mut};

use super::shifted::Shifted;
use super::tile::VECTORS;
use super::{AROUND, Changes, Column, Count, Lanes, Tile, TileRule};
use crate::Rule;
use crate::rule::{Table, cell_at};

/// How many of the latest programs are kept. Analysis and predicted frames make a world for every few steps.
const KEPT: usize = 64;

/// Where a tile's worth of cells starts in a program's memory, which is counted in vectors. Vectors of
/// eight rows leave part of each slot unused.
type Slot = u16;

/// The memory starts with three runs of this many vectors: the cells to the west, the tile's own, and those to the
/// east, each with the rows above and below. So each of the nine cells of a block is a slot, with no copying.
const RUN: usize = VECTORS + 2;
/// Then come the four digits of the number of live neighbours, a tile of dead cells, one of live ones, and free room.
const DIGITS: usize = 3 * RUN;
const ALL_DEAD: usize = DIGITS + 4 * VECTORS;
const ALL_ALIVE: usize = ALL_DEAD + VECTORS;
const FREE: usize = ALL_ALIVE + VECTORS;

/// Something to do to the one tile of cells that a running program holds in the processor's registers.
#[derive(Clone, Copy, Debug)]
enum Instruction {
    Load(Slot),
    Store(Slot),
    And(Slot),
    Or(Slot),
    Xor(Slot),
    /// Drops the slot's cells from those held.
    Without(Slot),
    /// Takes the slot's cells that are not held.
    Unless(Slot),
    /// Takes from the first slot where a cell is held, and elsewhere from the second.
    Select(Slot, Slot),
    /// Keeps what is held where the first slot is set, and elsewhere takes from the second.
    KeepWhere(Slot, Slot),
    /// Takes from the second slot where the first is set, and elsewhere keeps what is held.
    TakeWhere(Slot, Slot),
}

/// Instructions that leave a tile's next generation held.
#[derive(Debug)]
pub(crate) struct Program {
    /// For each of [`AROUND`], all ones if it counts as a neighbour.
    counted: [u64; 8],
    instructions: Vec<Instruction>,
    /// The vectors of memory that they need.
    memory: usize,
}

/// Room for a vector of any width.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Vector([u64; 8]);

impl Program {
    pub(crate) fn of(rule: &Rule) -> Arc<Program> {
        static LATEST: Mutex<VecDeque<(Table, Arc<Program>)>> = Mutex::new(VecDeque::new());
        let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        let table = rule.living_blocks();
        if let Some((_, program)) = latest().iter().find(|(known, _)| *known == table) {
            return program.clone();
        }
        let program = Arc::new(Program::derive(rule));
        let mut latest = latest();
        latest.truncate(KEPT - 1);
        latest.push_front((table, program.clone()));
        program
    }

    pub(super) fn length(&self) -> usize {
        self.instructions.len()
    }

    fn derive(rule: &Rule) -> Program {
        let neighbours = rule.neighbourhood().cells();
        let (instructions, memory) = assembly::assemble(&synthesis::gates_for(rule.living_blocks(), neighbours));
        let counted = AROUND.map(|(dx, dy)| if neighbours & cell_at(dx.into(), dy.into()) == 0 { 0 } else { u64::MAX });
        Program { counted, instructions, memory }
    }

    #[inline(always)]
    fn lay_out<L: Lanes>(&self, columns: &[Column; 3], memory: &mut [L]) {
        let memory = &mut memory[..FREE];
        memory[ALL_ALIVE..][..L::VECTORS].fill(L::splat(u64::MAX));
        let mut cells = Shifted::<L>::empty();
        cells.fill_from(columns);
        for row in 0..L::VECTORS + 2 {
            for (run, cells) in cells.row(row).into_iter().enumerate() {
                memory[run * RUN + row] = cells;
            }
        }
        // Seeing through the memory, the compiler would keep all thirty vectors a second time, on the stack.
        let memory = black_box(memory);
        let (runs, digits) = memory[..ALL_DEAD].split_at_mut(DIGITS);
        for vector in 0..L::VECTORS {
            let mut around = [L::splat(0); 8];
            for (direction, neighbour) in around.iter_mut().enumerate() {
                let cells = runs[slot_of_cell(AROUND[direction]) + vector];
                *neighbour = cells & L::splat(self.counted[direction]);
            }
            for (digit, cells) in Count::of_eight(&around).into_iter().enumerate() {
                digits[digit * VECTORS + vector] = cells;
            }
        }
    }
}

/// Where the cells lie that are this far from a tile's own.
#[inline(always)]
fn slot_of_cell((dx, dy): (i8, i8)) -> usize {
    (dx + 1) as usize * RUN + (dy + 1) as usize
}

impl TileRule for Program {
    type Scratch = Vec<Vector>;

    fn scratch(&self) -> Vec<Vector> {
        vec![Vector::zeroed(); self.memory]
    }

    #[inline(always)]
    fn advance<L: Lanes>(&self, memory: &mut Vec<Vector>, columns: &[Column; 3], target: &mut Tile) -> Changes {
        let memory: &mut [L] = cast_slice_mut(memory);
        self.lay_out::<L>(columns, memory);
        let mut tile = [L::splat(0); VECTORS];
        macro_rules! each_vector {
            (|$held:pat_param $(, $slot:ident)*| $cells:expr) => {{
                $(let $slot = &memory[usize::from($slot)..usize::from($slot) + L::VECTORS];)*
                for (vector, cells) in tile[..L::VECTORS].iter_mut().enumerate() {
                    let $held = *cells;
                    $(let $slot = $slot[vector];)*
                    *cells = $cells;
                }
            }};
        }
        for &instruction in &self.instructions {
            match instruction {
                Instruction::Load(a) => each_vector!(|_, a| a),
                Instruction::Store(slot) => {
                    let slot = &mut memory[usize::from(slot)..usize::from(slot) + L::VECTORS];
                    slot.copy_from_slice(&tile[..L::VECTORS]);
                }
                Instruction::And(a) => each_vector!(|held, a| held & a),
                Instruction::Or(a) => each_vector!(|held, a| held | a),
                Instruction::Xor(a) => each_vector!(|held, a| held ^ a),
                Instruction::Without(a) => each_vector!(|held, a| held.without(a)),
                Instruction::Unless(a) => each_vector!(|held, a| a.without(held)),
                Instruction::Select(a, b) => each_vector!(|held, a, b| held & a | b.without(held)),
                Instruction::KeepWhere(a, b) => each_vector!(|held, a, b| a & held | b.without(a)),
                Instruction::TakeWhere(a, b) => each_vector!(|held, a, b| a & b | held.without(a)),
            }
        }
        let mut changes = [L::splat(0); VECTORS];
        for (vector, change) in changes[..L::VECTORS].iter_mut().enumerate() {
            *change = tile[vector].write(target, vector);
        }
        Changes::of(changes)
    }
}

//! Splits an orbit into parts that evolve alone just as they do together.
//!
//! Cells that touch, in space or from parent to child, form an island and stay together. Islands can need each other
//! in one way only: together they crowd a dead cell in which some of them alone would cause a birth. So a split
//! puts the islands into parts of which none causes a birth in any crowded cell.

use std::collections::BTreeSet;

use super::Orbit;
use super::disjoint_sets::DisjointSets;
use crate::Rule;
use crate::analysis::cells::{CellList, Point};
use crate::analysis::effort::{EffortSpent, WorkMeter};
use crate::rule::{Block, CENTRE, cell_at};

/// Splitting takes some hundred bytes a cell, so a larger cluster is left whole.
const MAX_CELLS: usize = 200_000;
/// Splits are searched for up to this many islands, in no more than so many tries.
const MAX_ISLANDS: usize = 32;
const MAX_TRIES: u64 = 200_000;
/// Four parts would keep neighbours apart on a flat map; shared corners and time allow a few more.
const MAX_PARTS: usize = 7;

/// The live neighbours of a cell that is dead and stays so, as each island and its cells among them.
type Neighbourhood = Vec<(usize, Block)>;

/// Two or more parts of the first phase, which may split further. `None` for a single object.
pub(super) fn split(orbit: &Orbit, rule: Rule, meter: &mut WorkMeter) -> Result<Option<Vec<CellList>>, EffortSpent> {
    if orbit.phases.iter().map(|phase| phase.len()).sum::<usize>() > MAX_CELLS {
        return Ok(None);
    }
    let (mut sets, neighbourhoods) = islands(orbit, rule.neighbourhood().cells() | CENTRE);
    let mut neighbourhoods = relabel(&neighbourhoods, |cell| sets.find(cell), &rule);
    // Where only two islands meet and one of them needs the other, there is nothing to search.
    loop {
        meter.charge_cells(neighbourhoods.len())?;
        let mut joined_any = false;
        for pair in neighbourhoods.iter().filter(|neighbourhood| neighbourhood.len() == 2) {
            joined_any |= sets.join(pair[0].0, pair[1].0);
        }
        if !joined_any {
            break;
        }
        neighbourhoods = relabel(&neighbourhoods, |cell| sets.find(cell), &rule);
    }
    let (island_of, islands) = sets.labels();
    let neighbourhoods = relabel(&neighbourhoods, |cell| island_of[cell], &rule);
    let Some(part_of) = assign_parts(islands, &neighbourhoods, &rule, meter)? else { return Ok(None) };
    let mut parts = vec![Vec::new(); islands];
    for (&cell, island) in orbit.phases[0].iter().zip(island_of) {
        parts[part_of[island]].push(cell);
    }
    Ok(Some(parts.into_iter().filter(|part| !part.is_empty()).map(CellList::from_iter).collect()))
}

/// Numbers the cells of all phases in turn and joins those that touch. Also returns the neighbourhoods, as such numbers.
///
/// `seen` are the cells of its 3×3 block on which a cell's future depends.
fn islands(orbit: &Orbit, seen: Block) -> (DisjointSets, Vec<Neighbourhood>) {
    let mut sets = DisjointSets::new(orbit.phases.iter().map(|phase| phase.len()).sum());
    let mut neighbourhoods = Vec::new();
    let mut first = 0;
    for (time, phase) in orbit.phases.iter().enumerate() {
        let child = |cell: Point| match orbit.phases.get(time + 1) {
            Some(next) => next.index_of(cell).map(|index| first + phase.len() + index),
            None => orbit.phases[0].index_of(cell - orbit.shift),
        };
        let offsets = (0..9).map(|n| Point { x: n % 3 - 1, y: n / 3 - 1 }).filter(|at| seen & cell_at(at.x, at.y) != 0);
        let seen_from = |offset: Point| {
            phase.iter().zip(first..).map(move |(&cell, number)| (cell - offset, (number, cell_at(offset.x, offset.y))))
        };
        let mut influences: Vec<(Point, (usize, Block))> = offsets.flat_map(seen_from).collect();
        influences.sort();
        for neighbours in influences.chunk_by(|a, b| a.0 == b.0) {
            let centre = neighbours[0].0;
            let members = neighbours.iter().map(|neighbour| neighbour.1);
            match child(centre).or_else(|| phase.index_of(centre).map(|index| first + index)) {
                Some(alive) => {
                    for (member, _) in members {
                        sets.join(alive, member);
                    }
                }
                None if neighbours.len() > 1 => neighbourhoods.push(members.collect()),
                None => {}
            }
        }
        first += phase.len();
    }
    (sets, neighbourhoods)
}

/// Renames the members of neighbourhoods, sorts them, and keeps the neighbourhoods that some split would turn into a birth.
fn relabel(neighbourhoods: &[Neighbourhood], mut label: impl FnMut(usize) -> usize, rule: &Rule) -> Vec<Neighbourhood> {
    let renamed = neighbourhoods.iter().map(|neighbourhood| {
        let mut members: Neighbourhood = neighbourhood.iter().map(|&(member, cells)| (label(member), cells)).collect();
        members.sort_unstable();
        members.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, cells_of(same.iter()))).collect()
    });
    let some_give_birth = |members: &Neighbourhood| {
        let chosen = |choice: u16| members.iter().zip(0..).filter(move |(_, n)| choice >> n & 1 == 1).map(|(it, _)| it);
        (1..1 << members.len()).any(|choice| rule.lives(cells_of(chosen(choice))))
    };
    renamed.filter(some_give_birth).collect::<BTreeSet<_>>().into_iter().collect()
}

fn cells_of<'a>(members: impl Iterator<Item = &'a (usize, Block)>) -> Block {
    members.fold(0, |block, (_, cells)| block | cells)
}

fn stays_dead(neighbourhood: &Neighbourhood, part_of: &[usize], rule: &Rule) -> bool {
    let alike = |island: usize| neighbourhood.iter().filter(move |&&(other, _)| part_of[other] == part_of[island]);
    neighbourhood.iter().all(|&(island, _)| !rule.lives(cells_of(alike(island))))
}

/// The part of each island, of two or more, so that every crowded cell stays dead.
fn assign_parts(
    islands: usize,
    neighbourhoods: &[Neighbourhood],
    rule: &Rule,
    meter: &mut WorkMeter,
) -> Result<Option<Vec<usize>>, EffortSpent> {
    let apart: Vec<usize> = (0..islands).collect();
    if neighbourhoods.iter().all(|neighbourhood| stays_dead(neighbourhood, &apart, rule)) {
        return Ok((islands > 1).then_some(apart));
    }
    let mut linked = DisjointSets::new(islands);
    for pair in neighbourhoods.iter().flat_map(|neighbourhood| neighbourhood.windows(2)) {
        linked.join(pair[0].0, pair[1].0);
    }
    let (clusters, count) = linked.labels();
    if count > 1 || islands > MAX_ISLANDS {
        return Ok((count > 1).then_some(clusters));
    }
    let mut search = SplitSearch { islands, neighbourhoods, rule, part_of: vec![0], tries: 0 };
    let found = (2..=MAX_PARTS.min(islands)).any(|most_parts| search.extend(most_parts, 1));
    meter.charge(search.tries * neighbourhoods.len() as u64)?;
    Ok(found.then_some(search.part_of))
}

struct SplitSearch<'a> {
    islands: usize,
    neighbourhoods: &'a [Neighbourhood],
    rule: &'a Rule,
    /// Of the islands so far.
    part_of: Vec<usize>,
    tries: u64,
}

impl SplitSearch<'_> {
    /// Assigns the remaining islands, given that `used` parts have appeared.
    fn extend(&mut self, most_parts: usize, used: usize) -> bool {
        let island = self.part_of.len();
        if island == self.islands {
            return used > 1;
        }
        for part in 0..most_parts.min(used + 1) {
            self.tries += 1;
            self.part_of.push(part);
            let mut completed = self
                .neighbourhoods
                .iter()
                .filter(|neighbourhood| neighbourhood.last().is_some_and(|last| last.0 == island));
            if self.tries < MAX_TRIES
                && completed.all(|neighbourhood| stays_dead(neighbourhood, &self.part_of, self.rule))
                && self.extend(most_parts, used.max(part + 1))
            {
                return true;
            }
            self.part_of.pop();
        }
        false
    }
}

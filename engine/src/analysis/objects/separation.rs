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

/// Splitting takes some hundred bytes a cell, so a larger cluster is left whole.
const MAX_CELLS: usize = 200_000;
/// Splits are searched for up to this many islands, in no more than so many tries.
const MAX_ISLANDS: usize = 32;
const MAX_TRIES: u64 = 200_000;
/// Four parts would keep neighbours apart on a flat map; shared corners and time allow a few more.
const MAX_PARTS: usize = 7;

/// The live neighbours of a cell that is dead and stays so, as the island of each.
type Neighbourhood = Vec<usize>;

/// Two or more parts of the first phase, which may split further. `None` for a single object.
pub(super) fn split(orbit: &Orbit, rule: Rule, meter: &mut WorkMeter) -> Result<Option<Vec<CellList>>, EffortSpent> {
    if orbit.phases.iter().map(|phase| phase.len()).sum::<usize>() > MAX_CELLS {
        return Ok(None);
    }
    let births = rule.birth();
    let (mut sets, neighbourhoods) = islands(orbit);
    let mut neighbourhoods = relabel(&neighbourhoods, |cell| sets.find(cell), births);
    // Where only two islands meet and one of them needs the other, there is nothing to search.
    loop {
        meter.charge_cells(neighbourhoods.len())?;
        let mut joined_any = false;
        for pair in neighbourhoods.iter().filter(|neighbourhood| counts(neighbourhood).count() == 2) {
            joined_any |= sets.join(pair[0], pair[pair.len() - 1]);
        }
        if !joined_any {
            break;
        }
        neighbourhoods = relabel(&neighbourhoods, |cell| sets.find(cell), births);
    }
    let (island_of, islands) = sets.labels();
    let neighbourhoods = relabel(&neighbourhoods, |cell| island_of[cell], births);
    let Some(part_of) = assign_parts(islands, &neighbourhoods, births, meter)? else { return Ok(None) };
    let mut parts = vec![Vec::new(); islands];
    for (&cell, island) in orbit.phases[0].iter().zip(island_of) {
        parts[part_of[island]].push(cell);
    }
    Ok(Some(parts.into_iter().filter(|part| !part.is_empty()).map(CellList::from_iter).collect()))
}

/// Numbers the cells of all phases in turn and joins those that touch. Also returns the neighbourhoods, as such numbers.
fn islands(orbit: &Orbit) -> (DisjointSets, Vec<Neighbourhood>) {
    let mut sets = DisjointSets::new(orbit.phases.iter().map(|phase| phase.len()).sum());
    let mut neighbourhoods = Vec::new();
    let mut first = 0;
    for (time, phase) in orbit.phases.iter().enumerate() {
        let child = |cell: Point| match orbit.phases.get(time + 1) {
            Some(next) => next.index_of(cell).map(|index| first + phase.len() + index),
            None => orbit.phases[0].index_of(cell - orbit.shift),
        };
        let around = |n: i64| phase.iter().map(move |&cell| cell + Point { x: n % 3 - 1, y: n / 3 - 1 }).zip(first..);
        let mut influences: Vec<(Point, usize)> = (0..9).flat_map(around).collect();
        influences.sort();
        for neighbours in influences.chunk_by(|a, b| a.0 == b.0) {
            let centre = neighbours[0].0;
            let members = neighbours.iter().map(|neighbour| neighbour.1);
            match child(centre).or_else(|| phase.index_of(centre).map(|index| first + index)) {
                Some(alive) => {
                    for member in members {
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
fn relabel(neighbourhoods: &[Neighbourhood], mut label: impl FnMut(usize) -> usize, births: u16) -> Vec<Neighbourhood> {
    let renamed = neighbourhoods.iter().map(|neighbourhood| {
        let mut neighbourhood: Neighbourhood = neighbourhood.iter().map(|&member| label(member)).collect();
        neighbourhood.sort_unstable();
        neighbourhood
    });
    let subset_sums =
        |neighbourhood: &Neighbourhood| counts(neighbourhood).fold(1u16, |sums, count| sums | sums << count);
    renamed
        .filter(|neighbourhood| subset_sums(neighbourhood) & births != 0)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

/// How many neighbours each island gives to a sorted neighbourhood.
fn counts(neighbourhood: &Neighbourhood) -> impl Iterator<Item = usize> {
    neighbourhood.chunk_by(|a, b| a == b).map(<[usize]>::len)
}

fn stays_dead(neighbourhood: &Neighbourhood, part_of: &[usize], births: u16) -> bool {
    let alike = |island: usize| neighbourhood.iter().filter(|&&other| part_of[other] == part_of[island]).count();
    neighbourhood.iter().all(|&island| births >> alike(island) & 1 == 0)
}

/// The part of each island, of two or more, so that every crowded cell stays dead.
fn assign_parts(
    islands: usize,
    neighbourhoods: &[Neighbourhood],
    births: u16,
    meter: &mut WorkMeter,
) -> Result<Option<Vec<usize>>, EffortSpent> {
    let apart: Vec<usize> = (0..islands).collect();
    if neighbourhoods.iter().all(|neighbourhood| stays_dead(neighbourhood, &apart, births)) {
        return Ok((islands > 1).then_some(apart));
    }
    let mut linked = DisjointSets::new(islands);
    for pair in neighbourhoods.iter().flat_map(|neighbourhood| neighbourhood.windows(2)) {
        linked.join(pair[0], pair[1]);
    }
    let (clusters, count) = linked.labels();
    if count > 1 || islands > MAX_ISLANDS {
        return Ok((count > 1).then_some(clusters));
    }
    let mut search = SplitSearch { islands, neighbourhoods, births, part_of: vec![0], tries: 0 };
    let found = (2..=MAX_PARTS.min(islands)).any(|most_parts| search.extend(most_parts, 1));
    meter.charge(search.tries * neighbourhoods.len() as u64)?;
    Ok(found.then_some(search.part_of))
}

struct SplitSearch<'a> {
    islands: usize,
    neighbourhoods: &'a [Neighbourhood],
    births: u16,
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
            let mut completed =
                self.neighbourhoods.iter().filter(|neighbourhood| neighbourhood.last() == Some(&island));
            if self.tries < MAX_TRIES
                && completed.all(|neighbourhood| stays_dead(neighbourhood, &self.part_of, self.births))
                && self.extend(most_parts, used.max(part + 1))
            {
                return true;
            }
            self.part_of.pop();
        }
        false
    }
}

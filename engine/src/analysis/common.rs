//! Which objects a rule's soups commonly leave, so that the others can be called rare.

use std::collections::{BTreeMap, BTreeSet};

use super::Effort;
use super::cells::{CellList, Point};
use super::effort::{EffortSpent, WorkMeter};
use super::lookahead::WorldLookahead;
use super::objects::{Object, Scanner, Space, count_by_apgcode};
use crate::{Edge, Rule, Shape, World, soup};

/// About a tenth of a second. Every [`Effort`] allows this much, so all give the same answer.
const WORK: u64 = 100_000_000;
/// Each soup fills a torus of this side.
const SIDE: u32 = 128;
/// Soups take these in turn, since some rules die out from a thin soup and others choke on a thick one.
const RATIOS: [f64; 3] = [0.1, 0.3, 0.5];
/// By then a soup in Life is mostly ash, and still has its gliders.
const GENERATIONS: u64 = 1_000;
/// The longest period that is recognised. Looking further ahead would leave time for fewer soups.
const HORIZON: u64 = 16;
/// An object is common if at least one in so many is of its sort. In Life this falls between the beacon and the eater.
const ONE_IN: u64 = 2_500;

/// The apgcodes of the objects that are not rare in this rule, found by running seeded soups.
/// A Generations rule has no apgcodes.
///
/// The answer depends on the rule alone, unless the effort is cancelled: it is then incomplete, and should not be kept.
pub fn common_objects(rule: Rule, effort: &Effort) -> BTreeSet<String> {
    if rule.states() > 2 {
        return BTreeSet::new();
    }
    let effort = effort.at_most(WORK);
    let meter = &mut WorkMeter::new(&effort);
    let mut scanner = Scanner::new(rule, Space::Torus(Point::from((SIDE, SIDE))));
    let mut objects: Vec<Object> = Vec::new();
    for (ratio, seed) in RATIOS.into_iter().cycle().zip(0..) {
        let Ok(world) = aged_soup(rule, ratio, seed, meter) else { break };
        let bitmap = world.read(world.shape().rect());
        let cells: CellList = bitmap.cells().collect();
        objects.extend(scanner.scan(&cells, &mut WorldLookahead::new(world, bitmap), HORIZON, meter).objects);
    }
    let mut counts: BTreeMap<String, u64> = count_by_apgcode(&objects);
    counts.retain(|_, count| *count * ONE_IN >= objects.len() as u64);
    counts.into_keys().collect()
}

fn aged_soup(rule: Rule, ratio: f64, seed: u64, meter: &mut WorkMeter) -> Result<World, EffortSpent> {
    let shape = Shape { width: SIDE, height: SIDE, edge: Edge::Torus, rule };
    meter.charge(GENERATIONS * shape.area() / 64)?;
    let mut world = World::new(shape).unwrap_or_else(|_| unreachable!("the side is a constant within the limit"));
    world.paste(&soup(SIDE, SIDE, ratio, seed), 0, 0);
    world.step(GENERATIONS);
    Ok(world)
}

//! Gives sparks back to the spaceships that shed them.
//!
//! A spark that fades far enough behind a spaceship touches nothing in the future, so it forms a group of its own. Yet
//! it is part of that phase, and the spaceship does not repeat without it.

use std::collections::{BTreeMap, HashMap};

use foldhash::fast::RandomState;

use super::Space;
use crate::analysis::cells::{CellList, Point};

/// Owners are looked for in square blocks of this side, up to so many blocks away.
const BLOCK: i64 = 4;
const REACH: i64 = 8;

/// Adds each of the `sparks` to the nearest of `groups`, and returns the groups that gained any. All hold indices.
pub(super) fn reunite(sparks: &[Vec<usize>], groups: &[Vec<usize>], cells: &CellList, space: Space) -> Vec<Vec<usize>> {
    if sparks.is_empty() {
        return Vec::new();
    }
    let block = |cell: Point| (cell.x.div_euclid(BLOCK), cell.y.div_euclid(BLOCK));
    let mut owners = HashMap::<_, _, RandomState>::default();
    for (owner, group) in groups.iter().enumerate() {
        owners.extend(group.iter().map(|&index| (block(cells[index]), owner)));
    }
    let mut offsets: Vec<Point> =
        (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| Point { x, y })).collect();
    offsets.sort_by_key(|offset| offset.x.pow(2) + offset.y.pow(2));
    let mut reunited = BTreeMap::new();
    for spark in sparks {
        let mut around = offsets.iter().map(|&offset| block(space.wrap(cells[spark[0]] + offset * BLOCK)));
        if let Some(&owner) = around.find_map(|block| owners.get(&block)) {
            reunited.entry(owner).or_insert_with(|| groups[owner].clone()).extend(spark);
        }
    }
    reunited.into_values().collect()
}

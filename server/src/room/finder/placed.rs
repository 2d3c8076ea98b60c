//! What has been put in a jar ready-made, and so is not a find.

use std::mem;

use lifejar_engine::{Bitmap, Edge, Rule, Shape, World};
use parking_lot::Mutex;

use crate::jar::{Cells, Change, Record};

/// So many different patterns, of up to this side, are kept until the next look.
const MOST_PATTERNS: usize = 32;
const LARGEST_SIDE: u32 = 128;

/// The empty cells round a pattern that is run by itself.
const MARGIN: u32 = 16;

#[derive(Default)]
pub struct Placed(Mutex<PlacedState>);

#[derive(Default)]
struct PlacedState {
    patterns: Vec<Cells>,
    last_unlisted: u64,
}

impl Placed {
    pub fn note(&self, record: &Record, is_running: bool) {
        let pattern = match record.change() {
            Some(Change::Stamp { cells, .. } | Change::Patch { cells, .. }) => Some(cells.clone()),
            // Nothing can be built cell by cell in a jar that runs.
            Some(Change::Toggle { .. } | Change::Set { alive: false, .. }) if is_running => return,
            Some(Change::Set { cells, .. }) if is_running => as_pattern(cells),
            Some(Change::Configure { shape, was, .. }) if *shape != was.0 => None,
            Some(Change::Toggle { .. } | Change::Set { .. } | Change::Load { .. } | Change::Restore { .. }) => None,
            _ => return,
        };
        let state = &mut *self.0.lock();
        match pattern.filter(|cells| cells.width.max(cells.height) <= LARGEST_SIDE) {
            Some(cells) if state.patterns.contains(&cells) => {}
            Some(cells) if state.patterns.len() < MOST_PATTERNS => state.patterns.push(cells),
            _ => state.last_unlisted = record.after().seq,
        }
    }

    pub fn take_patterns(&self) -> Vec<Cells> {
        mem::take(&mut self.0.lock().patterns)
    }

    /// The `seq` of the last command whose cells are not among the patterns. Whatever the jar holds at the first look
    /// after it may have been put there.
    pub fn last_unlisted(&self) -> u64 {
        self.0.lock().last_unlisted
    }
}

/// `None` if the cells are too many, or too far apart.
fn as_pattern(cells: &[(u32, u32)]) -> Option<Cells> {
    if cells.len() > LARGEST_SIDE.pow(2) as usize {
        return None;
    }
    let columns = cells.iter().map(|cell| cell.0);
    let rows = cells.iter().map(|cell| cell.1);
    let left = columns.clone().min()?;
    let top = rows.clone().min()?;
    let width = columns.max()? - left + 1;
    let height = rows.max()? - top + 1;
    let moved = cells.iter().map(|&(x, y)| (x - left, y - top));
    (width.max(height) <= LARGEST_SIDE).then(|| Cells::wild(&Bitmap::from_cells(width, height, moved)))
}

/// A torus with the pattern alone in it, where its spaceships meet no edge.
pub fn world_around(cells: &Cells, rule: Rule) -> Option<World> {
    let shape = Shape { width: cells.width + 2 * MARGIN, height: cells.height + 2 * MARGIN, edge: Edge::Torus, rule };
    let mut world = World::new(shape).ok()?;
    world.paste(&cells.unpack().ok()?, MARGIN.into(), MARGIN.into());
    Some(world)
}

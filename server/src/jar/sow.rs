//! Chooses what a stale jar is given, and where.

use lifejar_engine::analysis::Kind;
use lifejar_engine::{Bitmap, Rect, World, library, soup};
use lifejar_protocol::Refusal;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::{Cells, Change};
use crate::why::Why;

/// A pattern from the library is sown if it fits a square of this side, and lives at least this many generations.
const LARGEST_SIDE: u32 = 10;
const SHORTEST_LIFE: u64 = 1000;

/// In a rule for which the library has no such pattern, a soup of this side is sown.
const SOUP_SIDE: u32 = 6;

/// The empty cells that are wanted all round it, best first, and how many places are tried for each.
const MARGINS: [u32; 4] = [10, 5, 2, 1];
const TRIES: usize = 200;

/// A plane is sown within a square of this side about its origin, where people will see it.
const PLANE_FIELD: u32 = 256;

pub fn sow(world: &World, seed: u64) -> Result<Change, Refusal> {
    let shape = world.shape();
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let suits = |entry: &&library::Entry| {
        (entry.rule, entry.kind) == (shape.rule, Kind::Settles)
            && entry.lifespan >= Some(SHORTEST_LIFE)
            && entry.width.max(entry.height) <= LARGEST_SIDE.min(shape.width).min(shape.height)
    };
    let (cells, name) = match library::all().iter().filter(suits).choose(rng) {
        Some(entry) => (entry.cells(), Some(entry.name.clone())),
        None => (soup(SOUP_SIDE.min(shape.width), SOUP_SIDE.min(shape.height), 0.5, seed), None),
    };
    let place = MARGINS.into_iter().find_map(|margin| empty_ground(world, &cells, margin, rng));
    let (x, y) = place.ok_or(Why::NoEmptyGround)?;
    Ok(Change::Sow { cells: Cells::wild(&cells), x, y, name })
}

/// A place for the cells' top-left, with the margin inside the jar as far as the jar is large enough for that.
fn empty_ground(world: &World, cells: &Bitmap, margin: u32, rng: &mut impl Rng) -> Option<(u32, u32)> {
    let whole = world.shape().rect();
    let field = if world.shape().is_plane() { whole.centre(PLANE_FIELD, PLANE_FIELD) } else { whole };
    let width = (cells.width() + 2 * margin).min(field.width);
    let height = (cells.height() + 2 * margin).min(field.height);
    let draw = |_| {
        let x = field.x + rng.random_range(0..=field.width - width);
        Rect::new(x, field.y + rng.random_range(0..=field.height - height), width, height)
    };
    let ground = (0..TRIES).map(draw).find(|&ground| world.read(ground).is_empty())?;
    Some((ground.x + (width - cells.width()) / 2, ground.y + (height - cells.height()) / 2))
}

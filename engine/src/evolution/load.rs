//! Starts an evolution from a file.

use super::{Algorithm, Cells, Evolution, EvolutionError, Options};
use crate::format::{MACROCELL_CENTRE, Pattern, PatternFile};
use crate::hashlife::Tree;
use crate::{Plane, Rule};

/// A pattern that its file puts further out than this is run near 0, 0, and only its position in RLE says otherwise.
const FARTHEST_START: u64 = 1 << 61;

impl Evolution {
    /// Puts a file's cells where it says, or else with its origin at 0, 0. Any grid that it names is ignored.
    pub fn new(file: PatternFile, rule: Rule, options: Options) -> Result<Evolution, EvolutionError> {
        let algorithm = if rule.states() == 2 { options.algorithm } else { Algorithm::Tiles };
        if let Some(tree) = file.tree.as_ref().filter(|_| rule.states() == 2) {
            let tree = tree.fold(&rule, options.memory).or(Err(EvolutionError::OutOfMemory))?;
            drop(file);
            let mut evolution = Evolution::of(Cells::Tree(tree.into()), rule, options, MACROCELL_CENTRE);
            if algorithm == Algorithm::Tiles {
                evolution.switch_to_tiles()?;
            }
            return Ok(evolution);
        }
        let pattern = file.unfold()?;
        let (x, y) = pattern.position().unwrap_or_default();
        let is_near = x.unsigned_abs().max(y.unsigned_abs()) <= FARTHEST_START;
        let origin = if is_near { MACROCELL_CENTRE } else { (x, y) };
        let (x, y) = (x - origin.0, y - origin.1);
        let tiles = || plane_of(&pattern, x, y, options.empty_plane(rule)).map(|plane| Cells::Tiles(plane.into()));
        let tree = || {
            let tree = Tree::of_tiles(pattern.tiles(x, y), &rule, options.memory, options.memory);
            tree.ok().map(|tree| Cells::Tree(tree.into()))
        };
        let cells = match algorithm {
            Algorithm::Auto => tiles().or_else(tree),
            Algorithm::Tiles => tiles(),
            Algorithm::HashLife => tree(),
        };
        Ok(Evolution::of(cells.ok_or(EvolutionError::OutOfMemory)?, rule, options, origin))
    }

    /// Goes on from a plane, whose cells stay where they are.
    pub(crate) fn of_plane(mut plane: Plane, options: Options) -> Evolution {
        plane.set_memory_limit(options.memory);
        let rule = plane.rule();
        Evolution::of(Cells::Tiles(plane.into()), rule, options, (0, 0))
    }
}

/// `None` if they outgrow it.
fn plane_of(pattern: &Pattern, left: i64, top: i64, mut plane: Plane) -> Option<Plane> {
    for (place, tile) in pattern.tiles(left, top) {
        plane.add_tile(place, &tile);
        (!plane.is_outgrown()).then_some(())?;
    }
    for (x, y, piece) in pattern.dying_pieces() {
        plane.paste_dying(&piece, left + x as i64, top + y as i64);
        (!plane.is_outgrown()).then_some(())?;
    }
    Some(plane)
}

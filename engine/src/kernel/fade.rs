//! Steps the dying cells of one tile, in a Generations rule.
//!
//! A dying cell's age is its state less one, and each binary digit of the ages is a plane of its own.

use super::tile::VECTORS;
use super::{Changes, Lanes, Seam, Sides, Tile};

/// All that a tile's next generation follows from, once the rule's table has been applied to it.
pub(crate) struct Fade<'a> {
    /// The age after which a cell is dead.
    pub(crate) oldest: u16,
    pub(crate) seam: Seam,
    /// Its live cells now.
    pub(crate) alive: &'a Tile,
    /// The digits of its ages now, from the lowest.
    pub(crate) ages: &'a [Tile],
    /// The cells that live next, unless they are dying.
    pub(crate) candidates: &'a Tile,
}

impl Fade<'_> {
    /// Overwrites the targets with the next live cells and ages, and returns where they changed.
    #[inline(always)]
    pub(crate) fn advance<L: Lanes>(&self, target: &mut Tile, target_ages: &mut [Tile]) -> Sides {
        let mut changes = [L::splat(0); VECTORS];
        let mut age_changes = L::splat(0);
        for (vector, change) in changes[..L::VECTORS].iter_mut().enumerate() {
            let mut dying = L::splat(0);
            let mut younger = L::splat(0);
            for (digit, plane) in self.ages.iter().enumerate() {
                let cells = plane.vector::<L>(vector);
                dying = dying | cells;
                younger = younger | cells ^ L::splat(u64::from(self.oldest >> digit & 1).wrapping_neg());
            }
            let next = self.candidates.vector::<L>(vector).without(dying);
            *change = next.write(target, vector);

            // A cell that has just died goes from age 0 to 1, as the dying ones go on to their next.
            let mut carry = dying | self.alive.vector::<L>(vector).without(next);
            for (plane, target) in self.ages.iter().zip(&mut *target_ages) {
                let cells = plane.vector::<L>(vector);
                age_changes = age_changes | ((cells ^ carry) & younger).write(target, vector);
                carry = carry & cells;
            }
        }
        let mut changed = Changes::of(changes).sides::<L>();
        // As in two states, the few tiles on a seam wake all their neighbours.
        if !self.seam.is_none() && changed != Sides::NONE {
            return Sides::ALL;
        }
        // No other tile can see a dying cell.
        if !age_changes.is_empty() {
            changed.set(Sides::ITSELF, true);
        }
        changed
    }
}

//! Rules as logic gates. Each bit of a vector is another cell, so a number is spread over one vector per binary digit.

use super::Lanes;
use crate::Rule;

/// A number from 0 to 3 for each cell.
#[derive(Clone, Copy)]
pub(crate) struct Count<L> {
    pub(super) ones: L,
    pub(super) twos: L,
}

impl<L: Lanes> Count<L> {
    #[inline(always)]
    pub(super) fn of_two(a: L, b: L) -> Self {
        Count { ones: a ^ b, twos: a & b }
    }

    /// Adds one more cell to a count of at most 2.
    #[inline(always)]
    pub(super) fn plus(self, cell: L) -> Self {
        Count { ones: self.ones ^ cell, twos: self.twos | self.ones & cell }
    }

    /// The total of three counts, as four binary digits from the lowest.
    #[inline(always)]
    pub(super) fn sum(above: Self, beside: Self, below: Self) -> [L; 4] {
        let Count { ones, twos: carry } = Count::of_two(above.ones, below.ones).plus(beside.ones);
        let high = Count::of_two(above.twos, below.twos).plus(beside.twos);
        let Count { ones: twos, twos: carry } = Count::of_two(high.ones, carry);
        let Count { ones: fours, twos: eights } = Count::of_two(high.twos, carry);
        [ones, twos, fours, eights]
    }

    /// How many of the eight are set, as four binary digits from the lowest.
    #[inline(always)]
    pub(super) fn of_eight(&[a, b, c, d, e, f, g, h]: &[L; 8]) -> [L; 4] {
        Count::sum(Count::of_two(a, b).plus(c), Count::of_two(d, e), Count::of_two(f, g).plus(h))
    }
}

/// A rule that only counts, ready to be applied to vectors of cells.
pub(crate) trait Circuit {
    /// The next state of cells, given how many are alive of the three above, the two beside and the three below.
    fn next<L: Lanes>(&self, alive: L, above: Count<L>, beside: Count<L>, below: Count<L>) -> L;
}

/// `B3/S23`, in 14 gates.
pub(crate) struct Life;

impl Circuit for Life {
    #[inline(always)]
    fn next<L: Lanes>(&self, alive: L, above: Count<L>, beside: Count<L>, below: Count<L>) -> L {
        let low = Count::of_two(above.ones, below.ones).plus(beside.ones);
        // Two or three neighbours means that exactly one of the four twos is set: an odd number, and all in one pair.
        let odd = (above.twos ^ below.twos) ^ (beside.twos ^ low.twos);
        let one_pair = (above.twos | below.twos) ^ (beside.twos | low.twos);
        odd & one_pair & (low.ones | alive)
    }
}

/// One of the four functions of a cell's state. Bit 0 is its value for a dead cell, and bit 1 for a live one.
#[derive(Clone, Copy, Debug)]
enum Coefficient {
    Never,
    IfDead,
    IfAlive,
    Always,
}

/// Any rule that counts all eight neighbours, as a polynomial over GF(2) in the four binary digits of the neighbour count.
///
/// The bits of a term's index say which digits it multiplies. Its coefficient is looked up, so every rule runs the
/// same gates, without a branch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LifeLike([Coefficient; 9]);

impl LifeLike {
    pub(crate) fn new(rule: &Rule) -> LifeLike {
        use Coefficient::*;
        let outcome = |count: usize| rule.birth() >> count & 1 | (rule.survival() >> count & 1) << 1;
        // The Möbius transform: a coefficient is the parity of the outcomes of the counts whose digits its term has.
        let parity = |term: usize| (0..=term).filter(|count| count & !term == 0).fold(0, |sum, n| sum ^ outcome(n));
        LifeLike(std::array::from_fn(|term| [Never, IfDead, IfAlive, Always][usize::from(parity(term))]))
    }
}

impl Circuit for LifeLike {
    #[inline(always)]
    fn next<L: Lanes>(&self, alive: L, above: Count<L>, beside: Count<L>, below: Count<L>) -> L {
        let values = [L::splat(0), alive ^ L::splat(u64::MAX), alive, L::splat(u64::MAX)];
        let term = |index: usize| values[self.0[index] as usize];

        let [ones, twos, fours, eights] = Count::sum(above, beside, below);
        let without_fours = term(0) ^ ones & term(1) ^ twos & (term(2) ^ ones & term(3));
        let with_fours = term(4) ^ ones & term(5) ^ twos & (term(6) ^ ones & term(7));
        without_fours ^ fours & with_fours ^ eights & term(8)
    }
}

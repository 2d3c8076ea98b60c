//! Rules as logic gates. Each bit of a vector is another cell, so a number is spread over one vector per binary digit.

use super::Logic;
use crate::Rule;

/// The tables of the gates that add three bits.
pub(super) const PARITY: i32 = 0b1001_0110;
pub(super) const MAJORITY: i32 = 0b1110_1000;

/// A number from 0 to 3 for each cell.
#[derive(Clone, Copy)]
pub(crate) struct Count<L> {
    pub(super) ones: L,
    pub(super) twos: L,
}

impl<L: Logic> Count<L> {
    #[inline(always)]
    pub(super) fn of_two(a: L, b: L) -> Self {
        Count { ones: a ^ b, twos: a & b }
    }

    #[inline(always)]
    pub(super) fn of_three(a: L, b: L, c: L) -> Self {
        if L::TERNARY {
            Count { ones: L::gate::<PARITY>(a, b, c), twos: L::gate::<MAJORITY>(a, b, c) }
        } else {
            Count { ones: a ^ b ^ c, twos: a & b | (a ^ b) & c }
        }
    }

    /// The total of three counts, as four binary digits from the lowest.
    #[inline(always)]
    pub(super) fn sum(above: Self, beside: Self, below: Self) -> [L; 4] {
        let Count { ones, twos: carry } = Count::of_three(above.ones, below.ones, beside.ones);
        let high = Count::of_three(above.twos, below.twos, beside.twos);
        let Count { ones: twos, twos: carry } = Count::of_two(high.ones, carry);
        let Count { ones: fours, twos: eights } = Count::of_two(high.twos, carry);
        [ones, twos, fours, eights]
    }

    /// How many of the eight are set, as four binary digits from the lowest.
    #[inline(always)]
    pub(super) fn of_eight(&[a, b, c, d, e, f, g, h]: &[L; 8]) -> [L; 4] {
        Count::sum(Count::of_three(a, b, c), Count::of_two(d, e), Count::of_three(f, g, h))
    }
}

/// Rows of cells, counted along each row.
#[derive(Clone, Copy)]
pub(crate) struct Rows<L> {
    alive: L,
    /// The cells to the west and east.
    beside: Count<L>,
    /// Those two and the cell itself.
    pub(super) across: Count<L>,
}

impl<L: Logic> Rows<L> {
    #[inline(always)]
    pub(super) fn count([west, alive, east]: [L; 3]) -> Self {
        Rows { alive, beside: Count::of_two(west, east), across: Count::of_three(west, east, alive) }
    }
}

/// A rule that only counts, ready to be applied to vectors of cells.
pub(crate) trait Circuit {
    /// The next state of rows of cells, given how many are alive of the three above each and the three below.
    fn next<L: Logic>(&self, above: Count<L>, rows: Rows<L>, below: Count<L>) -> L;
}

/// `B3/S23`, in 14 gates of two inputs or 7 of three.
pub(crate) struct Life;

impl Circuit for Life {
    #[inline(always)]
    fn next<L: Logic>(&self, above: Count<L>, Rows { alive, beside, across }: Rows<L>, below: Count<L>) -> L {
        if L::TERNARY {
            // With the cell itself counted, it lives if the total is three, or four and it is alive.
            let low = Count::of_three(above.ones, below.ones, across.ones);
            let high = Count::of_three(above.twos, below.twos, across.twos);
            // These two tables come from a search among circuits of three gates.
            let exactly_one = L::gate::<0b0001_0110>(low.ones, low.twos, high.twos);
            let neither_three_nor_four = L::gate::<0b1101_0110>(high.ones, high.twos, exactly_one);
            return (low.ones | alive).without(neither_three_nor_four);
        }
        let low = Count::of_three(above.ones, below.ones, beside.ones);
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
    fn next<L: Logic>(&self, above: Count<L>, Rows { alive, beside, .. }: Rows<L>, below: Count<L>) -> L {
        let values = [L::splat(0), alive ^ L::splat(u64::MAX), alive, L::splat(u64::MAX)];
        let term = |index: usize| values[self.0[index] as usize];

        let [ones, twos, fours, eights] = Count::sum(above, beside, below);
        let without_fours = term(0) ^ ones & term(1) ^ twos & (term(2) ^ ones & term(3));
        let with_fours = term(4) ^ ones & term(5) ^ twos & (term(6) ^ ones & term(7));
        without_fours ^ fours & with_fours ^ eights & term(8)
    }
}

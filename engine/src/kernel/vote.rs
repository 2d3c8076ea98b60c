//! The colour of a newborn as logic gates: the commonest around it, or wild if there is none or a tie.
//!
//! Only neighbours that have a colour vote. Nothing here depends on the rule.

use super::Lanes;
use super::circuit::Count;
use super::shifted::Shifted;
use crate::Colour;
use crate::colour::{COLOURED, PLANES};

/// The planes of the colours that the `born` cells of a vector take. Its other cells are wild.
#[inline(always)]
pub(super) fn winner<L: Lanes>(planes: &[Shifted<L>; PLANES], vector: usize, born: L) -> [L; PLANES] {
    let [ones, twos, fours, eights] = Count::of_eight(&planes[COLOURED].around(vector));
    let more_than_three = (fours | eights) & born;
    let mut winner =
        if more_than_three.is_empty() { among_three(planes, vector, ones, twos) } else { among_any(planes, vector) };
    let decided = winner[COLOURED] & born;
    for plane in &mut winner {
        *plane = *plane & decided;
    }
    winner
}

/// The vote of up to three, which is all that Life needs: picks them out and compares them, whatever their colours.
///
/// `ones` and `twos` are the digits of their number. A lone voter is first, middle and last at once.
#[inline(always)]
fn among_three<L: Lanes>(planes: &[Shifted<L>; PLANES], vector: usize, ones: L, twos: L) -> [L; PLANES] {
    let voters = planes[COLOURED].around(vector);
    let mut winner = [L::splat(0); PLANES];
    let mut first_is_not_last = L::splat(0);
    let mut first_is_not_middle = L::splat(0);
    let mut middle_is_not_last = L::splat(0);
    for plane in 0..COLOURED {
        let digits = planes[plane].around(vector);
        let mut first = digits[7];
        let mut last = digits[0];
        let mut parity = digits[0];
        for n in 1..8 {
            first = digits[7 - n] | first.without(voters[7 - n]);
            last = digits[n] | last.without(voters[n]);
            parity = parity ^ digits[n];
        }
        // The parity is that of all three, so without one of them it tells whether the other two differ.
        first_is_not_last = first_is_not_last | first ^ last;
        first_is_not_middle = first_is_not_middle | parity ^ last;
        middle_is_not_last = middle_is_not_last | parity ^ first;
        // The first loses a digit only where it differs from both the others.
        winner[plane] = first ^ (first ^ last) & (parity ^ last);
    }
    // Two voters have no middle one.
    let middle_agrees = ones.without(first_is_not_middle & middle_is_not_last);
    winner[COLOURED] = middle_agrees | twos.without(first_is_not_last);
    winner
}

/// The vote of any number: counts each colour in turn, and keeps the best.
#[inline(always)]
fn among_any<L: Lanes>(planes: &[Shifted<L>; PLANES], vector: usize) -> [L; PLANES] {
    let mut winner = [L::splat(0); PLANES];
    let mut most = [L::splat(0); 4];
    for colour in Colour::playable() {
        let mut voters = planes[COLOURED].around(vector);
        for (plane, digits) in planes[..COLOURED].iter().enumerate() {
            let digits = digits.around(vector);
            for n in 0..8 {
                voters[n] = voters[n].without(digits[n] ^ L::splat(colour.plane_mask(plane)));
            }
        }
        let votes = Count::of_eight(&voters);
        let mut more = L::splat(0);
        let mut as_many = L::splat(u64::MAX);
        for digit in (0..4).rev() {
            more = more | as_many & votes[digit].without(most[digit]);
            as_many = as_many.without(votes[digit] ^ most[digit]);
        }
        for digit in 0..4 {
            most[digit] = most[digit].without(more) | votes[digit] & more;
        }
        for (plane, winner) in winner.iter_mut().enumerate() {
            *winner = winner.without(more | as_many) | L::splat(colour.plane_mask(plane)) & more;
        }
    }
    winner
}

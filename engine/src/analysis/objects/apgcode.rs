//! Apgcodes: the names that apgsearch and Catagolue give to objects, the same in every phase, and in every
//! orientation that the rule cannot tell from it.

use std::collections::BTreeMap;

use crate::Rule;
use crate::analysis::Kind;
use crate::analysis::cells::CellList;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP_HEIGHT: i64 = 5;
/// `yz` stands for this many empty columns.
const LONGEST_GAP: i64 = 39;
/// Larger objects get a code that says only what kind they are.
const MAX_DIAMETER: u64 = 2_048;
const MAX_POPULATION: usize = 10_000;

/// The code of the object with these phases, of which there is at least one.
pub(super) fn encode(kind: Kind, phases: &[CellList], rule: Rule) -> String {
    let symmetries = rule.symmetries();
    let period = phases.len() as u64;
    let population = phases[0].len();
    let small = phases.iter().filter(|phase| phase.len() <= MAX_POPULATION && phase.diameter() <= MAX_DIAMETER);
    let spellings = small.flat_map(|phase| phase.orientations(&symmetries)).map(|cells| wechsler(&cells));
    match spellings.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))) {
        Some(shortest) => format!("x{}_{shortest}", prefix(kind, period, population)),
        None => oversized(kind, period, population),
    }
}

/// The code of an object that is too large to spell out.
pub(in crate::analysis) fn oversized(kind: Kind, period: u64, population: usize) -> String {
    format!("ov_{}", prefix(kind, period, population))
}

fn prefix(kind: Kind, period: u64, population: usize) -> String {
    match kind {
        Kind::StillLife => format!("s{population}"),
        Kind::Oscillator => format!("p{period}"),
        _ => format!("q{period}"),
    }
}

/// Extended Wechsler format: strips five cells high, a digit for each column, with runs of zeros shortened.
fn wechsler(cells: &CellList) -> String {
    let mut columns = BTreeMap::<(i64, i64), usize>::new();
    for cell in cells.iter() {
        *columns.entry((cell.y / STRIP_HEIGHT, cell.x)).or_default() |= 1 << (cell.y % STRIP_HEIGHT);
    }
    let mut text = String::new();
    let mut last_strip = 0;
    let mut next_x = 0;
    for ((strip, x), bits) in columns {
        text.extend((last_strip..strip).map(|_| 'z'));
        let mut gap = if strip == last_strip { x - next_x } else { x };
        while gap > 0 {
            let part = gap.min(LONGEST_GAP);
            match part {
                1 => text.push('0'),
                2 => text.push('w'),
                3 => text.push('x'),
                _ => text.extend(['y', DIGITS[part as usize - 4].into()]),
            }
            gap -= part;
        }
        text.push(DIGITS[bits].into());
        (last_strip, next_x) = (strip, x + 1);
    }
    text
}

//! `MAP` and a rule's whole table in base64: the spelling that any rule has.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use super::table::{Block, CENTRE, Table, blocks};
use super::{Neighbourhood, Rule, RuleError};

const BASE64: GeneralPurpose = GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// Reads what follows `MAP`. Only its length tells the neighbourhood, and whether a `/` starts the number of states.
pub(super) fn parse(text: &str) -> Result<Rule, RuleError> {
    let read_as = |neighbourhood| {
        let (digits, rest) = text.split_at_checked(entries(neighbourhood).count().div_ceil(6))?;
        let states = match rest.strip_prefix("==").unwrap_or(rest) {
            "" => 2,
            rest => rest.strip_prefix('/')?.parse().ok()?,
        };
        Some((from_bytes(&BASE64.decode(digits).ok()?, neighbourhood), states))
    };
    let all = [Neighbourhood::Moore, Neighbourhood::Hexagonal, Neighbourhood::VonNeumann];
    let (table, states) = all.into_iter().find_map(read_as).ok_or(RuleError::Map)?;
    Rule::of_table(table, states)
}

/// What follows `MAP`, without the number of states.
pub(super) fn spell(table: &Table, neighbourhood: Neighbourhood) -> String {
    BASE64.encode(to_bytes(table, neighbourhood))
}

/// The blocks that have an entry, in order: those with no live cell outside the neighbourhood.
fn entries(neighbourhood: Neighbourhood) -> impl Iterator<Item = Block> {
    blocks().filter(move |block| block & !(neighbourhood.cells() | CENTRE) == 0)
}

/// A bit for each entry, from the highest of the first byte.
pub(super) fn to_bytes(table: &Table, neighbourhood: Neighbourhood) -> Vec<u8> {
    let bits: Vec<u8> = entries(neighbourhood).map(|block| table.contains(block).into()).collect();
    bits.chunks(8).map(|bits| bits.iter().fold(0, |byte, bit| byte << 1 | bit)).collect()
}

pub(super) fn from_bytes(bytes: &[u8], neighbourhood: Neighbourhood) -> Table {
    let bits = bytes.iter().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1 == 1));
    let listed = entries(neighbourhood).zip(bits).filter(|&(_, lives)| lives).map(|(block, _)| block);
    let listed = listed.fold(Table::EMPTY, Table::with);
    Table::from_fn(|block| listed.contains(block & (neighbourhood.cells() | CENTRE)))
}

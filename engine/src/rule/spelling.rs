//! The ways in which people write rules, and the families of rules that are refused by name.

use super::letters::{self, LETTERS};
use super::table::{Block, CENTRE, Table};
use super::{Neighbourhood, Rule, RuleError, map, names};

/// No rule that is known here needs more bytes.
const LONGEST: usize = 200;

pub(super) fn parse(text: &str) -> Result<Rule, RuleError> {
    if text.trim().len() > LONGEST {
        return Err(RuleError::Malformed);
    }
    let text = text.trim();
    if let Some((rule, _)) = text.split_once(':') {
        return parse(rule).and(Err(RuleError::GridSuffix));
    }
    // `Life (B3/S23)` says the same thing twice.
    if let Some((outside, inside)) = text.strip_suffix(')').and_then(|text| text.split_once('(')) {
        return match (parse(outside), parse(inside)) {
            (Err(RuleError::Malformed), other) | (other, Err(RuleError::Malformed)) => other,
            (Ok(one), Ok(other)) if one != other => Err(RuleError::Malformed),
            (one, other) => one.and(other),
        };
    }
    // Only here does case matter.
    if let Some((_, table)) = text.split_at_checked(3).filter(|(start, _)| start.eq_ignore_ascii_case("map")) {
        return map::parse(table);
    }
    let text = text.to_ascii_lowercase();
    let name: String = text.chars().filter(char::is_ascii_alphanumeric).collect();
    if let Some(notation) = names::notation_of(&name) {
        return parse_notation(notation);
    }
    let numbered =
        |letter| text.strip_prefix(letter).is_some_and(|rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()));
    if names::is_multistate(&name) {
        Err(RuleError::Multistate)
    } else if numbered('r') || text.matches(',').count() == 4 && name.bytes().all(|byte| byte.is_ascii_digit()) {
        Err(RuleError::Neighbourhood("Larger than Life"))
    } else if numbered('w') {
        Err(RuleError::Neighbourhood("one-dimensional (Wolfram)"))
    } else if numbered('m') {
        Err(RuleError::Neighbourhood("Margolus"))
    } else {
        parse_notation(&text)
    }
}

/// One part of a rule's notation: `b36`, `s2-i34q`, `c3` or a bare `23`.
#[derive(Clone, Copy)]
struct Part<'a> {
    letter: Option<char>,
    counts: &'a str,
}

fn parse_notation(text: &str) -> Result<Rule, RuleError> {
    let (text, neighbourhood) = split_neighbourhood(text)?;
    let parts = split(text);
    let is_count = |c: char| c.is_ascii_digit() || c == '-' || LETTERS.contains(c);
    let is_counts = |text: &str| text.chars().all(is_count) && !text.starts_with(|c: char| !c.is_ascii_digit());
    if !parts.iter().all(|part| is_counts(part.counts)) || matches!(text, "/" | "_" | "\\" | "b" | "s") {
        return Err(RuleError::Malformed);
    }
    let (first, second, states) = match parts[..] {
        [only @ Part { letter: Some('b' | 's'), .. }] => (only, Part { letter: None, counts: "" }, "2"),
        [first, second] => (first, second, "2"),
        [states @ Part { letter: Some('g'), .. }, first, second]
        | [first, second, states @ Part { letter: None | Some('c' | 'g'), .. }] => (first, second, states.counts),
        _ => return Err(RuleError::Malformed),
    };
    let (birth, survival) = match (first.letter, second.letter) {
        (Some('b'), Some('s') | None) | (None, Some('s')) => (first.counts, second.counts),
        (Some('s') | None, Some('b') | None) => (second.counts, first.counts),
        _ => return Err(RuleError::Malformed),
    };
    let table = blocks_of(birth, 0, neighbourhood)? | blocks_of(survival, CENTRE, neighbourhood)?;
    Rule::of_table(table, states.parse().map_err(|_| RuleError::Malformed)?)
}

/// Takes off the letter that ends a rule such as `B2/S34H`.
fn split_neighbourhood(text: &str) -> Result<(&str, Neighbourhood), RuleError> {
    let is_notation = text.contains('/') || text.starts_with(['b', 'g']) && text.contains(|c: char| c.is_ascii_digit());
    let ends_in = |suffix: &str| text.strip_suffix(suffix).filter(|_| is_notation);
    if ["l", "le", "lv", "li", "lo"].into_iter().any(|suffix| ends_in(suffix).is_some()) {
        return Err(RuleError::Neighbourhood("triangular"));
    }
    match (ends_in("h"), ends_in("v")) {
        (Some(rest), _) if rest.contains(['o', 'm', 'p']) => Err(RuleError::Neighbourhood("isotropic hexagonal")),
        (Some(rest), _) => Ok((rest, Neighbourhood::Hexagonal)),
        (_, Some(rest)) => Ok((rest, Neighbourhood::VonNeumann)),
        _ => Ok((text, Neighbourhood::Moore)),
    }
}

/// Splits at slashes, and before the letters that start a part wherever they stand.
fn split(text: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    for mut rest in text.split(['/', '\\', '_']).map(str::trim) {
        loop {
            let letter = rest.chars().next().filter(|c| "bscg".contains(*c));
            let counts = &rest[usize::from(letter.is_some())..];
            let (counts, next) = counts.split_at(counts.find(['b', 's', 'g']).unwrap_or(counts.len()));
            let joiners: &[char] = if next.is_empty() { &[] } else { &[' ', '-', ',', ';'] };
            parts.push(Part { letter, counts: counts.trim_end_matches(joiners).trim_start() });
            rest = next;
            if rest.is_empty() {
                break;
            }
        }
    }
    parts
}

/// The blocks with this middle cell that counts such as `2-i34q` stand for.
fn blocks_of(mut counts: &str, centre: Block, neighbourhood: Neighbourhood) -> Result<Table, RuleError> {
    let cells = neighbourhood.cells();
    let mut blocks = Table::EMPTY;
    while let Some(count) = counts.chars().next().and_then(|digit| digit.to_digit(10)) {
        let rest = &counts[1..];
        let (letters, next) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        if count > cells.count_ones() {
            return Err(RuleError::NeighbourCount);
        }
        let all = Table::from_fn(|block| block & CENTRE == centre && (block & cells).count_ones() == count);
        let named = |letters| arranged(count, letters, centre, neighbourhood);
        let chosen = match letters.strip_prefix('-') {
            Some(left_out) => all & !named(left_out)?,
            None if letters.is_empty() => all,
            None => named(letters)?,
        };
        (blocks, counts) = (blocks | chosen, next);
    }
    Ok(blocks)
}

/// The blocks with this middle cell that some letters of a count stand for, each every way round.
fn arranged(count: u32, letters: &str, centre: Block, neighbourhood: Neighbourhood) -> Result<Table, RuleError> {
    letters.chars().try_fold(Table::EMPTY, |blocks, letter| {
        let known = letters::arrangements(count).find(|&(known, _)| known == letter);
        match known.filter(|_| neighbourhood == Neighbourhood::Moore) {
            Some((_, block)) => {
                Ok(neighbourhood.symmetries().map(|way| way.apply_to_block(block | centre)).fold(blocks, Table::with))
            }
            None if letter == '-' => Err(RuleError::Malformed),
            None => Err(RuleError::Letter { count, letter }),
        }
    })
}

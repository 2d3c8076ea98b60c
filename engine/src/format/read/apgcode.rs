//! Catagolue's apgcodes, such as `xq4_153`: a kind and a number, then the cells in strips five rows high.

use super::lines::{Line, Lines, after_word, find_word, split_while};
use super::metadata::Metadata;
use crate::bitmap::set_bits;
use crate::format::canvas::from_coordinates;
use crate::format::limits::parse_size;
use crate::format::{Limits, Pattern, ReadError, cause};

const WITH_CELLS: [&str; 3] = ["xs", "xp", "xq"];

/// Linear growth, oversized objects, and Catagolue's other classes: these codes only name a behaviour.
const WITHOUT_CELLS: [&str; 6] = ["yl", "ov", "zz", "methuselah", "messless", "megasized"];

pub(super) fn is_code(line: &str) -> bool {
    let (code, _) = split_link(line);
    let has_prefix = |prefix: &&str| {
        after_word(code, prefix).is_some_and(|rest| split_while(rest, |c| c.is_ascii_digit()).1.starts_with('_'))
    };
    WITH_CELLS.iter().chain(&WITHOUT_CELLS).any(has_prefix) || code == "PATHOLOGICAL"
}

pub(super) fn read(text: Lines, metadata: &mut Metadata, limits: &Limits) -> Result<Pattern, ReadError> {
    let mut lines = text.content();
    let Some(line) = lines.next() else { return Ok(Pattern::default()) };
    if let Some(extra) = lines.next() {
        return Err(extra.error(cause::APGCODE_MORE_TEXT));
    }
    let (code, rule) = split_link(line.text);
    if !rule.is_empty() {
        metadata.set_rule(Line { text: rule, ..line });
    }
    decode(code, limits).map_err(|error| error.on_line(line.number))
}

/// The code and the rule in `xq4_153/b3s23`, alone or at the end of the address of an object's page.
fn split_link(line: &str) -> (&str, &str) {
    let object = Some(line).filter(|line| !line.contains(' ')).and_then(|line| find_word(line, "/object/"));
    let mut parts = line[object.map_or(0, |at| at + "/object/".len())..].splitn(2, '/');
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default().trim_end_matches('/'))
}

fn decode(code: &str, limits: &Limits) -> Result<Pattern, ReadError> {
    let (prefix, strips) = code.split_once('_').unwrap_or((code, ""));
    if !WITH_CELLS.iter().any(|kind| after_word(prefix, kind).is_some()) {
        return Err(ReadError::new(cause::APGCODE_WITHOUT_CELLS).quoting(code));
    }
    if strips.is_empty() {
        return Err(ReadError::new(cause::APGCODE_TRUNCATED).quoting("_"));
    }
    let pattern = from_coordinates(limits, |add| visit_cells(strips, add))?;
    // A still life's code states its population, which shows up a code that was not copied whole.
    match after_word(prefix, "xs").and_then(parse_size) {
        Some(stated) if stated != pattern.population() => {
            Err(ReadError::new(cause::APGCODE_POPULATION).with("stated", stated).with("count", pattern.population()))
        }
        _ => Ok(Pattern { position: None, ..pattern }),
    }
}

fn visit_cells(strips: &str, add: &mut dyn FnMut(i64, i64) -> Result<(), ReadError>) -> Result<(), ReadError> {
    let (mut x, mut y) = (0, 0);
    let mut chars = strips.chars().map(|c| c.to_ascii_lowercase());
    while let Some(c) = chars.next() {
        match (c, c.to_digit(32)) {
            (_, Some(column)) => {
                set_bits(column.into()).try_for_each(|row| add(x, y + i64::from(row)))?;
                x += 1;
            }
            ('w', _) => x += 2,
            ('x', _) => x += 3,
            ('y', _) => {
                let more = chars.next().and_then(|c| c.to_digit(36));
                x += 4 + i64::from(more.ok_or_else(|| ReadError::new(cause::APGCODE_TRUNCATED).quoting("y"))?);
            }
            ('z', _) => (x, y) = (0, y + 5),
            ('_', _) => return Err(ReadError::new(cause::APGCODE_LAYERS)),
            _ => return Err(ReadError::new(cause::APGCODE_CHARACTER).quoting(&c.to_string())),
        }
    }
    Ok(())
}

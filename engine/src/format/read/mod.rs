//! The reader. A file is unpacked, decoded and taken out of its fence; then its content picks one format's parser.

mod apgcode;
mod dblife;
mod detect;
mod fence;
mod life105;
mod life106;
mod lines;
mod macrocell;
mod matrix;
mod mcell;
mod metadata;
mod plaintext;
mod rle;
mod rle_header;
mod runs;
mod script;
mod spread;
mod spreadsheet;
mod states;
mod text;
mod unpack;

use encoding_rs::UTF_8;

use super::{Limits, Pattern, PatternFile, ReadError, Warning, warning};
use detect::Syntax;
use lines::Lines;
pub(super) use macrocell::{QuadTree, TreeLimits};
use metadata::Metadata;
pub(super) use spread::check as check_spread;
use states::States;

/// Reads RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell, dblife, an apgcode, a JSON matrix or a spreadsheet's grid
/// of 0 and 1, gzipped or not, as people save and paste them.
pub fn read(bytes: &[u8], limits: &Limits) -> Result<Pattern, ReadError> {
    read_file(bytes, limits, TreeLimits::TO_UNFOLD)?.unfold()
}

pub(super) fn read_file(bytes: &[u8], limits: &Limits, tree_limits: TreeLimits) -> Result<PatternFile, ReadError> {
    let bytes = unpack::unpack(bytes, limits)?;
    // A byte-order mark overrides UTF-8, and whatever is not valid becomes U+FFFD.
    let (decoded, _, _) = UTF_8.decode(&bytes);
    let text = text::clean(&decoded);
    let file =
        parse(&fence::unquote(&text), limits, tree_limits).map_err(|error| text::blame_binary_data(&text, error))?;
    check_spread(&file.pattern)?;
    Ok(file)
}

fn parse(text: &str, limits: &Limits, tree_limits: TreeLimits) -> Result<PatternFile, ReadError> {
    let mut metadata = Metadata::default();
    let whole = fence::unfence(Lines::new(text), &mut metadata)?;
    let (syntax, text) = detect::detect(whole, &mut metadata)?;
    let mut tree = None;
    let pattern = match syntax {
        Syntax::Empty => Ok(Pattern::default()),
        Syntax::Rle => read_first_rle(text, &mut metadata, limits),
        Syntax::Plaintext => plaintext::read(text, &mut metadata, limits),
        Syntax::Life105 => life105::read(text, &mut metadata, limits),
        Syntax::Life106 => life106::read(text, &mut metadata, limits),
        Syntax::Macrocell => macrocell::read(text, metadata.states, limits, tree_limits, &mut tree),
        Syntax::MCell => mcell::read(text, &mut metadata, limits),
        Syntax::Dblife => dblife::read(text, &mut metadata, limits),
        Syntax::Apgcode => apgcode::read(text, &mut metadata, limits),
        Syntax::Matrix => matrix::read(text, limits),
        Syntax::Spreadsheet => spreadsheet::read(text, &mut metadata, limits),
    };
    // A rule that is not supported explains odd cells better than the cells do.
    let universe = metadata.universe.take().transpose()?;
    if let (States::Marked { family, .. }, Some(universe)) = (metadata.states, universe) {
        let warning = Warning::new(warning::MARKS_DROPPED).with("family", family);
        metadata.warn(warning.with("rule", universe.rule.to_string()));
    }
    if syntax != Syntax::Matrix {
        script::check(whole.rest, &mut metadata);
    }
    let sentences = metadata.warnings.iter().map(Warning::to_string).collect();
    let pattern = Pattern { universe, warnings: metadata.warnings, sentences, name: metadata.name, ..pattern? };
    Ok(PatternFile { pattern, tree, notes: metadata.notes, limits: *limits })
}

fn read_first_rle(text: Lines, metadata: &mut Metadata, limits: &Limits) -> Result<Pattern, ReadError> {
    let (pattern, rest) = rle::read(text, metadata, limits)?;
    if let Some(line) = rest.content().find(|line| detect::is_unmistakable(line.text)) {
        metadata.warn(Warning::new(warning::FIRST_PATTERN_ONLY).with("line", line.number));
    }
    Ok(pattern)
}

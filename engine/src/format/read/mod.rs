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

use super::{Limits, Pattern, ReadError, Warning, warning};
use detect::Syntax;
use lines::Lines;
use metadata::Metadata;
use states::States;

/// Reads RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell, dblife, an apgcode, a JSON matrix or a spreadsheet's grid
/// of 0 and 1, gzipped or not, as people save and paste them.
pub fn read(bytes: &[u8], limits: &Limits) -> Result<Pattern, ReadError> {
    let bytes = unpack::unpack(bytes, limits)?;
    // A byte-order mark overrides UTF-8, and whatever is not valid becomes U+FFFD.
    let (decoded, _, _) = UTF_8.decode(&bytes);
    let text = text::clean(&decoded);
    let pattern = parse(&fence::unquote(&text), limits).map_err(|error| text::blame_binary_data(&text, error))?;
    spread::check(&pattern)?;
    Ok(pattern)
}

fn parse(text: &str, limits: &Limits) -> Result<Pattern, ReadError> {
    let mut metadata = Metadata::default();
    let whole = fence::unfence(Lines::new(text), &mut metadata)?;
    let (syntax, text) = detect::detect(whole, &mut metadata)?;
    let pattern = match syntax {
        Syntax::Empty => Ok(Pattern::default()),
        Syntax::Rle => read_first_rle(text, &mut metadata, limits),
        Syntax::Plaintext => plaintext::read(text, &mut metadata, limits),
        Syntax::Life105 => life105::read(text, &mut metadata, limits),
        Syntax::Life106 => life106::read(text, &mut metadata, limits),
        Syntax::Macrocell => macrocell::read(text, metadata.states, limits),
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
    Ok(Pattern { universe, warnings: metadata.warnings, sentences, name: metadata.name, ..pattern? })
}

fn read_first_rle(text: Lines, metadata: &mut Metadata, limits: &Limits) -> Result<Pattern, ReadError> {
    let (pattern, rest) = rle::read(text, metadata, limits)?;
    if let Some(line) = rest.content().find(|line| detect::is_unmistakable(line.text)) {
        metadata.warn(Warning::new(warning::FIRST_PATTERN_ONLY).with("line", line.number));
    }
    Ok(pattern)
}

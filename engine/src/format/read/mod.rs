//! The reader. A file is unpacked, decoded and taken out of its fence; then its content picks one format's parser.

mod apgcode;
mod decode;
mod detect;
mod fence;
mod life105;
mod life106;
mod lines;
mod macrocell;
mod matrix;
mod notes;
mod picture;
mod rle;
mod rle_header;
mod sheet;
mod unpack;

pub(super) use lines::parse_size;

use super::limits::check_spread;
use super::{Limits, Pattern, ReadError};
use detect::Kind;
use lines::Lines;
use notes::Notes;

/// Reads RLE, plaintext, Life 1.05 and 1.06, two-state macrocell, an apgcode, a JSON matrix or a spreadsheet's grid of
/// 0 and 1, gzipped or not, as people save and paste them.
pub fn read(bytes: &[u8], limits: &Limits) -> Result<Pattern, ReadError> {
    let bytes = unpack::unpack(bytes, limits)?;
    let text = decode::decode(&bytes, limits)?;
    let text = fence::unquote(&text);
    let mut notes = Notes::default();
    let text = fence::unfence(Lines::new(&text), &mut notes)?;
    let (kind, text) = detect::detect(text, &mut notes)?;
    let pattern = match kind {
        Kind::Empty => Ok(Pattern::default()),
        Kind::Rle => rle::read(text, &mut notes, limits),
        Kind::Picture => picture::read(text, &mut notes, limits),
        Kind::Life105 => life105::read(text, &mut notes, limits),
        Kind::Life106 => life106::read(text, &mut notes, limits),
        Kind::Macrocell => macrocell::read(text, limits),
        Kind::Apgcode => apgcode::read(text, &mut notes, limits),
        Kind::Matrix => matrix::read(text, limits),
        Kind::Sheet => sheet::read(text, &mut notes, limits),
    };
    // A rule that is not supported explains odd cells better than the cells do.
    let universe = notes.universe.take().transpose()?;
    let pattern = pattern?;
    check_spread(&pattern)?;
    Ok(Pattern { universe, warnings: notes.take_warnings(), name: notes.name, ..pattern })
}

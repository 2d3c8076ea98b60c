//! LifeViewer's scripts, which stand between `[[` and `]]` in a pattern's comments.

use super::metadata::Metadata;
use crate::format::{Warning, warning};

/// The commands after which a pattern has other cells than its file. All others only change how it is shown.
const CHANGE_CELLS: [&str; 3] = ["PASTE", "RANDOMIZE", "KILLGLIDERS"];

/// Warns of a script without which the pattern is not what its author showed.
pub(super) fn check(text: &str, metadata: &mut Metadata) {
    let scripts = text.split("[[").skip(1).filter_map(|rest| Some(rest.split_once("]]")?.0));
    // Quoted text is a label.
    let mut words = scripts.flat_map(|script| script.split('"').step_by(2)).flat_map(str::split_ascii_whitespace);
    if let Some(command) = words.find(|word| CHANGE_CELLS.contains(word)) {
        metadata.warn(Warning::new(warning::SCRIPT_NOT_RUN).quoting(command));
    }
}

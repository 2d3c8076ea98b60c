//! What a file's comment lines say: its name, rule, position, generation and format.

use super::lines::{Line, find_word, parse_pair, split_while};
use super::states::States;
use crate::format::file::Notes;
use crate::format::pattern::tidy_name;
use crate::format::{ReadError, Universe, Warning, cause};
use crate::{Rule, RuleError};

/// Comments past this many bytes are not kept.
const MOST_COMMENTS: usize = 1 << 20;

/// A format that a file's first lines announce. The cells that follow have the last word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Announced {
    Plaintext,
    Life105,
    Life106,
    Macrocell,
}

#[derive(Default)]
pub(super) struct Metadata {
    pub announced: Option<Announced>,
    pub name: Option<String>,
    /// A rule that is not supported is refused only if no later line replaces it.
    pub universe: Option<Result<Universe, ReadError>>,
    pub states: States,
    /// From `#CXRLE Pos`.
    pub position: Option<(i64, i64)>,
    pub notes: Notes,
    pub warnings: Vec<Warning>,
}

impl Metadata {
    /// Takes in a line that starts with `#` or `!`.
    pub fn read(&mut self, line: Line) -> Result<(), ReadError> {
        let (mark, text) = line.text.trim_ascii().split_at(1);
        let (tag, value) = split_while(text.trim_ascii_start(), |c| c.is_ascii_alphabetic());
        // In `# R is for rake`, the letter is a word and not a tag.
        let tag = if tag.len() == 1 && (mark == "!" || !text.starts_with(tag)) { "" } else { tag };
        let is = |name: &str| tag.eq_ignore_ascii_case(name);
        let labelled = value.trim_ascii_start().strip_prefix([':', '=']).map(str::trim_ascii);
        let value = labelled.unwrap_or(value.trim_ascii());
        // `#R` holds a position in RLE, and a rule elsewhere.
        let is_rule_line = is("R") && parse_pair(value).is_none() && !value.is_empty();
        let is_rule_comment = is("Rule") && (labelled.is_some() || !value.contains(' ')) && is_rule(value);
        if is("N") && self.announced == Some(Announced::Life105) {
            self.universe.get_or_insert(Ok(Universe::default()));
        } else if is("N") || is("Name") && labelled.is_some() {
            self.name = self.name.take().or_else(|| tidy_name(value));
        } else if is_rule_line || is_rule_comment {
            self.set_rule(Line { text: value, ..line });
        } else if is("CXRLE") {
            self.read_position(Line { text: value, ..line })?;
            if let Some(at) = find_word(value, "Gen") {
                self.read_generation(value[at + "Gen".len()..].trim_start_matches([' ', '=']));
            }
        } else if is("G") && self.announced == Some(Announced::Macrocell) {
            self.read_generation(value);
        } else if mark == "#" && is("Life") && value.starts_with("1.0") {
            self.announced = Some(if value.starts_with("1.06") { Announced::Life106 } else { Announced::Life105 });
        } else if is("FRAMES") && self.announced == Some(Announced::Macrocell) {
            return Err(line.error(cause::MACROCELL_TIMELINE));
        } else if is("O") || is("Author") && labelled.is_some() {
            self.keep_comment("#O", value);
        } else if is("C") || is("D") {
            self.keep_comment("#C", text[1..].strip_prefix(' ').unwrap_or(&text[1..]));
        } else if !is("P") && !is("R") && !text.is_empty() {
            self.keep_comment("#C", text.trim_ascii_start());
        }
        if mark == "!" && (text.is_empty() || is("Name")) {
            self.announced.get_or_insert(Announced::Plaintext);
        }
        Ok(())
    }

    pub fn set_rule(&mut self, rule: Line) {
        let read = States::with_universe(rule.text).map_err(|error| error.on_line(rule.number));
        self.states = read.as_ref().map(|&(states, _)| states).unwrap_or_default();
        self.universe = Some(read.map(|(_, universe)| universe));
    }

    pub fn warn(&mut self, warning: Warning) {
        const MOST: usize = 4;
        if self.warnings.len() < MOST {
            self.warnings.push(warning);
        }
    }

    /// One that cannot be read counts as 0: it changes no cell.
    fn read_generation(&mut self, text: &str) {
        let (digits, _) = split_while(text, |c| c.is_ascii_digit() || c == ',');
        self.notes.generation = digits.replace(',', "").parse().unwrap_or(0);
    }

    fn keep_comment(&mut self, tag: &str, text: &str) {
        // The writers' own note of the generation would be untrue of a later one.
        let is_stale = text.strip_prefix("Generation ").is_some_and(|number| number.parse::<u64>().is_ok());
        let comments = &mut self.notes.comments;
        if !is_stale && comments.len() + text.len() <= MOST_COMMENTS {
            let text = text.replace(|c: char| c.is_control() && c != '\t', " ");
            comments.push_str(format!("{tag} {text}").trim_end());
            comments.push('\n');
        }
    }

    fn read_position(&mut self, line: Line) -> Result<(), ReadError> {
        let Some(at) = find_word(line.text, "Pos") else { return Ok(()) };
        let value = line.text[at + "Pos".len()..].trim_start_matches([' ', '=']);
        let (pair, _) = split_while(value, |c| !c.is_ascii_alphabetic());
        // Golly writes positions of any size. One past 64 bits is outside every grid.
        let huge = pair.len() > 20 && pair.contains(',');
        let position = parse_pair(pair).or(huge.then_some((i64::MAX, i64::MAX)));
        self.position = Some(position.ok_or_else(|| line.error(cause::BAD_POSITION).with("example", "Pos=-3,4"))?);
        Ok(())
    }
}

/// Whether the text after a comment's `Rule` means a rule, supported or not, rather than going on in prose.
fn is_rule(text: &str) -> bool {
    let rule = text.split(':').next().unwrap_or_default();
    !matches!(rule.parse::<Rule>(), Err(RuleError::Malformed | RuleError::Letter { .. }))
}

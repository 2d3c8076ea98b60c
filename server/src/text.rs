//! Names and titles that strangers choose.

use unicode_width::UnicodeWidthChar;

/// One line of at most `longest` characters, without anything that a terminal or a text layout would obey.
/// `None` if nothing is left that can be seen.
pub fn tidy(text: &str, longest: usize) -> Option<String> {
    let steers_layout =
        |c: &char| matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let line: String =
        words.collect::<Vec<_>>().join(" ").chars().filter(|c| !steers_layout(c)).take(longest).collect();
    Some(line.trim().to_owned()).filter(|line| line.chars().any(is_visible))
}

/// Joiners and selectors have their place in Persian or in an emoji, so they stay, but are no name by themselves.
fn is_visible(letter: char) -> bool {
    const HANGUL_FILLER: char = '\u{115f}';
    const BRAILLE_BLANK: char = '\u{2800}';
    letter.width().is_some_and(|width| width > 0) && !matches!(letter, ' ' | HANGUL_FILLER | BRAILLE_BLANK)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_text_and_drops_what_acts() {
        assert_eq!(tidy("  Çağrı <b>\r\n\u{1b}[2J\u{202e}x ", 24).unwrap(), "Çağrı <b> [2Jx");
        assert_eq!(tidy("ğğğ ğ", 4).unwrap(), "ğğğ");
        assert_eq!(tidy(" \u{200e}\n", 4), None);
    }

    #[test]
    fn a_name_must_have_something_that_can_be_seen() {
        for blank in
            ["\u{200b}\u{200d} \u{feff}", "\u{3164}\u{115f}\u{1160}\u{ffa0}", "\u{2800}", "\u{301}\u{ad}", "\u{e0041}"]
        {
            assert_eq!(tidy(blank, 24), None, "{blank:?}");
        }
        assert_eq!(tidy(&format!("{}Ada", "\u{200b}".repeat(24)), 24), None);
        assert_eq!(tidy("👩\u{200d}🔬", 24).unwrap(), "👩\u{200d}🔬");
    }
}

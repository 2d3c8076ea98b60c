//! Names and titles that strangers choose.

/// One line of at most `longest` characters, without anything that a terminal or a text layout would obey.
/// `None` if nothing is left.
pub fn tidy(text: &str, longest: usize) -> Option<String> {
    let steers_layout =
        |c: &char| matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let line: String =
        words.collect::<Vec<_>>().join(" ").chars().filter(|c| !steers_layout(c)).take(longest).collect();
    Some(line.trim().to_owned()).filter(|line| !line.is_empty())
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
}

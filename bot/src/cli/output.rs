//! Printing what a server sent.

use std::fmt::Display;
use std::io::{self, Write};

use lifejar_protocol::{Ack, ServerMessage};

/// Prints an ack for programs, and its warning for people.
pub fn print_ack(ack: Ack) -> io::Result<()> {
    if let Some(warning) = &ack.warning {
        eprintln!("lifejar-bot: warning: {}", printable(warning));
    }
    writeln!(io::stdout(), "{}", printable(ServerMessage::Ack(ack.with_id(None)).to_json()))
}

/// Text from a server, without the control characters that a terminal would obey.
pub fn printable(text: impl Display) -> String {
    text.to_string().replace(char::is_control, "\u{FFFD}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_stay_text() {
        assert_eq!(printable("Çay\x1b[2J\u{9b}\r"), "Çay\u{FFFD}[2J\u{FFFD}\u{FFFD}");
    }
}

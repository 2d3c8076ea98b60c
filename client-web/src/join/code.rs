//! Tells a script's code from its comments, strings, templates and regular expressions.

/// After these words a slash begins a regular expression.
const BEFORE_A_VALUE: [&str; 10] = ["await", "case", "do", "else", "in", "of", "return", "typeof", "void", "yield"];

/// A script without its comments and blank lines.
#[derive(Default)]
pub struct Code {
    pub text: String,
    /// The same, with a `"` for each byte of a literal, so that a search finds only code.
    pub mask: String,
}

impl Code {
    pub fn read(mut rest: &str) -> Result<Self, String> {
        let mut code = Self::default();
        // For each open brace, whether it is the `${` of a template.
        let mut braces = Vec::new();
        while let Some(next) = rest.chars().next() {
            let length = code.take(next, rest, &mut braces).ok_or_else(|| unjoinable(rest))?;
            rest = &rest[length..];
        }
        code.end_line();
        Ok(code)
    }

    /// Takes one character, comment or literal from the start of `rest`, and gives its length.
    fn take(&mut self, next: char, rest: &str, braces: &mut Vec<bool>) -> Option<usize> {
        let literal = match next {
            '/' if rest.starts_with("//") => return Some(rest.find('\n').unwrap_or(rest.len())),
            '/' if rest.starts_with("/*") => {
                let length = rest[2..].find("*/")? + 4;
                if rest[..length].contains('\n') {
                    self.end_line();
                } else if self.mask.ends_with(is_in_name) {
                    self.push(' ');
                }
                return Some(length);
            }
            '\n' => {
                self.end_line();
                return Some(1);
            }
            '/' if !self.ends_in_value() => Some(regex_length(rest)?),
            // The formatter puts a space after a division. Without one, this may be `if (x) /a/.test(y)`.
            '/' if !["/ ", "/\n", "/= "].iter().any(|division| rest.starts_with(division)) => return None,
            '"' | '\'' => Some(quoted_length(rest)?),
            '`' => Some(template_length(rest, braces)?),
            '{' => {
                braces.push(false);
                None
            }
            '}' if braces.pop()? => Some(template_length(rest, braces)?),
            _ => None,
        };
        let Some(length) = literal else {
            self.push(next);
            return Some(next.len_utf8());
        };
        self.text += &rest[..length];
        self.mask += &"\"".repeat(length);
        Some(length)
    }

    fn push(&mut self, character: char) {
        self.text.push(character);
        self.mask.push(character);
    }

    fn end_line(&mut self) {
        let length = self.mask.trim_end().len();
        self.text.truncate(length);
        self.mask.truncate(length);
        if length > 0 {
            self.push('\n');
        }
    }

    fn ends_in_value(&self) -> bool {
        let before = self.mask.trim_end();
        let stem = before.trim_end_matches(is_in_name);
        match &before[stem.len()..] {
            "" => before.ends_with([')', ']', '}', '"']) && !self.text[..before.len()].ends_with("${"),
            word => stem.ends_with('.') || !BEFORE_A_VALUE.contains(&word),
        }
    }
}

pub fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$' | '#')
}

/// The error for the code with which `rest` begins.
pub fn unjoinable(rest: &str) -> String {
    format!("cannot join `{}`", rest.lines().next().unwrap_or_default())
}

/// Of the string with which `rest` begins, with its quotes.
pub fn quoted_length(rest: &str) -> Option<usize> {
    let quote = rest.bytes().next()?;
    let (at, end) = unescaped(rest).find(|&(_, byte)| byte == quote || byte == b'\n')?;
    (end == quote).then_some(at + 1)
}

/// Up to the template's end, or through its next `${`.
fn template_length(rest: &str, braces: &mut Vec<bool>) -> Option<usize> {
    let (at, end) = unescaped(rest).find(|&(at, byte)| byte == b'`' || rest.as_bytes()[at..].starts_with(b"${"))?;
    if end == b'`' {
        return Some(at + 1);
    }
    braces.push(true);
    Some(at + 2)
}

fn regex_length(rest: &str) -> Option<usize> {
    let mut in_class = false;
    for (at, byte) in unescaped(rest) {
        match byte {
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => return Some(at + 1),
            b'\n' => break,
            _ => {}
        }
    }
    None
}

/// The bytes of a literal after its first, with their places, except backslashes and what they escape.
fn unescaped(literal: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut escaped = false;
    literal.bytes().enumerate().skip(1).filter(move |&(_, byte)| {
        let is_plain = !escaped && byte != b'\\';
        escaped = !escaped && byte == b'\\';
        is_plain
    })
}

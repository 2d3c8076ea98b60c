//! Joins style sheets.

use super::paths::folder;
use super::{Files, source};

pub const JOINED: &str = "style/joined.css";

/// The sheets one after another, without their comments.
pub fn join(sheets: &[&str], sources: &Files) -> Result<String, String> {
    let mut joined = String::new();
    for path in sheets {
        let sheet = without_comments(source(path, sources)?)
            .ok_or_else(|| format!("{path}: a comment or a string does not end"))?;
        if sheet.contains("@import") {
            return Err(format!("{path}: @import cannot be joined"));
        }
        if sheet.contains("url(") && folder(path) != folder(JOINED) {
            return Err(format!("{path}: its url() would lead elsewhere from {JOINED}"));
        }
        joined += &sheet;
    }
    Ok(joined)
}

fn without_comments(mut sheet: &str) -> Option<String> {
    let mut kept = String::new();
    while let Some(next) = sheet.chars().next() {
        if let Some(comment) = sheet.strip_prefix("/*") {
            sheet = comment.split_once("*/")?.1;
            continue;
        }
        let is_quote = next == '"' || next == '\'';
        let length = if is_quote { super::code::quoted_length(sheet)? } else { next.len_utf8() };
        kept += &sheet[..length];
        sheet = &sheet[length..];
    }
    Some(kept)
}

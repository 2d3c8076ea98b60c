//! Joins what a page needs at once into a few files, since over HTTP/1.1 every six files cost a round trip.
//!
//! The build script runs this. It is no general bundler: it takes the forms that the page's formatted source uses, and
//! refuses any other.

mod code;
mod module;
mod paths;
mod scripts;
mod styles;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

/// Texts by their paths within the page.
pub type Files = BTreeMap<String, String>;

/// A page as it is served.
#[derive(Debug, Hash)]
pub struct Page {
    pub html: String,
    /// All that it may load, at once or later.
    pub files: Files,
}

/// Joins the style sheets of an HTML file into one, and each of its scripts with what that imports.
pub fn page(path: &str, sources: &Files) -> Result<Page, String> {
    let (mut html, mut sheets, mut entries) = (String::new(), Vec::new(), Vec::new());
    for line in source(path, sources)?.split_inclusive('\n') {
        let linked = || linked_asset(line).ok_or_else(|| format!("{path}: no file of the page in {}", line.trim()));
        if line.contains("rel=\"stylesheet\"") {
            if sheets.is_empty() {
                html += &line.replace(linked()?, styles::JOINED);
            }
            sheets.push(linked()?);
            continue;
        }
        if line.contains("<script") {
            entries.push(linked()?);
        }
        html += line;
    }

    let mut files = scripts::join(&entries, sources)?;
    files.insert(styles::JOINED.to_owned(), styles::join(&sheets, sources)?);
    let is_loaded_as_written =
        |path: &str| path.ends_with(".svg") || (path.ends_with(".css") && !sheets.contains(&path));
    files.extend(sources.clone().into_iter().filter(|(path, _)| is_loaded_as_written(path)));
    Ok(Page { html, files })
}

fn source<'a>(path: &str, sources: &'a Files) -> Result<&'a str, String> {
    sources.get(path).map(String::as_str).ok_or_else(|| format!("{path} does not exist"))
}

fn linked_asset(tag: &str) -> Option<&str> {
    Some(tag.split_once("\"/assets/")?.1.split_once('"')?.0)
}

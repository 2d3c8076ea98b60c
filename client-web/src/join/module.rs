//! Reads what a module imports and exports.

use super::code::{Code, is_in_name, unjoinable};
use super::paths::resolve;

/// What `export` may stand before. None of them binds a name anew, so a copy of the export stays true.
const DECLARATIONS: [&str; 6] = ["const ", "class ", "function ", "function* ", "async function ", "async function* "];

#[derive(Default)]
pub struct Module {
    pub parts: Vec<Part>,
    /// Whether it has an `await` outside its functions.
    pub awaits: bool,
}

pub enum Part {
    Text(String),
    /// `import { a, b as c } from "…";`, whose `names` are what stands in the braces.
    Import {
        names: String,
        path: String,
    },
    /// `export { a } from "…";`
    PassOn {
        names: String,
        path: String,
    },
    /// `import("…")`
    Later {
        path: String,
    },
    /// `import.meta.url`
    OwnAddress,
    /// The `export ` before the declaration of this name.
    Export {
        name: String,
    },
    /// `export default `, before an object.
    ExportDefault,
}

impl Module {
    pub fn read(path: &str, source: &str) -> Result<Self, String> {
        let Code { text, mask } = Code::read(source)?;
        let mut module = Self::default();
        let mut taken = 0;
        for (at, word) in keywords(&mask) {
            if word == "await" {
                module.awaits |= !statement_before(&mask, at).contains("async ");
                continue;
            }
            let rest = &text[at..];
            let part = if word == "import" { import(path, rest) } else { export(path, rest, &mask[at..]) };
            // Imports become constants, which are not hoisted.
            let is_late = |part: &Part| matches!(part, Part::Import { .. }) && !text[taken..at].trim().is_empty();
            let (part, after) = part.filter(|(part, _)| !is_late(part)).ok_or_else(|| unjoinable(rest))?;
            module.parts.extend([Part::Text(text[taken..at].to_owned()), part]);
            taken = text.len() - after.len();
        }
        module.parts.push(Part::Text(text[taken..].to_owned()));
        Ok(module)
    }

    /// The modules that must run before this one.
    pub fn needs(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Import { path, .. } | Part::PassOn { path, .. } => Some(path.as_str()),
            _ => None,
        })
    }

    /// The modules that it may load later.
    pub fn may_load(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Later { path } => Some(path.as_str()),
            _ => None,
        })
    }

    pub fn exports(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Export { name } => Some(name.as_str()),
            Part::ExportDefault => Some("default"),
            _ => None,
        })
    }
}

/// Each `import`, `export` and `await` that is not a property's name, in order.
fn keywords(mask: &str) -> Vec<(usize, &str)> {
    let is_keyword = |&(at, word): &(usize, &str)| {
        let (before, after) = (&mask[..at], &mask[at + word.len()..]);
        let is_property = (before.ends_with('.') && !before.ends_with("...")) || after.starts_with(':');
        !before.ends_with(is_in_name) && !after.starts_with(is_in_name) && !is_property
    };
    let words = ["import", "export", "await"].into_iter();
    let mut found: Vec<_> = words.flat_map(|word| mask.match_indices(word)).filter(is_keyword).collect();
    found.sort_unstable();
    found
}

/// The top-level statement up to this place. In formatted code it begins with a word in the first column.
fn statement_before(mask: &str, at: usize) -> &str {
    let mut line_starts = mask[..at].rmatch_indices('\n').map(|(end, _)| end + 1);
    &mask[line_starts.find(|&start| mask[start..].starts_with(is_in_name)).unwrap_or(0)..at]
}

/// The part with which `rest` begins, and what follows it.
fn import<'a>(file: &str, rest: &'a str) -> Option<(Part, &'a str)> {
    if let Some(after) = rest.strip_prefix("import.meta.url") {
        return Some((Part::OwnAddress, after));
    }
    if let Some(call) = rest.strip_prefix("import(\"") {
        let (address, after) = call.split_once('"')?;
        return Some((Part::Later { path: resolve(file, address)? }, after.strip_prefix(')')?));
    }
    let (names, path, after) = names_from(file, rest.strip_prefix("import ")?)?;
    Some((Part::Import { names, path }, after))
}

fn export<'a>(file: &str, rest: &'a str, mask: &str) -> Option<(Part, &'a str)> {
    let after = rest.strip_prefix("export ")?;
    if let Some(object) = after.strip_prefix("default ") {
        return object.starts_with('{').then_some((Part::ExportDefault, object));
    }
    if after.starts_with('{') {
        let (names, path, after) = names_from(file, after)?;
        return Some((Part::PassOn { names, path }, after));
    }
    let declared = DECLARATIONS.iter().find_map(|words| after.strip_prefix(words))?;
    let name = declared.split(|character| !is_in_name(character)).next().filter(|name| !name.is_empty())?;
    let is_one_name = !(after.starts_with("const ") && declares_several(mask));
    is_one_name.then(|| (Part::Export { name: name.to_owned() }, after))
}

/// Reads `{ a, b as c } from "…";`, or `a from "…";`.
fn names_from<'a>(file: &str, rest: &'a str) -> Option<(String, String, &'a str)> {
    let (statement, after) = rest.split_once(';')?;
    let (clause, address) = statement.strip_suffix('"')?.split_once(" from \"")?;
    let names = match clause.strip_prefix('{') {
        Some(list) => list.strip_suffix('}')?.split_whitespace().collect::<Vec<_>>().join(" "),
        None => clause.chars().all(is_in_name).then(|| format!("default as {clause}"))?,
    };
    Some((names, resolve(file, address)?, after))
}

fn declares_several(statement: &str) -> bool {
    let mut depth = 0;
    let end = statement.chars().find(|character| {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        depth == 0 && matches!(character, ',' | ';')
    });
    end != Some(';')
}

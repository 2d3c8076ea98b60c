//! Joins each script of a page with the modules that it imports.
//!
//! A joined module runs in a function of its own, and its exports become an object that its script exports, such as
//! `$base$dom`. Modules that load later stay files, and take those objects from the script, so nothing runs twice.

use std::collections::BTreeMap;

use super::module::{Module, Part};
use super::paths::address;
use super::{Files, source};

/// Every module that these scripts can reach. What two scripts import is joined to the first.
pub fn join(scripts: &[&str], sources: &Files) -> Result<Files, String> {
    let mut graph = Graph { sources, modules: Vec::new(), homes: BTreeMap::new() };
    for script in scripts {
        let known = graph.modules.len();
        graph.add(script, &mut Vec::new())?;
        graph.homes.extend(graph.modules[known..].iter().map(|(path, _)| (path.clone(), *script)));
    }
    let mut next = 0;
    while let Some((_, module)) = graph.modules.get(next) {
        for path in module.may_load().map(str::to_owned).collect::<Vec<_>>() {
            graph.add(&path, &mut Vec::new())?;
        }
        next += 1;
    }
    graph.write()
}

struct Graph<'a> {
    sources: &'a Files,
    /// Each after those that it needs, which is the order in which a browser would run them.
    modules: Vec<(String, Module)>,
    /// The script of each joined module.
    homes: BTreeMap<String, &'a str>,
}

impl Graph<'_> {
    fn add(&mut self, path: &str, importers: &mut Vec<String>) -> Result<(), String> {
        if importers.iter().any(|importer| importer == path) {
            return Err(format!("imports go in a circle: {} > {path}", importers.join(" > ")));
        }
        if self.modules.iter().any(|(known, _)| known == path) {
            return Ok(());
        }
        let module = Module::read(path, source(path, self.sources)?).map_err(|error| format!("{path}: {error}"))?;
        importers.push(path.to_owned());
        module.needs().try_for_each(|needed| self.add(needed, importers))?;
        importers.pop();
        self.modules.push((path.to_owned(), module));
        Ok(())
    }

    fn write(&self) -> Result<Files, String> {
        let mut files = Files::new();
        for (path, module) in &self.modules {
            let home = self.homes.get(path).copied();
            let file = home.unwrap_or(path);
            let text = files.entry(file.to_owned()).or_default();
            for needed in module.needs() {
                let import = self.import_of(needed, file).unwrap_or_default();
                if !text.contains(&import) {
                    text.insert_str(0, &import);
                }
            }
            let parts = module.parts.iter().map(|part| self.part(part, path, file));
            let body = parts.collect::<Result<String, _>>()?;
            if home.is_none() {
                *text += &body;
                continue;
            }
            if module.awaits && file != path {
                return Err(format!("{path}: of the joined modules, only a page's script may await at its top level"));
            }
            *text += &joined(path, module, &body);
            // Its own address still gives its exports, to `import()` and to the browser's console.
            let stand_in = self.import_of(path, path).unwrap_or_default() + &exports_of(path, module);
            *files.entry(path.clone()).or_default() += &stand_in;
        }
        Ok(files)
    }

    /// How a file gets the object of a module that is joined to another.
    fn import_of(&self, path: &str, file: &str) -> Option<String> {
        let home = self.homes.get(path).filter(|home| **home != file)?;
        Some(format!("import {{ {} }} from \"{}\";\n", object(path), address(file, home)))
    }

    /// A part of the module `own`, as it is written in `file`.
    fn part(&self, part: &Part, own: &str, file: &str) -> Result<String, String> {
        let is_joined = |path: &str| self.homes.contains_key(path);
        Ok(match part {
            Part::Text(text) => text.clone(),
            Part::Import { names, path } if is_joined(path) => {
                format!("const {{ {} }} = {};", names.replace(" as ", ": "), object(path))
            }
            Part::Import { names, path } => format!("import {{ {names} }} from \"{}\";", address(file, path)),
            Part::PassOn { .. } if is_joined(own) => return Err(format!("{own}: cannot join `export … from`")),
            Part::PassOn { names, path } => format!("export {{ {names} }} from \"{}\";", address(file, path)),
            Part::Later { path } => format!("import(\"{}\")", address(file, path)),
            Part::OwnAddress => format!("new URL(\"{}\", import.meta.url).href", address(file, own)),
            Part::Export { .. } => if is_joined(own) { "" } else { "export " }.to_owned(),
            Part::ExportDefault => if is_joined(own) { "const $default = " } else { "export default " }.to_owned(),
        })
    }
}

fn joined(path: &str, module: &Module, body: &str) -> String {
    let exports: Vec<_> =
        module.exports().map(|name| if name == "default" { "default: $default" } else { name }).collect();
    let start = if module.awaits { "await (async " } else { "(" };
    format!("export const {} = {start}() => {{\n{body}return {{ {} }};\n}})();\n", object(path), exports.join(", "))
}

fn exports_of(path: &str, module: &Module) -> String {
    let object = object(path);
    let export = |name| match name {
        "default" => format!("export default {object}.default;\n"),
        name => format!("export const {name} = {object}.{name};\n"),
    };
    module.exports().map(export).collect()
}

fn object(path: &str) -> String {
    format!("${}", path.trim_end_matches(".js").replace('/', "$").replace(['-', '.'], "_"))
}

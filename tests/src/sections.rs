//! A benchmark as named sections, of which the command line may pick some.

use anyhow::{Result, ensure};

type Section = (&'static str, fn() -> Result<()>);

/// Fails only at the end, so that one missed target hides no other figure.
pub fn run_sections(sections: &[Section]) -> Result<()> {
    let asked: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let names: Vec<_> = sections.iter().map(|&(name, _)| name).collect();
    ensure!(asked.iter().all(|name| names.contains(&name.as_str())), "the sections are {}", names.join(", "));
    let mut failures = Vec::new();
    for (name, section) in sections {
        if asked.is_empty() || asked.iter().any(|asked| asked == name) {
            println!();
            failures.extend(section().err().map(|error| format!("{name}: {error:#}")));
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

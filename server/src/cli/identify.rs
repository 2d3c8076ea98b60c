//! `lifejar identify`: says what a pattern is.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use lifejar_engine::analysis::{Effort, Identity, Kind, identify};
use lifejar_engine::{Rule, library};

use super::output::print;
use super::pattern_file;

const EXAMPLES: &str = "Examples:
  lifejar identify acorn                    a name from `lifejar patterns`
  lifejar identify gun.rle --json
  echo 'bo$2bo$3o!' | lifejar identify -
  lifejar identify r-pentomino --rule B36/S23";

/// Say what a pattern is: its kind, period and speed, or its lifespan and ash
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A pattern file, `-` for standard input, a name from the library, or an apgcode
    file: PathBuf,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    /// The rule to run it in [default: the file's, else B3/S23]
    #[arg(long)]
    rule: Option<Rule>,
    /// How hard to try before answering `unknown`
    #[arg(long, value_enum, default_value_t = EffortLevel::Normal)]
    effort: EffortLevel,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum EffortLevel {
    /// About a second
    Quick,
    /// A few seconds
    Normal,
    /// A few minutes
    Thorough,
}

impl EffortLevel {
    pub fn effort(self) -> Effort {
        match self {
            EffortLevel::Quick => Effort::quick(),
            EffortLevel::Normal => Effort::default(),
            EffortLevel::Thorough => Effort::thorough(),
        }
    }
}

pub fn execute(args: Args) -> anyhow::Result<()> {
    let pattern = pattern_file::read(&args.file)?;
    if pattern.grid().is_some() {
        eprintln!(
            "lifejar: warning: the file's bounded grid is ignored: patterns are identified on the unbounded plane"
        );
    }
    let found = identify(&pattern, args.rule.or(pattern.rule()).unwrap_or_default(), &args.effort.effort());
    if args.json {
        return print(|out| writeln!(out, "{}", serde_json::to_string(&found)?));
    }
    print(|out| describe(out, &found))?;
    if found.kind == Kind::Unknown && args.effort != EffortLevel::Thorough {
        eprintln!("lifejar: `--effort thorough` looks further");
    }
    Ok(())
}

fn describe(out: &mut dyn Write, found: &Identity) -> io::Result<()> {
    let number = |number: Option<u64>| number.map(|number| number.to_string());
    let kind = match found.kind {
        Kind::Unknown if found.generations == 0 => "unknown: too large to follow".to_owned(),
        Kind::Unknown => format!("unknown after {} generations", found.generations),
        kind => kind.to_string(),
    };
    let speed = || {
        let speed = found.speed.as_ref()?;
        let direction = found.direction.as_ref()?;
        Some(format!("{speed} {direction} (dx {}, dy {})", found.dx?, found.dy?))
    };
    let facts = [
        ("Name", found.name.map(str::to_owned)),
        ("Kind", Some(kind)),
        ("Rule", Some(found.rule.to_string())),
        ("Population", number(Some(found.population))),
        ("Period", number(found.period)),
        ("Speed", speed()),
        ("Apgcode", found.apgcode.clone()),
        ("Lifespan", number(found.lifespan)),
        ("Final population", number(found.final_population)),
    ];
    for (label, value) in facts {
        value.map_or(Ok(()), |value| writeln!(out, "{label:<18}{value}"))?;
    }
    for (label, objects) in [("Ash", &found.census), ("Each period makes", &found.output)] {
        objects.as_ref().map_or(Ok(()), |objects| list(out, label, objects))?;
    }
    Ok(())
}

/// One line for each sort of object, commonest first.
fn list(out: &mut dyn Write, mut label: &str, objects: &BTreeMap<String, u64>) -> io::Result<()> {
    let mut rows: Vec<_> = objects.iter().collect();
    rows.sort_by_key(|&(_, count)| Reverse(count));
    let digits = rows.first().map_or(0, |(_, count)| count.to_string().len());
    for (code, count) in rows {
        let object = library::name_of(code).map_or_else(|| code.clone(), |name| format!("{name} ({code})"));
        writeln!(out, "{label:<18}{count:>digits$} × {object}")?;
        label = "";
    }
    Ok(())
}

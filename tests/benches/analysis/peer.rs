//! lifelib's census, timed by its own clock.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use lifejar_engine::format::{self, About, Format};
use lifejar_engine::{Bitmap, Rule};
use tempfile::TempDir;

use crate::programs::{compile_with_lifelib, output};

/// Twice the period of ash with pulsars and pentadecathlons.
const LOOK_AHEAD: u64 = 60;

pub struct Lifelib {
    folder: TempDir,
    program: PathBuf,
}

pub struct Counted {
    pub seconds: f64,
    pub census: BTreeMap<String, u64>,
}

impl Lifelib {
    pub fn build() -> Result<Lifelib> {
        let folder = TempDir::new()?;
        let program = compile_with_lifelib(include_str!("lifelib.cpp"), "b3s23", folder.path())?;
        Ok(Lifelib { folder, program })
    }

    /// The objects on the unbounded plane after so many generations.
    pub fn census(&self, cells: &Bitmap, generations: u64) -> Result<Counted> {
        let rle = self.folder.path().join("pattern.rle");
        format::write(&mut File::create(&rle)?, Format::Rle, cells, &About::new(Rule::LIFE))?;
        let numbers = [generations.next_multiple_of(2), LOOK_AHEAD].map(|number| number.to_string());
        let text = output(Command::new(&self.program).arg(rle).args(numbers), "check lifelib's version")?;
        let counted = || {
            let mut lines = text.lines();
            let seconds = lines.next()?.parse().ok()?;
            let entry =
                |line: &str| line.split_once(' ').and_then(|(code, n)| Some((code.to_owned(), n.parse().ok()?)));
            Some(Counted { seconds, census: lines.map(entry).collect::<Option<_>>()? })
        };
        counted().with_context(|| format!("lifelib's driver printed something unexpected:\n{text}"))
    }
}

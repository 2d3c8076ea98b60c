//! Opens the pattern that a command line names: a file, `-` for standard input, a name from the library or an apgcode.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use lifejar_engine::format::{Limits, Pattern, PatternFile};
use lifejar_engine::library;

/// Room for the largest world's export as a matrix, at two bytes a cell.
const MAX_BYTES: u64 = 1 << 30;

/// Any gzip file may unpack to this much.
const MIN_UNPACKED_BYTES: u64 = 64 << 20;

/// A larger one may unpack to this many times its size: soups shrink about fivefold, and bombs a thousandfold.
const MAX_GZIP_RATIO: u64 = 20;

/// The raw bytes. A file wins over a library pattern of the same name.
pub fn open(path_or_name: &Path) -> anyhow::Result<Vec<u8>> {
    if path_or_name == "-" {
        return read_bounded(io::stdin().lock(), 0).context("cannot read standard input");
    }
    if let Some(text) = path_or_name.to_str().filter(|_| !path_or_name.is_file()).and_then(library::text_of) {
        return Ok(text.into());
    }
    let shown = path_or_name.display();
    ensure!(
        !matches!(path_or_name.try_exists(), Ok(false)),
        "there is no file `{shown}`, nor a library pattern of that name (`lifejar patterns` lists them)"
    );
    let file = File::open(path_or_name).map_err(anyhow::Error::from);
    file.and_then(|file| read_bounded(&file, file.metadata()?.len())).with_context(|| format!("cannot read `{shown}`"))
}

/// The pattern. What the reader passed over or assumed goes to standard error.
pub fn read(path_or_name: &Path) -> anyhow::Result<Pattern> {
    read_folded(path_or_name)?.unfold().with_context(|| source(path_or_name).into_owned())
}

/// The same, with a macrocell tree left as it is.
pub fn read_folded(path_or_name: &Path) -> anyhow::Result<PatternFile> {
    let bytes = open(path_or_name)?;
    let source = source(path_or_name);
    let file = PatternFile::read(&bytes, &limits(&bytes)).with_context(|| source.to_string())?;
    for warning in file.warnings() {
        eprintln!("lifejar: warning: {source}: {warning}");
    }
    Ok(file)
}

fn source(path_or_name: &Path) -> Cow<'_, str> {
    if path_or_name == "-" { "standard input".into() } else { path_or_name.to_string_lossy() }
}

pub fn limits(file: &[u8]) -> Limits {
    Limits::new((file.len() as u64 * MAX_GZIP_RATIO).clamp(MIN_UNPACKED_BYTES, MAX_BYTES))
}

/// `known_size` is 0 for a pipe, whose size shows only as it is read.
fn read_bounded(source: impl Read, known_size: u64) -> anyhow::Result<Vec<u8>> {
    let check = |size| {
        ensure!(size <= MAX_BYTES, "it is too large: the limit is {} MiB", MAX_BYTES >> 20);
        Ok(())
    };
    check(known_size)?;
    let mut bytes = Vec::with_capacity(known_size as usize);
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    check(bytes.len() as u64)?;
    Ok(bytes)
}

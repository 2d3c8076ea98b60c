//! Patterns in and out: `load`, `dump`, and the file of a `stamp`.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use lifejar_engine::format::{self, About, Format, Limits};
use lifejar_engine::library;
use lifejar_protocol::{MAX_MESSAGE_BYTES, PatternSource};

use super::flags;
use super::http::Api;
use super::output::{print_ack, printable};

/// Room for the largest jar in any format but a list of coordinates.
const MAX_FILE_BYTES: u64 = 1 << 30;

#[derive(clap::Args)]
pub struct Load {
    /// A pattern file, `-` for standard input, a name from the library, or an apgcode
    file: PathBuf,
    /// Enlarge the jar if the pattern does not fit
    #[arg(long)]
    grow: bool,
}

#[derive(clap::Args)]
pub struct Dump {
    /// What to print
    #[arg(long, value_name = "FORMAT", default_value = "rle", ignore_case = true, value_parser = flags::format())]
    to: Format,
}

pub fn load(Load { file, grow }: &Load, api: &Api) -> anyhow::Result<()> {
    let answer = api.put("pattern", &format!("grow={grow}"), &open(file)?)?;
    let ack = serde_json::from_slice(&read_all(answer)?).context("cannot read the server's answer")?;
    Ok(print_ack(ack)?)
}

/// Fetches RLE and converts it here, because a server limits the size of the other formats.
pub fn dump(&Dump { to }: &Dump, api: &Api) -> anyhow::Result<()> {
    let rle = read_all(api.get("pattern", "format=rle")?).context("cannot download the jar")?;
    // Reading it also proves that it is a pattern, and so safe to print.
    let pattern = format::read(&rle, &Limits::new(MAX_FILE_BYTES)).context("cannot read what the server sent")?;
    drop(rle);
    if let Some(warning) = to.warning_for_dying_cells().filter(|_| pattern.has_dying_cells()) {
        eprintln!("lifejar-bot: warning: {warning}");
    }
    let Some(grid) = pattern.grid() else { return dump_plane(to, api) };
    let mut about = About::new(pattern.rule().unwrap_or_default()).with_edge(grid.edge);
    if let Some(name) = pattern.name() {
        about = about.with_name(name);
    }
    let cells = pattern.place(grid.width, grid.height, None, true)?;
    let dying = pattern.place_dying(grid.width, grid.height, None, true)?;
    let mut out = io::stdout().lock();
    format::write_with_dying(&mut out, to, &cells, &dying, &about)?;
    Ok(out.flush()?)
}

/// A plane's life may lie too far apart to be spelled out, so here the server's limits are wanted.
fn dump_plane(to: Format, api: &Api) -> anyhow::Result<()> {
    let file = read_all(api.get("pattern", &format!("format={to}"))?).context("cannot download the jar")?;
    let mut out = BufWriter::new(io::stdout().lock());
    String::from_utf8_lossy(&file).lines().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    Ok(out.flush()?)
}

/// A file as a message can carry it: unchanged if it is short text, else rewritten as RLE.
pub fn for_message(file: &Path) -> anyhow::Result<PatternSource> {
    let bytes = open(file)?;
    if let Ok(text) = str::from_utf8(&bytes)
        && text.len() < MAX_MESSAGE_BYTES / 8
    {
        return Ok(text.into());
    }
    let pattern = format::read(&bytes, &Limits::default()).with_context(|| file.display().to_string())?;
    let mut rle = Vec::new();
    format::write_pattern(&mut rle, Format::Rle, &pattern, &About::new(pattern.rule().unwrap_or_default()))?;
    let rle = String::from_utf8(rle)?;
    // The header would name a rule that the file did not, and earn a warning for it.
    let body = rle.split_once('\n').filter(|_| pattern.rule().is_none());
    Ok(body.map_or(&*rle, |(_header, body)| body).into())
}

/// A file wins over a library pattern of the same name.
fn open(file: &Path) -> anyhow::Result<Vec<u8>> {
    if file == "-" {
        return read_all(io::stdin()).context("cannot read standard input");
    }
    match File::open(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let text = file.to_str().and_then(library::text_of).map(Vec::from);
            text.with_context(|| format!("`{}` is neither a file nor a name in the library", file.display()))
        }
        opened => {
            opened.map_err(Into::into).and_then(read_all).with_context(|| format!("cannot read `{}`", file.display()))
        }
    }
}

fn read_all(source: impl Read) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(length as u64 <= MAX_FILE_BYTES, "it is larger than {} MiB", MAX_FILE_BYTES >> 20);
    Ok(bytes)
}

//! Pattern files and rule spellings.

mod as_saved;
mod limits;
mod placement;
mod refusals;
mod rules;
mod samples;
mod states;
mod writers;

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use lifejar_engine::format::{self, Limits, Pattern, ReadError};

const GLIDER: [(u64, u64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn try_read(file: impl AsRef<[u8]>) -> Result<Pattern, ReadError> {
    format::read(file.as_ref(), &Limits::default())
}

#[track_caller]
fn read(file: impl AsRef<[u8]>) -> Pattern {
    match try_read(&file) {
        Ok(pattern) => pattern,
        Err(error) => panic!("{:?} was refused: {error}", String::from_utf8_lossy(file.as_ref())),
    }
}

fn cells(pattern: &Pattern) -> Vec<(u64, u64)> {
    pattern.live_cells().collect()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

//! Refuses cells that are cheap to hold as a pattern, but so thinly spread that a plane would need gigabytes for them.

use crate::format::dying_words::DyingWord;
use crate::format::pattern::Word;
use crate::format::{Pattern, ReadError, cause};

/// A plane stores whole blocks of this size, however few of their cells are alive.
const BLOCK_WIDTH: u32 = 64;
const BLOCK_HEIGHT: u32 = 32;

/// Four times the blocks of the largest world.
const MOST_BLOCKS: u64 = 1 << 19;

pub(in crate::format) fn check(pattern: &Pattern) -> Result<(), ReadError> {
    let blocks_in_box = pattern.width.div_ceil(BLOCK_WIDTH.into()) * pattern.height.div_ceil(BLOCK_HEIGHT.into());
    if blocks_in_box <= MOST_BLOCKS || blocks_taken(pattern) <= MOST_BLOCKS {
        return Ok(());
    }
    Err(ReadError::new(cause::TOO_SPREAD).with("limit", MOST_BLOCKS).with_size(BLOCK_WIDTH.into(), BLOCK_HEIGHT.into()))
}

/// A block with both live and dying cells counts twice, as it takes at least twice the memory.
fn blocks_taken(pattern: &Pattern) -> u64 {
    blocks_of(&pattern.words, Word::place) + blocks_of(&pattern.dying, DyingWord::place)
}

fn blocks_of<W>(words: &[W], place: fn(&W) -> (u32, u32)) -> u64 {
    let mut blocks = 0;
    for band in words.chunk_by(|above, below| place(above).0 / BLOCK_HEIGHT == place(below).0 / BLOCK_HEIGHT) {
        let mut columns: Vec<u32> = band.iter().map(|word| place(word).1 / BLOCK_WIDTH).collect();
        columns.sort_unstable();
        columns.dedup();
        blocks += columns.len() as u64;
    }
    blocks
}

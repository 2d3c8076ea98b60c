//! Refuses cells that are cheap to hold as a pattern, but so thinly spread that a plane would need gigabytes for them.

use crate::format::{Pattern, ReadError, cause};

/// A plane stores whole blocks of this size, however few of their cells are alive.
const BLOCK_WIDTH: u32 = 64;
const BLOCK_HEIGHT: u32 = 32;

/// Four times the blocks of the largest world.
const MOST_BLOCKS: u64 = 1 << 19;

pub(super) fn check(pattern: &Pattern) -> Result<(), ReadError> {
    let blocks_in_box = pattern.width.div_ceil(BLOCK_WIDTH.into()) * pattern.height.div_ceil(BLOCK_HEIGHT.into());
    if blocks_in_box <= MOST_BLOCKS || live_blocks(pattern) <= MOST_BLOCKS {
        return Ok(());
    }
    Err(ReadError::new(cause::TOO_SPREAD).with("limit", MOST_BLOCKS).with_size(BLOCK_WIDTH.into(), BLOCK_HEIGHT.into()))
}

fn live_blocks(pattern: &Pattern) -> u64 {
    let mut blocks = 0;
    for band in pattern.words.chunk_by(|above, below| above.y / BLOCK_HEIGHT == below.y / BLOCK_HEIGHT) {
        let mut columns: Vec<u32> = band.iter().map(|word| word.x / BLOCK_WIDTH).collect();
        columns.sort_unstable();
        columns.dedup();
        blocks += columns.len() as u64;
    }
    blocks
}

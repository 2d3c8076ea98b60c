//! Which tiles the next generation must compute.

use std::mem;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

/// Tiles are scanned in groups of as many as a word has bits.
pub(super) const GROUP: usize = 64;

/// Due in the next generation.
pub(super) const ONCE: u8 = 1;
/// Due in the next two.
pub(super) const TWICE: u8 = 2;

/// For each tile, the number of generations that it must stay awake.
///
/// These are bytes rather than bits so that any thread can wake any tile with one plain store.
#[derive(Debug)]
pub(super) struct WakeCounts(Vec<AtomicU8>);

impl WakeCounts {
    pub(super) fn new() -> WakeCounts {
        WakeCounts(Vec::from([0; GROUP].map(AtomicU8::new)))
    }

    /// Makes room for this many tiles, the new ones asleep.
    pub(super) fn grow(&mut self, tiles: usize) {
        self.0.resize_with(tiles.next_multiple_of(GROUP), AtomicU8::default);
    }

    pub(super) fn of(&mut self, tile: usize) -> &mut u8 {
        self.0[tile].get_mut()
    }

    pub(super) fn shared(&self) -> &[AtomicU8] {
        &self.0
    }

    /// Lowers every count, and passes on each group that had any set: its number, and a bit for each such tile.
    #[inline(always)]
    pub(super) fn count_down(&mut self, mut awake: impl FnMut(usize, u64)) {
        const LOW_BITS: u64 = 0x0101_0101_0101_0101;
        /// Multiplying by this gathers the low bit of each byte in the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        for (number, group) in self.0.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
            if group.iter_mut().fold(0, |any, count| any | *count.get_mut()) == 0 {
                continue;
            }
            let mut due = [0; GROUP];
            for (due, count) in due.iter_mut().zip(group) {
                let count = count.get_mut();
                *due = mem::replace(count, *count / TWICE).min(ONCE);
            }
            let byte = |eight: &[u8; 8]| (u64::from_le_bytes(*eight) & LOW_BITS).wrapping_mul(GATHER) >> 56;
            awake(number, due.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | byte(eight)));
        }
    }

    /// Keeps the tiles at ascending positions.
    pub(super) fn retain(&mut self, kept: &[usize]) {
        self.0 = kept.iter().map(|&tile| AtomicU8::new(*self.of(tile))).collect();
        self.grow(kept.len());
    }
}

impl Clone for WakeCounts {
    fn clone(&self) -> WakeCounts {
        WakeCounts(self.0.iter().map(|count| AtomicU8::new(count.load(Relaxed))).collect())
    }
}

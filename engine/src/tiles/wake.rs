//! Which tiles the next generation must compute.

use std::mem;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use crate::kernel::Quad;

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
    pub(super) fn count_down<Q: Quad>(&mut self, mut awake: impl FnMut(usize, u64)) {
        for (number, group) in self.0.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
            if group.iter_mut().fold(0, |any, count| any | *count.get_mut()) == 0 {
                continue;
            }
            let mut counts = [0; GROUP];
            for (old, count) in counts.iter_mut().zip(group) {
                let count = count.get_mut();
                *old = mem::replace(count, *count / TWICE);
            }
            let [low, high]: [Q; 2] = bytemuck::cast(counts);
            awake(number, u64::from(low.nonzero_bytes()) | u64::from(high.nonzero_bytes()) << 32);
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

//! Facts about all tiles that are kept up by looking only at those that were awake.

use std::mem;

use super::wake::GROUP;
use crate::Kernel;
use crate::bitmap::set_bits;

/// A set of tiles: a word for each group, and a bit for each tile.
#[derive(Clone, Debug, Default)]
pub(super) struct TileSet(Vec<u64>);

impl TileSet {
    #[inline]
    pub(super) fn insert_group(&mut self, group: usize, tiles: u64) {
        if group >= self.0.len() {
            self.0.resize(group + 1, 0);
        }
        self.0[group] |= tiles;
    }

    /// Finds a tile that passes a test, and removes those that fail it on the way.
    pub(super) fn find(&mut self, test: impl Fn(usize) -> bool) -> Option<usize> {
        for (group, tiles) in self.0.iter_mut().enumerate() {
            for bit in set_bits(*tiles) {
                let tile = group * GROUP + bit as usize;
                if test(tile) {
                    return Some(tile);
                }
                *tiles ^= 1 << bit;
            }
        }
        None
    }
}

/// `N` sums over all tiles, with each tile's share of them.
#[derive(Clone, Debug)]
pub(super) struct TileSum<const N: usize> {
    /// The tiles that may have changed since they were measured.
    pub(super) dirty: TileSet,
    shares: Vec<[u32; N]>,
    total: [u64; N],
}

impl<const N: usize> Default for TileSum<N> {
    fn default() -> Self {
        TileSum { dirty: TileSet::default(), shares: Vec::new(), total: [0; N] }
    }
}

impl<const N: usize> TileSum<N> {
    /// The sums, once the dirty tiles have been measured again. Mark the closure `#[inline(always)]`.
    pub(super) fn total(&mut self, kernel: Kernel, measure: impl Fn(usize) -> [u32; N]) -> [u64; N] {
        self.shares.resize(self.dirty.0.len() * GROUP, [0; N]);
        kernel.vectorize(
            #[inline(always)]
            || {
                for (group, tiles) in self.dirty.0.iter_mut().enumerate() {
                    for bit in set_bits(mem::take(tiles)) {
                        let tile = group * GROUP + bit as usize;
                        let new = measure(tile);
                        let old = mem::replace(&mut self.shares[tile], new);
                        for n in 0..N {
                            self.total[n] = self.total[n] + u64::from(new[n]) - u64::from(old[n]);
                        }
                    }
                }
            },
        );
        self.total
    }

    /// Each tile's share of the last total. Tiles past the end have none.
    pub(super) fn shares(&self) -> &[[u32; N]] {
        &self.shares
    }
}

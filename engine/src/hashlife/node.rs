//! What the slots of the store hold: nodes, and after each leaf's node its cells.
//!
//! A leaf is made with all its cells, which is quickest. One that outlives a collection is *packed*: its half rows with
//! no life are left out, so that a few gliders take two slots instead of five.

use bytemuck::{Pod, Zeroable};

use crate::bitmap::set_bits;
use crate::kernel::Leaf;

/// The number of a node's slot. A collection changes it.
pub(crate) type Id = u32;

/// Dead cells, at any level. They stay dead, since no rule has B0.
pub(crate) const EMPTY: Id = 0;

pub(crate) const LEAF_LEVEL: u8 = Leaf::SIDE.ilog2() as u8;

/// The slots of a leaf that is not packed.
pub(super) const LEAF_SLOTS: usize = 1 + size_of::<Leaf>() / size_of::<Node>();

type HalfRows = [u16; 2 * Leaf::SIDE as usize];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    /// In reading order. A leaf has the hash of its cells here, and then numbers that no node has.
    pub children: [Id; 4],
    pub level: u8,
    /// One more than the stride of the result, or 0 if there is none.
    pub result_tag: u8,
    /// How often a result has been looked up.
    pub uses: u8,
    /// The binary logarithm of the work that the result took.
    pub cost: u8,
    /// 0 until it is asked for, and if it is too large.
    pub population: u32,
    /// A leaf has no result, and has its [omitted](Self::omitted) half rows here instead.
    pub memo: Memo,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Memo {
    pub result: Id,
    /// When it was found or last looked up, in [`ticks`].
    pub last_use: u32,
}

/// A count of work as a time. It wraps after an hour or so, which at worst keeps an old result for longer.
#[inline(always)]
pub(super) fn ticks(work: u64) -> u32 {
    (work >> 10) as u32
}

impl Node {
    /// A bit for each half row that a leaf leaves out.
    #[inline(always)]
    pub fn omitted(&self) -> u64 {
        bytemuck::cast(self.memo)
    }

    #[inline(always)]
    pub fn slots(&self) -> usize {
        if self.level == LEAF_LEVEL { slots_without(self.omitted()) } else { 1 }
    }
}

#[inline(always)]
fn slots_without(omitted: u64) -> usize {
    1 + (omitted.count_zeros() as usize * size_of::<u16>()).div_ceil(size_of::<Node>())
}

/// A bit for each half row with no life, of a leaf that is not packed.
fn bare_half_rows(leaf: &[Node]) -> u64 {
    let halves: &[u16] = bytemuck::cast_slice(&leaf[1..LEAF_SLOTS]);
    halves.iter().enumerate().fold(0, |bare, (at, &half)| bare | u64::from(half == 0) << at)
}

/// How many slots the leaf at the start of these takes once it is packed.
pub(super) fn packed_slots(leaf: &[Node]) -> usize {
    if leaf[0].omitted() == 0 { slots_without(bare_half_rows(leaf)) } else { leaf[0].slots() }
}

/// Packs the leaf at the start of these slots, unless it is packed already.
pub(super) fn pack(leaf: &mut [Node]) {
    if leaf[0].omitted() == 0 {
        let omitted = bare_half_rows(leaf);
        leaf[0].memo = bytemuck::cast(omitted);
        let halves: &mut [u16] = bytemuck::cast_slice_mut(&mut leaf[1..LEAF_SLOTS]);
        for (to, from) in set_bits(!omitted).enumerate() {
            halves[to] = halves[from as usize];
        }
    }
}

/// The cells of the packed leaf at the start of these slots.
pub(super) fn unpack(leaf: &[Node]) -> Leaf {
    let mut halves = HalfRows::zeroed();
    for (at, &half) in set_bits(!leaf[0].omitted()).zip(bytemuck::cast_slice::<_, u16>(&leaf[1..])) {
        halves[at as usize] = half;
    }
    bytemuck::cast(halves)
}

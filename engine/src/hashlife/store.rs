//! Where nodes live, and the hash table that keeps each from being made twice.
//!
//! Nodes lie in the order of their making, so those of one time and place share cache lines. The table holds only their
//! numbers, with some bits of the hash above, so a look-up seldom reads a node that it does not want.

use std::array;
use std::borrow::Cow;
use std::hash::BuildHasher;

use bytemuck::Zeroable;
use foldhash::quality::RandomState;

use super::node::{EMPTY, Id, LEAF_LEVEL, LEAF_SLOTS, Node, unpack};
use super::pages::Pages;
use crate::kernel::Leaf;

/// So that the table is never more than half full.
const ENTRIES_PER_SLOT: usize = 2;
const SLOT_BYTES: usize = size_of::<Node>() + ENTRIES_PER_SLOT * size_of::<u32>();
const FIRST_ENTRIES: usize = 1 << 14;

/// What one look-up, of a leaf or of several nodes, may add.
const SPARE_SLOTS: usize = 8;
const FEWEST_SLOTS: usize = 4 * SPARE_SLOTS;
/// The table's length must fit 32 bits.
const MOST_SLOTS: usize = 1 << 30;

/// The store has no room, or the system has no memory for it.
#[derive(Debug)]
pub(crate) struct Full;

pub(crate) struct Store {
    pub(super) nodes: Pages<Node>,
    /// How many slots hold something.
    pub(super) used: usize,
    /// The most that ever did, and the most that may.
    touched: usize,
    allowed: usize,
    /// Open addressing with linear probing, in the first `entries`. 0 is a free entry.
    pub(super) table: Pages<u32>,
    entries: usize,
    /// The bits of an entry that are an [`Id`].
    id_mask: u32,
    /// Seeded at random, so that no file can aim at one entry. Neither numbers nor work depend on it.
    hasher: RandomState,
}

impl Store {
    /// A store that never takes more than `bytes`.
    pub(crate) fn new(bytes: usize) -> Result<Store, Full> {
        let slots = (bytes / SLOT_BYTES).clamp(FEWEST_SLOTS, MOST_SLOTS);
        Ok(Store {
            nodes: Pages::new(slots).or(Err(Full))?,
            used: LEAF_SLOTS,
            touched: 0,
            allowed: slots,
            table: Pages::new(slots * ENTRIES_PER_SLOT).or(Err(Full))?,
            entries: FIRST_ENTRIES.min(slots * ENTRIES_PER_SLOT),
            id_mask: slots.next_power_of_two() as u32 - 1,
            hasher: RandomState::default(),
        })
    }

    /// From now on it leaves so much of its memory alone, unless it has taken that already.
    pub(crate) fn spare(&mut self, bytes: usize) {
        self.allowed = self.nodes.len().saturating_sub(bytes / SLOT_BYTES).max(self.entries / ENTRIES_PER_SLOT);
    }

    /// The memory that it has taken so far.
    pub(crate) fn bytes(&self) -> usize {
        self.touched.max(self.used) * size_of::<Node>() + self.entries * size_of::<u32>()
    }

    #[inline(always)]
    pub(crate) fn children(&self, node: Id) -> [Id; 4] {
        self.nodes[node as usize].children
    }

    /// The children of each child, of a node at least two levels above the leaves.
    #[inline(always)]
    pub(super) fn grandchildren(&self, node: Id) -> [[Id; 4]; 4] {
        let nodes = &*self.nodes;
        nodes[node as usize].children.map(|child| nodes[child as usize].children)
    }

    #[inline(always)]
    pub(crate) fn leaf(&self, leaf: Id) -> Cow<'_, Leaf> {
        let slots = &self.nodes[leaf as usize..];
        if slots[0].omitted() == 0 {
            Cow::Borrowed(bytemuck::from_bytes(bytemuck::cast_slice(&slots[1..LEAF_SLOTS])))
        } else {
            Cow::Owned(unpack(slots))
        }
    }

    /// The node of this level with these children.
    #[inline(always)]
    pub(crate) fn join(&mut self, level: u8, children: [Id; 4]) -> Result<Id, Full> {
        self.join_each(level, [children]).map(|[node]| node)
    }

    /// Several at once. The first guess at each is loaded without a branch, so their cache misses overlap.
    #[inline(always)]
    pub(super) fn join_each<const N: usize>(&mut self, level: u8, keys: [[Id; 4]; N]) -> Result<[Id; N], Full> {
        self.make_room()?;
        let hashes: [u64; N] = array::from_fn(|n| self.hash(keys[n]));
        let (table, nodes) = (&*self.table, &*self.nodes);
        let mut found: [Id; N] = array::from_fn(|n| self.candidate(table[self.home(hashes[n])], hashes[n]));
        let is_right: [bool; N] = array::from_fn(|n| nodes[found[n] as usize].children == keys[n]);
        for n in (0..N).filter(|&n| !is_right[n]) {
            found[n] = self.find_or_add(level, keys[n], hashes[n]);
        }
        Ok(found)
    }

    #[inline]
    fn find_or_add(&mut self, level: u8, children: [Id; 4], hash: u64) -> Id {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        let found = self.probe(hash, |node| self.children(node) == children);
        found.unwrap_or_else(|free| self.add(free, hash, Node { children, level, ..Node::zeroed() }))
    }

    /// The leaf with these cells.
    #[inline]
    pub(crate) fn join_cells(&mut self, cells: &Leaf) -> Result<Id, Full> {
        if cells.shadow() == 0 {
            return Ok(EMPTY);
        }
        self.make_room()?;
        let digest = self.hasher.hash_one(bytemuck::bytes_of(cells));
        let key = [digest as u32, (digest >> 32) as u32, Id::MAX, Id::MAX];
        let hash = self.hash(key);
        let found = self.probe(hash, |leaf| self.children(leaf) == key && *self.leaf(leaf) == *cells);
        Ok(found.unwrap_or_else(|free| {
            let leaf = self.add(free, hash, Node { children: key, level: LEAF_LEVEL, ..Node::zeroed() });
            let slots = &mut self.nodes[leaf as usize..][1..LEAF_SLOTS];
            bytemuck::cast_slice_mut(slots).copy_from_slice(bytemuck::bytes_of(cells));
            leaf
        }))
    }

    #[inline(always)]
    fn hash(&self, children: [Id; 4]) -> u64 {
        self.hasher.hash_one(bytemuck::cast::<_, u128>(children))
    }

    /// The entry at which the search for a hash starts.
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.entries as u64) >> 32) as usize
    }

    /// The node of an entry, or [`EMPTY`] if it cannot have this hash.
    #[inline(always)]
    fn candidate(&self, entry: u32, hash: u64) -> Id {
        std::hint::select_unpredictable((entry ^ hash as u32) & !self.id_mask == 0, entry & self.id_mask, EMPTY)
    }

    /// The node that is wanted, or else the free entry where it belongs.
    #[inline(always)]
    fn probe(&self, hash: u64, is_wanted: impl Fn(Id) -> bool) -> Result<Id, usize> {
        let table = &self.table[..self.entries];
        let mut at = self.home(hash);
        while table[at] != 0 {
            let node = self.candidate(table[at], hash);
            if node != EMPTY && is_wanted(node) {
                return Ok(node);
            }
            at = if at + 1 == table.len() { 0 } else { at + 1 };
        }
        Err(at)
    }

    #[inline(always)]
    fn add(&mut self, free: usize, hash: u64, node: Node) -> Id {
        let id = self.used;
        self.nodes[id] = node;
        self.table[free] = hash as u32 & !self.id_mask | id as u32;
        self.used += node.slots();
        id as Id
    }

    #[inline(always)]
    fn make_room(&mut self) -> Result<(), Full> {
        if (self.used + SPARE_SLOTS) * ENTRIES_PER_SLOT <= self.entries { Ok(()) } else { self.grow_table() }
    }

    #[cold]
    fn grow_table(&mut self) -> Result<(), Full> {
        if self.used + SPARE_SLOTS > self.allowed {
            return Err(Full);
        }
        self.rehash((self.allowed * ENTRIES_PER_SLOT).min(self.entries.saturating_mul(4)));
        Ok(())
    }

    /// Forgets all slots past the first `used`, which have been rewritten.
    pub(super) fn truncate(&mut self, used: usize) {
        self.touched = self.touched.max(self.used);
        self.used = used;
        self.rehash(self.entries);
    }

    fn rehash(&mut self, entries: usize) {
        self.table[..self.entries].fill(0);
        self.entries = entries;
        let mut id = LEAF_SLOTS;
        while id < self.used {
            let node = self.nodes[id];
            let hash = self.hash(node.children);
            if let Err(free) = self.probe(hash, |_| false) {
                self.table[free] = hash as u32 & !self.id_mask | id as u32;
            }
            id += node.slots();
        }
    }
}

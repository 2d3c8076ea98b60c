//! The hot loop: computes a list of tiles and wakes those that their changes touch.

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;

use super::NeighbourRequest;
use super::chunk::{Chunk, StepInput, Targets};
use super::mesh::VOID;
use super::wake::ONCE;
use crate::kernel::{Changes, Column, Fade, Inheritance, Job, Lanes, Quad, Scratch, Sides, Tile, TileRule};

/// Tiles are computed in stretches this long before their neighbours are woken. Waking at once would hold up each
/// tile's first loads behind stores whose addresses depend on the last tile's very last result.
const STRETCH: usize = 64;

/// A stretch wakes at most nine tiles for each of its own, and they are listed eight at a time.
const MOST_WOKEN: usize = 9 * STRETCH + 8;

/// What a thread notes about one stretch.
struct Notes {
    changed_cells: [Changes; STRETCH],
    woken: [u32; MOST_WOKEN],
}

thread_local! {
    /// Kept, because clearing them takes as long as a small world's generation.
    static NOTES: RefCell<Notes> =
        const { RefCell::new(Notes { changed_cells: [Changes::NONE; STRETCH], woken: [VOID as u32; MOST_WOKEN] }) };
}

impl Chunk<'_> {
    /// As [`run`](Self::run), on this thread alone.
    pub(super) fn run_here<R: TileRule>(self, rule: &R, requests: &mut Vec<NeighbourRequest>) {
        let kernel = self.input.kernel;
        NOTES.with_borrow_mut(|notes| {
            if self.targets.ages.is_empty() {
                kernel.run(StepJob::<R, false> { chunk: self, rule, notes, requests });
            } else {
                kernel.run(StepJob::<R, true> { chunk: self, rule, notes, requests });
            }
        });
    }
}

/// `FADES` in a Generations rule. It is a constant so that other rules' loops hold no trace of it.
struct StepJob<'a, R, const FADES: bool> {
    chunk: Chunk<'a>,
    rule: &'a R,
    notes: &'a mut Notes,
    requests: &'a mut Vec<NeighbourRequest>,
}

impl<R: TileRule, const FADES: bool> Job for StepJob<'_, R, FADES> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let StepJob { chunk: Chunk { input, awake, mut targets }, rule, notes, requests } = self;
        let Notes { changed_cells, woken } = notes;
        let scratch = &mut rule.scratch();
        for awake in awake.chunks(STRETCH) {
            let mut changes = [Sides::NONE; STRETCH];
            if FADES {
                for (&tile, changed) in awake.iter().zip(&mut changes) {
                    let mut candidates = Tile::EMPTY;
                    input.compute::<L, R>(rule, scratch, tile, &mut candidates);
                    *changed = input.fade::<L>(tile as usize, &candidates, &mut targets);
                }
            } else {
                for (&tile, cells) in awake.iter().zip(&mut *changed_cells) {
                    *cells =
                        input.compute::<L, R>(rule, scratch, tile, &mut targets.cells[tile as usize - targets.first]);
                }
                // Finding the sides is a long chain of single steps, which in the loop above would hold up the next tile.
                for (changed, cells) in changes.iter_mut().zip(&changed_cells[..awake.len()]) {
                    *changed = cells.sides::<L>();
                }
            }
            if !targets.colours.is_empty() {
                input.compute_colours(awake, &mut targets, &mut changes);
            }
            input.wake::<L::Quad>(awake, &changes, woken, requests);
        }
    }
}

/// Steps the colours of tiles whose live cells have been stepped, and adds to their changes.
struct ColourJob<'a, 'b> {
    input: StepInput<'a>,
    awake: &'a [u32],
    targets: &'a mut Targets<'b>,
    changes: &'a mut [Sides],
}

impl Job for ColourJob<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let ColourJob { input, awake, targets, changes } = self;
        let mut scratch = Scratch::<L>::new();
        for (&tile, changed) in awake.iter().zip(changes) {
            let links = &input.links[tile as usize];
            let target = tile as usize - targets.first;
            let inheritance = Inheritance {
                block: links.block(tile, input.present_colours),
                seam: links.seam,
                before: &input.present[tile as usize],
                after: &targets.cells[target],
            };
            changed.set(inheritance.advance(&mut scratch, &mut targets.colours[target]), true);
        }
    }
}

impl StepInput<'_> {
    #[inline(always)]
    fn compute<L: Lanes, R: TileRule>(
        self,
        rule: &R,
        scratch: &mut R::Scratch,
        tile: u32,
        target: &mut Tile,
    ) -> Changes {
        let links = &self.links[tile as usize];
        let block = links.block(tile, self.present);
        let seam = links.seam;
        if seam.is_none() {
            rule.advance::<L>(scratch, &Column::of_block(block, Tile::HEIGHT), target)
        } else {
            let columns = Column::of_block(block, seam.north_height.into());
            if seam.advance(self.kernel, rule, scratch, columns, target) { Changes::ALL } else { Changes::NONE }
        }
    }

    #[inline(always)]
    fn fade<L: Lanes>(self, tile: usize, candidates: &Tile, targets: &mut Targets) -> Sides {
        let ages = self.present_ages.of(tile);
        let fade =
            Fade { oldest: self.oldest, seam: self.links[tile].seam, alive: &self.present[tile], ages, candidates };
        let target = tile - targets.first;
        fade.advance::<L>(&mut targets.cells[target], &mut targets.ages[target * ages.len()..][..ages.len()])
    }

    /// Kept out of line, so that it takes no registers from a wild world's loop.
    #[inline(never)]
    fn compute_colours(self, awake: &[u32], targets: &mut Targets, changes: &mut [Sides]) {
        self.kernel.run(ColourJob { input: self, awake, targets, changes });
    }

    /// Which sides changed is as good as random, so their tiles are listed without a branch, and then woken together.
    #[inline(always)]
    fn wake<Q: Quad>(
        self,
        tiles: &[u32],
        changes: &[Sides],
        woken: &mut [u32; MOST_WOKEN],
        requests: &mut Vec<NeighbourRequest>,
    ) {
        let mut count = 0;
        for (&tile, &changed) in tiles.iter().zip(changes) {
            let links = &self.links[tile as usize];
            woken[count] = tile;
            count += usize::from(changed.meets(Sides::ITSELF));
            count += Q::list_facing(&links.neighbours, changed, &mut woken[count..count + 8].as_chunks_mut().0[0]);
            if changed.meets(links.open) {
                requests.push(NeighbourRequest { tile, sides: changed });
            }
        }
        // Waking the void does nothing, and a loop over whole eights ends where the processor expects it to more often.
        woken[count..count + 8].fill(VOID as u32);
        for eight in woken[..count + 7].as_chunks::<8>().0 {
            for &tile in eight {
                self.wake_counts[tile as usize].store(ONCE, Relaxed);
            }
        }
    }
}

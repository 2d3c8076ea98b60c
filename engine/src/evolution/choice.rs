//! Judges which algorithm is faster, from counts of their work.
//!
//! The tiles' cost can be foreseen, since one generation is much like the last. HashLife's cannot: it may crawl for a
//! while and then finish at once. So HashLife gets trials, each worth a small share of what the tiles would need for the
//! whole run, and goes on past that only while it is ahead. After a lost trial, the tiles get several times what it lost.

/// The work of turning one tile into nodes, or back.
const TILE_CONVERSION: u64 = 500;

/// The work of getting HashLife its memory.
const SETTING_UP: u64 = 300_000;

/// A trial may take one part in this many of the whole run's work, which is overrated while a soup still boils.
const TRIAL_SHARE: f64 = 32.0;

/// The tiles' last rate may be stale, but seldom by this factor.
const STALENESS: u64 = 8;

/// Each overhead is held to one part in this many of the work around it.
const OVERHEAD_SHARE: u64 = 4;

#[derive(Default)]
pub(super) struct Choice {
    /// Whether there is anything left to choose.
    pub is_open: bool,
    /// The tiles' work for one generation, when it was last seen.
    tile_rate: f64,
    /// The work of both so far.
    spent: u64,
    /// The tiles' work before the next trial.
    wait: u64,
    trial: Trial,
}

/// HashLife's time at the helm.
#[derive(Default)]
struct Trial {
    work: u64,
    generations: u64,
    /// The work of the latest step, finished or not, and its generations.
    step: (u64, u64),
    is_mid_step: bool,
    /// The work at which it is next compared with the tiles.
    next_review: u64,
}

impl Choice {
    pub fn new(is_open: bool) -> Choice {
        Choice { is_open, ..Choice::default() }
    }

    pub fn note_tiles(&mut self, work: u64, generations: u64) {
        self.spent += work;
        self.wait = self.wait.saturating_sub(work);
        self.note_tile_rate(work, generations);
    }

    pub fn note_tile_rate(&mut self, work: u64, generations: u64) {
        self.tile_rate = work as f64 / generations.max(1) as f64;
    }

    pub fn note_hashlife(&mut self, work: u64, generations: u64, finished: bool) {
        let trial = &mut self.trial;
        self.spent += work;
        trial.work += work;
        trial.generations += if finished { generations } else { 0 };
        trial.step = (work + if trial.is_mid_step { trial.step.0 } else { 0 }, generations);
        trial.is_mid_step = !finished;
    }

    /// What a trial may take, with so many generations left.
    fn patience(&self, left: u64) -> u64 {
        ((self.spent as f64 + self.tile_rate * left as f64) / TRIAL_SHARE) as u64
    }

    /// Whether to start a trial on so many tiles.
    pub fn starts_trial(&mut self, tiles: usize, left: u64) -> bool {
        let entry = SETTING_UP + TILE_CONVERSION * tiles as u64;
        let is_worth =
            self.patience(left) > 2 * entry && self.tile_rate * left as f64 > (OVERHEAD_SHARE * entry) as f64;
        let starts = self.is_open && self.wait == 0 && is_worth;
        if starts {
            self.trial = Trial { work: entry, ..Trial::default() };
        }
        starts
    }

    /// If it is time to see what the tiles would cost now: the most tiles for which that is worth finding out.
    pub fn starts_review(&mut self, left: u64) -> Option<usize> {
        let work = self.trial.work;
        let is_far_ahead = work.saturating_mul(STALENESS) < self.patience(left);
        if !self.is_open || left == 0 || is_far_ahead || work < self.trial.next_review {
            return None;
        }
        self.trial.next_review = work + work / 2;
        Some((work / OVERHEAD_SHARE / TILE_CONVERSION) as usize)
    }

    /// Whether HashLife is behind, and has had its chance.
    pub fn is_trial_lost(&self, left: u64) -> bool {
        let (work, generations) = self.trial.step;
        work as f64 > self.tile_rate * generations as f64 && self.trial.work > self.patience(left)
    }

    pub fn end_trial(&mut self) {
        let loss = self.trial.work.saturating_sub((self.tile_rate * self.trial.generations as f64) as u64);
        self.wait = (OVERHEAD_SHARE * loss).max(self.trial.work);
    }
}

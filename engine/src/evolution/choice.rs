//! Judges which algorithm is faster, from counts of their work.
//!
//! The tiles' cost can be foreseen, since one generation is much like the last. HashLife's cannot: it may crawl for a
//! while and then finish at once. So HashLife gets trials, each worth a small share of what the tiles would need for the
//! whole run, and goes on past that only while it is ahead or gaining. Between trials, the tiles get several times as much.

/// The work of turning one tile into nodes and back.
const TILE_CONVERSION: u64 = 2000;

/// The work of getting HashLife its memory.
const SETTING_UP: u64 = 300_000;

/// A trial may take one part in this many of the whole run's work, which is overrated while a soup still boils.
const TRIAL_SHARE: f64 = 64.0;

/// The same for a run that starts in the tree. A pattern is saved as macrocell because HashLife suits it.
const MACROCELL_SHARE: f64 = 8.0;

/// However small its share, a trial may take this many times the work of entering it. Less shows nothing, even on ash.
const SHORTEST_TRIAL: u64 = 3;

/// None starts unless the tiles have this many of the shortest trials' work ahead of them.
const LEAST_PRIZE: u64 = 5;

/// A trial of this many times the shortest need not let the tiles go first.
const AMPLE_TRIAL: u64 = 24;

/// HashLife is gaining if a generation costs it less than this share of what one did in the step before.
const GAIN: f64 = 0.7;

/// The tiles' last rate may be stale, but seldom by this factor.
const STALENESS: u64 = 8;

/// Each overhead is held to one part in this many of the work around it.
const OVERHEAD_SHARE: u64 = 4;

#[derive(Default)]
pub(super) struct Choice {
    /// Whether there is anything left to choose.
    pub is_open: bool,
    have_tiles_run: bool,
    /// The tiles' work for one generation, when it was last seen.
    tile_rate: f64,
    /// The work of both so far.
    spent: u64,
    /// The tiles' work since the last trial, and how much is due before the next.
    since_trial: u64,
    wait: u64,
    trial: Trial,
}

/// HashLife's time at the helm.
#[derive(Default)]
struct Trial {
    work: u64,
    /// The work that it may take in any case.
    least_work: u64,
    generations: u64,
    /// The work of the latest step, finished or not, and its generations.
    step: (u64, u64),
    is_mid_step: bool,
    /// The work for one generation in the step before that.
    earlier_rate: f64,
    /// The work at which it is next compared with the tiles.
    next_review: u64,
}

impl Choice {
    pub fn new(is_open: bool) -> Choice {
        Choice { is_open, ..Choice::default() }
    }

    pub fn note_tiles(&mut self, work: u64, generations: u64) {
        self.spent += work;
        self.since_trial += work;
        self.have_tiles_run = true;
        self.note_tile_rate(work, generations);
    }

    pub fn note_tile_rate(&mut self, work: u64, generations: u64) {
        self.tile_rate = rate((work, generations));
    }

    pub fn note_hashlife(&mut self, work: u64, generations: u64, finished: bool) {
        let trial = &mut self.trial;
        self.spent += work;
        trial.work += work;
        trial.generations += if finished { generations } else { 0 };
        if trial.is_mid_step {
            trial.step = (trial.step.0 + work, generations);
        } else {
            trial.earlier_rate = rate(std::mem::replace(&mut trial.step, (work, generations)));
        }
        trial.is_mid_step = !finished;
    }

    /// What a trial may take, with so many generations left.
    fn patience(&self, left: u64) -> u64 {
        let whole_run = self.spent as f64 + self.tile_rate * left as f64;
        let parts = if self.have_tiles_run { TRIAL_SHARE } else { MACROCELL_SHARE };
        self.trial.least_work.max((whole_run / parts) as u64)
    }

    /// Whether to start a trial on so many tiles.
    pub fn starts_trial(&mut self, tiles: usize, left: u64) -> bool {
        let entry = SETTING_UP + TILE_CONVERSION * tiles as u64;
        let least_work = SHORTEST_TRIAL * entry;
        let is_worth = self.tile_rate * left as f64 > (LEAST_PRIZE * least_work) as f64;
        // The start of a run is its most chaotic part, so a trial that has little to spend is put off.
        let is_ripe = self.spent >= least_work || self.patience(left) > AMPLE_TRIAL * least_work;
        // Once a soup has settled, the next trial is small, and what the last one lost says little.
        let wait = self.wait.min(self.patience(left).saturating_mul(OVERHEAD_SHARE));
        let starts = self.is_open && is_worth && is_ripe && self.since_trial >= wait;
        if starts {
            self.trial = Trial { work: entry, least_work, ..Trial::default() };
        }
        starts
    }

    /// If it is time to see what the tiles would cost now: the most tiles for which that is worth finding out.
    pub fn starts_review(&mut self, left: u64) -> Option<usize> {
        let work = self.trial.work;
        let may_be_lost = work.saturating_mul(STALENESS) >= self.patience(left) && self.is_behind(STALENESS);
        if !self.is_open || left == 0 || !may_be_lost || work < self.trial.next_review {
            return None;
        }
        self.trial.next_review = work + work / 2;
        // A review converts one way only.
        Some((work / OVERHEAD_SHARE / (TILE_CONVERSION / 2)) as usize)
    }

    /// Whether HashLife is behind, and has had its chance.
    pub fn is_trial_lost(&self, left: u64) -> bool {
        let Trial { work, step, is_mid_step, earlier_rate, .. } = self.trial;
        let is_gaining = !is_mid_step && rate(step) < GAIN * earlier_rate;
        self.is_behind(1) && !is_gaining && work > self.patience(left)
    }

    /// Whether HashLife's latest step took more than tiles would that were so many times faster.
    fn is_behind(&self, speedup: u64) -> bool {
        rate(self.trial.step) * speedup as f64 > self.tile_rate
    }

    pub fn end_trial(&mut self) {
        let loss = self.trial.work.saturating_sub((self.tile_rate * self.trial.generations as f64) as u64);
        self.since_trial = 0;
        self.wait = (OVERHEAD_SHARE * loss).max(self.trial.work);
    }
}

/// The work for one generation.
fn rate((work, generations): (u64, u64)) -> f64 {
    work as f64 / generations.max(1) as f64
}

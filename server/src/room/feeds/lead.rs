//! Which colour leads a jar. Counts swing from one generation to the next, so a lead must be clear, and last.

use std::time::{Duration, Instant};

use lifejar_engine::Colour;

/// A colour takes the lead with at least this many cells, and a tenth more than any other, for this long.
const LEAST_CELLS: u64 = 20;
const HOLD: Duration = Duration::from_secs(2);

/// The lead is told at most this often.
const LEAST_GAP: Duration = Duration::from_secs(10);

pub struct Lead {
    leader: Option<Colour>,
    /// Who is clearly ahead without having the lead yet, and from when they will.
    challenger: Option<(Colour, Instant)>,
    quiet_until: Instant,
}

impl Lead {
    /// Whoever is ahead to begin with has not taken the lead from anyone.
    pub fn new(tally: &[u64; Colour::COUNT], now: Instant) -> Lead {
        Lead { leader: clearly_ahead(tally), challenger: None, quiet_until: now }
    }

    /// The colour that has just taken the lead, if any.
    pub fn follow(&mut self, tally: &[u64; Colour::COUNT], now: Instant) -> Option<Colour> {
        self.leader.take_if(|leader| tally[leader.index()] == 0);
        let earlier = self.challenger.take();
        let ahead = clearly_ahead(tally).filter(|&colour| Some(colour) != self.leader)?;
        let due = earlier.filter(|(colour, _)| *colour == ahead).map_or(now + HOLD, |(_, due)| due);
        if now < due.max(self.quiet_until) {
            self.challenger = Some((ahead, due));
            return None;
        }
        self.leader = Some(ahead);
        self.quiet_until = now + LEAST_GAP;
        self.leader
    }
}

fn clearly_ahead(tally: &[u64; Colour::COUNT]) -> Option<Colour> {
    let first = Colour::playable().max_by_key(|&colour| tally[colour.index()])?;
    let second = Colour::playable().filter(|&colour| colour != first).map(|colour| tally[colour.index()]).max()?;
    (tally[first.index()] >= LEAST_CELLS.max(second + second.div_ceil(10))).then_some(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives a tally of colours 1 and 2 each second, and returns the seconds at which the lead was taken, and by whom.
    fn changes(seconds: u64, counts: impl Fn(u64) -> [u64; 2]) -> Vec<(u64, u8)> {
        let tally = |second| [5000, counts(second)[0], counts(second)[1], 0, 0, 0, 0, 0, 0];
        let start = Instant::now();
        let mut lead = Lead::new(&tally(0), start);
        let follow =
            |second| Some((second, lead.follow(&tally(second), start + Duration::from_secs(second))?.number()));
        (1..seconds).filter_map(follow).collect()
    }

    #[test]
    fn a_clear_lead_is_told_once_it_has_lasted_and_not_too_often() {
        let counts = |second| if (5..9).contains(&second) { [100, 200] } else { [100, 50] };
        assert_eq!(changes(60, counts), [(7, 2), (17, 1)]);
    }

    #[test]
    fn a_close_race_a_brief_surge_and_a_lone_glider_are_not_news() {
        assert_eq!(changes(60, |second| if second < 9 { [100, 50] } else { [100, 109] }), []);
        assert_eq!(changes(60, |second| if second % 3 == 0 { [100, 50] } else { [100, 900] }), []);
        assert_eq!(changes(60, |second| [0, second.min(5)]), []);
    }

    #[test]
    fn a_leader_that_dies_out_can_take_the_lead_again() {
        assert_eq!(changes(60, |second| [if second == 3 { 0 } else { 50 }, 0]), [(6, 1)]);
    }
}

//! Orders that wait for a generation, and those that wait behind them.
//!
//! Each connection has a *line*. An order joins it if it is timed for later, or if the line has anything in it. When the
//! first of a line is due it goes to the front of the jar's queue, and the jar stands still until that has been obeyed.

use std::collections::{BTreeMap, VecDeque};

use lifejar_protocol::Refusal;
use serde::{Deserialize, Serialize};

use super::{Reply, Submission};
use crate::jar::{Jar, Record};
use crate::why::Why;

/// How far ahead an order may be timed, at the jar's rate.
pub const MOST_SECONDS_AHEAD: u32 = 60;

const MOST_WAITING: usize = 4096;

/// When an order is to be obeyed. By default: when its turn comes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Timing {
    pub at: Option<u64>,
    /// Tells one connection's orders from another's. It is given only where the order is timed, or follows one that is.
    pub line: Option<u64>,
}

#[derive(Default)]
pub struct Schedule {
    /// None is empty.
    lines: BTreeMap<u64, VecDeque<Waiting>>,
    count: usize,
}

struct Waiting {
    submission: Submission,
    /// The jar has been stopped, or has had its cells replaced, before the order's generation.
    is_void: bool,
}

impl Waiting {
    /// Whether its time has come, or why it never will.
    fn is_due(&self, jar: &Jar) -> Result<bool, Why> {
        let Some(at) = self.submission.timing.at else { return Ok(true) };
        let generation = jar.moment().generation;
        if self.is_void || at > generation && !jar.is_running() {
            return Err(Why::GenerationNotReached { at });
        }
        let ahead = at.checked_sub(generation).ok_or(Why::GenerationPassed { at, generation })?;
        if ahead as f64 > jar.tuning().rate * f64::from(MOST_SECONDS_AHEAD) {
            return Err(Why::TooFarAhead { at, generation, seconds: MOST_SECONDS_AHEAD });
        }
        Ok(ahead == 0)
    }
}

impl Schedule {
    /// Sees to it that the first of `orders` may be obeyed now, if any may. Returns those that it has had to refuse.
    pub fn arrange(&mut self, orders: &mut VecDeque<Submission>, jar: &Jar) -> Vec<(Reply, Refusal)> {
        let mut refused = Vec::new();
        while !orders.front().is_some_and(is_released) {
            if let Some(first) = self.take_first(jar) {
                match first.is_due(jar) {
                    Ok(_) => orders.push_front(release(first.submission, jar)),
                    Err(why) => refused.push((first.submission.reply, why.into())),
                }
            } else if let Some(line) = orders.front().and_then(|next| next.timing.line)
                && let Some(submission) = orders.pop_front()
            {
                refused.extend(self.add(line, submission, jar).err());
            } else {
                break;
            }
        }
        refused
    }

    /// Whether an order must be obeyed or refused before the jar may run on.
    pub fn holds_jar(&self, orders: &VecDeque<Submission>, jar: &Jar) -> bool {
        orders.front().is_some_and(is_released) || self.ready(jar).next().is_some()
    }

    /// Takes note of a record that the jar has just had. A stop still lets in the orders for its own generation.
    pub fn note(&mut self, record: &Record, jar: &Jar) {
        if record.replaces_cells() || !jar.is_running() {
            for waiting in self.lines.values_mut().flatten() {
                waiting.is_void |=
                    record.replaces_cells() || waiting.submission.timing.at > Some(record.before().generation);
            }
        }
    }

    pub fn drain(&mut self) -> impl Iterator<Item = Submission> + use<> {
        std::mem::take(self).lines.into_values().flatten().map(|waiting| waiting.submission)
    }

    fn add(&mut self, line: u64, submission: Submission, jar: &Jar) -> Result<(), (Reply, Refusal)> {
        let waiting = Waiting { submission, is_void: false };
        let why = match waiting.is_due(jar) {
            Err(why) => why,
            Ok(_) if self.count >= MOST_WAITING => Why::ScheduleFull { most: MOST_WAITING },
            Ok(_) => {
                self.count += 1;
                self.lines.entry(line).or_default().push_back(waiting);
                return Ok(());
            }
        };
        Err((waiting.submission.reply, why.into()))
    }

    /// The lines whose first order need wait no longer, each with whether that is timed.
    fn ready(&self, jar: &Jar) -> impl Iterator<Item = (u64, bool)> {
        self.lines.iter().filter_map(move |(&line, waiting)| {
            let first = waiting.front().filter(|first| !matches!(first.is_due(jar), Ok(false)))?;
            Some((line, first.submission.timing.at.is_some()))
        })
    }

    /// Timed orders go before those that only waited behind one, which might replace the cells.
    fn take_first(&mut self, jar: &Jar) -> Option<Waiting> {
        let (line, _) = self.ready(jar).find(|&(_, is_timed)| is_timed).or_else(|| self.ready(jar).next())?;
        let waiting = self.lines.get_mut(&line)?;
        let first = waiting.pop_front();
        if waiting.is_empty() {
            self.lines.remove(&line);
        }
        self.count -= 1;
        first
    }
}

/// An order that has left its line is pinned to the present generation.
fn release(submission: Submission, jar: &Jar) -> Submission {
    Submission { timing: Timing { at: Some(jar.moment().generation), line: None }, ..submission }
}

fn is_released(submission: &Submission) -> bool {
    matches!(submission.timing, Timing { at: Some(_), line: None })
}

//! Counts what has happened. A set of runs in which something never happened has not tested it.

use std::cell::RefCell;
use std::collections::BTreeMap;

const MUST_HAPPEN: [&str; 34] = [
    "acknowledged commands",
    "refused commands",
    "commands past an allowance",
    "timed commands that waited",
    "commands that waited behind one",
    "timed commands that were too late",
    "restores",
    "jumps",
    "commands on a plane",
    "outgrown planes",
    "time that passed during a restore",
    "stops by itself",
    "checkpoints",
    "failed saves",
    "failed saves that had landed",
    "fenced owners",
    "crashes",
    "recoveries that lost commands",
    "clean restarts",
    "takeovers",
    "commands to a deposed owner",
    "forwarded orders",
    "lost progress",
    "records replayed by a mirror",
    "mirrors out of step",
    "moments read",
    "moments forgotten",
    "moments thinned out",
    "timeline events",
    "json deltas",
    "packed deltas",
    "predicted deltas",
    "frames with colours",
    "lagged viewers",
];

thread_local! {
    static COUNTS: RefCell<BTreeMap<String, usize>> = RefCell::default();
}

pub fn count(what: impl Into<String>, times: impl Into<usize>) {
    COUNTS.with_borrow_mut(|counts| *counts.entry(what.into()).or_default() += times.into());
}

pub fn counts() -> BTreeMap<String, usize> {
    COUNTS.with_borrow(BTreeMap::clone)
}

pub fn never_happened() -> Vec<&'static str> {
    let counts = counts();
    MUST_HAPPEN.into_iter().filter(|&what| counts.get(what).is_none_or(|&times| times == 0)).collect()
}

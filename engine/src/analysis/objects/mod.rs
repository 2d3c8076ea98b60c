//! Takes cells apart into still lifes, oscillators and spaceships.
//!
//! Cells whose futures touch form a group ([`groups`]). A group that repeats when run alone has an [`Orbit`], which is
//! split into the smallest parts that do not need each other ([`separation`]). A [`Scanner`] does this for a whole
//! field, looking further ahead for as long as something is unexplained.

mod apgcode;
mod disjoint_sets;
mod groups;
mod orbit;
mod scan;
mod separation;
mod sparks;

pub(super) use apgcode::oversized;
pub(super) use groups::{Space, Trail};
pub(super) use orbit::{Object, Orbit, count_by_apgcode, recurrence};
pub(super) use scan::{Lookahead, Scan, Scanner};

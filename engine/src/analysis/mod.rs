//! What lives in a pattern or a world: its kind, its objects and its vital signs.
//!
//! Everything is found by running the cells, so it holds in any phase, orientation and rule. Only names are looked up,
//! in the [`library`](crate::library). `docs/analysis.md` describes the methods and their limits.
//!
//! ```
//! use lifejar_engine::analysis::{Effort, Kind, identify};
//! use lifejar_engine::{Rule, format};
//!
//! let pattern = format::read(b"bo$2bo$3o!", &format::Limits::default())?;
//! let found = identify(&pattern, Rule::LIFE, &Effort::default());
//! assert_eq!((found.kind, found.period, found.name), (Kind::Spaceship, Some(4), Some("glider")));
//! # Ok::<(), format::ReadError>(())
//! ```

mod cells;
mod census;
mod common;
mod effort;
mod fate;
mod identifier;
mod identity;
mod lookahead;
mod objects;
mod period;
mod phase;
mod velocity;
mod vitals;

pub use census::{Census, Sighting, Species, census};
pub use common::common_objects;
pub use effort::Effort;
pub use identifier::Identifier;
pub use identity::{Identity, identify};
pub use velocity::Velocity;
pub use vitals::{Mood, Vitals, vitals};

pub use crate::kind::Kind;

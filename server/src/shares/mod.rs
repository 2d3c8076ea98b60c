//! The one place through which CPU time, memory and places in a queue are taken.
//!
//! Each has a [`Payer`]. No payer holds more than a share of the memory or of a pool's threads, pools serve payers in
//! turn, and time is billed as it was measured. `docs/limits.md` has the figures.

mod bucket;
mod budget;
mod memory;
mod payer;
mod pool;
mod timing;
mod waiting;

pub use self::bucket::{Bucket, Quota};
pub use self::budget::{Budget, Cost, FRAMES_PER_ADDRESS, PER_ADDRESS, PER_CONNECTION};
pub use self::memory::{Held, held_in_all};
pub use self::payer::{Payer, Price, Share, Standing};
pub use self::pool::{
    ANALYSIS, CHECKPOINTS, FILES, FRAMES, HEAVY_COMMANDS, IDENTIFYING, JUMPS, POOLS, REPLAYS, SNIPPETS, Turn, cores,
    in_place, pace,
};

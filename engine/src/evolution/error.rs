//! Why a pattern cannot be run.

use crate::format::ReadError;

/// A pattern cannot be run as far as was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EvolutionError {
    /// It needs more memory than it may take, or than the system has.
    #[error("the pattern outgrew its memory")]
    OutOfMemory,
    /// A macrocell tree had to be unfolded, and is too large for that.
    #[error(transparent)]
    Unfolding(#[from] ReadError),
    /// A jump carries no dying cells.
    #[error("only rules with two states can jump")]
    ManyStates,
    /// A jump was cancelled.
    #[error("it was cancelled")]
    Cancelled,
    /// The result of a jump has more tiles than it may.
    #[error("the result would cover too much ground")]
    TooManyTiles,
    /// Cells would lie outside the bounds of a jump, or beyond the reach of tiles.
    #[error("cells would lie too far away")]
    OutOfBounds,
}

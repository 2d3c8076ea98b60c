//! How a pattern is to be run.

/// What steps the cells. A rule with more than two states always has tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Whichever of the others is faster, which may change during a run.
    #[default]
    Auto,
    /// One generation after another, as a [`Plane`](crate::Plane) does. The faster for chaos.
    Tiles,
    /// Each different square of space and time once. Faster beyond measure for whatever repeats.
    HashLife,
}

/// How a pattern is to be run. The default is [`Algorithm::Auto`], on one thread, in 1 GiB.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub(super) algorithm: Algorithm,
    pub(super) memory: usize,
    pub(super) threads: usize,
    pub(super) last_generation: u64,
}

impl Default for Options {
    fn default() -> Options {
        Options { algorithm: Algorithm::Auto, memory: 1 << 30, threads: 1, last_generation: 0 }
    }
}

impl Options {
    /// Sets what steps the cells.
    #[must_use]
    pub fn with_algorithm(self, algorithm: Algorithm) -> Options {
        Options { algorithm, ..self }
    }

    /// Sets the most bytes that the cells and HashLife's results take. A switch of algorithm may need a fifth more.
    #[must_use]
    pub fn with_memory(self, memory: usize) -> Options {
        Options { memory, ..self }
    }

    /// Sets the most threads that the tiles use. HashLife uses one.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Options {
        Options { threads, ..self }
    }

    /// Says how far a run with stops on the way will go in the end, which helps to choose its algorithm.
    #[must_use]
    pub fn with_last_generation(self, last_generation: u64) -> Options {
        Options { last_generation, ..self }
    }
}

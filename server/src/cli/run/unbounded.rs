//! A run on the unbounded plane.

use std::io;

use anyhow::anyhow;
use bytesize::ByteSize;
use lifejar_engine::Rule;
use lifejar_engine::evolution::{Algorithm, Evolution, EvolutionError, Options};
use lifejar_engine::format::{About, Format, PatternFile};

use super::{Args, Space, code_pages};

const DEFAULT_MEMORY: ByteSize = ByteSize::gib(1);

/// What the program takes of `--memory` for its code and its buffers.
const OWN_MEMORY: ByteSize = ByteSize::mib(4);

pub struct Unbounded {
    evolution: Evolution,
    memory: ByteSize,
}

impl Unbounded {
    pub fn new(args: &Args, file: PatternFile, rule: Rule) -> anyhow::Result<Unbounded> {
        let memory = args.memory.unwrap_or(DEFAULT_MEMORY);
        if args.memory.is_some() {
            code_pages::release();
        }
        let for_cells = memory.0 - OWN_MEMORY.0.min(memory.0 / 2);
        let options = Options::default()
            .with_algorithm(args.algorithm)
            .with_memory(for_cells.try_into().unwrap_or(usize::MAX))
            .with_threads(args.threads.count())
            .with_last_generation(args.generations);
        let evolution = Evolution::new(file, rule, options).map_err(|error| explain(error, memory, 0))?;
        Ok(Unbounded { evolution, memory })
    }
}

fn explain(error: EvolutionError, memory: ByteSize, generation: u64) -> anyhow::Error {
    match error {
        EvolutionError::OutOfMemory => anyhow!(
            "the pattern outgrew the memory limit of {memory} at generation {generation}; \
             --memory would raise it, and --width and --height would bound the pattern"
        ),
        EvolutionError::OutOfBounds => anyhow!("the cells lie too far out for tiles: use --algorithm hashlife"),
        other => other.into(),
    }
}

impl Space for Unbounded {
    fn generation(&self) -> u64 {
        self.evolution.generation()
    }

    fn algorithm(&self) -> Algorithm {
        self.evolution.algorithm()
    }

    fn work_towards(&mut self, generation: u64) -> anyhow::Result<()> {
        self.evolution.work_towards(generation).map_err(|error| explain(error, self.memory, self.generation()))
    }

    fn population(&mut self) -> String {
        self.evolution.population().to_string()
    }

    fn has_dying_cells(&self) -> bool {
        self.evolution.has_dying_cells()
    }

    fn write(&self, format: Format, about: About) -> io::Result<()> {
        self.evolution.write(&mut io::stdout(), format, &about)
    }

    fn write_macrocell(&self, about: About) -> io::Result<()> {
        self.evolution.write_macrocell(&mut io::stdout(), &about)
    }
}

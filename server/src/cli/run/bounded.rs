//! A run on a bounded grid.

use std::io;
use std::time::{Duration, Instant};

use anyhow::ensure;
use bytesize::ByteSize;
use lifejar_engine::evolution::Algorithm;
use lifejar_engine::format::{self, About, Format, Pattern};
use lifejar_engine::{Bitmap, Dying, Shape, World};

use super::{Args, Space};

/// How long to step between two chances to stop.
const SLICE: Duration = Duration::from_millis(20);

/// Shorter runs do not look for a cycle.
const LONG_RUN: u64 = 1 << 20;

/// The generations between two looks, which makes them cheap beside the steps.
const LOOK_EVERY: u64 = 256;

pub struct Bounded {
    world: World,
    shape: Shape,
    generation: u64,
    /// The most generations in the next slice.
    longest_run: u64,
    cycle: Cycle,
}

/// A bounded grid repeats in the end, and whole laps can then be skipped.
enum Cycle {
    NotSought,
    /// Brent's method: each look compares with a landmark, which moves up whenever the run has doubled.
    Sought(Landmark),
    /// A multiple of the period.
    Found(u64),
}

struct Landmark {
    generation: u64,
    checksum: u32,
    cells: (Bitmap, Dying),
}

impl Bounded {
    pub fn new(args: &Args, pattern: Pattern, shape: Shape) -> anyhow::Result<Bounded> {
        let Shape { width, height, rule, .. } = shape;
        // Two layers of tiles and their upkeep, a landmark and a copy to write: five bits for each digit of a cell.
        let needed = ByteSize(shape.area() * 5 / 8 * (1 + rule.age_digits() as u64));
        ensure!(
            args.memory.is_none_or(|memory| needed <= memory),
            "a grid of {width}×{height} needs --memory {needed}"
        );
        let mut world = World::new(shape)?;
        world.set_threads(args.threads.count());
        if let Some(warning) = pattern.check_position(width, height, args.at, true)? {
            eprintln!("lifejar: warning: {warning}");
        }
        world.paste(&pattern.place(width, height, args.at, true)?, 0, 0);
        world.paste_dying(&pattern.place_dying(width, height, args.at, true)?, 0, 0);
        let mut run = Bounded { world, shape, generation: 0, longest_run: 1, cycle: Cycle::NotSought };
        if args.generations >= LONG_RUN {
            run.cycle = Cycle::Sought(run.landmark());
        }
        Ok(run)
    }

    fn cells(&self) -> (Bitmap, Dying) {
        (self.world.read(self.shape.rect()), self.world.read_dying(self.shape.rect()))
    }

    fn landmark(&mut self) -> Landmark {
        Landmark { generation: self.generation, checksum: self.world.checksum(), cells: self.cells() }
    }

    fn look_for_cycle(&mut self) {
        let Cycle::Sought(landmark) = &self.cycle else { return };
        if self.world.checksum() == landmark.checksum && self.cells() == landmark.cells {
            self.cycle = Cycle::Found(self.generation - landmark.generation);
        } else if self.generation / 2 >= landmark.generation {
            self.cycle = Cycle::Sought(self.landmark());
        }
    }
}

impl Space for Bounded {
    fn generation(&self) -> u64 {
        self.generation
    }

    fn algorithm(&self) -> Algorithm {
        Algorithm::Tiles
    }

    fn work_towards(&mut self, generation: u64) -> anyhow::Result<()> {
        let mut count = generation - self.generation;
        match self.cycle {
            Cycle::NotSought => {}
            Cycle::Sought(_) => count = count.min(LOOK_EVERY - self.generation % LOOK_EVERY),
            Cycle::Found(lap) => {
                count %= lap;
                self.generation = generation - count;
            }
        }
        count = count.min(self.longest_run);
        let began = Instant::now();
        self.world.step(count);
        self.generation += count;
        self.longest_run = if began.elapsed() < SLICE { self.longest_run.max(2 * count) } else { count / 2 + 1 };
        if self.generation.is_multiple_of(LOOK_EVERY) {
            self.look_for_cycle();
        }
        Ok(())
    }

    fn population(&mut self) -> String {
        self.world.population().to_string()
    }

    fn has_dying_cells(&self) -> bool {
        !self.world.read_dying(self.shape.rect()).is_empty()
    }

    fn write(&self, format: Format, about: About) -> io::Result<()> {
        let (cells, dying) = self.cells();
        format::write_with_dying(&mut io::stdout(), format, &cells, &dying, &about.with_edge(self.shape.edge))
    }

    fn write_macrocell(&self, about: About) -> io::Result<()> {
        let cells = self.world.read(self.shape.rect());
        format::write_macrocell(&mut io::stdout(), &cells, &about.with_edge(self.shape.edge))
    }
}

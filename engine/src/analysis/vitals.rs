//! A world's vital signs, measured by running a copy ahead.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::census::part_of;
use super::{Effort, rhythm};
use crate::{Bitmap, Rect, World};

/// After this many generations nearly all ash is back as it was, so what differs then is alive in earnest.
const GLANCE: u32 = 12;
/// A world is hatching until this generation.
const HATCHED: u64 = 100;
/// A world thrives while this share of its cells is restless.
const THRIVING: f64 = 0.2;
/// A larger world is first judged from a square grid of samples.
const MAX_UNSAMPLED_AREA: u64 = 2_048 * 2_048;
const SAMPLES_PER_SIDE: u32 = 8;
const SAMPLE_SIDE: u32 = 128;
/// With this many restless cells, if they are also one in a hundred, a world is not searched for a period.
const PLAINLY_ACTIVE: u64 = 20_000;
/// Vital signs are taken often, so they use only this fraction of an effort.
const EFFORT_DIVISOR: u64 = 100;
/// The population must show its period twice within a span that the effort sets between these.
const RHYTHM_SPAN: (u64, u64) = (64, 720);
/// Spaceships are followed for this many of a glider's laps, in search of the exact period.
const MAX_LAPS: u64 = 16;

/// How a world is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mood {
    /// Active, and under 100 generations old.
    Hatching,
    /// A fifth of it or more is restless.
    Thriving,
    /// Mostly ash, but something is still going to happen.
    Settling,
    /// Only ash, and spaceships that hit nothing.
    Dozing,
    /// No live cell.
    Extinct,
    /// A mood from a later release. It is never measured.
    #[default]
    #[serde(other)]
    Unknown,
}

impl fmt::Display for Mood {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The vital signs of a world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Vitals {
    /// The summary of the rest.
    pub mood: Mood,
    /// Cells that the next generation brings to life.
    pub births: u64,
    /// Cells that the next generation kills.
    pub deaths: u64,
    /// The generations after which the whole world is exactly as now, where that was seen.
    pub period: Option<u64>,
    /// Whether nothing new is going to happen: the world is extinct or dozing.
    pub stale: bool,
    /// Whether births, deaths and mood are estimates from samples of a large, active world.
    pub sampled: bool,
}

/// Measures a world that has reached `generation`. It keeps no state and is cheap enough to call every second.
pub fn vitals(world: &World, generation: u64, effort: &Effort) -> Vitals {
    let rect = world.shape().rect();
    let sample = (rect.area() > MAX_UNSAMPLED_AREA).then(|| sample(world)).filter(Pulse::is_plainly_active);
    let pulse = sample.unwrap_or_else(|| Pulse::take(world.clone(), rect));
    let outlook = match pulse.population {
        0 => Outlook::Stale(None),
        _ if pulse.is_plainly_active() => Outlook::Eventful,
        _ => outlook(world, effort),
    };
    let (mood, period) = match outlook {
        Outlook::Stale(_) if pulse.population == 0 => (Mood::Extinct, None),
        Outlook::Stale(period) => (Mood::Dozing, period),
        Outlook::Eventful if generation < HATCHED => (Mood::Hatching, None),
        Outlook::Eventful if pulse.restlessness() >= THRIVING => (Mood::Thriving, None),
        Outlook::Eventful => (Mood::Settling, None),
    };
    let (stale, sampled) = (matches!(outlook, Outlook::Stale(_)), sample.is_some());
    Vitals { mood, births: pulse.births, deaths: pulse.deaths, period, stale, sampled }
}

/// What a glance ahead shows of some area.
#[derive(Clone, Copy)]
struct Pulse {
    population: u64,
    births: u64,
    deaths: u64,
    /// Live cells that are dead after a glance.
    restless: u64,
}

impl Pulse {
    fn take(mut world: World, rect: Rect) -> Pulse {
        let only_in = |a: &Bitmap, b: &Bitmap| {
            a.words().iter().zip(b.words()).map(|(a, b)| u64::from((a & !b).count_ones())).sum()
        };
        let now = world.read(rect);
        world.step(1);
        let next = world.read(rect);
        let (births, deaths) = (only_in(&next, &now), only_in(&now, &next));
        drop(next);
        world.step((GLANCE - 1).into());
        let restless = only_in(&now, &world.read(rect));
        Pulse { population: now.population(), births, deaths, restless }
    }

    fn restlessness(&self) -> f64 {
        self.restless as f64 / self.population.max(1) as f64
    }

    fn is_plainly_active(&self) -> bool {
        self.restless >= PLAINLY_ACTIVE && self.restless * 100 >= self.population
    }
}

/// An estimate for the whole world. Each sample is run with a margin as wide as a glance is long, so what lies beyond cannot affect it.
fn sample(world: &World) -> Pulse {
    let (shape, side) = (world.shape(), SAMPLE_SIDE + 2 * GLANCE);
    let start = |n: u32, length: u32| length.saturating_sub(side) * (2 * n + 1) / (2 * SAMPLES_PER_SIDE);
    let take = |n: u32| {
        let (x, y) = (start(n % SAMPLES_PER_SIDE, shape.width), start(n / SAMPLES_PER_SIDE, shape.height));
        let region = Rect::new(x, y, side, side);
        Pulse::take(part_of(world, region, &world.read(region)), Rect::new(GLANCE, GLANCE, SAMPLE_SIDE, SAMPLE_SIDE))
    };
    let samples: Vec<Pulse> = (0..SAMPLES_PER_SIDE.pow(2)).map(take).collect();
    let estimate = |count: fn(&Pulse) -> u64| {
        samples.iter().map(count).sum::<u64>() * shape.area() / u64::from(SAMPLES_PER_SIDE * SAMPLE_SIDE).pow(2)
    };
    Pulse {
        population: estimate(|pulse| pulse.population),
        births: estimate(|pulse| pulse.births),
        deaths: estimate(|pulse| pulse.deaths),
        restless: estimate(|pulse| pulse.restless),
    }
}

#[derive(Clone, Copy)]
enum Outlook {
    Eventful,
    /// With the exact period, if it was reached.
    Stale(Option<u64>),
}

/// Circling spaceships keep the cells from repeating for a long time, but the population repeats all the same, until
/// one of them hits something. A world is stale if that does not happen within a lap.
fn outlook(world: &World, effort: &Effort) -> Outlook {
    let (rect, mut copy) = (world.shape().rect(), world.clone());
    let affordable = effort.work / EFFORT_DIVISOR / (200 + rect.area() / 64);
    let span = affordable.clamp(RHYTHM_SPAN.0, RHYTHM_SPAN.1);
    let lap = 4 * u64::from(rect.width.max(rect.height));
    let (mut populations, checksum) = (vec![copy.population()], copy.checksum());
    for generation in 1..=affordable.min(MAX_LAPS * lap).max(span) {
        copy.step(1);
        let population = copy.population();
        if population == populations[0] && copy.checksum() == checksum && copy.read(rect) == world.read(rect) {
            return Outlook::Stale(Some(generation));
        }
        if effort.is_cancelled() {
            return Outlook::Eventful;
        } else if generation <= span {
            populations.push(population);
        } else if population != populations[generation as usize % populations.len()] {
            return if generation > lap { Outlook::Stale(None) } else { Outlook::Eventful };
        }
        if generation == span {
            let Some(period) = rhythm::period(&populations, 2) else { return Outlook::Eventful };
            populations.truncate(period);
        }
    }
    Outlook::Stale(None)
}

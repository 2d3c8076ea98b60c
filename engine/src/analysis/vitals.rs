//! A world's vital signs, measured by running a copy ahead.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::census::part_of;
use super::{Effort, period};
use crate::{Bitmap, Rect, World};

/// After this many generations nearly all ash is back as it was, so what differs then is alive in earnest.
const ASH_PERIOD: u32 = 12;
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
const PERIOD_SEARCH_SPAN: (u64, u64) = (64, 720);
/// Spaceships are followed for this many of a glider's laps, in search of the exact period.
const MAX_LAPS: u64 = 16;
/// On a plane nothing comes round again, and this many cells count as a lap.
const PLANE_LAP: u32 = 1024;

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
    let shape = world.shape();
    let is_large = !shape.is_plane() && shape.area() > MAX_UNSAMPLED_AREA;
    let sample = is_large.then(|| sample(world)).filter(Activity::is_plainly_active);
    let activity = sample.unwrap_or_else(|| Activity::measure(world.clone(), &surroundings(world)));
    let outlook = match activity.population {
        0 => Outlook::Stale(None),
        _ if activity.is_plainly_active() => Outlook::Eventful,
        _ => outlook(world, effort),
    };
    let (mood, period) = match outlook {
        Outlook::Stale(_) if activity.population == 0 => (Mood::Extinct, None),
        Outlook::Stale(period) => (Mood::Dozing, period),
        Outlook::Eventful if generation < HATCHED => (Mood::Hatching, None),
        Outlook::Eventful if activity.restlessness() >= THRIVING => (Mood::Thriving, None),
        Outlook::Eventful => (Mood::Settling, None),
    };
    let stale = matches!(outlook, Outlook::Stale(_));
    let sampled = sample.is_some();
    Vitals { mood, births: activity.births, deaths: activity.deaths, period, stale, sampled }
}

/// What a short look ahead shows of some area.
#[derive(Clone, Copy)]
struct Activity {
    population: u64,
    births: u64,
    deaths: u64,
    /// Live cells that are dead after [`ASH_PERIOD`] generations.
    restless: u64,
}

impl Activity {
    fn measure(mut world: World, regions: &[Rect]) -> Activity {
        let read = |world: &World| regions.iter().map(|&region| world.read(region)).collect::<Vec<_>>();
        let only_in = |a: &[Bitmap], b: &[Bitmap]| {
            let words = a.iter().zip(b).flat_map(|(a, b)| a.words().iter().zip(b.words()));
            words.map(|(a, b)| u64::from((a & !b).count_ones())).sum()
        };
        let now = read(&world);
        world.step(1);
        let next = read(&world);
        let (births, deaths) = (only_in(&next, &now), only_in(&now, &next));
        drop(next);
        world.step((ASH_PERIOD - 1).into());
        let restless = only_in(&now, &read(&world));
        Activity { population: now.iter().map(Bitmap::population).sum(), births, deaths, restless }
    }

    fn restlessness(&self) -> f64 {
        self.restless as f64 / self.population.max(1) as f64
    }

    fn is_plainly_active(&self) -> bool {
        self.restless >= PLAINLY_ACTIVE && self.restless * 100 >= self.population
    }
}

/// The regions that hold life now, or will in the next generation.
fn surroundings(world: &World) -> Vec<Rect> {
    let mut regions = world.regions();
    if world.shape().is_plane() {
        let mut next = world.clone();
        next.step(1);
        regions.extend(next.regions());
        regions.sort_by_key(|region| (region.y, region.x));
        regions.dedup();
    }
    regions
}

/// An estimate for the whole world. Each sample has a margin too wide for what lies beyond to affect it in time.
fn sample(world: &World) -> Activity {
    let shape = world.shape();
    let side = SAMPLE_SIDE + 2 * ASH_PERIOD;
    let start = |n: u32, length: u32| length.saturating_sub(side) * (2 * n + 1) / (2 * SAMPLES_PER_SIDE);
    let take = |n: u32| {
        let (x, y) = (start(n % SAMPLES_PER_SIDE, shape.width), start(n / SAMPLES_PER_SIDE, shape.height));
        let region = Rect::new(x, y, side, side);
        Activity::measure(
            part_of(world, region, &world.read(region)),
            &[Rect::new(ASH_PERIOD, ASH_PERIOD, SAMPLE_SIDE, SAMPLE_SIDE)],
        )
    };
    let samples: Vec<Activity> = (0..SAMPLES_PER_SIDE.pow(2)).map(take).collect();
    let estimate = |count: fn(&Activity) -> u64| {
        samples.iter().map(count).sum::<u64>() * shape.area() / u64::from(SAMPLES_PER_SIDE * SAMPLE_SIDE).pow(2)
    };
    Activity {
        population: estimate(|activity| activity.population),
        births: estimate(|activity| activity.births),
        deaths: estimate(|activity| activity.deaths),
        restless: estimate(|activity| activity.restless),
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
    let shape = world.shape();
    let regions = world.regions();
    let mut copy = world.clone();
    let area = if shape.is_plane() { copy.occupied_area() } else { shape.area() };
    let affordable = effort.work / EFFORT_DIVISOR / (200 + area / 64);
    let span = affordable.clamp(PERIOD_SEARCH_SPAN.0, PERIOD_SEARCH_SPAN.1);
    let lap = 4 * u64::from(if shape.is_plane() { PLANE_LAP } else { shape.width.max(shape.height) });
    let mut populations = vec![copy.population()];
    let checksum = copy.checksum();
    for generation in 1..=affordable.min(MAX_LAPS * lap).max(span) {
        copy.step(1);
        let population = copy.population();
        let is_same = |copy: &World| {
            regions
                .iter()
                .all(|&part| copy.read(part) == world.read(part) && copy.read_dying(part) == world.read_dying(part))
        };
        if population == populations[0] && copy.checksum() == checksum && is_same(&copy) {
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
            let Some(period) = period::shortest(&populations, 2) else { return Outlook::Eventful };
            populations.truncate(period);
        }
    }
    Outlook::Stale(None)
}

//! `garden`: a resident that plants from the library when the jar grows quiet.
//!
//! Its manners: it only adds cells, only on empty ground, never while the jar is lively or someone has stopped it to
//! draw, and within the jar's allowance. It starts only a jar that stopped by itself.

use std::time::Duration;

use lifejar_bot::{Client, Error, Options};
use lifejar_engine::analysis::{Kind, Mood};
use lifejar_engine::format::{self, About, Format};
use lifejar_engine::library::{self, Entry};
use lifejar_engine::{Bitmap, Rect};
use lifejar_protocol::{Command, Feed, Policy, Role};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};

use super::output::printable;
use super::recovery::recover;

/// Dead cells wanted round a plant: first plenty, then as few as keep it from touching its neighbours.
const MARGINS: [u32; 2] = [8, 2];
const SPOTS_TRIED: usize = 100;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  lifejar-bot --name Fern --colour green garden --every 30")]
pub struct Args {
    /// Seconds between its looks at the jar
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = pause)]
    every: Duration,
    /// Exit after planting this many
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// Makes its choices repeatable [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

/// A pattern, turned some way, and the jar coordinates of its top-left.
struct Planting {
    entry: &'static Entry,
    cells: Bitmap,
    x: u32,
    y: u32,
}

pub async fn execute(args: Args, options: Options) -> anyhow::Result<()> {
    let client = Client::connect(options.feed(Feed::Vitals)).await?;
    let rng = StdRng::seed_from_u64(args.seed.unwrap_or_else(rand::random));
    let mut gardener = Gardener { client, rng, planted: 0, idle_reason: String::new() };
    let mut pause = Duration::ZERO;
    while args.count.is_none_or(|count| gardener.planted < count) {
        match gardener.tend(std::mem::replace(&mut pause, args.every)).await {
            Ok(()) => {}
            // By the time it may ask again the ground may be taken, so it looks afresh.
            Err(Error::Refused(refusal)) => {
                pause = pause.max(refusal.retry_after().unwrap_or_default());
                gardener.rest(&printable(refusal));
            }
            Err(error) => recover(&mut gardener.client, error).await?,
        }
    }
    gardener.client.close().await;
    Ok(())
}

struct Gardener {
    client: Client,
    rng: StdRng,
    planted: u64,
    /// Why it last did nothing, so that it says so only once.
    idle_reason: String,
}

impl Gardener {
    async fn tend(&mut self, pause: Duration) -> Result<(), Error> {
        self.client.idle(pause).await?;
        self.client.until(|client| client.vitals().is_some()).await?;
        match self.choose() {
            Ok(planting) => self.plant(planting).await?,
            Err(idle_reason) => self.rest(idle_reason),
        }
        Ok(())
    }

    fn choose(&mut self) -> Result<Planting, &'static str> {
        let status = self.client.status();
        let replica = self.client.replica();
        if status.policy == Policy::Watch && self.client.welcome().you.role != Role::Keeper {
            return Err("visitors may only watch this jar");
        }
        let is_empty = replica.stamp().population == 0;
        if status.actual.contains_key("rule") {
            return Err("this release does not know the jar's rule");
        }
        if !(status.running || status.rested || is_empty) {
            return Err("someone has stopped the jar");
        }
        let kinds = match self.client.vitals().map(|vitals| vitals.mood) {
            _ if is_empty => &[Kind::Settles, Kind::Gun, Kind::Oscillator, Kind::Spaceship][..],
            Some(Mood::Dozing) => &[Kind::Settles, Kind::Gun, Kind::Puffer, Kind::Spaceship],
            Some(Mood::Settling) => &[Kind::Spaceship, Kind::Oscillator],
            _ => return Err("the jar is lively enough"),
        };
        let fitting = library::all().iter().filter(|entry| entry.rule == status.rule && kinds.contains(&entry.kind));
        // Only live cells are turned and planted.
        let mut candidates: Vec<_> = fitting.filter(|entry| !entry.pattern().has_dying_cells()).collect();
        if candidates.is_empty() {
            return Err("the library has nothing fitting for this rule");
        }
        if let Some(left) = self.client.allowance_left() {
            candidates.retain(|entry| entry.cells().population() <= u64::from(left));
            if candidates.is_empty() {
                return Err("nothing fitting is within what is left of its allowance");
            }
        }
        candidates.shuffle(&mut self.rng);
        let mut attempts = MARGINS.into_iter().flat_map(|margin| candidates.iter().map(move |&entry| (entry, margin)));
        let planting = attempts.find_map(|(entry, margin)| {
            let cells = turned(&entry.cells(), self.rng.random());
            let (x, y) = empty_ground(replica.cells(), &cells, margin, &mut self.rng)?;
            Some(Planting { entry, cells, x: replica.view().x + x, y: replica.view().y + y })
        });
        planting.ok_or("there is no empty ground")
    }

    async fn plant(&mut self, Planting { entry, cells, x, y }: Planting) -> Result<(), Error> {
        let mut rle = Vec::new();
        // Writing to memory cannot fail.
        let _ = format::write(&mut rle, Format::Rle, &cells, &About::new(entry.rule).with_name(&entry.name));
        let pattern = String::from_utf8_lossy(&rle);
        let had_rested = self.client.status().rested;
        let ack = self.client.send(Command::stamp(&*pattern, x.into(), y.into())).await?;
        tracing::info!("planted {} at {x},{y}", entry.name);
        self.planted += 1;
        self.idle_reason.clear();
        self.client.reach(ack.seq).await?;
        if had_rested || self.client.status().rested {
            self.client.send_patiently(Command::Start).await?;
        }
        Ok(())
    }

    fn rest(&mut self, idle_reason: &str) {
        if self.idle_reason != idle_reason {
            tracing::info!("resting: {idle_reason}");
            idle_reason.clone_into(&mut self.idle_reason);
        }
    }
}

/// One of the eight rotations and reflections.
fn turned(cells: &Bitmap, [mirror, flip, transpose]: [bool; 3]) -> Bitmap {
    let order = |x, y| if transpose { (y, x) } else { (x, y) };
    let reflect = |at, side, reflected| if reflected { side - 1 - at } else { at };
    let (width, height) = order(cells.width(), cells.height());
    let turn = |(x, y)| order(reflect(x, cells.width(), mirror), reflect(y, cells.height(), flip));
    Bitmap::from_cells(width, height, cells.cells().map(turn))
}

/// A place for a plant's top-left, with no live cell within `margin` of its box.
fn empty_ground(ground: &Bitmap, plant: &Bitmap, margin: u32, rng: &mut impl Rng) -> Option<(u32, u32)> {
    let (width, height) = (plant.width() + 2 * margin, plant.height() + 2 * margin);
    let (last_x, last_y) = (ground.width().checked_sub(width)?, ground.height().checked_sub(height)?);
    let mut spots = (0..SPOTS_TRIED).map(|_| (rng.random_range(0..=last_x), rng.random_range(0..=last_y)));
    spots.find(|&(x, y)| ground.crop(Rect::new(x, y, width, height)).is_empty()).map(|(x, y)| (x + margin, y + margin))
}

fn pause(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.1..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected from 0.1 to 86400 seconds")
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use lifejar_engine::soup;

    use super::*;

    #[test]
    fn a_lopsided_pattern_has_eight_turns() {
        let hook = Bitmap::from_cells(3, 2, [(0, 0), (1, 0), (2, 0), (2, 1)]);
        let turns: HashSet<_> = (0..8).map(|n| turned(&hook, [n & 1, n & 2, n & 4].map(|bit| bit != 0))).collect();
        assert_eq!(turns.iter().map(Bitmap::population).collect::<Vec<_>>(), [4; 8]);
    }

    #[test]
    fn ground_is_empty_only_with_its_margin() {
        let mut ground = Bitmap::new(12, 7);
        let plant = Bitmap::new(3, 3);
        let mut rng = StdRng::seed_from_u64(1);
        ground.paste(&soup(5, 7, 1.0, 0), 0, 0);
        assert_eq!(empty_ground(&ground, &plant, 2, &mut rng), Some((7, 2)));
        ground.set(11, 6, true);
        assert_eq!(empty_ground(&ground, &plant, 2, &mut rng), None);
        assert_eq!(empty_ground(&ground, &plant, 8, &mut rng), None);
    }
}

//! Looks a running jar over now and then, for objects that are rare in soups and that nobody has put there.

mod placed;

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use lifejar_engine::analysis::{self, Effort, Sighting};
use lifejar_engine::{Colour, Rect, Rule, World};
use lifejar_protocol::{Find, Moment, Refusal};
use tokio::sync::Mutex;

pub(super) use self::placed::Placed;
use super::Room;
use crate::clock;
use crate::jar::{Cells, Jar, Order};
use crate::shares::{ANALYSIS, Bucket, Payer, Quota};

/// How soon a jar is looked over after cells that cannot be told from finds were put in it, and how often otherwise.
const BEAT: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_secs(3);

/// A look at any jar is followed by this many times as long without one, so all of them take 2% of a core.
const REST_FACTOR: u32 = 50;

/// Some rules are rich in rare objects, and must not fill the log with them.
const FINDS: Quota = Quota::new(3.0, 1.0 / 20.0);

/// Past these, the sorts that a jar has had are listed afresh, and the rules' common objects worked out again.
const MOST_KNOWN: usize = 2000;
const MOST_RULES: usize = 64;

/// The apgcodes of each rule's common objects.
type CommonObjects = HashMap<Rule, Arc<BTreeSet<String>>>;

/// Whoever looks holds this, and goes on holding it for the rest that follows.
static COMMON: LazyLock<Mutex<CommonObjects>> = LazyLock::new(Mutex::default);

#[derive(Default)]
struct Finder {
    /// `None` until this node has looked at the jar as its owner.
    last_look: Option<(Moment, Instant)>,
    /// The apgcodes of what was put in the jar, or was there before anyone looked.
    known: BTreeSet<String>,
    finds: Bucket,
}

pub async fn run(room: Arc<Room>) {
    let mut finder = Finder::default();
    loop {
        tokio::time::sleep(BEAT).await;
        let summary = room.summary();
        if !summary.is_owner || !summary.status.available {
            finder = Finder::default();
        } else if finder.is_due(summary.moment, room.placed.last_unlisted()) {
            let mut common = COMMON.lock().await;
            match finder.look(&room, &mut common).await {
                Ok(took) => tokio::time::sleep(took * REST_FACTOR).await,
                Err(refusal) => {
                    tracing::debug!(jar = room.name, %refusal, "could not look for finds");
                    finder = Finder::default();
                }
            }
        }
    }
}

impl Finder {
    fn is_due(&self, now: Moment, last_unlisted: u64) -> bool {
        let has_run = self.last_look.is_some_and(|(moment, time)| moment != now && time.elapsed() >= INTERVAL);
        has_run || !self.knows_what_was_placed(last_unlisted)
    }

    fn knows_what_was_placed(&self, last_unlisted: u64) -> bool {
        self.last_look.is_some_and(|(moment, _)| moment.seq >= last_unlisted) && self.known.len() <= MOST_KNOWN
    }

    /// Returns how long the census took.
    async fn look(&mut self, room: &Room, common: &mut CommonObjects) -> Result<Duration, Refusal> {
        let turn = ANALYSIS.servers_turn().await;
        let jar = room.copy().await?;
        let rule = jar.shape().rule;
        let patterns = room.placed.take_patterns();
        let (jar, sightings, placed, took) = turn
            .run(move || {
                let began = Instant::now();
                let sightings = sorts_in(jar.world());
                let placed: Vec<_> = patterns.iter().flat_map(|cells| sorts_alone(cells, rule)).collect();
                (jar, sightings, placed, began.elapsed())
            })
            .await?;
        drop(turn);

        let may_find = self.knows_what_was_placed(room.placed.last_unlisted());
        self.last_look = Some((jar.moment(), Instant::now()));
        if !may_find {
            self.known = sightings.iter().map(|sighting| sighting.apgcode.clone()).collect();
        }
        self.known.extend(placed.into_iter().map(|sighting| sighting.apgcode));
        for sighting in sightings {
            let is_new = !self.known.contains(&sighting.apgcode)
                && jar.finds().iter().all(|find| find.apgcode != sighting.apgcode);
            if is_new && !common_objects(common, rule).await?.contains(&sighting.apgcode) {
                let Ok(left) = self.finds.spend(FINDS, 1.0, Instant::now()) else { break };
                self.finds = left;
                self.known.insert(sighting.apgcode.clone());
                room.order(Order::Keep(Box::new(find_of(sighting, &jar)))).await?;
            }
        }
        tracing::debug!(jar = room.name, seq = jar.moment().seq, ?took, "looked for finds");
        Ok(took)
    }
}

/// One object of each sort.
fn sorts_in(world: &World) -> Vec<Sighting> {
    analysis::census(world, &Effort::quick()).kinds.into_iter().map(|species| species.example).collect()
}

fn sorts_alone(cells: &Cells, rule: Rule) -> Vec<Sighting> {
    placed::world_around(cells, rule).map(|world| sorts_in(&world)).unwrap_or_default()
}

async fn common_objects(kept: &mut CommonObjects, rule: Rule) -> Result<Arc<BTreeSet<String>>, Refusal> {
    if let Some(common) = kept.get(&rule) {
        return Ok(common.clone());
    }
    if kept.len() >= MOST_RULES {
        kept.clear();
    }
    let common = ANALYSIS.run(&Payer::server(), move || analysis::common_objects(rule, &Effort::default())).await?;
    Ok(kept.entry(rule).or_insert(Arc::new(common)).clone())
}

fn find_of(sighting: Sighting, jar: &Jar) -> Find {
    let mut find = Find::new(sighting.apgcode, jar.moment(), clock::unix_ms(), sighting.place);
    find.name = sighting.name.map(str::to_owned);
    find.kind = sighting.kind;
    find.period = sighting.period;
    find.colour = commonest_colour(jar.world(), sighting.place);
    find
}

/// As at a birth, wild cells have no vote. On a torus the place may wrap.
fn commonest_colour(world: &World, place: Rect) -> Colour {
    let shape = world.shape();
    let mut votes = [0_u32; Colour::COUNT];
    for y in place.y..place.y + place.height {
        for x in place.x..place.x + place.width {
            votes[world.colour(x % shape.width, y % shape.height).index()] += 1;
        }
    }
    let votes_of = |colour: &Colour| votes[colour.index()];
    Colour::playable().filter(|colour| votes_of(colour) > 0).max_by_key(votes_of).unwrap_or(Colour::WILD)
}

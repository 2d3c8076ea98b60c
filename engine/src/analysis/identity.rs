//! Says what a pattern is.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Serialize;

use super::cells::{CellList, Point};
use super::effort::WorkMeter;
use super::fate::{self, Fate, SteadyGrowth};
use super::objects::{Orbit, count_by_apgcode, oversized};
use super::phase::Phase;
use super::{Effort, Kind, Velocity};
use crate::format::Pattern;
use crate::{Rule, library};

/// Coordinates stay well within what `f64` holds exactly.
const MAX_COORDINATE: i64 = 1 << 40;
/// Where patterns are put. A small one then starts within a tile, and not on the corner of four.
const TOP_LEFT: Point = Point { x: 24, y: 8 };

/// What a pattern does on the unbounded plane. A field is `None` where it does not apply.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Identity {
    /// What it does.
    pub kind: Kind,
    /// Its name in the library.
    pub name: Option<&'static str>,
    /// The generations after which it repeats, or for a gun or puffer its engine does.
    pub period: Option<u64>,
    /// How far right it moves in one period.
    pub dx: Option<i64>,
    /// How far down it moves in one period.
    pub dy: Option<i64>,
    /// See [`Velocity::speed`].
    pub speed: Option<String>,
    /// See [`Velocity::direction`].
    pub direction: Option<String>,
    /// The code of a still life, oscillator or spaceship, taken as a whole. Generations rules have none.
    pub apgcode: Option<String>,
    /// The first generation from which only settled objects and escaping spaceships are left.
    pub lifespan: Option<u64>,
    /// The population in that generation.
    pub final_population: Option<u64>,
    /// What it settles into, in a rule with two states: apgcode to count.
    pub census: Option<BTreeMap<String, u64>>,
    /// What a gun or puffer makes in one period, where that is separate objects: apgcode to count.
    pub output: Option<BTreeMap<String, u64>>,
    /// The rule that it was run in.
    #[cfg_attr(feature = "openapi", schema(value_type = String, example = "B3/S23"))]
    pub rule: Rule,
    /// Its live cells at the start.
    pub population: u64,
    /// How far it was followed.
    pub generations: u64,
}

/// Classifies a pattern by running it on the unbounded plane. Past the effort, its kind is [`Kind::Unknown`].
pub fn identify(pattern: &Pattern, rule: Rule, effort: &Effort) -> Identity {
    describe(pattern, rule, &mut WorkMeter::new(effort), |start, meter| fate::follow_far(start, rule, meter))
}

/// Says what a pattern is from the fate that `follow` finds for it.
pub(super) fn describe(
    pattern: &Pattern,
    rule: Rule,
    meter: &mut WorkMeter,
    follow: impl FnOnce(&Phase, &mut WorkMeter) -> (Fate, u64),
) -> Identity {
    let mut found = Identity { rule, population: pattern.population(), ..Identity::default() };
    let Some(start) = cells_of(pattern, rule, meter) else { return found };
    found.name = name_by_shape(&start.alive, rule);
    let (fate, generations) = follow(&start, meter);
    found.generations = generations;
    match fate {
        Fate::Repeats { period, shift } => {
            found.set_cycle(Kind::of_cycle(period, shift != Point::ZERO), period, shift);
            if rule.states() > 2 {
                return found;
            }
            let recordable = meter.can_list(period.saturating_mul(found.population) / 2);
            let orbit = recordable.then(|| Orbit::find(&start.alive, rule, period, meter).ok()?.ok()).flatten();
            let code =
                orbit.map_or_else(|| oversized(found.kind, period, start.alive.len()), |it| it.apgcode().to_owned());
            found.name = library::name_of(&code);
            found.apgcode = Some(code);
        }
        Fate::Grows(engine) => {
            found.name = found.name.or_else(|| name_by_engine(&engine, rule, meter));
            let kind = if engine.shift == Point::ZERO { Kind::Gun } else { Kind::Puffer };
            found.set_cycle(kind, engine.period, engine.shift);
            found.output = engine.output;
        }
        Fate::Settles { lifespan, population, ash } => {
            found.set_end(Kind::Settles, lifespan, population);
            found.census = ash.as_deref().map(count_by_apgcode);
        }
        Fate::Dies { lifespan } => found.set_end(Kind::Dies, lifespan, 0),
        Fate::Breeds => found.kind = Kind::Breeder,
        Fate::Unknown => {}
    }
    found
}

impl Identity {
    fn set_cycle(&mut self, kind: Kind, period: u64, shift: Point) {
        self.kind = kind;
        self.period = Some(period);
        self.dx = Some(shift.x);
        self.dy = Some(shift.y);
        if let Some(velocity) = Velocity::new(period, shift.x, shift.y) {
            self.speed = Some(velocity.speed);
            self.direction = Some(velocity.direction);
        }
    }

    fn set_end(&mut self, kind: Kind, lifespan: u64, population: u64) {
        self.kind = kind;
        self.lifespan = Some(lifespan);
        self.final_population = Some(population);
    }
}

/// `None` for a pattern that is too large to follow.
fn cells_of(pattern: &Pattern, rule: Rule, meter: &mut WorkMeter) -> Option<Phase> {
    meter.charge_cells(pattern.population().try_into().ok()?).ok()?;
    let near = |at: u64| i64::try_from(at).ok().filter(|&at| at < MAX_COORDINATE);
    let point = |x, y| near(x).zip(near(y)).map(|cell| Point::from(cell) + TOP_LEFT);
    let dying = || pattern.dying_states().filter(|&(_, _, state)| u16::from(state) < rule.states());
    meter.charge_cells(dying().take(meter.effort.cells as usize + 1).count()).ok()?;
    Some(Phase {
        alive: pattern.live_cells().map(|(x, y)| point(x, y)).collect::<Option<_>>()?,
        dying: dying().map(|(x, y, state)| Some((point(x, y)?, state))).collect::<Option<_>>()?,
    })
}

/// The library's patterns of a rule that have no apgcode to be known by.
fn uncoded(rule: Rule) -> impl Iterator<Item = &'static (&'static library::Entry, Phase)> {
    static ALL: LazyLock<Vec<(&library::Entry, Phase)>> = LazyLock::new(|| {
        let cells =
            |entry: &library::Entry| cells_of(&entry.pattern(), entry.rule, &mut WorkMeter::new(&Effort::quick()));
        let entries = library::all().iter().filter(|entry| entry.apgcode.is_none());
        entries.filter_map(|entry| Some((entry, cells(entry)?))).collect()
    });
    ALL.iter().filter(move |(entry, _)| entry.rule == rule)
}

fn name_by_shape(start: &CellList, rule: Rule) -> Option<&'static str> {
    let symmetries = rule.symmetries();
    let same = |cells: &CellList| {
        cells.len() == start.len() && cells.orientations(&symmetries).any(|it| it.shift_to(start).is_some())
    };
    uncoded(rule).find(|(_, cells)| same(&cells.alive)).map(|(entry, _)| entry.name.as_str())
}

fn name_by_engine(engine: &SteadyGrowth, rule: Rule, meter: &mut WorkMeter) -> Option<&'static str> {
    let mut candidates = uncoded(rule).filter(|(entry, _)| entry.period == Some(engine.period));
    let mut same = |cells: &Phase| match fate::follow(cells, rule, meter).0 {
        Fate::Grows(known) => known.matches(engine),
        _ => false,
    };
    candidates.find(|(_, cells)| same(cells)).map(|(entry, _)| entry.name.as_str())
}

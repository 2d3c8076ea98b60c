//! Judges an order against the jar as it is now.

use lifejar_engine::{Colour, Edge, MAX_SIDE, Shape};
use lifejar_protocol::{Ack, Action, Moment, Refusal, Settings};

use super::placing::{load, patch, stamp};
use super::sow::sow;
use super::{Change, CommandRecord, DEFAULT_SHAPE, Jar, Order, Past, Record, Sender, Tuning, policy};
use crate::why::Why;

/// The most that one `step` may do, in cells times generations.
const MOST_STEP_WORK: u64 = 1 << 32;

impl Jar {
    pub fn permit(&self, sender: &Sender, action: Action) -> Result<(), Refusal> {
        policy::permit(self.tuning.policy, self.has_rested(), sender.keeper, action)
    }

    /// Applies an order whole, or refuses it and changes nothing.
    pub fn obey(&mut self, order: Order, sender: Sender, time: u64) -> Result<(Record, Ack), Refusal> {
        self.permit(&sender, order.action())?;
        let seed = if let Order::Reseed { seed, .. } = order { Some(seed) } else { None };
        let (sentences, causes): (Vec<String>, _) = self.warnings(&order).into_iter().unzip();
        let rehearsed = match order {
            Order::Step { count } if self.shape().is_plane() => self.rehearse_step(count, MOST_STEP_WORK)?,
            _ => None,
        };
        let record = self.decide(order, sender, time)?;
        self.apply(&record, rehearsed).map_err(|error| Why::StorageDamaged { text: error.to_string() })?;
        let mut ack = Ack::new(self.moment);
        ack.seed = seed;
        ack.warning = (!sentences.is_empty()).then(|| sentences.join(" "));
        ack.warning_causes = causes;
        ack.undo = record.undo();
        Ok((record, ack))
    }

    fn decide(&mut self, order: Order, sender: Sender, time: u64) -> Result<Record, Refusal> {
        let shape = self.shape();
        // Anyone may keep or shrink a jar that is larger than they could have made it.
        let most_cells = sender.most_cells.max(self.area);
        let change = match order {
            Order::Toggle { x, y } => inside(shape, (x, y)).map(|(x, y)| Change::Toggle { x, y })?,
            Order::Set { cells, alive } => Change::Set {
                cells: cells.into_iter().map(|cell| inside(shape, cell)).collect::<Result<_, _>>()?,
                alive,
            },
            Order::Stamp { pattern_file, x, y } => stamp(shape, &pattern_file.pattern, inside(shape, (x, y))?)?,
            Order::Start => Change::Start,
            Order::Stop => Change::Stop,
            Order::Step { count } if !shape.is_plane() && u64::from(count) * shape.area() > MOST_STEP_WORK => {
                return Err(Why::StepTooLong { most: MOST_STEP_WORK / shape.area() }.into());
            }
            Order::Step { count } => Change::Step { count },
            Order::Clear => Change::Clear,
            Order::Reseed { size, ratio, seed } => {
                let size = size.unwrap_or(if shape.is_plane() { DEFAULT_SHAPE.width } else { MAX_SIDE }).min(MAX_SIDE);
                Change::Reseed { width: size.min(shape.width), height: size.min(shape.height), ratio, seed }
            }
            Order::Load(order) if shape.is_plane() => self.load_on_plane(&order)?,
            Order::Load(order) => load(shape, *order, most_cells)?,
            Order::Configure(settings) => self.configure(settings, &sender)?,
            Order::Restore { from, past } => {
                let Past { shape, cells } = past.ok_or_else(|| no_such_moment(from))?;
                Change::Restore { from, shape, cells }
            }
            Order::Patch(order) => {
                if shape.is_plane() {
                    check_area(order.width.into(), order.height.into(), self.most_area)?;
                }
                patch(shape, &order)?
            }
            Order::Jump { generation, landing } => {
                let passed = Why::GenerationPassed { at: generation, generation: self.moment.generation };
                Change::Jump { generation, cells: (*landing.ok_or(passed)?)?.cells }
            }
            Order::Sow { seed } => sow(&self.world, seed)?,
            Order::Keep(find) => return Ok(Record::Found { at: self.moment, find: (*find).into() }),
        };
        if let Change::Configure { shape: new, .. } | Change::Restore { shape: new, .. } = change {
            if new.is_plane() != shape.is_plane() && !sender.keeper {
                return Err(Why::KeeperSetsPlane.into());
            } else if !new.is_plane() {
                check_area(new.width.into(), new.height.into(), most_cells)?;
            }
        }
        if shape.is_plane() {
            self.check_room(&change)?;
        }
        let colour = if self.tuning.coloured { sender.colour } else { Colour::WILD };
        let is_mass_erase = self.is_mass_erase(&change);
        Ok(Record::Command(CommandRecord {
            before: self.moment,
            time,
            actor: sender.name,
            colour,
            change,
            is_mass_erase,
        }))
    }

    fn configure(&self, settings: Settings, sender: &Sender) -> Result<Change, Refusal> {
        policy::permit_settings(&settings, sender.keeper)?;
        let shape = self.shape();
        let tuning = self.tuning;
        Ok(Change::Configure {
            shape: configured(shape, &settings)?,
            tuning: Tuning {
                rate: settings.rate.unwrap_or(tuning.rate),
                policy: settings.policy.unwrap_or(tuning.policy),
                on_still: settings.on_still.unwrap_or(tuning.on_still),
                on_stale: settings.on_stale.unwrap_or(tuning.on_stale),
                coloured: settings.coloured.unwrap_or(tuning.coloured),
                allowance: settings.allowance.unwrap_or(tuning.allowance),
            },
            was: Box::new((shape, tuning)),
        })
    }
}

/// The shape that some settings lead to. A plane that is given an edge, but no size, gets that of a new jar.
pub fn configured(old: Shape, settings: &Settings) -> Result<Shape, Why> {
    let edge = settings.edge.unwrap_or(old.edge);
    let rule = settings.rule.unwrap_or(old.rule);
    if edge == Edge::Plane {
        return if settings.width.or(settings.height).is_none() {
            Ok(Shape::plane(rule))
        } else {
            Err(Why::PlaneHasNoSize)
        };
    }
    let Shape { width, height, .. } = if old.is_plane() { DEFAULT_SHAPE } else { old };
    Ok(Shape { width: settings.width.unwrap_or(width), height: settings.height.unwrap_or(height), edge, rule })
}

/// Refuses a size that no jar can have, or that has more than `most_cells`.
pub fn check_area(width: u64, height: u64, most_cells: u64) -> Result<(), Refusal> {
    if width.max(height) > MAX_SIDE.into() {
        Err(Why::SideTooLong { width, height, most: MAX_SIDE }.into())
    } else if width * height > most_cells {
        Err(Why::JarTooLarge { width, height, most: most_cells, side: most_cells.isqrt() }.into())
    } else {
        Ok(())
    }
}

pub fn no_such_moment(Moment { seq, generation }: Moment) -> Refusal {
    Why::NoSuchMoment { seq, generation }.into()
}

pub fn inside(shape: Shape, (x, y): (i64, i64)) -> Result<(u32, u32), Refusal> {
    match (u32::try_from(x), u32::try_from(y)) {
        (Ok(x), Ok(y)) if shape.rect().contains(x, y) => Ok((x, y)),
        _ => Err(Why::CellOutside { x, y, width: shape.width, height: shape.height }.into()),
    }
}

//! Judges an order against the jar as it is now.

use lifejar_engine::format::{DoesNotFit, Pattern, Warning};
use lifejar_engine::{Bitmap, Colour, Edge, MAX_SIDE, Shape};
use lifejar_protocol::{Ack, Action, Cause, ErrorCode, Moment, Refusal, Settings};

use super::sow::sow;
use super::{
    Cells, Change, CommandRecord, DEFAULT_SHAPE, Jar, LoadOrder, Order, Past, PatchOrder, Record, Sender, Tuning,
    policy,
};
use crate::text;
use crate::why::{Why, colours_lost, other_rule};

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
        let record = self.decide(order, sender, time)?;
        self.replay(&record).map_err(|error| Why::StorageDamaged { text: error.to_string() })?;
        let mut ack = Ack::new(self.moment);
        ack.seed = seed;
        ack.warning = (!sentences.is_empty()).then(|| sentences.join(" "));
        ack.warning_causes = causes;
        ack.undo = record.undo();
        Ok((record, ack))
    }

    fn warnings(&self, order: &Order) -> Vec<(String, Cause)> {
        let (pattern, rule) = match order {
            Order::Stamp { pattern_file, .. } => (&pattern_file.pattern, None),
            Order::Load(load) => (&load.pattern_file.pattern, load.rule),
            Order::Patch(patch) if let Some(file) = &patch.pattern_file => (&file.pattern, None),
            Order::Jump { landing: Some(landing), .. } if let Ok(landing) = &**landing => {
                return landing.has_lost_colours.then(colours_lost).into_iter().collect();
            }
            _ => return Vec::new(),
        };
        let rule = rule.unwrap_or(self.shape().rule);
        let mismatch = pattern.rule().filter(|&named| named != rule).map(|named| other_rule(named, rule));
        let placing = if let Order::Load(load) = order { placement_warning(self.shape(), load) } else { None };
        let of_the_file = pattern.detailed_warnings().iter().chain(&placing);
        mismatch.into_iter().chain(of_the_file.map(|warning| (warning.to_string(), warning.into()))).collect()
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
            Order::Step { count } if shape.is_plane() => {
                self.rehearse_step(count, MOST_STEP_WORK).map(|()| Change::Step { count })?
            }
            Order::Step { count } if u64::from(count) * shape.area() > MOST_STEP_WORK => {
                return Err(Why::StepTooLong { most: MOST_STEP_WORK / shape.area() }.into());
            }
            Order::Step { count } => Change::Step { count },
            Order::Clear => Change::Clear,
            Order::Reseed { size, ratio, seed } => {
                let size = size.unwrap_or(if shape.is_plane() { DEFAULT_SHAPE.width } else { MAX_SIDE }).min(MAX_SIDE);
                Change::Reseed { width: size.min(shape.width), height: size.min(shape.height), ratio, seed }
            }
            Order::Load(order) if shape.is_plane() => {
                let (shape, cells) = self.load_on_plane(&order)?;
                Change::Load { shape, cells, name: name(&order.pattern_file.pattern) }
            }
            Order::Load(order) => load(shape, *order, most_cells)?,
            Order::Configure(settings) => self.configure(settings, &sender)?,
            Order::Restore { from, past } => {
                let Past { shape, cells } = past.ok_or_else(|| no_such_moment(from))?;
                Change::Restore { from, shape, cells }
            }
            Order::Patch(order) => patch(shape, &order)?,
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

fn stamp(shape: Shape, pattern: &Pattern, origin: (u32, u32)) -> Result<Change, Refusal> {
    let live = pattern.live_box().unwrap_or_default();
    let (x, y) = (origin.0 + live.x, origin.1 + live.y);
    if shape.edge != Edge::Torus && (x + live.width > shape.width || y + live.height > shape.height) {
        return Err(Why::PatternCrossesEdge.into());
    }
    let cropped = (-i64::from(live.x), -i64::from(live.y));
    let cells =
        Cells::placed(pattern, live.width.min(shape.width), live.height.min(shape.height), Some(cropped), false);
    let too_large = |_| does_not_fit(shape, live.width.max(shape.width).into(), live.height.max(shape.height).into());
    Ok(Change::Stamp { cells: cells.map_err(too_large)?, x, y, name: name(pattern) })
}

fn patch(shape: Shape, order: &PatchOrder) -> Result<Change, Refusal> {
    let PatchOrder { width, height, .. } = *order;
    let (x, y) = inside(shape, (order.x, order.y))?;
    if width > shape.width || height > shape.height {
        return Err(Why::RectangleTooLarge { width: shape.width, height: shape.height }.into());
    }
    if shape.edge != Edge::Torus && (x + width > shape.width || y + height > shape.height) {
        return Err(Why::RectangleCrossesEdge.into());
    }
    let cells = match &order.pattern_file {
        Some(file) => Cells::placed(&file.pattern, width, height, Some((0, 0)), false),
        None => Ok(Cells::wild(&Bitmap::new(width, height))),
    };
    let cells = cells.map_err(|_| Why::RectangleTooSmall { width, height })?;
    let population = order.pattern_file.as_ref().map_or(0, |file| file.pattern.population());
    Ok(Change::Patch { cells, x, y, population })
}

fn load(old: Shape, order: LoadOrder, most_cells: u64) -> Result<Change, Refusal> {
    let pattern = &order.pattern_file.pattern;
    let mut shape = Shape {
        width: order.width.unwrap_or(old.width),
        height: order.height.unwrap_or(old.height),
        edge: order.edge.unwrap_or(old.edge),
        rule: order.rule.unwrap_or(old.rule),
    };
    let place = |width: u64, height: u64| {
        check_area(width, height, most_cells)
            .map(|()| Cells::placed(pattern, width as u32, height as u32, order.at, order.adopt))
    };
    let placed = match place(shape.width.into(), shape.height.into())? {
        Err(DoesNotFit::Needs { width, height }) if order.grow => place(width, height)?,
        placed => placed,
    };
    let cells = placed.map_err(|error| match error {
        DoesNotFit::Needs { width, height } => {
            match pattern.check_position(shape.width, shape.height, order.at, order.adopt) {
                Ok(_) => does_not_fit(shape, width, height),
                Err(error) => {
                    Refusal::new(ErrorCode::TooLarge, error.to_string()).with_cause(&error).with_needs(width, height)
                }
            }
        }
        _ => Refusal::new(ErrorCode::OutOfBounds, error.to_string()).with_cause(&error),
    })?;
    (shape.width, shape.height) = (cells.width, cells.height);
    Ok(Change::Load { shape, cells: cells.into(), name: name(pattern) })
}

/// Says so if a file's own position is not where it is loaded.
fn placement_warning(old: Shape, order: &LoadOrder) -> Option<Warning> {
    let pattern = &order.pattern_file.pattern;
    let live = pattern.live_box().filter(|_| !old.is_plane())?;
    // A jar that is too small either grows to this, or refuses the pattern.
    let width = order.width.unwrap_or(old.width).max(live.width);
    let height = order.height.unwrap_or(old.height).max(live.height);
    pattern.check_position(width, height, order.at, order.adopt).ok()?
}

fn name(pattern: &Pattern) -> Option<String> {
    text::tidy(pattern.name()?, 40)
}

fn does_not_fit(shape: Shape, width: u64, height: u64) -> Refusal {
    Why::JarTooSmall { width, height, jar_width: shape.width, jar_height: shape.height }.into()
}

//! Judges an order against the jar as it is now.

use lifejar_engine::format::{DoesNotFit, Pattern};
use lifejar_engine::{Bitmap, Colour, Edge, MAX_SIDE, Shape};
use lifejar_protocol::{Ack, Action, ErrorCode, Moment, Refusal, Settings};

use super::sow::sow;
use super::{Cells, Change, CommandRecord, Jar, LoadOrder, Order, Past, PatchOrder, Record, Sender, Tuning, policy};
use crate::text;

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
        let warning = self.warning(&order);
        let record = self.decide(order, sender, time)?;
        self.replay(&record).map_err(|error| Refusal::new(ErrorCode::BadPattern, error.to_string()))?;
        let mut ack = Ack::new(self.moment);
        ack.seed = seed;
        ack.warning = warning;
        ack.undo = record.undo();
        Ok((record, ack))
    }

    fn warning(&self, order: &Order) -> Option<String> {
        let (pattern, rule) = match order {
            Order::Stamp { pattern_file, .. } => (&pattern_file.pattern, None),
            Order::Load(load) => (&load.pattern_file.pattern, load.rule),
            Order::Patch(patch) => (&patch.pattern_file.as_ref()?.pattern, None),
            _ => return None,
        };
        let rule = rule.unwrap_or(self.shape().rule);
        let other_rule = pattern.rule().filter(|&named| named != rule);
        let mismatch =
            other_rule.map(|named| format!("The pattern is for the rule {named}, but this jar runs {rule}."));
        let warnings: Vec<String> = mismatch.into_iter().chain(pattern.warnings().iter().cloned()).collect();
        (!warnings.is_empty()).then(|| warnings.join(" "))
    }

    fn decide(&self, order: Order, sender: Sender, time: u64) -> Result<Record, Refusal> {
        let shape = self.shape();
        // Anyone may keep or shrink a jar that is larger than they could have made it.
        let most_cells = sender.most_cells.max(shape.area());
        let change = match order {
            Order::Toggle { x, y } => inside(shape, (x, y)).map(|(x, y)| Change::Toggle { x, y })?,
            Order::Set { cells, alive } => Change::Set {
                cells: cells.into_iter().map(|cell| inside(shape, cell)).collect::<Result<_, _>>()?,
                alive,
            },
            Order::Stamp { pattern_file, x, y } => stamp(shape, &pattern_file.pattern, inside(shape, (x, y))?)?,
            Order::Start => Change::Start,
            Order::Stop => Change::Stop,
            Order::Step { count } if u64::from(count) * shape.area() > MOST_STEP_WORK => {
                let message = format!("a jar of this size takes up to {} steps at once", MOST_STEP_WORK / shape.area());
                return Err(Refusal::new(ErrorCode::TooLarge, message));
            }
            Order::Step { count } => Change::Step { count },
            Order::Clear => Change::Clear,
            Order::Reseed { size, ratio, seed } => {
                let size = size.unwrap_or(MAX_SIDE);
                Change::Reseed { width: size.min(shape.width), height: size.min(shape.height), ratio, seed }
            }
            Order::Load(order) => load(shape, *order, most_cells)?,
            Order::Configure(settings) => self.configure(settings, &sender)?,
            Order::Restore { from, past } => {
                let Past { shape, cells } = past.ok_or_else(|| no_such_moment(from))?;
                Change::Restore { from, shape, cells }
            }
            Order::Patch(order) => patch(shape, &order)?,
            Order::Sow { seed } => sow(&self.world, seed)?,
            Order::Keep(find) => return Ok(Record::Found { at: self.moment, find: (*find).into() }),
        };
        if let Change::Configure { shape, .. } | Change::Restore { shape, .. } = change {
            check_area(shape.width.into(), shape.height.into(), most_cells)?;
        }
        let colour = if self.tuning.coloured { sender.colour } else { Colour::WILD };
        Ok(Record::Command(CommandRecord { before: self.moment, time, actor: sender.name, colour, change }))
    }

    fn configure(&self, settings: Settings, sender: &Sender) -> Result<Change, Refusal> {
        policy::permit_settings(&settings, sender.keeper)?;
        let shape = self.shape();
        let tuning = self.tuning;
        Ok(Change::Configure {
            shape: Shape {
                width: settings.width.unwrap_or(shape.width),
                height: settings.height.unwrap_or(shape.height),
                edge: settings.edge.unwrap_or(shape.edge),
                rule: settings.rule.unwrap_or(shape.rule),
            },
            tuning: Tuning {
                rate: settings.rate.unwrap_or(tuning.rate),
                policy: settings.policy.unwrap_or(tuning.policy),
                on_still: settings.on_still.unwrap_or(tuning.on_still),
                on_stale: settings.on_stale.unwrap_or(tuning.on_stale),
                coloured: settings.coloured.unwrap_or(tuning.coloured),
                allowance: settings.allowance.unwrap_or(tuning.allowance),
            },
            was: (shape, tuning),
        })
    }
}

/// Refuses a size that no jar can have, or that has more than `most_cells`.
pub fn check_area(width: u64, height: u64, most_cells: u64) -> Result<(), Refusal> {
    let limit = if width.max(height) > MAX_SIDE.into() {
        format!("no side may be longer than {MAX_SIDE}")
    } else if width * height > most_cells {
        let side = most_cells.isqrt();
        format!(
            "you may have up to {most_cells} cells ({side}×{side}); more takes room on the server, and a key from its operator"
        )
    } else {
        return Ok(());
    };
    let message = format!("that needs a jar of {width}×{height}, but {limit}");
    Err(Refusal::new(ErrorCode::TooLarge, message).with_needs(width, height))
}

pub fn no_such_moment(Moment { seq, generation }: Moment) -> Refusal {
    let message = format!("the jar never reached seq {seq}, generation {generation}, or no longer remembers it");
    Refusal::new(ErrorCode::NotFound, message)
}

pub fn inside(shape: Shape, (x, y): (i64, i64)) -> Result<(u32, u32), Refusal> {
    match (u32::try_from(x), u32::try_from(y)) {
        (Ok(x), Ok(y)) if shape.rect().contains(x, y) => Ok((x, y)),
        _ => {
            let message = format!("the cell {x}, {y} is outside this {}×{} jar", shape.width, shape.height);
            Err(Refusal::new(ErrorCode::OutOfBounds, message))
        }
    }
}

fn stamp(shape: Shape, pattern: &Pattern, origin: (u32, u32)) -> Result<Change, Refusal> {
    let live = pattern.live_box().unwrap_or_default();
    let (x, y) = (origin.0 + live.x, origin.1 + live.y);
    if shape.edge != Edge::Torus && (x + live.width > shape.width || y + live.height > shape.height) {
        return Err(Refusal::new(ErrorCode::OutOfBounds, "the pattern would cross the jar's dead edge"));
    }
    let cropped = (-i64::from(live.x), -i64::from(live.y));
    let cells = pattern.place(live.width.min(shape.width), live.height.min(shape.height), Some(cropped), false);
    let too_large = |_| does_not_fit(shape, live.width.max(shape.width).into(), live.height.max(shape.height).into());
    Ok(Change::Stamp { cells: Cells::wild(&cells.map_err(too_large)?), x, y, name: name(pattern) })
}

fn patch(shape: Shape, order: &PatchOrder) -> Result<Change, Refusal> {
    let PatchOrder { width, height, .. } = *order;
    let (x, y) = inside(shape, (order.x, order.y))?;
    let too_large = |message| Refusal::new(ErrorCode::TooLarge, message);
    if width > shape.width || height > shape.height {
        return Err(too_large(format!("the rectangle is larger than this {}×{} jar", shape.width, shape.height)));
    }
    if shape.edge != Edge::Torus && (x + width > shape.width || y + height > shape.height) {
        return Err(Refusal::new(ErrorCode::OutOfBounds, "the rectangle would cross the jar's dead edge"));
    }
    let cells = match &order.pattern_file {
        Some(file) => file.pattern.place(width, height, Some((0, 0)), false),
        None => Ok(Bitmap::new(width, height)),
    };
    let cells = cells.map_err(|_| too_large(format!("the pattern is larger than the {width}×{height} rectangle")))?;
    Ok(Change::Patch { cells: Cells::wild(&cells), x, y })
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
            .map(|()| pattern.place(width as u32, height as u32, order.at, order.adopt))
    };
    let placed = match place(shape.width.into(), shape.height.into())? {
        Err(DoesNotFit::Needs { width, height }) if order.grow => place(width, height)?,
        placed => placed,
    };
    let cells = placed.map_err(|error| match error {
        DoesNotFit::Needs { width, height } => does_not_fit(shape, width, height),
        _ => Refusal::new(ErrorCode::OutOfBounds, error.to_string()),
    })?;
    (shape.width, shape.height) = (cells.width(), cells.height());
    Ok(Change::Load { shape, cells: Cells::wild(&cells), name: name(pattern) })
}

fn name(pattern: &Pattern) -> Option<String> {
    text::tidy(pattern.name()?, 40)
}

fn does_not_fit(shape: Shape, width: u64, height: u64) -> Refusal {
    let message =
        format!("the pattern needs a jar of {width}×{height}, and this one is {}×{}", shape.width, shape.height);
    Refusal::new(ErrorCode::TooLarge, message).with_needs(width, height)
}

//! Lays an order's pattern out in a jar, or says why it does not fit.

use lifejar_engine::format::{DoesNotFit, Pattern};
use lifejar_engine::{Bitmap, Edge, Shape};
use lifejar_protocol::{ErrorCode, Refusal};

use super::{Cells, Change, LoadOrder, PatchOrder, check_area, inside};
use crate::text;
use crate::why::Why;

pub fn stamp(shape: Shape, pattern: &Pattern, origin: (u32, u32)) -> Result<Change, Refusal> {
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

pub fn patch(shape: Shape, order: &PatchOrder) -> Result<Change, Refusal> {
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

pub fn load(old: Shape, order: LoadOrder, most_cells: u64) -> Result<Change, Refusal> {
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

/// What the log calls it.
pub fn name(pattern: &Pattern) -> Option<String> {
    text::tidy(pattern.name()?, 40)
}

fn does_not_fit(shape: Shape, width: u64, height: u64) -> Refusal {
    Why::JarTooSmall { width, height, jar_width: shape.width, jar_height: shape.height }.into()
}

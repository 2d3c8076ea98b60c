//! Which part of a jar a viewer sees.

use lifejar_engine::{MAX_SIDE, Rect};

use crate::message::parse::{bad, bad_value};
use crate::{Cause, Encoding, ErrorCode, Refusal};

/// Views are widened to multiples of this, so that viewers of nearly the same cells share frames.
const ALIGNMENT: u32 = 128;

/// The view in force, in a jar of this size, for a viewer that asked for `asked` or for nothing.
///
/// Refuses a view with more cells than the encoding allows, and one that lies wholly outside the jar.
pub fn resolve(asked: Option<Rect>, width: u32, height: u32, encoding: Encoding) -> Result<Rect, Refusal> {
    let (default_side, max_side) = if encoding.is_binary() { (4096, 4096) } else { (512, 1024) };
    let jar = Rect::new(0, 0, width, height);
    let view = asked.unwrap_or_else(|| centre(jar, default_side));
    let inside = view.intersection(jar);
    // On a plane even a thin view could be longer than a frame can say, once it is widened.
    let is_too_long = width > MAX_SIDE && inside.is_some_and(|view| view.width.max(view.height) > MAX_SIDE - ALIGNMENT);
    if view.area() > square(max_side) || is_too_long {
        let message = format!("a view with {encoding} frames may hold up to {max_side}×{max_side} cells");
        let cause = Cause::new("view_too_large").with("side", max_side);
        return Err(Refusal::new(ErrorCode::TooLarge, message).with_cause(cause));
    }
    let view = inside.ok_or_else(outside)?;
    let widen = |start: u32, length: u32, limit: u32| {
        let first = start - start % ALIGNMENT;
        (first, (start + length).next_multiple_of(ALIGNMENT).min(limit) - first)
    };
    let (x, width) = widen(view.x, view.width, width);
    let (y, height) = widen(view.y, view.height, height);
    Ok(Rect { x, y, width, height })
}

/// Reads a view as a URL or a command line spells it: `X,Y,W,H`.
pub fn parse(text: &str) -> Result<Rect, Refusal> {
    let numbers: Result<Vec<i64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[x, y, width, height]) => from_signed(x, y, width, height),
        _ => Err(bad(bad_value("view"), "a view is four whole numbers: X,Y,W,H")),
    }
}

/// Clips away whatever lies above or left of every jar.
pub(crate) fn from_signed(x: i64, y: i64, width: i64, height: i64) -> Result<Rect, Refusal> {
    if width < 1 || height < 1 {
        return Err(bad(bad_value("view"), "a view's width and height must be at least 1"));
    }
    let clamp = |number: i64| number.clamp(0, u32::MAX.into()) as u32;
    let view = Rect::new(clamp(x), clamp(y), clamp(width + x.min(0)), clamp(height + y.min(0)));
    if view.area() == 0 { Err(outside()) } else { Ok(view) }
}

fn centre(jar: Rect, side: u32) -> Rect {
    if jar.area() <= square(side) { jar } else { jar.centre(side, side) }
}

fn square(side: u32) -> u64 {
    u64::from(side).pow(2)
}

fn outside() -> Refusal {
    Refusal::new(ErrorCode::OutOfBounds, "the view lies outside the jar").with_cause(Cause::new("view_outside"))
}

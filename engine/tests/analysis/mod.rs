//! Identification, the census, vital signs and the library.

mod any_rule;
mod census;
mod common;
mod families;
mod identify;
mod library;
mod vitals;

use std::collections::BTreeMap;

use lifejar_engine::analysis::{Effort, Identity, identify};
use lifejar_engine::format::{self, Limits, Pattern};
use lifejar_engine::{Bitmap, Edge, Plane, Rule, Shape, World};

/// A name from the library, an RLE body or an apgcode, and where its top-left goes.
type Placed<'a> = (&'a str, i64, i64);

fn bitmap(text: &str) -> Bitmap {
    let read = || format::read(text.as_bytes(), &Limits::default()).unwrap().to_bitmap().unwrap();
    lifejar_engine::library::find(text).map_or_else(read, |entry| entry.cells())
}

fn plane(rule: Rule, parts: &[Placed]) -> Plane {
    let mut plane = Plane::new(rule);
    parts.iter().for_each(|&(text, x, y)| plane.paste(&bitmap(text), x, y));
    plane
}

fn world(width: u32, height: u32, edge: Edge, parts: &[Placed]) -> World {
    let mut world = World::new(Shape { width, height, edge, rule: Rule::LIFE }).unwrap();
    parts.iter().for_each(|&(text, x, y)| world.paste(&bitmap(text), x, y));
    world
}

fn pattern(plane: &Plane) -> Pattern {
    Pattern::from_cells(|| plane.cells()).unwrap()
}

fn identity(parts: &[Placed]) -> Identity {
    identify(&pattern(&plane(Rule::LIFE, parts)), Rule::LIFE, &Effort::default())
}

fn counts<const N: usize>(counts: [(&str, u64); N]) -> BTreeMap<String, u64> {
    counts.map(|(code, count)| (code.to_owned(), count)).into()
}

fn cancelled() -> Effort {
    let effort = Effort::thorough();
    effort.clone().cancel();
    effort
}

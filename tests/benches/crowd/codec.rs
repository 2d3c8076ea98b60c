//! The time to write and to read one delta.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Result, ensure};
use lifejar_engine::{Edge, Rect, Rule, Shape, World, soup};
use lifejar_protocol::{Encoding, Picture, Replica, ServerMessage, Stamp, Status, encode_delta, encode_snapshot};

const AGE: u64 = 100;
const ROUNDS: usize = 30;

pub fn codec() -> Result<()> {
    println!("| A delta of 1,024² cells at generation {AGE} | Bytes | Encode, µs | Apply, µs |\n|---|---|---|---|");
    for (name, side, encoding) in [
        ("json", 1024, Encoding::Json),
        ("packed", 1024, Encoding::Packed),
        ("predicted, whole jar", 1024, Encoding::Predicted),
        ("predicted, a view", 2048, Encoding::Predicted),
    ] {
        let shape = Shape { width: side, height: side, edge: Edge::Torus, rule: Rule::LIFE };
        let (view, mut world) = (Rect::new(0, 0, 1024, 1024), World::new(shape)?);
        world.paste(&soup(side, side, 0.35, 1), 0, 0);
        world.step(AGE - 1);
        let [before, after] = [AGE, AGE + 1].map(|generation| {
            world.step(1);
            let stamp = Stamp { frame: generation, seq: 0, generation, population: world.population() };
            Picture { stamp, view, shape, cells: world.read(view) }
        });

        let apply = |replica: &mut Replica, frame: &[u8]| -> Result<_> {
            Ok(if encoding.is_binary() {
                replica.apply_binary(frame)?
            } else {
                replica.apply(str::from_utf8(frame)?)?
            })
        };
        let mut replica = Replica::new();
        replica.apply(&ServerMessage::Status(Status::new(shape, 30.0, None)).to_json())?;
        apply(&mut replica, &encode_snapshot(encoding, &before))?;
        let delta = encode_delta(encoding, &before, &after);
        let encoding = best_microseconds(|| encode_delta(encoding, &before, &after));
        let applying = best_microseconds(|| apply(&mut replica.clone(), &delta));
        apply(&mut replica, &delta)?;
        ensure!(replica.picture() == Some(&after), "the replica went wrong");
        println!("| {name} | {} | {encoding} | {applying} |", delta.len());
    }
    Ok(())
}

fn best_microseconds<T>(work: impl Fn() -> T) -> u128 {
    let time = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_micros()
    };
    (0..ROUNDS).map(time).min().unwrap_or_default()
}

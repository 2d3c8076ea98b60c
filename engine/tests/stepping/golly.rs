//! Golly's answers: `golly.json` holds starts, and what `bgolly` 3.3 made of them.

use lifejar_engine::format::{self, Grid, Limits};
use lifejar_engine::{Edge, Kernel, Shape, World};
use serde::Deserialize;
use sha2::{Digest, Sha256};

#[derive(Deserialize)]
struct Case {
    name: String,
    #[serde(flatten)]
    shape: Shape,
    /// The body of an RLE file whose origin is the world's top-left cell.
    start: String,
    generations: u64,
    population: u64,
    /// Of the world as lines of `0` and `1`.
    sha256: String,
}

#[test]
fn every_kernel_gives_gollys_cells() {
    let cases: Vec<Case> = serde_json::from_str(include_str!("golly.json")).unwrap();
    assert!(!cases.is_empty());
    for Case { name, shape, start, generations, population, sha256 } in cases {
        let rle = format!("x = {}, y = {}\n{start}", shape.width, shape.height);
        let start = format::read(rle.as_bytes(), &Limits::default()).unwrap().to_bitmap().unwrap();
        for kernel in Kernel::available() {
            let mut world = World::new(shape).unwrap();
            world.set_kernel(kernel);
            world.paste(&start, 0, 0);
            world.step(generations);
            let mut hash = Sha256::new();
            for y in 0..shape.height {
                hash.update(Vec::from_iter((0..shape.width).map(|x| b'0' + u8::from(world.get(x, y))).chain(*b"\n")));
            }
            assert_eq!((world.population(), &hex::encode(hash.finalize())), (population, &sha256), "{name}, {kernel}");
        }
    }
}

/// A line of `golly_rules.jsonl`.
#[derive(Deserialize)]
struct RuleCase {
    file: String,
    generations: u64,
    /// As Golly spells it.
    rule: String,
    population: u64,
    /// The start of the SHA-256 of `[(x, y, state), …]`, sorted and counted from the top-left of the cells.
    outline: String,
}

#[test]
fn every_family_of_rules_is_spelled_and_stepped_as_in_golly() {
    for line in include_str!("golly_rules.jsonl").lines() {
        let case: RuleCase = serde_json::from_str(line).unwrap();
        let pattern = format::read(case.file.as_bytes(), &Limits::default()).unwrap();
        let rule = pattern.rule().unwrap();
        assert_eq!(rule.to_string(), case.rule);

        let out_of_reach = 2 * case.generations as u32 + 30;
        let plane = Grid { width: out_of_reach, height: out_of_reach, edge: Edge::Dead };
        let Grid { width, height, edge } = pattern.grid().unwrap_or(plane);
        let mut world = World::new(Shape { width, height, edge, rule }).unwrap();
        world.paste(&pattern.place(width, height, None, true).unwrap(), 0, 0);
        world.paste_dying(&pattern.place_dying(width, height, None, true).unwrap(), 0, 0);
        world.step(case.generations);

        let (alive, dying) = (world.read(world.shape().rect()), world.read_dying(world.shape().rect()));
        let mut cells: Vec<_> = alive.cells().map(|(x, y)| (x, y, 1)).chain(dying.states()).collect();
        cells.sort_unstable();
        let left = cells.iter().map(|cell| cell.0).min().unwrap_or(0);
        let top = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
        let cells: Vec<_> = cells.into_iter().map(|(x, y, state)| (x - left, y - top, state)).collect();
        let hash = hex::encode(Sha256::digest(format!("{cells:?}")));
        assert_eq!((world.population(), &hash[..24]), (case.population, &*case.outline), "{rule}");
    }
}

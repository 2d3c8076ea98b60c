//! Golly's answers: `golly.json` holds starts, and what `bgolly` 3.3 made of them.

use lifejar_engine::format::{self, Limits};
use lifejar_engine::{Kernel, Shape, World};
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

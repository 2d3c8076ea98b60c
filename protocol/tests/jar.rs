//! A jar without a server, and what one viewer of it receives.

use std::mem;

use lifejar_engine::{Colour, Colours, Edge, Rect, Shape, World, soup};
use lifejar_protocol::{ColouredPicture, Encoding, FrameError, Picture, Replica, ServerMessage, Stamp, Status, Update};

pub const ENCODINGS: [Encoding; 3] = [Encoding::Json, Encoding::Packed, Encoding::Predicted];

pub fn shape(width: u32, height: u32, edge: Edge, rule: &str) -> Shape {
    Shape { width, height, edge, rule: rule.parse().unwrap() }
}

/// Any colour or none, as if by chance.
fn colour_at(x: u32, y: u32) -> Colour {
    let mixed = (x ^ y << 16).wrapping_add(1).wrapping_mul(0x9E37_79B1);
    Colour::new((((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 16) % 9) as u8).unwrap()
}

#[derive(Clone, Debug)]
pub struct WatchedJar {
    world: World,
    toggles_in_colour: bool,
    pub shown: ColouredPicture,
}

impl WatchedJar {
    pub fn new(shape: Shape, view: Rect, ratio: f64, seed: u64) -> WatchedJar {
        let mut world = World::new(shape).unwrap();
        world.paste(&soup(shape.width, shape.height, ratio, seed), 0, 0);
        let stamp = Stamp { population: world.population(), ..Stamp::default() };
        let picture = Picture { stamp, view, shape, cells: world.read(view) };
        WatchedJar { shown: ColouredPicture::new(picture, Colours::default()), world, toggles_in_colour: false }
    }

    /// Colours the cells in squares of a side, wild ones among them. Toggles then bring cells to life in colour.
    pub fn coloured(mut self, side: u32) -> WatchedJar {
        let Shape { width, height, .. } = self.world.shape();
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| (x, y, colour_at(x / side, y / side))));
        self.world.paint(&Colours::from_cells(width, height, cells), 0, 0);
        self.shown.colours = self.world.read_colours(self.shown.picture.view);
        self.toggles_in_colour = true;
        self
    }

    pub fn status(&self) -> String {
        ServerMessage::Status(Status::new(self.world.shape(), 10.0, None)).to_json()
    }

    pub fn snapshot(&self, encoding: Encoding) -> Vec<u8> {
        self.shown.encode_snapshot(encoding)
    }

    /// A replica that has had the status and a snapshot.
    pub fn join(&self, encoding: Encoding) -> Replica {
        let mut replica = Replica::new();
        replica.apply(&self.status()).unwrap();
        assert_eq!(feed(&mut replica, encoding, &self.snapshot(encoding)), Ok(Update::Snapshot));
        replica
    }

    /// Toggles cells, runs on, and returns the delta.
    pub fn play(&mut self, encoding: Encoding, toggles: &[(u32, u32)], generations: u64) -> Vec<u8> {
        let Picture { stamp, view, shape, .. } = self.shown.picture;
        for &(x, y) in toggles {
            let colour = if self.toggles_in_colour { colour_at(x, y) } else { Colour::WILD };
            let (x, y) = (x % shape.width, y % shape.height);
            if self.world.get(x, y) { self.world.set(x, y, false) } else { self.world.set_coloured(x, y, colour) }
        }
        self.world.step(generations);
        let stamp = Stamp {
            frame: stamp.frame + 1,
            seq: stamp.seq + toggles.len() as u64,
            generation: stamp.generation + generations,
            population: self.world.population(),
        };
        let picture = Picture { stamp, view, shape, cells: self.world.read(view) };
        let shown =
            ColouredPicture::new(picture, self.world.read_colours(view)).with_dying(self.world.read_dying(view));
        let before = mem::replace(&mut self.shown, shown);
        self.shown.encode_delta(encoding, &before)
    }
}

pub fn feed(replica: &mut Replica, encoding: Encoding, frame: &[u8]) -> Result<Update, FrameError> {
    if encoding.is_binary() { replica.apply_binary(frame) } else { replica.apply(str::from_utf8(frame).unwrap()) }
}

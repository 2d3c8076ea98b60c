//! A replica takes any frame without panic. One that it refuses changes nothing, and one that it accepts is sound.
//!
//! Random bytes would seldom get past a frame's checksums, so the input is laid over a valid frame. Its first byte
//! picks the frame and says whether the frame is cut to the input's length.

#![no_main]

use std::sync::LazyLock;

use lifejar_engine::{Colour, Edge, Rect, Shape, World, soup};
use lifejar_protocol::{ColouredPicture, Encoding, Picture, Replica, ServerMessage, Stamp, Status};

/// Replicas, each with a frame that may come next.
static STARTS: LazyLock<Vec<(Replica, Vec<u8>)>> = LazyLock::new(|| {
    let mut starts = Vec::new();
    for (rule, colours) in [("B3/S23", [0, 0, 0]), ("B3/S23", [1, 8, 0]), ("12/2-a/6", [1, 0, 0])] {
        let shape = Shape { width: 200, height: 20, edge: Edge::Torus, rule: rule.parse().unwrap() };
        for view in [shape.rect(), Rect::new(128, 0, 72, 20)] {
            let [before, after] = pictures(shape, view, colours.map(|number| Colour::new(number).unwrap()));
            let mut replica = Replica::new();
            replica.apply(&ServerMessage::Status(Status::new(shape, 10.0, None)).to_json()).unwrap();
            replica.apply_binary(&before.encode_snapshot(Encoding::Packed)).unwrap();
            let frames = [
                after.encode_delta(Encoding::Json, &before),
                after.encode_delta(Encoding::Packed, &before),
                after.encode_delta(Encoding::Predicted, &before),
                after.encode_snapshot(Encoding::Packed),
                Vec::new(),
                after.encode_snapshot(Encoding::Json),
            ];
            starts.extend(frames.map(|frame| (replica.clone(), frame)));
        }
    }
    starts
});

/// Two frames of overlapping soups, one in each colour, that lie across the rim of the partial view.
fn pictures(shape: Shape, view: Rect, colours: [Colour; 3]) -> [ColouredPicture; 2] {
    let mut world = World::new(shape).unwrap();
    for (colour, seed) in colours.into_iter().zip(1..) {
        world.paste_coloured(&soup(16, 8, 0.15, seed), 120, 15, colour);
    }
    [0, 1].map(|frame| {
        world.step(2);
        let stamp = Stamp { frame, seq: 0, generation: frame * 2, population: world.population() };
        ColouredPicture::new(Picture { stamp, view, shape, cells: world.read(view) }, world.read_colours(view))
            .with_dying(world.read_dying(view))
    })
}

fn shown(replica: &Replica) -> ColouredPicture {
    ColouredPicture::new(replica.picture().unwrap().clone(), replica.colours().clone())
        .with_dying(replica.dying().clone())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, changes @ ..] = input else { return };
    let (start, frame) = &STARTS[usize::from(choice / 2) % STARTS.len()];
    let mut frame = frame.clone();
    frame.resize(if choice % 2 == 0 { frame.len().max(changes.len()) } else { changes.len() }, 0);
    frame.iter_mut().zip(changes).for_each(|(byte, change)| *byte ^= change);

    let mut replica = start.clone();
    let result = match str::from_utf8(&frame) {
        Ok(text) if text.starts_with('{') => replica.apply(text),
        _ => replica.apply_binary(&frame),
    };
    let after = shown(&replica);
    if result.is_err() {
        return assert_eq!(after, shown(start));
    }
    let Picture { cells, view, .. } = &after.picture;
    assert_eq!((cells.width(), cells.height()), (view.width, view.height));
    assert!(after.colours.cells().all(|(x, y, _)| cells.get(x, y)), "a dead cell has a colour");
    assert!(after.dying.states().all(|(x, y, _)| !cells.get(x, y)), "a live cell is dying");
    let mut copy = Replica::new();
    copy.apply_binary(&after.encode_snapshot(Encoding::Packed)).unwrap();
    assert_eq!(shown(&copy), after);
});

//! The colours of a set of cells as bytes: runs of one colour, in row-major order.
//!
//! Stored checkpoints use this too, so whatever it has written must stay readable.

use std::iter;

use lifejar_engine::{Bitmap, Colour, Colours};

use super::FrameError;
use super::bytes::{Reader, put_varint};

const RUNS: u8 = 0;

/// A run is one number: its length less one, above this many bits for its colour.
const COLOUR_BITS: u32 = 4;

/// The colours of the live `cells`, or nothing if they are all wild. The cells themselves are not included.
pub fn pack_colours(cells: &Bitmap, colours: &Colours) -> Vec<u8> {
    let runs = if colours.is_wild() { Vec::new() } else { colours.runs(cells) };
    if runs.iter().all(|(colour, _)| colour.is_wild()) {
        return Vec::new();
    }
    let mut out = vec![RUNS];
    for (colour, length) in runs {
        put_varint(&mut out, (length - 1) << COLOUR_BITS | u64::from(colour.number()));
    }
    out
}

/// The inverse of [`pack_colours`]. It takes no more memory than four times that of `cells`.
pub fn unpack_colours(cells: &Bitmap, bytes: &[u8]) -> Result<Colours, FrameError> {
    let mut reader = match bytes {
        [] => return Ok(Colours::default()),
        [RUNS, runs @ ..] => Reader(runs),
        _ => return Err(FrameError::Damaged("an unknown coding of colours")),
    };
    let mut fault = None;
    let runs = iter::from_fn(|| {
        let run = (!reader.0.is_empty()).then(|| read_run(&mut reader))?;
        run.map_err(|error| fault = Some(error)).ok()
    });
    let colours = Colours::from_runs(cells, runs);
    match fault {
        Some(fault) => Err(fault),
        None => colours.ok_or(FrameError::Damaged("the colours are for another number of cells")),
    }
}

fn read_run(reader: &mut Reader) -> Result<(Colour, u64), FrameError> {
    let run: u64 = reader.varint()?;
    let colour = Colour::new((run % (1 << COLOUR_BITS)) as u8).ok_or(FrameError::Damaged("an unknown colour"))?;
    Ok((colour, (run >> COLOUR_BITS) + 1))
}

//! Dying cells as bytes: a cell set for each binary digit of their ages.
//!
//! Stored checkpoints use this too, so whatever it has written must stay readable.

use lifejar_engine::{Bitmap, Dying, Rule};

use super::bytes::Reader;
use super::cells::read_cells;
use super::predict::intersection;
use super::{FrameError, Picture, pack_cells};

/// No age has more binary digits.
const MOST_PLANES: usize = 8;

const TOO_OLD: FrameError = FrameError::Damaged("a cell is in a state that its rule lacks");

/// The dying cells of a rectangle, or nothing if there are none. Its size is not included.
pub fn pack_dying(dying: &Dying) -> Vec<u8> {
    dying.planes().iter().flat_map(pack_cells).collect()
}

/// The inverse of [`pack_dying`]. It takes no more memory than eight bitmaps of this size.
pub fn unpack_dying(width: u32, height: u32, bytes: &[u8]) -> Result<Dying, FrameError> {
    let mut reader = Reader(bytes);
    let mut planes = Vec::new();
    while !reader.0.is_empty() && planes.len() < MOST_PLANES {
        planes.push(read_cells(width, height, &mut reader)?);
    }
    reader.end()?;
    Dying::from_planes(planes).ok_or(TOO_OLD)
}

/// For each digit of the ages, the cells in which two pictures of one view differ. A bitmap may have no size.
pub fn differences(one: &Dying, other: &Dying) -> Vec<Bitmap> {
    let (more, fewer) = if one.planes().len() > other.planes().len() { (one, other) } else { (other, one) };
    let mut planes = more.planes().to_vec();
    planes.iter_mut().zip(fewer.planes()).for_each(|(plane, other)| plane.xor(other));
    planes
}

/// Appends a frame's part for the dying cells, which a rule with two states does not have.
pub fn put_part(out: &mut Vec<u8>, rule: Rule, result: &Dying, flips: &[Bitmap]) {
    if rule.states() > 2 {
        out.extend(result.checksum().to_le_bytes());
    }
    for digit in 0..rule.age_digits() {
        out.extend(pack_cells(flips.get(digit).unwrap_or(&Bitmap::default())));
    }
}

/// Reads that part, given what a client has guessed and the picture that the frame leads to.
pub fn read_part(reader: &mut Reader, guessed: &Dying, result: &Picture) -> Result<Dying, FrameError> {
    let Picture { view, shape, .. } = result;
    if shape.rule.states() == 2 {
        return Ok(Dying::default());
    }
    let checksum = u32::from_le_bytes(reader.array()?);
    let planes = (0..shape.rule.age_digits()).map(|_| read_cells(view.width, view.height, reader));
    let mut planes = planes.collect::<Result<Vec<_>, _>>()?;
    planes.iter_mut().zip(guessed.planes()).for_each(|(plane, guessed)| plane.xor(guessed));
    let dying = Dying::from_planes(planes).ok_or(TOO_OLD)?;
    if dying.checksum() == checksum { checked(dying, result) } else { Err(FrameError::Mismatch) }
}

/// Refuses dying cells that no jar could have beside these live ones.
pub fn checked(dying: Dying, picture: &Picture) -> Result<Dying, FrameError> {
    if !dying.fits(picture.shape.rule.states()) {
        return Err(TOO_OLD);
    }
    if intersection(&dying.cells(), &picture.cells).is_empty() { Ok(dying) } else { Err(FrameError::Mismatch) }
}

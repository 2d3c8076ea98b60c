//! The dying cells of a dense rectangle: how they pass in and out of a world.

use std::borrow::Cow;
use std::iter;

use crate::Bitmap;
use crate::bitmap::set_bits;

/// A state is a byte, so an age has no more binary digits than this.
pub(crate) const AGE_DIGITS: usize = 8;

/// The dying cells of a rectangle, kept beside a [`Bitmap`] of the same size that says which are alive.
///
/// In a Generations rule, a cell that does not survive takes state 2, and each higher one in turn, before it is dead.
/// Meanwhile it is nobody's neighbour, and cannot be born. Its *age* is its state less one.
///
/// Where no cell is dying, as in the default, the value has no size and holds no memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dying {
    /// The last is never empty.
    planes: Vec<Bitmap>,
}

impl Dying {
    /// No cell dying, as in the default.
    pub const NONE: &Dying = &Dying { planes: Vec::new() };

    /// The given cells in the given states. Those outside are ignored, the last mention of a cell counts, and a state
    /// below 2 is not dying.
    pub fn from_states(width: u32, height: u32, cells: impl IntoIterator<Item = (u32, u32, u8)>) -> Dying {
        let mut planes = Vec::new();
        for (x, y, state) in cells {
            let age = state.saturating_sub(1);
            let digits = planes.len().max(AGE_DIGITS - age.leading_zeros() as usize);
            planes.resize_with(digits, || Bitmap::new(width, height));
            for (digit, plane) in planes.iter_mut().enumerate() {
                plane.set(x, y, age >> digit & 1 == 1);
            }
        }
        Dying::trimmed(planes)
    }

    /// The inverse of [`planes`](Self::planes). `None` if their sizes differ, or if some cell's state would be past 255.
    pub fn from_planes(planes: Vec<Bitmap>) -> Option<Dying> {
        let size = |plane: &Bitmap| (plane.width(), plane.height());
        let sound = planes.len() <= AGE_DIGITS && planes.iter().all(|plane| size(plane) == size(&planes[0]));
        let dying = sound.then(|| Dying::trimmed(planes))?;
        dying.fits(256).then_some(dying)
    }

    pub(crate) fn trimmed(mut planes: Vec<Bitmap>) -> Dying {
        while planes.pop_if(|plane| plane.is_empty()).is_some() {}
        Dying { planes }
    }

    /// For each binary digit of the ages, from the lowest, the cells that have it. The last plane is not empty.
    pub fn planes(&self) -> &[Bitmap] {
        &self.planes
    }

    /// Whether no cell is dying.
    pub fn is_empty(&self) -> bool {
        self.planes.is_empty()
    }

    /// The state of a cell if it is dying, and else 0.
    pub fn get(&self, x: u32, y: u32) -> u8 {
        state_in(self.planes.iter().map(|plane| plane.get(x, y).into()), 0)
    }

    /// Which cells are dying. The bitmap has no size if none is.
    pub fn cells(&self) -> Bitmap {
        let mut cells = self.planes.first().cloned().unwrap_or_default();
        self.planes.iter().skip(1).for_each(|plane| cells.paste(plane, 0, 0));
        cells
    }

    /// Each dying cell with its state, in row-major order.
    pub fn states(&self) -> impl Iterator<Item = (u32, u32, u8)> + '_ {
        let (words, stride) = self.planes.first().map_or((0, 1), |plane| (plane.words().len(), plane.row(0).len()));
        (0..words).flat_map(move |index| {
            let digits = self.digits_at(index);
            let (left, y) = ((index % stride * 64) as u32, (index / stride) as u32);
            let cells = set_bits(digits.clone().fold(0, |cells, digit| cells | digit));
            cells.map(move |bit| (left + bit, y, state_in(digits.clone(), bit)))
        })
    }

    /// Whether a rule with this many states has the state of every cell.
    pub fn fits(&self, states: u16) -> bool {
        let words = self.planes.first().map_or(0, |plane| plane.words().len());
        (0..words).all(|index| self.too_old_at(index, states) == 0)
    }

    /// A number that follows from which cell has which state, and is 0 where none is dying.
    pub fn checksum(&self) -> u32 {
        self.planes.iter().rev().fold(0, |sum: u32, plane| sum.wrapping_mul(2).wrapping_add(plane.checksum(0, 0)))
    }

    /// Without the cells whose state a rule with this many states lacks.
    pub(crate) fn below(&self, states: u16) -> Cow<'_, Dying> {
        if self.fits(states) {
            return Cow::Borrowed(self);
        }
        let mut planes = self.planes.clone();
        for index in 0..planes[0].words().len() {
            let too_old = self.too_old_at(index, states);
            planes.iter_mut().for_each(|plane| plane.words_mut()[index] &= !too_old);
        }
        Cow::Owned(Dying::trimmed(planes))
    }

    /// The same word of each plane.
    fn digits_at(&self, index: usize) -> impl DoubleEndedIterator<Item = u64> + Clone + '_ {
        self.planes.iter().map(move |plane| plane.words()[index])
    }

    /// The cells of one word whose state a rule with this many states lacks.
    fn too_old_at(&self, index: usize, states: u16) -> u64 {
        let oldest = states.saturating_sub(2);
        let digits = self.digits_at(index).chain(iter::repeat(0)).zip(0..u16::BITS);
        // The highest digit in which an age differs from the oldest decides.
        digits.fold(0, |older, (cells, digit)| if oldest >> digit & 1 == 1 { older & cells } else { older | cells })
    }
}

/// The state of one cell of a word, given that word of each plane from the lowest. It is 0 unless the cell is dying.
pub(crate) fn state_in(digits: impl DoubleEndedIterator<Item = u64>, bit: u32) -> u8 {
    let age = digits.rev().fold(0, |age, cells| age << 1 | (cells >> bit & 1) as u8);
    if age == 0 { 0 } else { age + 1 }
}

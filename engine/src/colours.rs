//! The colours of a dense rectangle of cells: how they pass in and out of a world.

use std::borrow::Cow;
use std::{array, fmt, iter};

use crate::bitmap::set_bits;
use crate::colour::{COLOURED, PLANES};
use crate::{Bitmap, Colour, Rect, checksum};

/// The colours of a rectangle of cells, kept beside a [`Bitmap`] of the same size that says which are alive.
///
/// A dead cell is wild. Where every cell is wild, as in the default, the value has no size and holds no memory.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Colours {
    /// `None` unless some cell has a colour.
    planes: Option<Box<[Bitmap; PLANES]>>,
}

impl Colours {
    /// Every cell wild, as in the default.
    pub const WILD: &Colours = &Colours { planes: None };

    /// The given cells coloured. Those outside are ignored, and the last mention of a cell counts.
    pub fn from_cells(width: u32, height: u32, cells: impl IntoIterator<Item = (u32, u32, Colour)>) -> Colours {
        let mut planes = None;
        for (x, y, colour) in cells {
            let planes = planes.get_or_insert_with(|| empty_planes(width, height));
            for (plane, bitmap) in planes.iter_mut().enumerate() {
                bitmap.set(x, y, colour.is_in_plane(plane));
            }
        }
        planes.map(Colours::from_planes).unwrap_or_default()
    }

    /// The inverse of [`runs`](Self::runs). `None` unless the lengths add up to the number of cells.
    pub fn from_runs(cells: &Bitmap, runs: impl IntoIterator<Item = (Colour, u64)>) -> Option<Colours> {
        let mut planes = empty_planes(cells.width(), cells.height());
        let mut runs = runs.into_iter().filter(|&(_, length)| length > 0);
        let mut colour = Colour::WILD;
        let mut length = 0;
        for (index, &word) in cells.words().iter().enumerate() {
            let mut left = word;
            while left != 0 {
                if length == 0 {
                    (colour, length) = runs.next()?;
                }
                let taken = lowest_bits(left, length);
                left ^= taken;
                length -= u64::from(taken.count_ones());
                for (plane, bitmap) in planes.iter_mut().enumerate() {
                    bitmap.words_mut()[index] |= taken & colour.plane_mask(plane);
                }
            }
        }
        (length == 0 && runs.next().is_none()).then(|| Colours::from_planes(planes))
    }

    pub(crate) fn from_planes(planes: [Bitmap; PLANES]) -> Colours {
        Colours { planes: (!planes[COLOURED].is_empty()).then(|| Box::new(planes)) }
    }

    pub(crate) fn planes(&self) -> Option<&[Bitmap; PLANES]> {
        self.planes.as_deref()
    }

    /// Whether every cell is wild.
    pub fn is_wild(&self) -> bool {
        self.planes.is_none()
    }

    /// The colour of a cell. Those outside are wild.
    pub fn get(&self, x: u32, y: u32) -> Colour {
        self.planes().map_or(Colour::WILD, |planes| Colour::from_planes(|plane| planes[plane].get(x, y)))
    }

    /// The cells that have a colour, in row-major order.
    pub fn cells(&self) -> impl Iterator<Item = (u32, u32, Colour)> + '_ {
        let coloured = self.planes().into_iter().flat_map(|planes| planes[COLOURED].cells());
        coloured.map(|(x, y)| (x, y, self.get(x, y)))
    }

    /// How many of the live `cells` have each colour, wild first.
    pub fn tally(&self, cells: &Bitmap) -> [u64; Colour::COUNT] {
        let mut tally = [0; Colour::COUNT];
        if !self.is_wild() {
            let planes = self.planes_under(cells);
            for (word, planes) in occupied_words(cells, &planes) {
                for colour in Colour::playable() {
                    tally[colour.index()] += u64::from((word & matching(planes, colour)).count_ones());
                }
            }
        }
        tally[Colour::WILD.index()] = cells.population() - tally.iter().sum::<u64>();
        tally
    }

    /// The colours of the live `cells` in row-major order, as each colour and how many cells in a row have it.
    pub fn runs(&self, cells: &Bitmap) -> Vec<(Colour, u64)> {
        let mut runs: Vec<(Colour, u64)> = Vec::new();
        let planes = self.planes_under(cells);
        for (mut left, planes) in occupied_words(cells, &planes) {
            while left != 0 {
                let first = left.trailing_zeros();
                let colour = Colour::from_planes(|plane| planes[plane] >> first & 1 == 1);
                let others = left & !matching(planes, colour);
                let before_others = others.wrapping_sub(1) & !others;
                let length = u64::from((left & before_others).count_ones());
                left &= !before_others;
                match runs.last_mut() {
                    Some((last, total)) if *last == colour => *total += length,
                    _ => runs.push((colour, length)),
                }
            }
        }
        runs
    }

    /// Those of the live `cells` whose colour is another in `other`.
    pub fn differences(&self, other: &Colours, cells: &Bitmap) -> Bitmap {
        let mut differences = Bitmap::new(cells.width(), cells.height());
        let ours = self.planes_under(cells);
        let theirs = other.planes_under(cells);
        for (ours, theirs) in iter::zip(&*ours, &*theirs) {
            let pairs = iter::zip(ours.words(), theirs.words());
            for ((differ, alive), (ours, theirs)) in differences.words_mut().iter_mut().zip(cells.words()).zip(pairs) {
                *differ |= alive & (ours ^ theirs);
            }
        }
        differences
    }

    /// A copy of the size of `cells`, in which those cells have the colours that they have in `source`.
    pub fn overlaid(&self, cells: &Bitmap, source: &Colours) -> Colours {
        if self.is_wild() && source.is_wild() {
            return Colours::default();
        }
        let mut planes = self.planes_under(cells).into_owned();
        for (plane, source) in planes.iter_mut().zip(&*source.planes_under(cells)) {
            for ((word, chosen), new) in plane.words_mut().iter_mut().zip(cells.words()).zip(source.words()) {
                *word = *word & !chosen | new & chosen;
            }
        }
        Colours::from_planes(planes)
    }

    /// A number that follows from which cell has which colour, and is 0 where all are wild.
    pub fn checksum(&self) -> u32 {
        self.planes().map_or(0, |planes| checksum::of_planes(planes.each_ref().map(|plane| plane.checksum(0, 0))))
    }

    /// The planes, cut or filled out to the size of `cells`.
    fn planes_under(&self, cells: &Bitmap) -> Cow<'_, [Bitmap; PLANES]> {
        let width = cells.width();
        let height = cells.height();
        match self.planes() {
            Some(planes @ [first, ..]) if (first.width(), first.height()) == (width, height) => Cow::Borrowed(planes),
            Some(planes) => Cow::Owned(planes.each_ref().map(|plane| plane.crop(Rect::new(0, 0, width, height)))),
            None => Cow::Owned(empty_planes(width, height)),
        }
    }
}

impl fmt::Debug for Colours {
    /// Draws the top-left corner, which for most patterns is all of it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some([plane, ..]) = self.planes() else { return f.write_str("Colours, all wild") };
        write!(f, "Colours {}×{}", plane.width(), plane.height())?;
        for y in 0..plane.height().min(40) {
            writeln!(f)?;
            (0..plane.width().min(100)).try_for_each(|x| write!(f, "{}", self.get(x, y)))?;
        }
        Ok(())
    }
}

pub(crate) fn empty_planes(width: u32, height: u32) -> [Bitmap; PLANES] {
    array::from_fn(|_| Bitmap::new(width, height))
}

/// Each word of `cells` that is not empty, with the same word of each plane.
fn occupied_words(cells: &Bitmap, planes: &[Bitmap; PLANES]) -> impl Iterator<Item = (u64, [u64; PLANES])> {
    let occupied = cells.words().iter().enumerate().filter(|&(_, &word)| word != 0);
    occupied.map(|(index, &word)| (word, array::from_fn(|plane| planes[plane].words()[index])))
}

/// The cells of one word that have a colour.
fn matching(planes: [u64; PLANES], colour: Colour) -> u64 {
    (0..PLANES).fold(u64::MAX, |same, plane| same & !(planes[plane] ^ colour.plane_mask(plane)))
}

/// Up to `count` of a word's set bits, from the lowest.
fn lowest_bits(word: u64, count: u64) -> u64 {
    match set_bits(word).nth(count.min(64) as usize) {
        Some(next) => word & ((1 << next) - 1),
        None => word,
    }
}

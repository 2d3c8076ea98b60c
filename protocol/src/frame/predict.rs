//! Life is deterministic, so a client can work out most of the next picture itself.

use std::borrow::Cow;
use std::iter;

use lifejar_engine::{Bitmap, Colours, Dying, Edge, Shape, World};

use super::picture::PictureRef;
use super::{FrameError, Picture, dying};

/// The most generations that one delta may ask a client to step.
const MAX_STEPS: u64 = 256;
/// The most generations × cells that one delta may ask a client to step.
const MAX_WORK: u64 = 1 << 26;

/// The way from one picture to the next: step this often, then mend what is still wrong.
///
/// Any bitmap may have no size, where it has no cells.
#[derive(Default)]
pub struct Transition {
    pub steps: u64,
    /// The cells that then come to life or die.
    pub flips: Bitmap,
    /// The cells that live on, but in another colour. Not worked out where the next picture is wild.
    pub recoloured: Bitmap,
    /// For each binary digit of the ages of dying cells, where it is then wrong.
    pub age_flips: Vec<Bitmap>,
}

impl Transition {
    /// No steps.
    pub fn plain(before: PictureRef, after: PictureRef) -> Transition {
        Transition::mending(0, Guess::unchanged(before), after)
    }

    /// Steps, where the client can afford them and they leave fewer cells to mend.
    pub fn predicted(before: PictureRef, after: PictureRef) -> Transition {
        let old = before.picture.stamp;
        let new = after.picture.stamp;
        let steps = new.generation.saturating_sub(old.generation);
        if steps == 0 || !affordable(before.picture, steps) {
            return Transition::plain(before, after);
        }
        // Colours cannot arise by stepping, but a sender may have left them out of the picture before.
        let colours_appear = before.colours.is_wild() && !after.colours.is_wild();
        if shows_whole_jar(before.picture) && old.seq == new.seq && !colours_appear {
            // Nothing was edited or out of sight, so the client will compute just what the jar did.
            return Transition { steps, ..Transition::default() };
        }
        let plain = Transition::plain(before, after);
        match guess(before, steps).map(|guessed| Transition::mending(steps, guessed, after)) {
            Ok(predicted) if predicted.cells_to_mend() < plain.cells_to_mend() => predicted,
            _ => plain,
        }
    }

    fn mending(steps: u64, guessed: Guess, truth: PictureRef) -> Transition {
        let recoloured = if truth.colours.is_wild() {
            Bitmap::default()
        } else {
            guessed.colours.differences(truth.colours, &intersection(&guessed.cells, &truth.picture.cells))
        };
        let mut flips = guessed.cells;
        flips.xor(&truth.picture.cells);
        Transition { steps, flips, recoloured, age_flips: dying::differences(&guessed.dying, truth.dying) }
    }

    fn cells_to_mend(&self) -> u64 {
        [&self.flips, &self.recoloured].into_iter().chain(&self.age_flips).map(Bitmap::population).sum()
    }

    /// The cells that lose the colour that the steps gave them.
    pub fn mended(&self) -> Bitmap {
        let mut mended = self.flips.clone();
        mended.paste(&self.recoloured, 0, 0);
        mended
    }
}

/// What a client holds after a delta's steps, before anything is mended.
pub struct Guess<'a> {
    pub cells: Bitmap,
    pub colours: Cow<'a, Colours>,
    pub dying: Cow<'a, Dying>,
}

impl Guess<'_> {
    fn unchanged(PictureRef { picture, colours, dying, .. }: PictureRef<'_>) -> Guess<'_> {
        Guess { cells: picture.cells.clone(), colours: Cow::Borrowed(colours), dying: Cow::Borrowed(dying) }
    }
}

/// What a client makes of a picture by stepping it as a world of its own.
///
/// That wraps only where the view is a whole torus; else the rim needs mending.
pub fn guess(before: PictureRef<'_>, steps: u64) -> Result<Guess<'_>, FrameError> {
    let PictureRef { picture, colours, dying, .. } = before;
    if steps == 0 {
        return Ok(Guess::unchanged(before));
    }
    if !affordable(picture, steps) {
        return Err(FrameError::Damaged("too many steps"));
    }
    let edge = if shows_whole_jar(picture) { picture.shape.edge } else { Edge::Dead };
    let shape = Shape { width: picture.view.width, height: picture.view.height, edge, rule: picture.shape.rule };
    let mut world = World::new(shape).map_err(|_| FrameError::Damaged("an impossible view"))?;
    world.paste(&picture.cells, 0, 0);
    world.paint(colours, 0, 0);
    world.paste_dying(dying, 0, 0);
    world.step(steps);
    let all = shape.rect();
    Ok(Guess {
        cells: world.read(all),
        colours: Cow::Owned(world.read_colours(all)),
        dying: Cow::Owned(world.read_dying(all)),
    })
}

/// The cells that are in both bitmaps, which have the same size unless the first has none.
pub fn intersection(cells: &Bitmap, other: &Bitmap) -> Bitmap {
    let words = iter::zip(cells.words(), other.words()).map(|(word, other)| word & other).collect();
    Bitmap::from_words(cells.width(), cells.height(), words).unwrap_or_default()
}

fn affordable(picture: &Picture, steps: u64) -> bool {
    steps <= MAX_STEPS && steps * picture.view.area() <= MAX_WORK
}

fn shows_whole_jar(picture: &Picture) -> bool {
    picture.view == picture.shape.rect()
}

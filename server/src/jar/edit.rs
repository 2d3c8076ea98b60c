//! What each change does to the cells.

use lifejar_engine::{Bitmap, Colour};

use super::cells::world_of;
use super::{Change, Jar, ReplayError};

impl Jar {
    /// `colour` is the one that cells take as they come to life.
    pub(super) fn edit(&mut self, change: &Change, colour: Colour) -> Result<(), ReplayError> {
        let world = &mut self.world;
        match *change {
            Change::Start | Change::Stop | Change::Resume { .. } => {}
            Change::Toggle { x, y } if world.get(x, y) => world.set(x, y, false),
            Change::Toggle { x, y } => world.set_coloured(x, y, colour),
            Change::Set { ref cells, alive: false } => cells.iter().for_each(|&(x, y)| world.set(x, y, false)),
            Change::Set { ref cells, alive: true } => cells.iter().for_each(|&(x, y)| world.set_coloured(x, y, colour)),
            Change::Stamp { ref cells, x, y, .. } | Change::Sow { ref cells, x, y, .. } => {
                world.paste_coloured(&cells.unpack()?, x.into(), y.into(), colour);
            }
            Change::Patch { ref cells, x, y } => {
                let alive = cells.unpack()?;
                world.erase(&complement(&alive), x.into(), y.into());
                world.paste_coloured(&alive, x.into(), y.into(), colour);
            }
            Change::Step { count } => world.step(count.into()),
            Change::Clear => world.clear(),
            Change::Reseed { width, height, ratio, seed } => {
                let shape = world.shape();
                let soup = lifejar_engine::soup(width, height, ratio, seed);
                world.clear();
                world.paste(&soup, centred(width, shape.width), centred(height, shape.height));
            }
            Change::Load { shape, ref cells, .. } | Change::Restore { shape, ref cells, .. } => {
                *world = cells.to_world(shape)?;
            }
            Change::Configure { shape, tuning, .. } => {
                let old = world.shape();
                if shape != old {
                    let place = (centred(old.width, shape.width), centred(old.height, shape.height));
                    *world = world_of(shape, &world.read(old.rect()), &world.read_colours(old.rect()), place)?;
                }
                self.tuning = tuning;
            }
        }
        if !self.tuning.coloured && matches!(change, Change::Configure { .. } | Change::Restore { .. }) {
            world.make_wild();
        }
        Ok(())
    }
}

/// Where something `inner` long starts when it is centred in `outer`.
fn centred(inner: u32, outer: u32) -> i64 {
    i64::from(outer / 2) - i64::from(inner / 2)
}

/// The cells that are dead in a bitmap.
fn complement(cells: &Bitmap) -> Bitmap {
    let width = cells.width();
    let inside = (0..width).step_by(64).map(|x| u64::MAX >> (64 - (width - x).min(64)));
    let words = cells.words().iter().zip(inside.cycle()).map(|(word, inside)| !word & inside);
    Bitmap::from_words(width, cells.height(), words.collect()).unwrap_or_default()
}

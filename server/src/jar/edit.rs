//! What each change does to the cells.

use std::collections::HashSet;

use lifejar_engine::{Bitmap, Colour, Rect, World};

use super::{Change, Jar, ReplayError};

/// An edit that kills more cells than this can be undone, like one that kills over half of its jar's.
const MASS_ERASE: u64 = 100;

impl Jar {
    /// Asked before the change is made.
    pub(super) fn is_mass_erase(&mut self, change: &Change) -> bool {
        let world = &self.world;
        let killed = match *change {
            Change::Toggle { x, y } => world.get(x, y).into(),
            Change::Set { ref cells, alive: false } => {
                cells.iter().filter(|&&(x, y)| world.get(x, y)).collect::<HashSet<_>>().len() as u64
            }
            Change::Patch { ref cells, x, y, .. } if let Ok(new) = cells.unpack() => {
                let old = read_wrapped(world, Rect::new(x, y, new.width(), new.height()));
                old.words().iter().zip(new.words()).map(|(old, new)| u64::from((old & !new).count_ones())).sum()
            }
            _ => 0,
        };
        killed > MASS_ERASE || killed > 0 && killed * 2 > self.population()
    }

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
                world.paste_dying(&cells.unpack_dying()?, x.into(), y.into());
            }
            Change::Patch { ref cells, x, y, .. } => {
                let alive = cells.unpack()?;
                world.erase(&complement(&alive), x.into(), y.into());
                world.paste_coloured(&alive, x.into(), y.into(), colour);
                world.paste_dying(&cells.unpack_dying()?, x.into(), y.into());
            }
            Change::Step { count } => world.step(count.into()),
            Change::Clear => world.clear(),
            Change::Reseed { width, height, ratio, seed } => {
                let place = world.shape().rect().centre(width, height);
                world.clear();
                world.paste(&lifejar_engine::soup(width, height, ratio, seed), place.x.into(), place.y.into());
            }
            Change::Load { shape, ref cells, .. } | Change::Restore { shape, ref cells, .. } => {
                *world = cells.to_world(shape)?;
            }
            Change::Jump { ref cells, .. } => *world = cells.to_world(world.shape())?,
            Change::Configure { shape, tuning, .. } => {
                if shape != world.shape() {
                    *world = world.reshaped(shape).map_err(ReplayError::new)?;
                }
                self.tuning = tuning;
            }
        }
        if !self.tuning.coloured && matches!(change, Change::Configure { .. } | Change::Restore { .. }) {
            world.make_wild();
        }
        if world.shape().is_plane() {
            world.shrink_to_fit();
        }
        Ok(())
    }
}

/// The cells of a rectangle that may go on past the right and bottom edges, round to the other side.
fn read_wrapped(world: &World, rect: Rect) -> Bitmap {
    let shape = world.shape();
    let mut cells = Bitmap::new(rect.width, rect.height);
    for (x, across) in [(rect.x, 0), (0, shape.width - rect.x)] {
        for (y, down) in [(rect.y, 0), (0, shape.height - rect.y)] {
            if across < rect.width && down < rect.height {
                let part = world.read(Rect::new(x, y, rect.width - across, rect.height - down));
                cells.paste(&part, across.into(), down.into());
            }
        }
    }
    cells
}

/// The cells that are dead in a bitmap.
fn complement(cells: &Bitmap) -> Bitmap {
    let width = cells.width();
    let inside = (0..width).step_by(64).map(|x| u64::MAX >> (64 - (width - x).min(64)));
    let words = cells.words().iter().zip(inside.cycle()).map(|(word, inside)| !word & inside);
    Bitmap::from_words(width, cells.height(), words.collect()).unwrap_or_default()
}

//! Pattern files: one reader that tells the format from the content, and the writers.
//!
//! ```
//! use lifejar_engine::format::{self, About, Format, Limits};
//!
//! let glider = format::read(b"x = 3, y = 3, rule = 23/3\nbo$2bo$3o!", &Limits::default())?;
//! let mut text = Vec::new();
//! format::write(&mut text, Format::Json, &glider.to_bitmap()?, &About::default())?;
//! assert_eq!(text, b"[[0,1,0],\n[0,0,1],\n[1,1,1]]\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod canvas;
mod cause;
mod dying_words;
mod error;
mod file;
mod limits;
mod message;
mod pattern;
mod placement;
mod plane;
mod read;
mod universe;
mod warning;
mod write;

pub use error::ReadError;
pub use file::PatternFile;
pub use limits::Limits;
pub use pattern::Pattern;
pub use placement::DoesNotFit;
pub use read::read;
pub use universe::{Grid, Universe};
pub use warning::Warning;
pub use write::{About, Format, FormatError, write, write_macrocell, write_pattern, write_with_dying};
pub(crate) use write::{check_extent, write_tiles, write_tree};

/// Where Golly has the first cell of a macrocell root's south-east quarter: one row lower than symmetry would have it.
pub(crate) const MACROCELL_CENTRE: (i64, i64) = (0, 1);

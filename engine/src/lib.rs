//! Life itself: grids, rules, stepping, pattern formats and analysis.
//!
//! ```
//! use lifejar_engine::{Bitmap, Edge, Rule, Shape, World};
//!
//! let glider = Bitmap::from_cells(3, 3, [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
//! let mut world = World::new(Shape { width: 16, height: 16, edge: Edge::Torus, rule: Rule::LIFE })?;
//! world.paste(&glider, 0, 0);
//! world.step(4);
//! assert_eq!(world.read(lifejar_engine::Rect::new(1, 1, 3, 3)), glider);
//! # Ok::<(), lifejar_engine::SizeError>(())
//! ```

pub mod analysis;
mod bitmap;
mod checksum;
mod colour;
mod colours;
mod density;
mod dying;
pub mod evolution;
pub mod format;
mod geometry;
mod hashlife;
mod kernel;
mod kind;
pub mod library;
mod plane;
mod rule;
mod soup;
mod tiles;
mod world;

pub use bitmap::Bitmap;
pub use colour::{Colour, ColourError};
pub use colours::Colours;
pub use dying::Dying;
pub use geometry::{Edge, EdgeError, MAX_SIDE, PLANE_ORIGIN, PLANE_SIDE, Rect, Shape, SizeError};
pub use kernel::Kernel;
pub use plane::{Bounds, Outgrown, Plane};
pub use rule::{Rule, RuleError};
pub use soup::soup;
pub use world::World;

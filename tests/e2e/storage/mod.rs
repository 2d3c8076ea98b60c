//! Nothing acknowledged is lost, and any moment comes back.

mod crash;
mod damage;
mod files;
mod history;
pub mod thinning;

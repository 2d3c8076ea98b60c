//! Stepping and editing, checked against a naive stepper and against Golly.

mod evolution;
mod golly;
mod naive;
mod plane;
mod sleep;
mod soup;
pub mod strategies;
mod world;

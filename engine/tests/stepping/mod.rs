//! Stepping and editing, checked against a naive stepper and against Golly.

mod endless;
mod evolution;
mod golly;
mod naive;
mod plane;
mod reshaping;
mod sleep;
mod soup;
pub mod strategies;
mod world;

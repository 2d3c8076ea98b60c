//! The protocol as its users see it: literal messages, literal bytes, and round trips.
#![allow(clippy::unwrap_used, clippy::panic)]

mod frames;
mod jar;
mod messages;
mod vectors;
mod views;

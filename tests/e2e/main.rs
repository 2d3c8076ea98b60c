//! The real programs, over real sockets.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod api;
mod bot;
mod causes;
mod cluster;
mod colours;
mod commands;
mod feeds;
mod finds;
mod gestures;
mod guards;
mod hosting;
mod jars;
mod jumps;
mod messages;
mod plane;
mod release;
mod rules;
mod startup;
mod storage;
mod timed;
mod undo;
mod wire;

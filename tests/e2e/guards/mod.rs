//! The server as it is by default on the open internet.

mod allowance;
mod budgets;
mod doors;
mod keepers;
mod keys;
mod policy;
mod shares;

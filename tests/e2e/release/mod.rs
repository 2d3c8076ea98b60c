//! The two promises to those who use the first release: its data keeps opening, and its clients keep working.
//!
//! `tests/compatibility` goes further, with that release's own programs and public items.

mod old_clients;
mod old_data;
mod protocol1;

//! Holds the analysis against lifelib: its answers for seeded soups, then its speed.
//!
//! `cargo bench -p lifejar-tests --bench analysis [-- soups [N] | -- time]` needs g++ and python-lifelib.
//! `-- finds [N]` needs neither: it plays N games, and counts the rare objects in each.

mod agreement;
mod finds;
mod peer;
#[path = "../support/programs.rs"]
mod programs;
mod timing;

use anyhow::{Result, bail};

use peer::Lifelib;

const SOUPS: u64 = 20;
const GAMES: u64 = 20;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let (soups, time) = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => (SOUPS, true),
        ["soups"] => (SOUPS, false),
        ["soups", count] => (count.parse()?, false),
        ["time"] => (0, true),
        ["finds"] => return finds::run(GAMES),
        ["finds", games] => return finds::run(games.parse()?),
        _ => bail!("expected `soups [N]`, `time`, `finds [N]` or nothing"),
    };
    let lifelib = Lifelib::build()?;
    if soups > 0 {
        agreement::compare(&lifelib, soups)?;
    }
    if time { timing::measure(&lifelib) } else { Ok(()) }
}

//! What viewers cost, beside a plain `write()` loop and Bun's publish.
//!
//! `cargo bench -p lifejar-tests --bench crowd [-- SECTION...]`, where a section is `codec`, `bytes`, `memory`,
//! `lockstep`, `views`, `latency`, `crowd` or `full`. It needs Linux, two cores and 20,000 open files, and for the last three
//! `npm install --global bun`.

mod baselines;
mod codec;
mod fanout;
mod footprint;
mod lockstep;
mod process;

use anyhow::Result;

fn main() -> Result<()> {
    if let Some(viewers) = std::env::var_os(baselines::WRITE_LOOP) {
        return baselines::write_loop(viewers.to_string_lossy().parse()?);
    }
    process::pin_self_to_client_core()?;
    rlimit::increase_nofile_limit(u64::MAX)?;
    lifejar_tests::run_sections(&[
        ("codec", codec::codec),
        ("bytes", footprint::bytes),
        ("memory", footprint::memory),
        ("lockstep", lockstep::lockstep),
        ("views", fanout::views),
        ("latency", fanout::latency),
        ("crowd", fanout::crowd),
        ("full", fanout::full),
    ])
}

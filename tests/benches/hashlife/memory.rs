//! `lifejar run` with a quarter of the memory that it would like.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};

use crate::{PATTERNS, path_of};

/// A run that has far too little memory can take hours.
const PATIENCE: Duration = Duration::from_secs(20);

pub fn memory() -> Result<()> {
    println!("| Pattern | would like | --memory | peak | against the limit | answer |");
    println!("|---|---|---|---|---|---|");
    for (pattern, power) in PATTERNS {
        let (answer, liked) = run(pattern, power, 4 << 20)?;
        let answer = answer.context("it does not finish with ample memory")?;
        let limit = liked / 4;
        let (tight_answer, peak) = run(pattern, power, limit)?;
        ensure!(tight_answer.as_ref().is_none_or(|tight| *tight == answer), "the answers differ for {pattern}");
        let ratio = peak as f64 / limit as f64;
        let outcome = if tight_answer.is_some() { "the same".into() } else { format!("none within {PATIENCE:?}") };
        println!(
            "| {pattern} | {} MiB | {} MiB | {} MiB | {ratio:.2}× | {outcome} |",
            liked >> 10,
            limit >> 10,
            peak >> 10
        );
    }
    Ok(())
}

/// Its summary unless it was given up, and the peak of its whole process in KiB.
fn run(pattern: &str, power: u32, kib: u64) -> Result<(Option<Vec<u8>>, u64)> {
    let mut command = Command::new(lifejar_tests::program("lifejar"));
    command.arg("run").arg(path_of(pattern)).args(format!("-g 2^{power} --memory {kib}KiB --to summary").split(' '));
    let began = Instant::now();
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut peak = 0;
    while let Some(so_far) = peak_of(child.id()) {
        peak = so_far;
        if began.elapsed() > PATIENCE {
            child.kill().and_then(|()| child.wait())?;
            return Ok((None, peak));
        }
        thread::sleep(Duration::from_millis(1));
    }
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "{pattern} failed with {kib} KiB");
    Ok((Some(output.stdout), peak))
}

/// `None` once the process has ended.
fn peak_of(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?.trim().parse().ok()
}

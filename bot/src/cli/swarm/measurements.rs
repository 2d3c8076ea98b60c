//! What a swarm counts.

use std::fmt;
use std::time::Duration;

use hdrhistogram::Histogram;
use lifejar_bot::Error;
use parking_lot::Mutex;
use serde::Serialize;
use tokio::time::{Instant, timeout_at};

const HOUR_IN_MICROSECONDS: u64 = 3_600_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Idle,
    /// Frames only teach the jar's schedule.
    Calibrating,
    Measuring,
}

pub struct Measurements(Mutex<Counts>);

struct Counts {
    phase: Phase,
    began: Instant,
    rate: f64,
    /// When generation 0 was due, in seconds from `began`. Frames carry no time, so the most punctual one tells.
    schedule: f64,
    lateness: Histogram<u64>,
    pokes: Histogram<u64>,
    report: Report,
}

#[derive(Clone, Default, Serialize)]
pub struct Report {
    viewers: u32,
    seconds: u32,
    /// Summed over all viewers, as are the next three.
    frames: u64,
    bytes: u64,
    generations_seen: u64,
    generations_skipped: u64,
    /// From when a generation was due until a viewer had it.
    late_ms: Option<Percentiles>,
    pokes: u64,
    pokes_refused: u64,
    /// From sending a poke until the poker's own frame showed it.
    poke_ms: Option<Percentiles>,
    pub lost: u64,
    #[serde(skip)]
    pub first_loss: Option<String>,
    pub mirrors_right: u32,
    pub mirrors_wrong: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct Percentiles {
    p50: f64,
    p90: f64,
    p99: f64,
    max: f64,
}

impl Measurements {
    pub fn new() -> anyhow::Result<Measurements> {
        let lateness = Histogram::new_with_max(HOUR_IN_MICROSECONDS, 3)?;
        Ok(Measurements(Mutex::new(Counts {
            phase: Phase::Idle,
            began: Instant::now(),
            rate: 1.0,
            schedule: f64::INFINITY,
            pokes: lateness.clone(),
            lateness,
            report: Report::default(),
        })))
    }

    pub fn enter(&self, phase: Phase) {
        self.0.lock().phase = phase;
    }

    pub fn set_rate(&self, rate: f64) {
        let counts = &mut *self.0.lock();
        if counts.rate != rate {
            counts.rate = rate;
            counts.schedule = f64::INFINITY;
        }
    }

    /// A viewer has just received a frame that took it `advance` generations on.
    pub fn frame(&self, generation: u64, advance: u64, bytes: usize) {
        let counts = &mut *self.0.lock();
        let implied = counts.began.elapsed().as_secs_f64() - generation as f64 / counts.rate;
        if counts.phase != Phase::Idle && advance > 0 {
            counts.schedule = counts.schedule.min(implied);
        }
        if counts.phase == Phase::Measuring {
            counts.report.frames += 1;
            counts.report.bytes += bytes as u64;
            if advance > 0 {
                counts.report.generations_seen += 1;
                counts.report.generations_skipped += advance - 1;
                counts.lateness.saturating_record(((implied - counts.schedule) * 1e6) as u64);
            }
        }
    }

    /// A poke was shown after this long, or refused.
    pub fn poke(&self, shown: Option<Duration>) {
        let counts = &mut *self.0.lock();
        match shown {
            _ if counts.phase != Phase::Measuring => {}
            Some(delay) => counts.pokes.saturating_record(delay.as_micros() as u64),
            None => counts.report.pokes_refused += 1,
        }
    }

    /// Lets a member work until the end, and counts it as lost if it fails sooner.
    pub async fn run_member(&self, end: Instant, member: impl Future<Output = Result<(), Error>>) {
        if let Ok(Err(error)) = timeout_at(end, member).await {
            self.lose(error.to_string());
        }
    }

    pub fn lose(&self, cause: String) {
        let counts = &mut *self.0.lock();
        counts.report.lost += 1;
        counts.report.first_loss.get_or_insert(cause);
    }

    pub fn report(&self, viewers: u32, seconds: u32) -> Report {
        let counts = self.0.lock();
        let late_ms = Percentiles::of(&counts.lateness);
        let poke_ms = Percentiles::of(&counts.pokes);
        Report { viewers, seconds, late_ms, poke_ms, pokes: counts.pokes.len(), ..counts.report.clone() }
    }
}

impl Percentiles {
    fn of(microseconds: &Histogram<u64>) -> Option<Percentiles> {
        let [p50, p90, p99, max] =
            [0.5, 0.9, 0.99, 1.0].map(|share| microseconds.value_at_quantile(share) as f64 / 1e3);
        (!microseconds.is_empty()).then_some(Percentiles { p50, p90, p99, max })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "viewers      {} for {} s, {} connections lost", self.viewers, self.seconds, self.lost)?;
        writeln!(f, "frames       {}, {} bytes in all", self.frames, self.bytes)?;
        writeln!(f, "generations  {} seen, {} skipped", self.generations_seen, self.generations_skipped)?;
        writeln!(f, "pokes        {} shown, {} refused", self.pokes, self.pokes_refused)?;
        for (label, times) in [("late, ms   ", self.late_ms), ("poke, ms   ", self.poke_ms)] {
            if let Some(Percentiles { p50, p90, p99, max }) = times {
                writeln!(f, "{label}  p50 {p50:.1}, p90 {p90:.1}, p99 {p99:.1}, max {max:.1}")?;
            }
        }
        write!(f, "mirrors      {} right, {} wrong", self.mirrors_right, self.mirrors_wrong)
    }
}

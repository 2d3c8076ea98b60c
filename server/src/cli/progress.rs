//! Shows how far a long command has come, and lets Ctrl-C end it between two pieces of work.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use signal_hook::consts::SIGINT;
use signal_hook::flag;

/// A command that ends sooner shows nothing.
const QUIET_START: Duration = Duration::from_millis(500);

const REFRESH: Duration = Duration::from_millis(100);

/// Ctrl-C was pressed.
#[derive(Debug, thiserror::Error)]
#[error("interrupted at {unit} {done}")]
pub struct Interrupted {
    unit: &'static str,
    done: u64,
}

impl Interrupted {
    /// What a shell reports for a program that the signal ended.
    pub const EXIT_CODE: u8 = 128 + SIGINT as u8;
}

/// While it exists, a first Ctrl-C is caught. A second, or a later one, ends the program as usual.
pub struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    /// Rows that go to a terminal would tear the bar, and show progress themselves.
    may_show: bool,
    next_refresh: Instant,
    interrupted: Arc<AtomicBool>,
}

impl Progress {
    pub fn new(unit: &'static str, total: u64, prints_rows: bool) -> anyhow::Result<Progress> {
        let template = format!("{{wide_bar}} {unit} {{human_pos}} of {{human_len}}, {{msg}}");
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden())
            .with_style(ProgressStyle::with_template(&template)?)
            .with_finish(ProgressFinish::AndClear);
        let interrupted = Arc::new(AtomicBool::new(false));
        flag::register_conditional_default(SIGINT, interrupted.clone())?;
        flag::register(SIGINT, interrupted.clone())?;
        let may_show = !(prints_rows && io::stdout().is_terminal());
        Ok(Progress { bar, unit, may_show, next_refresh: Instant::now() + QUIET_START, interrupted })
    }

    /// Notes how much is done. Returns true a few times a second, which is a good time to flush rows.
    ///
    /// Work that is not `steady` has no time left to show, only the time taken.
    pub fn reach(&mut self, done: u64, steady: bool) -> Result<bool, Interrupted> {
        const AGES: Duration = Duration::from_secs(u32::MAX as u64);
        if self.interrupted.load(Ordering::Relaxed) {
            return Err(Interrupted { unit: self.unit, done });
        }
        let now = Instant::now();
        if now < self.next_refresh {
            return Ok(false);
        }
        self.next_refresh = now + REFRESH;
        if std::mem::take(&mut self.may_show) {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_position(done);
        self.bar.set_message(match self.bar.eta() {
            left if steady && left < AGES => format!("{:#} left", HumanDuration(left)),
            _ => format!("{:#} so far", HumanDuration(self.bar.elapsed())),
        });
        Ok(true)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.interrupted.store(true, Ordering::Relaxed);
    }
}

//! Tells a viewer who keeps up from one who is far behind or gone.
//!
//! Socket buffers hold minutes of small frames, so only a ping's round trip shows how far behind a viewer is.

use std::time::Duration;

pub const INTERVAL: Duration = Duration::from_secs(5);

/// The wait for a connection's first beat. It varies, so that those who came together are not pinged together.
pub fn first_interval() -> Duration {
    INTERVAL.mul_f64(rand::random_range(0.5..1.5))
}

/// A viewer is dropped after this many beats without a sign of life.
const MOST_SILENT: u8 = 9;

#[derive(Default)]
pub struct Heartbeat {
    ping_is_out: bool,
    silent: u8,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Ping,
    /// The last ping has not come back.
    Behind,
    Gone,
}

impl Heartbeat {
    pub fn beat(&mut self) -> Verdict {
        self.silent += 1;
        match std::mem::replace(&mut self.ping_is_out, true) {
            false => Verdict::Ping,
            true if self.silent < MOST_SILENT => Verdict::Behind,
            true => Verdict::Gone,
        }
    }

    /// It has sent something, or taken some of what was stuck.
    pub fn heard_from(&mut self) {
        self.silent = 0;
    }

    pub fn answered(&mut self) {
        self.ping_is_out = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silence_is_first_behind_and_then_gone() {
        let mut heartbeat = Heartbeat::default();
        assert_eq!(heartbeat.beat(), Verdict::Ping);
        for _ in 0..100 {
            assert_eq!(heartbeat.beat(), Verdict::Behind);
            heartbeat.heard_from();
        }
        heartbeat.answered();
        assert_eq!(heartbeat.beat(), Verdict::Ping);
        assert_eq!((1..).find(|_| heartbeat.beat() == Verdict::Gone), Some(MOST_SILENT - 1));
    }
}

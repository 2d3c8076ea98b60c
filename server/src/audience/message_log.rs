//! Messages that many viewers receive, framed for the wire once and kept for a short while.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use parking_lot::RwLock;

/// A viewer that is further behind than any of these has lagged. The newest two entries always stay.
const OLDEST: Duration = Duration::from_secs(2);
const MOST_ENTRIES: usize = 256;
const MOST_BYTES: usize = 8 << 20;

/// Age does not count against so small a log: an overloaded server would only add a snapshot for everyone to its load.
const SLIGHT_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct MessageLog(RwLock<Entries>);

#[derive(Default)]
struct Entries {
    /// The number of the oldest entry that is kept.
    first: u64,
    kept: VecDeque<(Instant, Bytes)>,
    bytes: usize,
}

/// A viewer's place in a log.
#[derive(Clone)]
pub struct LogReader {
    log: Arc<MessageLog>,
    next: u64,
}

/// The log no longer holds the reader's next entry.
pub struct Lagged;

impl MessageLog {
    pub fn push(&self, framed: Bytes, now: Instant) {
        let entries = &mut *self.0.write();
        entries.bytes += framed.len();
        while let Some((at, oldest)) = entries.kept.front()
            && (now - *at > OLDEST && entries.bytes > SLIGHT_BYTES
                || entries.kept.len() >= MOST_ENTRIES
                || entries.bytes > MOST_BYTES)
            && entries.kept.len() > 1
        {
            entries.bytes -= oldest.len();
            entries.first += 1;
            entries.kept.pop_front();
        }
        entries.kept.push_back((now, framed));
    }

    pub fn bytes(&self) -> usize {
        self.0.read().bytes
    }

    /// A reader that will read whatever is pushed from now on.
    pub fn end(self: &Arc<Self>) -> LogReader {
        let entries = self.0.read();
        LogReader { log: self.clone(), next: entries.first + entries.kept.len() as u64 }
    }
}

impl LogReader {
    /// Hands over unread entries for as long as `take` accepts them.
    pub fn read(&mut self, mut take: impl FnMut(&Bytes) -> bool) -> Result<(), Lagged> {
        let entries = self.log.0.read();
        let skip = self.next.checked_sub(entries.first).ok_or(Lagged)?;
        self.next += entries.kept.range(skip as usize..).take_while(|(_, framed)| take(framed)).count() as u64;
        Ok(())
    }

    pub fn is_stale(&self) -> bool {
        self.next < self.log.0.read().first
    }

    pub fn skip_to_oldest(&mut self) {
        self.next = self.log.0.read().first;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unread(reader: &mut LogReader) -> Option<Vec<Bytes>> {
        let mut all = Vec::new();
        let mut take = |framed: &Bytes| {
            all.push(framed.clone());
            true
        };
        reader.read(&mut take).ok().map(|()| all)
    }

    #[test]
    fn each_cursor_reads_each_entry_once() {
        let log = Arc::new(MessageLog::default());
        let now = Instant::now();
        let mut early = log.end();
        log.push("a".into(), now);
        let mut late = log.end();
        log.push("b".into(), now);
        assert!(early.read(|_| false).is_ok());
        assert_eq!(unread(&mut early).unwrap(), ["a", "b"]);
        assert_eq!(unread(&mut late).unwrap(), ["b"]);
        assert_eq!(unread(&mut late).unwrap().len(), 0);
    }

    #[test]
    fn a_cursor_lags_by_age_count_or_size() {
        let [modest, large] = [SLIGHT_BYTES, MOST_BYTES / 2].map(|length| Bytes::from(vec![0; length]));
        for (count, entry, gap) in
            [(3, modest, OLDEST), (MOST_ENTRIES + 1, Bytes::new(), OLDEST), (3, large, Duration::ZERO)]
        {
            let log = Arc::new(MessageLog::default());
            let start = Instant::now();
            let mut reader = log.end();
            (0..count - 1).for_each(|n| log.push(entry.clone(), start + gap * n as u32));
            assert!(unread(&mut reader.clone()).is_some());
            log.push(entry, start + gap * count as u32);
            assert!(unread(&mut reader).is_none());
        }
    }
}

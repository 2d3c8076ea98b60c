//! Damage in the write-ahead log that a crash has left.
//!
//! SQLite takes the first frame with a wrong checksum for the log's end, and drops the rest without a word. Every commit
//! is synced before the next begins, so a crash can tear only the last: a whole one after the break proves damage.
//! The layout is that of <https://www.sqlite.org/fileformat2.html#the_write_ahead_log>.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::Path;

const HEADER: usize = 32;
const FRAME_HEADER: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Sound,
    /// The last commit is not whole. That may be a loss of power, before it was acknowledged.
    Torn,
    /// At this frame, or with 0 in the header.
    Damaged(u64),
}

/// Reads a suspect log twice, since one that is being written can look damaged, but not twice in one place.
pub fn judge(path: &Path) -> io::Result<Verdict> {
    let read = || match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Verdict::Sound),
        file => scan(BufReader::new(file?)),
    };
    let verdict = read()?;
    Ok(if verdict == Verdict::Sound || read()? == verdict { verdict } else { Verdict::Sound })
}

fn scan(mut log: impl Read) -> io::Result<Verdict> {
    let mut header = [0; HEADER];
    if !fill(&mut log, &mut header)? {
        return Ok(Verdict::Sound);
    }
    let word = if header[3] & 1 == 1 { u32::from_be_bytes } else { u32::from_le_bytes };
    let page_size = u32::from_be_bytes([header[8], header[9], header[10], header[11]]).min(1 << 16);
    let mut frame = vec![0; FRAME_HEADER + page_size as usize];
    let mut sum = stored_sum(&header[24..]);
    if sum != add([0, 0], &header[..24], word) {
        // The header is synced before any frame is written.
        return Ok(if fill(&mut log, &mut [0])? { Verdict::Damaged(0) } else { Verdict::Sound });
    }
    let mut number = 0;
    let mut first_break = None;
    let mut verdict = Verdict::Sound;
    let mut is_unbroken_since_commit = false;
    while fill(&mut log, &mut frame)? {
        number += 1;
        let has_salt = frame[8..16] == header[16..24];
        let expected = add(add(sum, &frame[..8], word), &frame[FRAME_HEADER..], word);
        sum = stored_sum(&frame[16..]);
        if !has_salt || sum != expected {
            first_break.get_or_insert(number);
            is_unbroken_since_commit = false;
        }
        if let Some(first_break) = first_break.filter(|_| has_salt && frame[4..8] != [0; 4]) {
            if is_unbroken_since_commit {
                return Ok(Verdict::Damaged(first_break));
            }
            verdict = Verdict::Torn;
            is_unbroken_since_commit = true;
        }
    }
    Ok(verdict)
}

/// False at the end of the file.
fn fill(log: &mut impl Read, buffer: &mut [u8]) -> io::Result<bool> {
    match log.read_exact(buffer) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(false),
        outcome => outcome.map(|()| true),
    }
}

fn stored_sum(bytes: &[u8]) -> [u32; 2] {
    let (words, _) = bytes.as_chunks();
    [words[0], words[1]].map(u32::from_be_bytes)
}

fn add([mut first, mut second]: [u32; 2], bytes: &[u8], word: fn([u8; 4]) -> u32) -> [u32; 2] {
    for [a, b] in bytes.as_chunks().0.as_chunks().0 {
        first = first.wrapping_add(word(*a)).wrapping_add(second);
        second = second.wrapping_add(word(*b)).wrapping_add(first);
    }
    [first, second]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flip_is_noticed_wherever_it_is_and_a_log_that_is_cut_short_or_reused_is_sound() {
        let folder = tempfile::tempdir().unwrap();
        let db = rusqlite::Connection::open(folder.path().join("db")).unwrap();
        let insert = "INSERT INTO t VALUES (randomblob(600));";
        db.execute_batch("PRAGMA page_size = 512; PRAGMA journal_mode = WAL; CREATE TABLE t (x);").unwrap();
        db.execute_batch(&insert.repeat(5)).unwrap();
        let read = || std::fs::read(folder.path().join("db-wal")).unwrap();
        let all_but_last = read().len() - FRAME_HEADER - 512;
        db.execute_batch(&insert.repeat(2)).unwrap();
        let sound = read();
        for place in (0..all_but_last).step_by(3) {
            let mut flipped = sound.clone();
            flipped[place] ^= 4;
            assert!(matches!(scan(&*flipped).unwrap(), Verdict::Damaged(_)), "at {place}");
            assert_eq!(scan(&sound[..place]).unwrap(), Verdict::Sound);
        }
        let mut torn = sound.clone();
        *torn.last_mut().unwrap() ^= 1;
        assert_eq!(scan(&*torn).unwrap(), Verdict::Torn);
        db.execute_batch(&format!("PRAGMA wal_checkpoint(RESTART); {insert}")).unwrap();
        assert_eq!((read().len(), scan(&*read()).unwrap()), (sound.len(), Verdict::Sound));
    }
}

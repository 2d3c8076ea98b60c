//! How much a file may ask for.

use super::{ReadError, cause};

/// No pattern has a longer side than a plane, so coordinates fit 32 bits with room to spare.
pub(super) const LONGEST_SIDE: u64 = crate::PLANE_SIDE as u64;

/// A number of plain digits. One too large for 64 bits is as large as can be, and so past every limit.
pub(super) fn parse_size(digits: &str) -> Option<u64> {
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| digits.parse().unwrap_or(u64::MAX))
}

/// How much a file may ask for. Each limit is checked before the memory is taken.
///
/// Sides and area are measured from the pattern's origin to its last live column and row. Whatever the limits, the
/// cells of a pattern take at most 80 MB, which is enough for any world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(super) max_unpacked_bytes: u64,
    pub(super) max_side: u64,
    pub(super) max_area: u64,
    pub(super) max_words: usize,
}

impl Limits {
    /// Allows a file of this size after gzip is undone, with sides of up to 2,000,000,000 cells.
    pub const fn new(max_unpacked_bytes: u64) -> Limits {
        Limits { max_unpacked_bytes, max_side: LONGEST_SIDE, max_area: u64::MAX, max_words: 5_000_000 }
    }

    /// Lowers the longest side.
    #[must_use]
    pub fn with_max_side(self, cells: u64) -> Limits {
        Limits { max_side: cells.min(LONGEST_SIDE), ..self }
    }

    /// Limits width × height.
    #[must_use]
    pub fn with_max_area(self, cells: u64) -> Limits {
        Limits { max_area: cells, ..self }
    }

    pub(super) fn check_bytes(&self, bytes: usize) -> Result<(), ReadError> {
        let limit = self.max_unpacked_bytes;
        if bytes as u64 <= limit {
            return Ok(());
        }
        let amount =
            if limit.is_multiple_of(1 << 20) { format!("{} MiB", limit >> 20) } else { format!("{limit} bytes") };
        Err(ReadError::new(cause::TOO_MANY_BYTES).with("limit", limit).with("what", amount))
    }

    #[inline]
    pub(super) fn check_size(&self, width: u64, height: u64) -> Result<(), ReadError> {
        let (limit, cause) = if width.max(height) > self.max_side {
            (self.max_side, cause::TOO_LONG)
        } else if width * height > self.max_area {
            (self.max_area, cause::TOO_MUCH_AREA)
        } else {
            return Ok(());
        };
        Err(ReadError::new(cause).with_size(width, height).with("limit", limit))
    }
}

impl Default for Limits {
    /// Allows 64 MiB.
    fn default() -> Self {
        Limits::new(64 << 20)
    }
}

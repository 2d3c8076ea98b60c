//! The numbers of a binary frame.

use super::FrameError;

/// Appends a number seven bits at a time, lowest first; the top bit says that more follow.
#[inline]
pub fn put_varint(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// The bytes that have not been read yet.
pub struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], FrameError> {
        let (first, rest) = self.0.split_first_chunk().ok_or(FrameError::Damaged("it ends too soon"))?;
        self.0 = rest;
        Ok(*first)
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8, FrameError> {
        self.array().map(|[byte]| byte)
    }

    /// Refuses bytes that are left over.
    pub fn end(&self) -> Result<(), FrameError> {
        if self.0.is_empty() { Ok(()) } else { Err(FrameError::Damaged("bytes follow its end")) }
    }

    /// A varint of up to eight bytes, which holds any number that JavaScript counts exactly.
    #[inline]
    pub fn varint<T: TryFrom<u64>>(&mut self) -> Result<T, FrameError> {
        const TOO_LARGE: FrameError = FrameError::Damaged("a number is too large");
        let mut number = 0;
        for shift in (0..56).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return number.try_into().map_err(|_| TOO_LARGE);
            }
        }
        Err(TOO_LARGE)
    }
}

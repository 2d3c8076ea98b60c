//! From a file's bytes to those of the text inside: undoes gzip, and names the containers that are not supported.

use std::borrow::Cow;
use std::io::{ErrorKind, Read};

use flate2::bufread::GzDecoder;
use infer::MatcherType;

use crate::format::{Limits, ReadError, cause};

const GZIP: &[u8] = b"\x1f\x8b";

/// A web server may compress a `.gz` file once more on its way.
const GZIP_LAYERS: usize = 2;

/// Each member of a gzip stream costs a fresh decoder. Tools that write many give each at least 16 KiB.
const GZIP_MEMBERS: usize = 1 << 16;

/// How much of a file is searched for the control characters that show it to be binary.
const HEAD: usize = 1024;

/// The length of a signature such as `%PDF-`.
const SIGNATURE: usize = 5;

pub(super) fn unpack<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Cow<'a, [u8]>, ReadError> {
    let mut bytes = Cow::Borrowed(bytes);
    for _ in 0..GZIP_LAYERS {
        if bytes.starts_with(GZIP) {
            bytes = Cow::Owned(gunzip(&bytes, limits)?);
        }
    }
    limits.check_bytes(bytes.len())?;
    match other_file_type(&bytes) {
        Some(file_type) => Err(refusal_of(file_type)),
        None => Ok(bytes),
    }
}

/// Words can pass for signatures, as `BMW` does for a bitmap's and `mustard` for tar's. So in a text, only one that
/// stands first and starts with no letter is believed.
fn other_file_type(bytes: &[u8]) -> Option<infer::Type> {
    let start = |length: usize| &bytes[..length.min(bytes.len())];
    let evidence = if start(HEAD).iter().any(|&byte| byte < b'\t') {
        bytes
    } else if bytes.first()?.is_ascii_alphabetic() {
        return None;
    } else {
        start(SIGNATURE)
    };
    infer::get(evidence).filter(|file_type| file_type.matcher_type() != MatcherType::Text)
}

fn refusal_of(file_type: infer::Type) -> ReadError {
    let name = file_type.extension();
    let (cause, what) = match (file_type.matcher_type(), name) {
        (_, "gz") => (cause::ARCHIVE, "gzip within gzip within gzip".to_owned()),
        (_, "zip" | "tar" | "rar" | "7z" | "bz2" | "xz" | "zst") => (cause::ARCHIVE, format!("a {name} archive")),
        (_, "rtf") => (cause::OTHER_FILE, "a rich text (RTF) document".to_owned()),
        (_, "pdf" | "ps") => (cause::OTHER_FILE, format!("a {} document", name.to_uppercase())),
        (MatcherType::Image, _) => (cause::OTHER_FILE, format!("a {} image", name.to_uppercase())),
        (MatcherType::Doc, _) | (_, "msi") => (cause::OTHER_FILE, "an office document".to_owned()),
        _ => (cause::OTHER_FILE, format!("binary data ({name})")),
    };
    ReadError::new(cause).with("extension", name).with("what", what)
}

/// Files joined with `cat` are one stream of several members. flate2's `MultiGzDecoder` would neither bound their
/// number nor allow the padding that tapes and some transfers leave after the last.
fn gunzip(mut packed: &[u8], limits: &Limits) -> Result<Vec<u8>, ReadError> {
    let mut unpacked = Vec::new();
    for member in 0.. {
        if !packed.starts_with(GZIP) {
            break;
        } else if member == GZIP_MEMBERS {
            return Err(ReadError::new(cause::TOO_MANY_MEMBERS).with("limit", GZIP_MEMBERS));
        }
        let room = (limits.max_unpacked_bytes - unpacked.len() as u64).saturating_add(1);
        GzDecoder::new(&mut packed).take(room).read_to_end(&mut unpacked).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => ReadError::new(cause::GZIP_TRUNCATED),
            _ => ReadError::new(cause::GZIP_DAMAGED).with("what", error.to_string()),
        })?;
        limits.check_bytes(unpacked.len())?;
    }
    if packed.iter().any(|byte| *byte != 0 && !byte.is_ascii_whitespace()) {
        return Err(ReadError::new(cause::GZIP_DAMAGED).with("what", "other data follows its end"));
    }
    Ok(unpacked)
}

//! From a file's bytes to those of the text inside: undoes gzip, and names the containers that are not supported.

use std::borrow::Cow;
use std::io::{ErrorKind, Read};

use flate2::bufread::GzDecoder;
use infer::MatcherType;

use crate::format::{Limits, ReadError};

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
    const SAVE: &str = "save the pattern as plain text or CSV";
    let name = file_type.extension();
    let (what, advice) = match (file_type.matcher_type(), name) {
        (_, "gz") => ("gzip within gzip within gzip".to_owned(), "unpack it first"),
        (_, "rtf") => ("a rich text (RTF) document".to_owned(), SAVE),
        (_, "pdf" | "ps") => (format!("a {} document", name.to_uppercase()), SAVE),
        (_, "zip" | "tar" | "rar" | "7z" | "bz2" | "xz" | "zst") => {
            (format!("a {name} archive"), "unpack it first; only gzip is read directly")
        }
        (MatcherType::Image, _) => (format!("a {} image", name.to_uppercase()), SAVE),
        (MatcherType::Doc, _) | (_, "msi") => ("an office document".to_owned(), SAVE),
        _ => (format!("binary data ({name})"), SAVE),
    };
    ReadError::new(format!("this is {what}, not a pattern file: {advice}"))
}

/// Files joined with `cat` are one stream of several members. flate2's `MultiGzDecoder` would neither bound their
/// number nor allow the padding that tapes and some transfers leave after the last.
fn gunzip(mut packed: &[u8], limits: &Limits) -> Result<Vec<u8>, ReadError> {
    let mut unpacked = Vec::new();
    for member in 0.. {
        if !packed.starts_with(GZIP) {
            break;
        } else if member == GZIP_MEMBERS {
            return Err(ReadError::too_large(format_args!(
                "it has more than the limit of {GZIP_MEMBERS} gzip members"
            )));
        }
        let room = (limits.max_unpacked_bytes - unpacked.len() as u64).saturating_add(1);
        GzDecoder::new(&mut packed).take(room).read_to_end(&mut unpacked).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => ReadError::new("the gzip data is truncated: was the download cut short?"),
            _ => ReadError::new(format!("the gzip data is damaged or truncated: {error}")),
        })?;
        limits.check_bytes(unpacked.len())?;
    }
    if packed.iter().any(|byte| *byte != 0 && !byte.is_ascii_whitespace()) {
        return Err(ReadError::new("the gzip data is damaged: other data follows its end"));
    }
    Ok(unpacked)
}

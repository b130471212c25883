//! The bytes of a text file, however an editor saved it.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// `bytes` without any byte-order mark, and in UTF-8 if they had one.
pub fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        None => bytes.into(),
        Some((encoding, mark)) if encoding == UTF_8 => bytes[mark..].into(),
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
    }
}

/// The lines of `text`, each with its ending: LF, CRLF or CR.
pub fn split_lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        let length = match text.iter().position(|byte| b"\r\n".contains(byte)) {
            Some(end) if text[end..].starts_with(b"\r\n") => end + 2,
            Some(end) => end + 1,
            None => text.len(),
        };
        text.split_off(..length).filter(|line| !line.is_empty())
    })
}

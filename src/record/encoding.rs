//! A record's bytes as text.
//!
//! This comes before parsing, since in GBK, Big5 and Shift JIS the second byte of a character may
//! look like a bracket.

use std::borrow::Cow;

use encoding_rs::{Encoding, GBK, UTF_8, WINDOWS_1252};

/// Editors label their files wrongly, so a label counts only if the bytes are valid in it, and
/// never if it is Latin-1, which they write by default.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let declared = label(bytes).filter(|&encoding| encoding != WINDOWS_1252);
    let guesses = [Some(UTF_8), declared, looks_chinese(bytes).then_some(GBK)];
    let mut guesses = guesses.into_iter().flatten();
    let decoded =
        guesses.find_map(|it| it.decode_without_bom_handling_and_without_replacement(bytes));
    decoded.unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0)
}

/// The encoding that SGF's `CA` names.
fn label(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    Some(Encoding::for_label(label)?.output_encoding())
}

/// In Chinese most bytes beyond ASCII stand side by side, and in western languages alone.
fn looks_chinese(bytes: &[u8]) -> bool {
    let runs = bytes.split(u8::is_ascii).map(<[u8]>::len);
    runs.map(|length| if length == 1 { -1 } else { length as isize }).sum::<isize>() > 0
}

//! A record's bytes as text.
//!
//! This comes before parsing, since in GBK, Big5 and Shift JIS the second byte of a character may
//! look like a bracket.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GBK, UTF_8, WINDOWS_1252};

/// How much of the text after its first byte beyond ASCII the detector reads.
const SAMPLE_BYTES: usize = 256 << 10;

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes, declared(bytes)).decode_without_bom_handling(bytes).0
}

pub fn encoding_of(bytes: &[u8], declared: Option<&'static Encoding>) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    let read = |encoding: &'static Encoding| encoding.decode_without_bom_handling(sample).0;
    let guess = |domain| detector.guess(domain, Utf8Detection::Allow);
    match (guess(None), declared.filter(|&declared| declared != UTF_8)) {
        // Editors write UTF-8 under any label, and Chinese under their default one.
        (found, label) if found == UTF_8 || found == GBK && label == Some(WINDOWS_1252) => found,
        (_, Some(label)) => label,
        (found, None) if read(found) == read(WINDOWS_1252) => WINDOWS_1252,
        // A name is too short to tell the other scripts apart, and most such records are Chinese.
        (_, None) => guess(Some(b"cn")),
    }
}

/// The encoding that SGF's `CA` or XML's declaration names.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let key: &[u8] = if bytes.starts_with(b"<?xml") { b"encoding=" } else { b"CA[" };
    let start = bytes.windows(key.len()).position(|window| window == key)? + key.len();
    let label =
        bytes[start..].split(|byte| b"]\"'".contains(byte)).find(|label| !label.is_empty())?;
    Some(Encoding::for_label(label)?.output_encoding())
}

//! Decoding and encoding the text of records.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::diagnostics::Note;

/// How many bytes the detector reads, starting at the first non-ASCII byte.
const SAMPLE_BYTES: usize = 256 << 10;

/// A text encoding, parsed from any label of the WHATWG Encoding Standard.
///
/// ```
/// let encoding: inarow::TextEncoding = "cp1251".parse()?;
/// assert_eq!(encoding.to_string(), "windows-1251");
/// # Ok::<(), inarow::UnknownEncoding>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextEncoding(pub(super) &'static Encoding);

/// No [`TextEncoding`] has this name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("'{0}' is not a known encoding; try utf-8, gbk, big5, shift_jis, euc-kr or windows-1251")]
pub struct UnknownEncoding(String);

impl TextEncoding {
    /// UTF-8, the default.
    pub const UTF_8: Self = Self(encoding_rs::UTF_8);

    /// The encoding that a file declares. A label that was readable as ASCII cannot be in UTF-16,
    /// so UTF-16 maps to UTF-8.
    pub(super) fn of_label(label: &[u8]) -> Option<Self> {
        Some(Self(Encoding::for_label_no_replacement(label)?.output_encoding()))
    }

    /// The detector's guess for `texts`, which share one encoding.
    pub(super) fn guess<'a>(texts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let (mut detector, mut room) =
            (EncodingDetector::new(Iso2022JpDetection::Deny), SAMPLE_BYTES);
        for text in texts.into_iter().filter(|text| !text.is_ascii()) {
            let ascii_len = Encoding::ascii_valid_up_to(text);
            detector.feed(&text[..text.len().min(ascii_len + room)], false);
            let Some(left) = room.checked_sub(text.len() - ascii_len) else { break };
            detector.feed(b"\n", false);
            room = left;
        }
        Self(detector.guess(None, Utf8Detection::Allow))
    }

    /// `None` if the encoding lacks a character of `text`.
    pub(super) fn encode(self, text: &str) -> Option<Vec<u8>> {
        let (bytes, _, has_unmapped) = self.0.encode(text);
        (!has_unmapped).then(|| bytes.into_owned())
    }
}

impl Default for TextEncoding {
    fn default() -> Self {
        Self::UTF_8
    }
}

impl FromStr for TextEncoding {
    type Err = UnknownEncoding;

    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        let encoding = Encoding::for_label_no_replacement(name.as_bytes());
        encoding.map(Self).ok_or_else(|| UnknownEncoding(name.to_owned()))
    }
}

impl fmt::Display for TextEncoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

/// The encoding of text that declares none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fallback {
    Given(TextEncoding),
    Guessed(TextEncoding),
}

/// Decoded text, and how it was decoded.
pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: TextEncoding,
    /// Whether every byte was valid in `encoding`.
    pub is_whole: bool,
    pub notes: Vec<Note>,
}

impl Fallback {
    pub fn new<'a>(given: Option<TextEncoding>, texts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        given.map_or_else(|| Self::Guessed(TextEncoding::guess(texts)), Self::Given)
    }

    pub fn encoding(self) -> TextEncoding {
        let (Self::Given(encoding) | Self::Guessed(encoding)) = self;
        encoding
    }

    /// Decodes `bytes` with their declared `label`, if any. When the bytes do not fit the label, an
    /// encoding given by the user wins.
    pub fn decode(self, bytes: &[u8], label: Option<TextEncoding>) -> Decoded<'_> {
        let encoding = label.unwrap_or(self.encoding());
        let (text, has_errors) = encoding.0.decode_without_bom_handling(bytes);
        // Non-ASCII text in another encoding is almost never valid UTF-8.
        let is_utf_8 = encoding != TextEncoding::UTF_8 && str::from_utf8(bytes).is_ok();
        let mut notes = Vec::new();
        match self {
            _ if bytes.is_ascii() => {}
            Self::Given(given) if given != encoding && (has_errors || is_utf_8 && given == TextEncoding::UTF_8) => {
                return self.decode(bytes, None);
            }
            Self::Given(given) if given != encoding => notes.push(Note::conflict(format!(
                "the text declares {encoding}, so it is not read as {given}"
            ))),
            _ if is_utf_8 && label.is_some() => notes.push(Note::conflict(format!(
                "the text declares {encoding}, but looks like UTF-8; name that encoding if it is garbled"
            ))),
            Self::Guessed(_) if label.is_none() && encoding != TextEncoding::UTF_8 => {
                notes.push(Note::guess(format!(
                    "the text declares no encoding, and is read as {encoding}; name its encoding if it is garbled"
                )));
            }
            _ => {}
        }
        notes.extend(has_errors.then(|| {
            Note::skip(format!(
                "some bytes are not {encoding}, and are lost; name the encoding if the text is garbled"
            ))
        }));
        Decoded { text, encoding, is_whole: !has_errors, notes }
    }
}

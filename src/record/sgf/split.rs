//! Finding the games of a file, before they are decoded: each may declare its own encoding.

use std::iter;
use std::ops::Range;

use crate::record::encoding::TextEncoding;

/// An upper bound on the length of `CA[` plus the name of an encoding.
const LABEL_ROOM: usize = 48;
/// Properties that start a root node, but never a variation.
const ROOT_PROPERTIES: [&[u8]; 5] = [b"GM[", b"FF[", b"SZ[", b"CA[", b"AP["];

pub fn is_sgf(text: &str) -> bool {
    next_game(text.as_bytes(), 0).is_some()
}

/// Finds each game and, if `reads_labels`, the encoding that it declares. This works on bytes,
/// since the games may differ in encoding. Games without a label use `fallback`. Text between games
/// is skipped.
pub fn split(
    bytes: &[u8],
    fallback: TextEncoding,
    reads_labels: bool,
) -> impl Iterator<Item = (Range<usize>, Option<TextEncoding>)> {
    let (mut end, mut is_damaged) = (0, false);
    iter::from_fn(move || {
        let (start, mut label) = (next_game(bytes, end)?, None);
        loop {
            let encoding = label.unwrap_or(fallback);
            end = match scan(&bytes[start..], encoding, reads_labels && label.is_none(), is_damaged)
            {
                Found::Label(declared) => {
                    label = Some(declared);
                    continue;
                }
                Found::Nothing if !std::mem::replace(&mut is_damaged, true) => continue,
                Found::Nothing => bytes.len(),
                Found::End(length) => start + length,
            };
            return Some((start..end, label));
        }
    })
}

/// Splits `bytes` at the brackets that close values, for the encoding detector. It would read an
/// accented letter followed by `]` as one Chinese character, and that guess would swallow moves.
pub fn for_detector(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let closes_value = move |&at: &usize| {
        let is_markup = |byte: &&u8| byte.is_ascii_whitespace() || b"();".contains(byte);
        let mut next = bytes[at + 1..]
            .iter()
            .skip_while(is_markup)
            .skip_while(|byte| byte.is_ascii_uppercase());
        bytes[at] == b']' && !bytes[at - 1].is_ascii() && matches!(next.next(), None | Some(b'['))
    };
    let ends = (1..bytes.len()).filter(closes_value).chain([bytes.len()]);
    ends.scan(0, |start, end| Some(&bytes[std::mem::replace(start, end + 1)..end]))
}

fn next_game(bytes: &[u8], from: usize) -> Option<usize> {
    (from..bytes.len()).find(|&at| first_node(&bytes[at..]).is_some())
}

/// What follows the `(;` at the start of `bytes`.
fn first_node(bytes: &[u8]) -> Option<&[u8]> {
    Some(bytes.strip_prefix(b"(")?.trim_ascii_start().strip_prefix(b";")?.trim_ascii_start())
}

enum Found {
    Label(TextEncoding),
    /// The game's length.
    End(usize),
    Nothing,
}

/// Scans to the end of the game at the start of `bytes`. In a file that has an unclosed game
/// (`is_damaged`), a game also ends where another root begins.
fn scan(bytes: &[u8], encoding: TextEncoding, seeks_label: bool, is_damaged: bool) -> Found {
    let is_root = |bytes| {
        first_node(bytes)
            .is_some_and(|node| ROOT_PROPERTIES.iter().any(|name| node.starts_with(name)))
    };
    // `unread` is `Some` inside a value, and holds the offset of the first character not yet
    // examined.
    let (mut depth, mut unread) = (0, None);
    for (at, &byte) in bytes.iter().enumerate() {
        match (unread, byte) {
            (None, b'(') if depth > 0 && is_damaged && is_root(&bytes[at..]) => {
                return Found::End(at);
            }
            (None, b'(') => depth += 1,
            (None, b')') if depth == 1 => return Found::End(at + 1),
            (None, b')') => depth -= 1,
            (None, b'[') => unread = Some(at + 1),
            (Some(from), b'\\' | b']') if from <= at => {
                unread = match byte {
                    _ if !ends_in_ascii(&bytes[from..=at], encoding) => Some(at + 1),
                    b']' => None,
                    _ => Some(at + 1 + usize::from(bytes.get(at + 1).is_some_and(u8::is_ascii))),
                };
                // Look for a label even inside a value: a wrong encoding may have hidden that
                // value's end.
                if let Some(label) =
                    (seeks_label && byte == b']').then(|| label_at_end(&bytes[..at])).flatten()
                {
                    return Found::Label(label);
                }
            }
            _ => {}
        }
    }
    Found::Nothing
}

/// In GBK, Big5 and Shift JIS, the second byte of a character may look like a bracket or a backslash.
fn ends_in_ascii(bytes: &[u8], encoding: TextEncoding) -> bool {
    bytes.last_chunk::<2>().is_none_or(|last| last.is_ascii())
        || encoding.0.decode_without_bom_handling(bytes).0.ends_with(|it: char| it.is_ascii())
}

/// The encoding that `bytes` declares, if it ends in `CA[NAME`.
fn label_at_end(bytes: &[u8]) -> Option<TextEncoding> {
    let tail = &bytes[bytes.len().saturating_sub(LABEL_ROOM)..];
    let (name, value) = tail.split_at(tail.iter().rposition(|&byte| byte == b'[')?);
    let is_label = name.trim_ascii_end().last_chunk::<2>()?.eq_ignore_ascii_case(b"CA");
    is_label.then(|| TextEncoding::of_label(&value[1..]))?
}

//! Text as people type and save it.

pub mod duration;
pub mod lines;
pub mod words;

pub use lines::{LineIndex, line_breaks, split_lines, without_bom};

/// `text` with control characters escaped, so that it is safe to print on one line of a terminal.
pub fn escaped(text: &str) -> String {
    let is_unsafe = |typed: char| typed.is_control() || matches!(typed, '\u{2028}' | '\u{2029}');
    let shown = |typed: char| {
        if is_unsafe(typed) { typed.escape_default().collect() } else { String::from(typed) }
    };
    text.chars().map(shown).collect()
}

/// `text` in quotes for an error message, shortened if it is long.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("'{}...'", &text[..end]),
        None => format!("'{text}'"),
    }
}

//! Users' text inside our messages.

/// `text` with its control characters escaped, safe for one line on a terminal.
pub fn escaped(text: &str) -> String {
    let is_unsafe = |typed: char| typed.is_control() || matches!(typed, '\u{2028}' | '\u{2029}');
    let shown = |typed: char| {
        if is_unsafe(typed) { typed.escape_default().collect() } else { String::from(typed) }
    };
    text.chars().map(shown).collect()
}

/// The start of `text`, in quotes.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("'{}...'", &text[..end]),
        None => format!("'{text}'"),
    }
}

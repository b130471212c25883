//! The quoted comment of `yxedittextdatabase`, which may span lines.

use crate::text::words::split_name;

/// The part of a `command`'s own line in which its list may begin or end. A label fills its line, and may be any text.
pub fn start_of_list(command: &str) -> &str {
    if split_name(command).0 == "yxeditlabeldatabase" { "" } else { command }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Comment {
    is_open: bool,
}

impl Comment {
    /// What follows any comment on this line; `None` if the comment goes on. The front end puts no
    /// line break after the closing quote.
    pub fn rest_of<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let (mut rest, mut characters) = (line, line.char_indices());
        while let Some((index, character)) = characters.next() {
            match character {
                '"' => (self.is_open, rest) = (!self.is_open, &line[index + 1..]),
                '\\' if self.is_open => _ = characters.next(),
                _ => {}
            }
        }
        (!self.is_open).then_some(rest)
    }
}

//! The quoted comment of `yxedittextdatabase`, which may span lines.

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

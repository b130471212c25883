//! What a reader says of a file besides its game.

use std::fmt;

/// Something that the reader of a [`Record`](crate::Record) guessed, skipped or found
/// contradictory. The wording, given by `Display`, may change.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    kind: NoteKind,
    text: String,
}

/// The category of a [`Note`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NoteKind {
    /// The file does not state something, such as its rule or its encoding.
    Guess,
    /// Part of the file was ignored.
    Skip,
    /// The file contradicts itself, the rules or the caller.
    Conflict,
}

impl Note {
    pub(super) fn guess(text: impl Into<String>) -> Self {
        Self { kind: NoteKind::Guess, text: text.into() }
    }

    pub(super) fn skip(text: impl Into<String>) -> Self {
        Self { kind: NoteKind::Skip, text: text.into() }
    }

    pub(super) fn conflict(text: impl Into<String>) -> Self {
        Self { kind: NoteKind::Conflict, text: text.into() }
    }

    /// The note's category.
    pub fn kind(&self) -> NoteKind {
        self.kind
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

//! The names of the record formats, and of the things that a format may leave out.

use std::fmt;

/// A format that a [`Record`](super::Record) can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordFormat {
    /// The Smart Game Format, which holds every game.
    Sgf,
    /// Piskvork's format.
    Psq,
    /// The moves alone, as in `h8i9j10`.
    MoveString,
    /// The same, with row 1 at the bottom.
    ChessMoveString,
    /// RenLib's tree of moves.
    RenLib,
    /// PlayOK's text.
    PlayOk,
    /// RenjuNet's XML.
    Rif,
    /// Yixin's text.
    Sav,
    /// Yixin's binary list of moves.
    Pos,
}

/// Something that a record has and a format cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Omission {
    /// The players' names.
    Names,
    /// All moves that are not on the line to the current position.
    Variations,
    /// Comments.
    Comments,
    /// Labels, marks, and facts such as the event and the date.
    Properties,
    /// The rule. A move string also omits the size and k, unless the game is freestyle gomoku.
    Rule,
    /// The opening rule, and the decisions under it.
    Opening,
    /// A file's games after the first.
    Games,
    /// The stated result, where the board does not show it.
    Result,
    /// How the game ended: by a foul, on time, by resignation or by forfeit.
    Ending,
    /// The original encoding, which lacks a character that the text now has. UTF-8 is used instead.
    Encoding,
}

impl Omission {
    /// A comma-separated list, for messages.
    pub(crate) fn list(omissions: &[Self]) -> String {
        Vec::from_iter(omissions.iter().map(Self::to_string)).join(", ")
    }
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Names => "names",
            Self::Variations => "variations",
            Self::Comments => "comments",
            Self::Properties => "properties",
            Self::Rule => "rule",
            Self::Opening => "opening",
            Self::Games => "games",
            Self::Result => "result",
            Self::Ending => "ending",
            Self::Encoding => "encoding",
        })
    }
}

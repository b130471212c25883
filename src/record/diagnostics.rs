//! The errors of reading and writing records, and the notes that a reader leaves.

use std::fmt;

use crate::game::{Color, MoveError, Rules, RulesError, SetupError};

/// The nesting limit: about twice the depth of a tree that branches at every move of the longest
/// game.
pub const MAX_DEPTH: usize = 2000;

/// Why [`Record::from_bytes`](crate::Record::from_bytes) failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct RecordError {
    /// What is wrong.
    pub kind: RecordErrorKind,
    /// The line of the error, from 1.
    pub line: Option<usize>,
    /// If a move caused the error, the number of playable moves before it.
    pub playable_moves: Option<usize>,
    /// Whether several lines of move strings were read as one game, though each may be a game.
    pub has_joined_lines: bool,
}

impl From<RecordErrorKind> for RecordError {
    fn from(kind: RecordErrorKind) -> Self {
        Self { kind, line: None, playable_moves: None, has_joined_lines: false }
    }
}

impl fmt::Display for RecordError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.iter().try_for_each(|line| write!(f, "line {line}: "))?;
        self.kind.fmt(f)
    }
}

/// What is wrong with a record. Each `text` field is an excerpt of the offending input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum RecordErrorKind {
    /// The file is empty.
    #[error("the file is empty")]
    Empty,
    /// The bytes are not text.
    #[error(
        "this is not a game record: it holds NUL bytes, like an image or UTF-16 without a byte-order mark"
    )]
    NotText,
    /// The format is recognised, but not supported.
    #[error("this is {name}, which inarow does not read")]
    OtherFormat { name: &'static str },
    /// The SGF record is of another game, such as chess.
    #[error("this is a record of {name}, not of k in a row")]
    OtherGame { name: String },
    /// The file has too many games.
    #[error("the file holds more than {limit} games")]
    TooManyGames { limit: usize },
    /// A binary or compressed file does not follow its format.
    #[error("the {format} is damaged: {cause}")]
    Damaged { format: &'static str, cause: String },
    /// A compressed file is too large once unpacked.
    #[error("the file unpacks to more than {megabytes} MB")]
    TooLarge { megabytes: usize },
    /// The memory for the tree cannot be allocated.
    #[error("cannot allocate {megabytes} MB of memory")]
    OutOfMemory { megabytes: usize },
    /// The game asked for is not in the file.
    #[error("there is no game {number}; the file holds {count}")]
    NoSuchGame { number: usize, count: usize },
    /// Game 0 was asked for.
    #[error("games are counted from 1")]
    GameZero,
    /// More moves were asked for than the game has.
    #[error("the game has only {count} moves")]
    TooFewMoves { count: usize },
    /// The text does not follow its format.
    #[error("expected {expected}, not '{text}'")]
    Syntax { expected: &'static str, text: String },
    /// A `.psq` header gives no size.
    #[error("expected a size, as in 'Piskvorky 15x15'")]
    NoSize,
    /// An SGF game lacks its closing parenthesis.
    #[error("the file ends before the game's closing ')'")]
    Unclosed,
    /// Variations or XML elements are nested too deeply.
    #[error("the record nests more than {limit} deep")]
    TooDeep { limit: usize },
    /// An SGF property has an invalid value.
    #[error("{property} cannot be '{text}'")]
    BadValue { property: String, text: String },
    /// The record's size, k or rule is not supported.
    #[error(transparent)]
    Rules(RulesError),
    /// The set-up has too many stones.
    #[error("more than {limit} stones are set up")]
    TooManyStones { limit: usize },
    /// A set-up stone is off the board.
    #[error("the set-up stone '{text}' is off the board")]
    StoneOffBoard { text: String },
    /// No game can start from the set-up.
    #[error(transparent)]
    Setup(SetupError),
    /// Stones are set up in the middle of the game.
    #[error("stones are set up after the first move")]
    LateSetup,
    /// The tree has too many nodes.
    #[error("the game has more than {limit} nodes")]
    TooManyNodes { limit: usize },
    /// A move is of the wrong colour.
    #[error("move {number}, '{text}', cannot be played ({rules}): it is {turn}'s turn")]
    OutOfTurn { number: usize, text: String, rules: Rules, turn: Color },
    /// A move is illegal.
    #[error("move {number}, '{text}', cannot be played ({rules}): {cause}")]
    IllegalMove { number: usize, text: String, rules: Rules, cause: MoveError },
}

/// Why a game cannot be written in a [`RecordFormat`](crate::RecordFormat). SGF can hold any game,
/// unless its tree has millions of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatLimit {
    /// The game does not start from the empty board with black to move.
    #[error("this format cannot hold a set-up")]
    Setup,
    /// The game's k is not 5.
    #[error("this format can only hold five in a row")]
    K,
    /// The board is not 15x15.
    #[error("this format can only hold a 15x15 board")]
    Size,
    /// The board is not square.
    #[error("this format can only hold a square board")]
    Rectangle,
    /// The file would exceed the reader's limits.
    #[error("in this format the game would be too large to load again")]
    TooLarge,
    /// The game contains a pass.
    #[error("this format cannot hold a pass")]
    Pass,
}

impl FormatLimit {
    /// The message, and the format to use instead.
    pub(crate) fn with_advice(self) -> String {
        format!("{self}; use {}", if self == Self::TooLarge { ".lib" } else { ".sgf" })
    }
}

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

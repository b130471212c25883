//! Why bytes are not a game, or a game does not fit a format.

use std::fmt;

use crate::game::{Color, MoveError, Rules, RulesError, SetupError};

/// About twice the depth of a tree that branches at every move of the longest game.
pub const MAX_DEPTH: usize = 2000;

/// Why [`Record::from_bytes`](crate::Record::from_bytes) failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct RecordError {
    /// What is wrong.
    pub kind: RecordErrorKind,
    /// The line where it is, from 1.
    pub line: Option<usize>,
    /// If a move is at fault, how many before it can be played.
    pub playable_moves: Option<usize>,
    /// Whether several lines of move strings were read as one game, and may be a game each.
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

/// What is wrong with a record. Each `text` is the start of what the file has there.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum RecordErrorKind {
    /// There are no bytes.
    #[error("the file is empty")]
    Empty,
    /// The bytes are not text.
    #[error(
        "this is not a game record: it holds NUL bytes, as a picture does, or UTF-16 without its mark"
    )]
    NotText,
    /// The file is of a format that is known, but not read.
    #[error("this is {name}, which inarow does not read")]
    OtherFormat { name: &'static str },
    /// An SGF record is of another game.
    #[error("this is a record of {name}, not of k in a row")]
    OtherGame { name: String },
    /// The file is past the limit.
    #[error("the file holds more than {limit} games")]
    TooManyGames { limit: usize },
    /// A binary or compressed file does not follow its format.
    #[error("the {format} is damaged: {cause}")]
    Damaged { format: &'static str, cause: String },
    /// A compressed file is past the limit.
    #[error("the file unpacks to more than {megabytes} MB")]
    TooLarge { megabytes: usize },
    /// The system refused the memory for the tree.
    #[error("{megabytes} MB of memory cannot be had")]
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
    /// An SGF game does not end.
    #[error("the file ends before the game's closing ')'")]
    Unclosed,
    /// Variations or XML elements nest past the limit.
    #[error("the record nests more than {limit} deep")]
    TooDeep { limit: usize },
    /// An SGF property has a value that it cannot have.
    #[error("{property} cannot be '{text}'")]
    BadValue { property: String, text: String },
    /// The record's game does not exist.
    #[error(transparent)]
    Rules(RulesError),
    /// The set-up is past the limit.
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
    /// The tree is past the limit.
    #[error("the game has more than {limit} nodes")]
    TooManyNodes { limit: usize },
    /// A move is of the wrong colour.
    #[error("move {number}, '{text}', cannot be played ({rules}): it is {turn}'s turn")]
    OutOfTurn { number: usize, text: String, rules: Rules, turn: Color },
    /// A move is illegal.
    #[error("move {number}, '{text}', cannot be played ({rules}): {cause}")]
    IllegalMove { number: usize, text: String, rules: Rules, cause: MoveError },
}

/// What keeps a game out of a [`RecordFormat`](crate::RecordFormat). SGF holds every game
/// but one of millions of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatLimit {
    /// The game does not start from the empty board with black to move.
    #[error("this format cannot hold a set-up")]
    Setup,
    /// Its k is not 5.
    #[error("this format can only hold five in a row")]
    K,
    /// Its board is not 15x15.
    #[error("this format can only hold a 15x15 board")]
    Size,
    /// Its board is not a square.
    #[error("this format can only hold a square board")]
    Rectangle,
    /// The file would be past the limits of reading.
    #[error("in this format the game would be too large to load again")]
    TooLarge,
    /// It has a pass.
    #[error("this format cannot hold a pass")]
    Pass,
}

impl FormatLimit {
    /// The message, and the format to use instead.
    pub(crate) fn with_advice(self) -> String {
        format!("{self}; use {}", if self == Self::TooLarge { ".lib" } else { ".sgf" })
    }
}

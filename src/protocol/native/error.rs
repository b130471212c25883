//! The closing line of a command that fails.

use std::fmt;

use crate::engine::{self, SolveError};
use crate::game::{MoveError, RulesError};
use crate::protocol::words;
use crate::{record, solve};

/// The word after `error`, which clients may rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    UnknownCommand,
    Syntax,
    NoGame,
    BadSize,
    BadRule,
    OutOfRange,
    Occupied,
    Forbidden,
    GameOver,
    NothingToUndo,
    BadOption,
    BadPosition,
    TooLong,
    Encoding,
    File,
}

impl Code {
    pub fn because(self, message: impl fmt::Display) -> Error {
        Error { code: self, message: words::escaped(&message.to_string()) }
    }

    fn name(self) -> &'static str {
        match self {
            Self::UnknownCommand => "unknown-command",
            Self::Syntax => "syntax",
            Self::NoGame => "no-game",
            Self::BadSize => "bad-size",
            Self::BadRule => "bad-rule",
            Self::OutOfRange => "out-of-range",
            Self::Occupied => "occupied",
            Self::Forbidden => "forbidden",
            Self::GameOver => "game-over",
            Self::NothingToUndo => "nothing-to-undo",
            Self::BadOption => "bad-option",
            Self::BadPosition => "bad-position",
            Self::TooLong => "too-long",
            Self::Encoding => "encoding",
            Self::File => "file",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("error {} {message}", code.name())]
pub struct Error {
    pub code: Code,
    pub message: String,
}

impl Error {
    /// Says which cell is at fault, if the command gave several.
    pub fn in_list(mut self, index: usize, count: usize) -> Self {
        if count > 1 {
            self.message += &format!(" (cell {} of {count})", index + 1);
        }
        self
    }

    /// The error for a move on the cell that is written `cell`.
    pub fn of_move(cell: &str, cause: MoveError) -> Self {
        match cause {
            MoveError::GameOver(outcome) => Code::GameOver
                .because(format!("{cell} comes after the end ({outcome}); use undo or newgame")),
            MoveError::OffBoard => Code::OutOfRange.because(format!("{cell} is off the board")),
            MoveError::Occupied(color) => {
                Code::Occupied.because(format!("{cell} already holds a {color} stone"))
            }
            MoveError::Forbidden(foul) => {
                Code::Forbidden.because(format!("{cell} is forbidden to black: {foul}"))
            }
        }
    }
}

impl From<engine::Error> for Error {
    fn from(error: engine::Error) -> Self {
        use engine::Error::*;
        match error {
            NoGame => Code::NoGame.because("start a game first, such as: newgame 15 15 5"),
            GameOver(_) => Code::GameOver.because(format!("{error}; use undo or newgame")),
            Move { index, cause } => Self::of_move(&format!("move {}", index + 1), cause),
            NothingToUndo { .. } => Code::NothingToUndo.because(error),
            NoMoveAllowed => Code::BadPosition.because(error),
            OutOfRange { .. } | OutOfMemory { .. } => Code::BadOption.because(error),
        }
    }
}

impl From<SolveError> for Error {
    fn from(error: SolveError) -> Self {
        match error {
            SolveError::Engine(error) => error.into(),
            SolveError::Solver(solve::Error::File { .. }) => Code::File.because(error),
            SolveError::Solver(solve::Error::OutOfMemory) => Code::BadOption.because(error),
        }
    }
}

impl From<record::Error> for Error {
    fn from(error: record::Error) -> Self {
        Code::File.because(error)
    }
}

impl From<RulesError> for Error {
    fn from(error: RulesError) -> Self {
        match error {
            RulesError::Size | RulesError::K(_) => Code::BadSize.because(error),
            RulesError::RenjuNeedsFive | RulesError::UnknownRule(_) => Code::BadRule.because(error),
        }
    }
}

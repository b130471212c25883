//! The errors of native commands.

use std::fmt;
use std::ops::RangeInclusive;

use super::reply::{Value, field};
use crate::book::BookError;
use crate::game::notation::coords::Coords;
use crate::game::{MoveError, RulesError};
use crate::protocol::options::{Format, OptionError};
use crate::solve::SolveError;
use crate::storage::{FileError, SolveFailure};
use crate::{engine, text};

/// The word after `error`, which clients may rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorCode {
    UnknownCommand,
    Syntax,
    NoGame,
    BadSize,
    BadRule,
    OutOfRange,
    Occupied,
    Forbidden,
    Opening,
    GameOver,
    NothingToUndo,
    NothingToRedo,
    BadOption,
    BadPosition,
    TooLong,
    Encoding,
    File,
}

impl ErrorCode {
    pub fn because(self, message: impl fmt::Display) -> Error {
        Error { code: self, message: message.to_string() }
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
            Self::Opening => "opening",
            Self::GameOver => "game-over",
            Self::NothingToUndo => "nothing-to-undo",
            Self::NothingToRedo => "nothing-to-redo",
            Self::BadOption => "bad-option",
            Self::BadPosition => "bad-position",
            Self::TooLong => "too-long",
            Self::Encoding => "encoding",
            Self::File => "file",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
}

impl Error {
    /// The closing line.
    pub fn render(&self, format: Format) -> String {
        let (code, message) = (self.code.name(), &self.message);
        match format {
            Format::Text => format!("error {code} {}", text::escaped(message)),
            Format::Json => {
                let fields = [
                    field("ok", Value::Bool(false)),
                    field("error", Value::text(code)),
                    field("message", Value::text(message)),
                ];
                Value::object(fields).as_json(Coords::Zero)
            }
        }
    }

    /// Adds the position of the offending cell, if the command gave several.
    pub fn in_list(mut self, index: usize, count: usize) -> Self {
        if count > 1 {
            self.message += &format!(" (cell {} of {count})", index + 1);
        }
        self
    }

    /// The error for an illegal move; `cell` is how to name it.
    pub fn of_move(cell: &str, cause: MoveError) -> Self {
        match cause {
            MoveError::GameOver(outcome) => ErrorCode::GameOver
                .because(format!("{cell} comes after the end ({outcome}); use undo or newgame")),
            MoveError::OffBoard => {
                ErrorCode::OutOfRange.because(format!("{cell} is off the board"))
            }
            MoveError::Occupied(color) => {
                ErrorCode::Occupied.because(format!("{cell} already holds a {color} stone"))
            }
            MoveError::Opening(cause) => ErrorCode::Opening.because(cause),
            MoveError::Forbidden(foul) => {
                ErrorCode::Forbidden.because(format!("{cell} is forbidden to black: {foul}"))
            }
        }
    }
}

impl From<engine::Error> for Error {
    fn from(error: engine::Error) -> Self {
        use engine::Error::*;
        match error {
            NoGame => ErrorCode::NoGame.because("start a game first, such as: newgame 15 15 5"),
            GameOver(_) => ErrorCode::GameOver.because(format!("{error}; use undo or newgame")),
            Move { index, cause } => Self::of_move(&format!("move {}", index + 1), cause),
            NothingToUndo { .. } => ErrorCode::NothingToUndo.because(error),
            NoMoveAllowed | MustPass => ErrorCode::BadPosition.because(error),
            OutOfRange { .. } | OutOfMemory { .. } => ErrorCode::BadOption.because(error),
            Book(cause) => cause.into(),
        }
    }
}

impl From<OptionError> for Error {
    fn from(error: OptionError) -> Self {
        match error {
            OptionError::Book(cause) => cause.into(),
            OptionError::File(cause) => cause.into(),
            _ => ErrorCode::BadOption.because(error),
        }
    }
}

impl From<BookError> for Error {
    fn from(error: BookError) -> Self {
        ErrorCode::File.because(error)
    }
}

impl From<SolveFailure> for Error {
    fn from(failure: SolveFailure) -> Self {
        match failure {
            SolveFailure::File(error) => error.into(),
            SolveFailure::Solver(SolveError::NoGame) => engine::Error::NoGame.into(),
            SolveFailure::Solver(SolveError::GameOver(outcome)) => {
                engine::Error::GameOver(outcome).into()
            }
            SolveFailure::Solver(cause @ SolveError::Book { .. }) => ErrorCode::File.because(cause),
            SolveFailure::Solver(lack_of_memory) => ErrorCode::BadOption.because(lack_of_memory),
        }
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        ErrorCode::File.because(error)
    }
}

impl From<RulesError> for Error {
    fn from(error: RulesError) -> Self {
        match error {
            RulesError::Syntax => ErrorCode::Syntax.because(error),
            RulesError::Size | RulesError::K(_) | RulesError::TooSmallForOpening(_) => {
                ErrorCode::BadSize.because(error)
            }
            RulesError::RenjuNeedsFive
            | RulesError::UnknownRule(_)
            | RulesError::UnknownOpening(_) => ErrorCode::BadRule.because(error),
        }
    }
}

pub fn in_range<T>(name: &str, number: i128, range: RangeInclusive<T>) -> Result<T, Error>
where
    T: TryFrom<i128> + PartialOrd + fmt::Display,
{
    let fitting = T::try_from(number).ok().filter(|number| range.contains(number));
    fitting.ok_or_else(|| {
        ErrorCode::OutOfRange.because(format!(
            "{name} must be {} to {}",
            range.start(),
            range.end()
        ))
    })
}

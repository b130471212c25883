//! The crate's errors as Python's exceptions.

use std::fmt::Display;
use std::sync::{Mutex, MutexGuard};

use inarow::files::{FileError, SolveFailure};
use inarow::{BookError, Error, MoveError, RulesError, SolveError};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

pub type Result<T> = std::result::Result<T, Failure>;

/// An error that becomes an exception only when it is raised, because that needs the GIL.
pub enum Failure {
    /// One of the protocol's codes, and a message.
    Refused(&'static str, String),
    Python(PyErr),
}

pub fn refusal(code: &'static str, cause: impl Display) -> Failure {
    Failure::Refused(code, cause.to_string())
}

/// Fails rather than blocks, because a callback that used the engine would deadlock.
pub fn lock<T>(state: &Mutex<T>) -> Result<MutexGuard<'_, T>> {
    Ok(state
        .try_lock()
        .map_err(|_| PyRuntimeError::new_err("the engine is busy with another call"))?)
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Python(error) => error,
            Failure::Refused(code, message) => Python::attach(|py| {
                let made = py
                    .import("inarow._errors")
                    .and_then(|it| it.call_method1("error", (code, message)));
                made.map_or_else(|error| error, Self::from_value)
            }),
        }
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

pub fn code_of(cause: MoveError) -> &'static str {
    match cause {
        MoveError::GameOver(_) => "game-over",
        MoveError::Occupied(_) => "occupied",
        MoveError::Forbidden(_) => "forbidden",
        MoveError::Opening(_) => "opening",
        _ => "out-of-range",
    }
}

impl From<MoveError> for Failure {
    fn from(cause: MoveError) -> Self {
        refusal(code_of(cause), cause)
    }
}

impl From<RulesError> for Failure {
    fn from(cause: RulesError) -> Self {
        let code = match cause {
            RulesError::Syntax => "syntax",
            RulesError::Size | RulesError::K(_) | RulesError::TooSmallForOpening(_) => "bad-size",
            _ => "bad-rule",
        };
        refusal(code, cause)
    }
}

impl From<Error> for Failure {
    fn from(cause: Error) -> Self {
        let code = match cause {
            Error::NoGame => "no-game",
            Error::GameOver(_) => "game-over",
            Error::Move { cause, .. } => code_of(cause),
            Error::NothingToUndo { .. } => "nothing-to-undo",
            Error::OutOfRange { .. } | Error::OutOfMemory { .. } => "bad-option",
            Error::Book(_) => "file",
            _ => "bad-position",
        };
        refusal(code, cause)
    }
}

impl From<FileError> for Failure {
    fn from(cause: FileError) -> Self {
        refusal("file", cause)
    }
}

impl From<BookError> for Failure {
    fn from(cause: BookError) -> Self {
        refusal("file", cause)
    }
}

impl From<SolveFailure> for Failure {
    fn from(failure: SolveFailure) -> Self {
        match failure {
            SolveFailure::File(cause) => cause.into(),
            SolveFailure::Solver(SolveError::GameOver(outcome)) => Error::GameOver(outcome).into(),
            SolveFailure::Solver(cause @ SolveError::Book { .. }) => refusal("file", cause),
            SolveFailure::Solver(lack_of_memory) => refusal("bad-option", lack_of_memory),
        }
    }
}

//! Why a book cannot be read or written.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// What is wrong with a [`Book`](crate::Book), or with a file that it reads or writes. The call that
/// failed has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {kind}", path.display())]
#[non_exhaustive]
pub struct BookError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub kind: BookErrorKind,
}

/// The cause of a [`BookError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BookErrorKind {
    /// The file holds something else.
    #[error("this is not a book; 'inarow book add' reads records and Yixin databases into one")]
    NotABook,
    /// A later release has written it, in this version of the format.
    #[error("the book has version {0} of the format, which needs a newer inarow")]
    Newer(i64),
    /// The file does not follow its format.
    #[error("the book is damaged ({0})")]
    Damaged(String),
    /// Another program has been writing to it for too long.
    #[error("another program is still writing to the book; try again later")]
    Busy,
    /// It cannot be written.
    #[error("the book is read-only; with the option remember off it is only read")]
    ReadOnly,
    /// It has no game with this id.
    #[error("the book has no game {0}")]
    NoSuchGame(u64),
    /// The crate was built without the feature `book`.
    #[error("this build of inarow has no book")]
    Unsupported,
    /// Any other failure, such as a full disk or a record that cannot be read.
    #[error("{0}")]
    Other(String),
}

impl BookErrorKind {
    pub(crate) fn at(self, path: &Path) -> BookError {
        BookError { path: path.to_owned(), kind: self }
    }
}

impl BookError {
    pub(crate) fn other(path: &Path, cause: impl Display) -> Self {
        BookErrorKind::Other(cause.to_string()).at(path)
    }
}

pub type Result<T> = std::result::Result<T, BookError>;

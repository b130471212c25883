//! Why a book cannot be read or written.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// An error from a [`Book`](crate::Book), or from a file that it reads or writes. The failed call
/// has changed nothing.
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
    /// The file is not a book.
    #[error("this is not a book; use 'inarow book add' to import records and Yixin databases")]
    NotABook,
    /// The book has this format version, which is from a later release.
    #[error("the book has version {0} of the format, which needs a newer inarow")]
    Newer(i64),
    /// The file does not follow its format.
    #[error("the book is damaged ({0})")]
    Damaged(String),
    /// Another program has held the write lock for too long.
    #[error("another program is still writing to the book; try again later")]
    Busy,
    /// The file is read-only.
    #[error("the book is read-only; set remember off to use it without writing")]
    ReadOnly,
    /// The book has no game with this id.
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

//! An error that names its file.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::book::BookError;

/// An error about a file, shown after its path.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    path: PathBuf,
    cause: String,
}

impl From<FileError> for BookError {
    fn from(error: FileError) -> Self {
        Self::other(&error.path, error.cause)
    }
}

impl FileError {
    pub(crate) fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }

    pub(crate) fn into_cause(self) -> String {
        self.cause
    }
}

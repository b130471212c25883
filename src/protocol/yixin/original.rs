//! A Yixin database that was opened as a book. Saving it loses nothing that the file held.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};

use crate::book::Book;
use crate::storage::{AddOptions, ExportFormat};

pub struct Original {
    path: PathBuf,
    /// When it was modified, as of the last read or write.
    modified: Option<SystemTime>,
    /// Whether its encoding had to be guessed, so that the book may have its text garbled.
    has_doubtful_text: bool,
}

impl Original {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), modified: None, has_doubtful_text: false }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds the file to `book`, unless it is missing or has not changed. Returns the notes on it.
    pub fn read_into(&mut self, book: &Book) -> Result<Vec<String>> {
        let modified = self.modified_now();
        if modified.is_none() || modified == self.modified {
            return Ok(Vec::new());
        }
        let notes = book.add_files(&[&self.path], AddOptions::default())?.notes;
        (self.modified, self.has_doubtful_text) = (modified, !notes.is_empty());
        Ok(notes)
    }

    /// Returns the notes on what it leaves out.
    pub fn write_from(&mut self, book: &Book) -> Result<Vec<String>> {
        // Another program may have added to it.
        self.read_into(book)?;
        ensure!(
            !self.has_doubtful_text,
            "{} is not rewritten, as its text may have been misread; all is saved in {}",
            self.path.display(),
            book.path().display()
        );
        let notes = book.export_as(&self.path, ExportFormat::Database, None)?.notes;
        self.modified = self.modified_now();
        Ok(notes)
    }

    fn modified_now(&self) -> Option<SystemTime> {
        self.path.metadata().and_then(|file| file.modified()).ok()
    }
}

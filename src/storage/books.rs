//! Importing files into a book, and exporting a book to files.

use std::io::Read;
use std::path::Path;

use super::outputs::{FileKind, check_outputs};
use super::records::open_collection;
use crate::book::yixin::{self, Database, DatabaseError};
use crate::book::{Added, Book, BookError, Excerpt, Import};
use crate::game::{Game, notation};
use crate::platform::{AtomicFile, files};
use crate::record::{Omission, Record, RecordFormat, Selection};

/// The most notes that are listed for one file.
const MAX_NOTES: usize = 20;

/// How [`Book::add_files`] reads its files.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct AddOptions {
    /// The rule, the encoding and so on. Its `game` is ignored: every game of a file is added.
    pub selection: Selection,
    /// Whether an unreadable game is skipped with a note, instead of failing the import.
    pub skips_bad_games: bool,
}

/// What [`Book::export`] has written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Exported {
    /// The number of positions written.
    pub positions: usize,
    /// What was left out. The wording may change.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExportFormat {
    Tree(RecordFormat),
    /// A move string for each line of the tree.
    Lines,
    Database,
}

impl ExportFormat {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_ascii_lowercase().to_str()? {
            "sgf" => Self::Tree(RecordFormat::Sgf),
            "lib" => Self::Tree(RecordFormat::RenLib),
            "txt" => Self::Lines,
            "db" => Self::Database,
            _ => return None,
        })
    }
}

impl Book {
    /// Adds records of any format, Yixin databases and other books. If one fails, nothing is added.
    pub fn add_files(
        &self,
        paths: &[impl AsRef<Path>],
        options: AddOptions,
    ) -> Result<Added, BookError> {
        // SQLite notices damage only in the pages it touches, so check the whole file before
        // writing.
        self.check()?;
        let mut notes = Vec::new();
        let added = self.import(|import| {
            for path in paths.iter().map(AsRef::as_ref) {
                if files::is_same(path, self.path()) {
                    return Err(BookError::other(path, "a book cannot be added to itself"));
                }
                let mut noted = Notes::default();
                if FileKind::of(path) == Some(FileKind::Book) {
                    Self::open_existing(path)?.copy_into(import)?;
                } else if is_database(path) {
                    add_database(import, path, options, &mut noted)?;
                } else {
                    add_records(import, path, options, &mut noted)?;
                }
                notes.extend(noted.lines().map(|note| format!("{}: {note}", path.display())));
            }
            Ok(())
        })?;
        Ok(Added { notes, ..added })
    }

    /// Writes the positions that follow `root`, in the format of the extension: `.sgf` or `.lib`
    /// for a tree, `.txt` for its lines, or `.db` for a Yixin database. Without a `root` the whole
    /// book is written; for a tree, the book must then hold only one set of rules.
    pub fn export(
        &self,
        path: impl AsRef<Path>,
        root: Option<&Game>,
    ) -> Result<Exported, BookError> {
        let path = path.as_ref();
        let unknown = || BookError::other(path, "the name must end in .sgf, .lib, .txt or .db");
        self.export_as(path, ExportFormat::of(path).ok_or_else(unknown)?, root)
    }

    pub(crate) fn export_as(
        &self,
        path: &Path,
        format: ExportFormat,
        root: Option<&Game>,
    ) -> Result<Exported, BookError> {
        let kind =
            if format == ExportFormat::Database { FileKind::Database } else { FileKind::Record };
        check_outputs(&[self.path()], &[(path, kind)])?;
        let excerpt = self.excerpt(root.map(Game::position))?;
        if excerpt.entries.is_empty() && root.is_some() {
            let cause =
                "the book has neither this position nor any after it; check the game and the moves";
            return Err(BookError::other(self.path(), cause));
        }
        let (bytes, exported) = match format {
            ExportFormat::Database => database(&excerpt),
            _ => tree(&excerpt, root, format),
        }
        .map_err(|cause| BookError::other(path, cause))?;
        AtomicFile::replace(path, &bytes).map_err(|cause| BookError::other(path, cause))?;
        Ok(exported)
    }
}

/// Whether the file is a Yixin database. The format has no signature, so the extension decides when
/// the contents are inconclusive.
pub fn is_database(path: &Path) -> bool {
    match FileKind::of(path) {
        Some(kind) => kind == FileKind::Database,
        None => ExportFormat::of(path) == Some(ExportFormat::Database),
    }
}

/// The distinct notes about one file.
#[derive(Default)]
struct Notes {
    listed: Vec<String>,
    unlisted: usize,
}

impl Notes {
    fn add(&mut self, note: String) {
        match self.listed.len() {
            _ if self.listed.contains(&note) => {}
            MAX_NOTES => self.unlisted += 1,
            _ => self.listed.push(note),
        }
    }

    fn lines(self) -> impl Iterator<Item = String> {
        let more =
            (self.unlisted > 0).then(|| format!("{} more notes are not listed", self.unlisted));
        self.listed.into_iter().chain(more)
    }
}

fn add_records(
    import: &mut Import,
    path: &Path,
    options: AddOptions,
    notes: &mut Notes,
) -> Result<(), BookError> {
    let bytes = files::read(path).map_err(|cause| BookError::other(path, cause))?;
    let games = open_collection(path, &bytes, options.selection)?;
    for (record, number) in games.iter().zip(1..) {
        match record {
            Ok(record) => {
                record.notes.iter().for_each(|note| notes.add(note.to_string()));
                let left_out =
                    import.record(&record, games.format() != Some(RecordFormat::RenLib))?;
                if left_out > 0 {
                    notes.add(format!(
                        "game {number}: {left_out} variations cannot be played, and are left out"
                    ));
                }
            }
            Err(cause) if options.skips_bad_games => {
                notes.add(format!("game {number} is left out: {cause}"))
            }
            Err(cause) => {
                return Err(BookError::other(
                    path,
                    format!("game {number}: {cause}; nothing was added"),
                ));
            }
        }
    }
    Ok(())
}

fn add_database(
    import: &mut Import,
    path: &Path,
    options: AddOptions,
    notes: &mut Notes,
) -> Result<(), BookError> {
    let (refuse, mut bytes) = (|cause| BookError::other(path, cause), Vec::new());
    let mut file = files::open(path).map_err(|cause| BookError::other(path, cause))?;
    if file.metadata().is_ok_and(|file| file.len() > yixin::MAX_MEGABYTES << 20) {
        return Err(refuse(DatabaseError::TooLarge));
    }
    file.read_to_end(&mut bytes).map_err(|cause| BookError::other(path, cause))?;
    for position in Database::new(&bytes, options.selection.encoding).map_err(refuse)?.entries() {
        let (key, entry, noted) = position.map_err(refuse)?;
        noted.into_iter().for_each(|note| notes.add(note));
        import.entry(key, entry)?;
    }
    Ok(())
}

fn database(excerpt: &Excerpt) -> Result<(Vec<u8>, Exported), String> {
    let written = yixin::write(excerpt).map_err(|cause| cause.to_string())?;
    let lacking = "the format supports only five in a row under freestyle, standard and renju";
    if written.positions == 0 && written.other_games > 0 {
        return Err(lacking.to_owned());
    }
    let notes = [
        (written.other_games, format!("are left out: {lacking}")),
        (
            written.cut_texts,
            "have text that is too long for the format, and was truncated".to_owned(),
        ),
    ];
    let notes = notes.into_iter().filter(|&(count, _)| count > 0);
    let notes = notes.map(|(count, text)| format!("{count} positions {text}")).collect();
    Ok((written.bytes, Exported { positions: written.positions, notes }))
}

fn tree(
    excerpt: &Excerpt,
    root: Option<&Game>,
    format: ExportFormat,
) -> Result<(Vec<u8>, Exported), String> {
    let mut rules = excerpt.entries.keys().map(|key| key.rules);
    let first = rules.next().ok_or("the book is empty")?;
    if rules.any(|other| other != first) {
        return Err(
            "the book holds positions under several rules; say which game to export".to_owned()
        );
    }
    let (record, unreached) = excerpt.to_record(root.unwrap_or(&Game::new(first)));
    let mut notes = Vec::from_iter((unreached > 0).then(|| {
        format!("{unreached} positions are left out, because no line of play leads to them")
    }));
    let bytes = match format {
        ExportFormat::Tree(format) => {
            let omissions = record.omissions(format);
            notes.extend(
                (!omissions.is_empty())
                    .then(|| format!("the format omits: {}", Omission::list(&omissions))),
            );
            record.to_bytes(format).map_err(|limit| limit.with_advice())?
        }
        _ => lines(&record).into_bytes(),
    };
    Ok((bytes, Exported { positions: excerpt.entries.len() - unreached, notes }))
}

/// A move string for each leaf.
fn lines(record: &Record) -> String {
    let mut lines = Vec::<Vec<_>>::new();
    let Ok(_) = record.walk(|node| {
        lines.pop_if(|last| node.game.history().starts_with(last));
        lines.push(node.game.history().to_vec());
        Ok::<_, std::convert::Infallible>(())
    });
    lines
        .iter()
        .map(|line| notation::move_string_with_passes(line, |cell| cell.to_string()) + "\n")
        .collect()
}
